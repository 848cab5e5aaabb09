"""PaperFlow-Bench: simulated researchers on frozen pools of real papers."""
