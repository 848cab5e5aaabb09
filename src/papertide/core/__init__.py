"""Records, settings, errors, and one of each piece of plumbing. It imports no other package."""
