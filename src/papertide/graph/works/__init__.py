"""Merging the entries of all bibliographies into works, and finding the papers that they are."""
