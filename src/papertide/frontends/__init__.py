"""The command line, the web app and the demo. They ask `app`, and show its answers."""
