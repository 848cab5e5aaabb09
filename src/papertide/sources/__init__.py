"""The outside world's papers: services, listing files, library exports and home pages."""
