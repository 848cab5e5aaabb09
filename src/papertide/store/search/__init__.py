"""The search index: a SQLite file of its own, beside a store of either kind."""
