"""OpenReview's forums: from its API (`client.OpenReview`) or from files (`saved.read_forums`)."""
