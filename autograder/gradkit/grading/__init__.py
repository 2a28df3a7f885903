"""Grade one question: run its suite, follow mistakes through, name them, and write feedback."""
