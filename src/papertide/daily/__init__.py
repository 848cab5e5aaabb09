"""The daily loop on a store: what comes in, what is shown, and what is remembered."""
