"""The graph's SQL, all of it derived from the classes in `core.records.graph`."""
