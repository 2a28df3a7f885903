"""Honest solutions to train_recall, and models without attention, which must miss its bars.

Importing this module needs solutions/ on sys.path.
"""

import numpy as np

from attention import TensorAdam, embed, layer_norm, self_attention
from tensor import Tensor

TOKENS, LENGTH, LABELS = 44, 12, 10


def recipe(model, lr, steps, batch_size, scale=0.1):
    """`model(new)` gives a function from tokens to logits, with parameters made by `new`.

    A scale of None draws each matrix with He initialisation.
    """

    def train(X, y, X_new, rng):
        params = []

        def new(*shape, fill=None):
            drawn = rng.normal(0, scale or np.sqrt(2 / shape[-1]), shape)
            params.append(Tensor(drawn if fill is None else np.full(shape, fill)))
            return params[-1]

        logits = model(new)
        optimiser = TensorAdam(params, lr)
        for _ in range(steps):
            rows = rng.integers(len(X), size=batch_size)
            logits(X[rows]).cross_entropy(y[rows]).backward()
            optimiser.step()
        return logits(X_new).data.argmax(axis=-1)

    return train


def embedding(new, d):
    table, positions = new(TOKENS, d), new(LENGTH, d)
    return lambda tokens: embed(tokens, table, positions)


def normaliser(new, d):
    gain, bias = new(d, fill=1), new(d, fill=0)
    return lambda x: layer_norm(x, gain, bias)


def two_layers(new, inputs, hidden, outputs):
    W1, b1, W2 = new(hidden, inputs), new(hidden, fill=0), new(outputs, hidden)
    return lambda x: (x @ W1.transpose() + b1).relu() @ W2.transpose()


def attention(d, norm=True, residual=False, hidden=0):
    def model(new):
        start, normalise = embedding(new, d), normaliser(new, d) if norm else lambda x: x
        weights, Wout = [new(d, d) for _ in range(3)], new(LABELS, d)
        feed_forward = two_layers(new, d, hidden, d) if hidden else None

        def logits(tokens):
            x = start(tokens)
            collected = self_attention(normalise(x), *weights)
            x = x + collected if residual else collected
            x = x + feed_forward(x) if feed_forward else x
            return x @ Wout.transpose()

        return logits

    return model


def each_token_alone(new):
    start, network = embedding(new, 32), two_layers(new, 32, 64, LABELS)
    return lambda tokens: network(start(tokens))


def dense_on_the_whole_game(new):
    """One hidden layer sees every token in its place, and each position has its own outputs."""
    W1, b1, W2 = new(128, LENGTH * TOKENS), new(128, fill=0), new(LENGTH, 128, LABELS)

    def logits(tokens):
        inputs = np.eye(TOKENS)[tokens].reshape(len(tokens), -1)
        scores = (inputs @ W1.transpose() + b1).relu() @ W2
        return Tensor(scores.data.swapaxes(0, 1), (scores,), lambda up: [up.swapaxes(0, 1)])

    return logits


def running_mean(new):
    """Equal weights on all positions so far, in place of attention, and then a hidden layer."""
    own, others, network = embedding(new, 32), embedding(new, 32), two_layers(new, 32, 64, LABELS)
    equal = np.tri(LENGTH) / np.arange(1, LENGTH + 1)[:, None]
    return lambda tokens: network(own(tokens) + equal @ others(tokens))


RECIPES = {
    "train_recall": {
        "d 16, lr 0.01, 200 steps of 32": recipe(attention(16), 0.01, 200, 32),
        "d 32, lr 0.003, 300 steps of 16": recipe(attention(32), 0.003, 300, 16),
        "d 32, lr 0.03, 100 steps of 64": recipe(attention(32), 0.03, 100, 64),
        "d 16, no layer norm, lr 0.02, 200 steps of 32": recipe(
            attention(16, norm=False), 0.02, 200, 32
        ),
        "d 32, residual, He weights, lr 0.01, 200 steps of 32": recipe(
            attention(32, residual=True), 0.01, 200, 32, scale=None
        ),
        "d 24, residual and feed-forward, lr 0.01, 200 steps of 32": recipe(
            attention(24, residual=True, hidden=48), 0.01, 200, 32
        ),
        # These must miss both bars.
        "no attention: each token alone": recipe(each_token_alone, 0.01, 200, 32),
        "no attention: dense on the whole game": recipe(dense_on_the_whole_game, 0.005, 300, 64),
        "no attention: running mean, 1,000 steps": recipe(running_mean, 0.01, 1000, 32),
    }
}
