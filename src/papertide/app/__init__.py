"""The application: all that a front end can ask for, done on an open home."""
