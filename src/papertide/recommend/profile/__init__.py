"""Building a profile from a reader's own words and papers, and editing it."""
