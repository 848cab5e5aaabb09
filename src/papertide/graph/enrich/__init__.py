"""ResearchArcade's generated columns: summaries, revision categories and figure descriptions."""
