"""The academic graph: ingest, linking, neighbourhoods and interchange."""
