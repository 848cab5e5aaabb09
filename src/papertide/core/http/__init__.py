"""The one HTTP client, the policies that it follows, and the addresses that it may contact."""
