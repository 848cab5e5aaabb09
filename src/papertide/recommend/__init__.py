"""From a reader's words and picks to a ranked list. All of it is pure: no store and no clock."""
