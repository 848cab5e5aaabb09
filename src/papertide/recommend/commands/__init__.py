"""Reading a reader's typed reply to a digest."""
