"""Plain typed data, shared by every layer."""
