"""OpenAlex, the open catalogue of works, authors, journals, institutions and topics."""
