"""Values, suites and results: plain data that every layer shares. It imports no other layer."""
