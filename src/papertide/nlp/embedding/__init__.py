"""Texts as vectors, from a local model or an endpoint."""
