"""The graph's SQL, all of it derived from the classes in `records.graph`."""
