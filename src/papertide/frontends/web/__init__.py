"""The web app: pages and a JSON API over a `Library`. It has no logic of its own."""
