"""A number or a choice, which only the grader can mark."""
