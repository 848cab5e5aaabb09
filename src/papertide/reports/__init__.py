"""Reading reports: pure functions of a paper, its text and a profile."""
