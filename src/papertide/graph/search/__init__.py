"""Finding papers and paragraphs by words and meaning, and the papers related to one."""
