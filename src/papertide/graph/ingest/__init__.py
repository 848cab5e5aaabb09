"""Papers coming into the graph from files, arXiv and OpenReview."""
