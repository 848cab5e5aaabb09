"""Answers to questions on papers: their passages, which of those answer, and in what words."""
