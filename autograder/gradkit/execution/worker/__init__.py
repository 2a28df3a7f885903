"""The code that runs in a worker. Nothing that it says is trusted once student code has run."""
