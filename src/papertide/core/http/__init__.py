"""The HTTP client, and what it needs to know about a service."""
