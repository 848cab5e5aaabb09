"""Benchmarks. They run the same ranking and adapting code that users run."""
