"""Step 2: run student code in a separate, confined process.

The modules here are the trusted end. `inside/` is what runs in the worker, `confine/` is what
locks it in, and `wire` is all that the two ends share.
"""
