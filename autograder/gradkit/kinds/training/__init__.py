"""An accuracy check: have a function train a model, and then score the model."""
