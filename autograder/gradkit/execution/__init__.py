"""Run student code, usually in a separate, confined process.

The modules here are the trusted end: start at `submission.py`. `worker/` is what runs in the
worker, `sandbox/` is what locks it in, and `messages.py` is all that the two ends say.
"""
