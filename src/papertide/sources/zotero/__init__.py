"""Zotero's web API and its local one: the requests, and its items as papers."""
