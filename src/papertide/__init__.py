"""Papertide: the few new papers worth reading each day, with reasons."""
