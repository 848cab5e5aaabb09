"""A finished report as Markdown, HTML or JSON."""
