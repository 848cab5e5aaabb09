"""A reader's typed reply to a digest. `parse.read_reply` is the way in."""
