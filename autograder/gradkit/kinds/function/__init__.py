"""A function: call it on some inputs, and compare or judge what it returns."""
