"""The daily run, and the channels that carry its messages."""
