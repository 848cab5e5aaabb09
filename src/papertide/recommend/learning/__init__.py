"""Learning from a day of feedback: one pure function, for users and benchmarks alike."""
