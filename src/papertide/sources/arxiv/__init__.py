"""arXiv: its formats, its schedule, and fetching from it."""
