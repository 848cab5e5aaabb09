"""Making one node of each person, out of the names on bylines."""
