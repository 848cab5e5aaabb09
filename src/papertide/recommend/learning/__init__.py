"""Learning from a day of feedback. Users and benchmarks alike call `update.adapt`."""
