"""How train_recall is marked."""

import numpy as np

import attention
from attention import TensorAdam, embed, self_attention
from gradkit.authoring import Prediction, mistake, unusual
from tensor import Tensor

QUESTION = Prediction(attention.train_recall, "recall", bars=(0.90, 0.95))


# Known mistakes. They run again whenever a student's training fails, so they must be quick.


@mistake("train_recall")
def untrained(X, y, X_new, rng):
    """Look at the loss. If it stays level, check that the optimiser holds the model's own tensors.
    If it grows, try a smaller learning rate. If it falls, check how you predict."""
    return rng.integers(10, size=X_new.shape)


@mistake("train_recall")
def falls_short(X, y, X_new, rng):
    """A model that sees each token alone gets about 0.70. One that ignores order gets about 0.85.
    Check that attention sees the positions. Then try more steps, or another learning rate."""
    counts = np.zeros((44, 10))
    np.add.at(counts, (X, y), 1)
    return counts.argmax(axis=1)[X_new]


@mistake("train_recall")
def last_position_only(X, y, X_new, rng):
    """Every position of every game in X_new needs a label."""
    return y[: len(X_new), -1]


# Unusual right answers


@unusual("train_recall")
def without_norm_or_output_layer(X, y, X_new, rng):
    shapes = [(X.max() + 1, 16), (X.shape[1], 16), (16, 16), (16, 16), (y.max() + 1, 16)]
    params = [Tensor(rng.normal(0, 0.2, shape)) for shape in shapes]

    def logits(tokens):
        return self_attention(embed(tokens, *params[:2]), *params[2:])

    optimiser = TensorAdam(params, 0.03)
    for rows in rng.integers(len(X), size=(150, 32)):
        logits(X[rows]).cross_entropy(y[rows]).backward()
        optimiser.step()
    return logits(X_new).data
