"""Accuracy checks: have a function train a model, and then score the model or its predictions."""
