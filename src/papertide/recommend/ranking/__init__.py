"""Ranking a day's papers for a reader. `rank.rank` shows the stages."""
