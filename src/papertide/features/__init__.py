"""What the daily loop knows about a paper's text: its terms, phrases and meaning."""
