"""Keeping a home in order: its schedule, its health and its backups."""
