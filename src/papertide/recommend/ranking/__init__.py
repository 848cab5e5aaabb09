"""Ranking a day for a reader: pure functions of a profile and papers."""
