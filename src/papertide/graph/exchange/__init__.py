"""Tables in files: ResearchArcade's 26 and the graph's own, as CSV, JSON or Parquet."""
