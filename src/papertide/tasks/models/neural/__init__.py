"""The models that need PyTorch, which is the extra `ml`."""
