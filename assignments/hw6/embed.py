"""How embed is marked."""

import numpy as np

import attention
from gradkit.authoring import Question, Steps, mistake, right, unusual
from shared import MAGNITUDES, SIZE_1
from tensor import Tensor


def embedded(r, m, n, T, vocabulary, d, spare=0, size=1):
    tokens = r.generator.permutation(np.arange(n * T) % vocabulary).reshape(n, T)
    table = m.Tensor(size * r.normal(vocabulary, d))
    positions = m.Tensor(r.normal(T + spare, d))
    x = m.embed(tokens, table, positions)
    (x * r.normal(n, T, d)).backward()
    return x.data, table.grad, positions.grad, table.data


QUESTION = Question(
    attention.embed,
    Steps("ordinary sequences", embedded, [(1, 3, 2, 2), (2, 3, 4, 5), (4, 5, 3, 2)], points=4),
    Steps("positions to spare", embedded, [(1, 2, 3, 1, 1), (2, 3, 4, 5, 4)], points=2),
    Steps(SIZE_1, embedded, [(1, 1, 1, 1), (3, 1, 2, 2, 2), (2, 3, 1, 1), (3, 3, 3, 3)]),
    Steps(MAGNITUDES, embedded, [(2, 3, 4, 2, 0, size) for size in (0, 1e8)]),
)


def places(tokens):
    return np.arange(tokens.shape[1])


# Known mistakes


@mistake("embed")
def no_positions(tokens, table, positions):
    """A token has the same vector wherever it stands. Attention cannot see order unless each
    position adds a vector of its own."""
    return table.take(tokens)


@mistake("embed")
def no_gradient(tokens, table, positions):
    """No gradient reaches the table. Each step from the table to the result must be an operation of
    Tensor. No gradient passes through .data."""
    return Tensor(table.data[tokens] + positions.data[places(tokens)])


@mistake("embed")
def positions_fixed(tokens, table, positions):
    """No gradient reaches `positions`. It is learnt too, like the table. Note that no gradient
    passes through .data."""
    return table.take(tokens) + positions.data[places(tokens)]


@mistake("embed")
def square_brackets(tokens, table, positions):
    """Your function raises the error that square brackets on a Tensor give. To pick rows by their
    numbers, a Tensor has a method, which also passes gradients back."""
    return table[tokens] + positions[: tokens.shape[1]]


@mistake("embed")
def all_positions(tokens, table, positions):
    """Your function fails when `positions` has more than T rows. A sequence uses only the first
    T."""
    return table.take(tokens) + positions


@mistake("embed")
def last_positions(tokens, table, positions):
    """When `positions` has more than T rows, your results match its last T rows. Position t always
    has row t."""
    return table.take(tokens) + positions.take(places(tokens) - tokens.shape[1])


@mistake("embed")
def positions_by_token(tokens, table, positions):
    """Your function behaves as if the token chose the row of `positions`. The place t in the
    sequence must choose it."""
    return table.take(tokens) + positions.take(tokens)


@mistake("embed")
def scaled(tokens, table, positions):
    """The rows of the table are multiplied by the square root of d. Some models do that, but here
    the two rows are only added."""
    return right(tokens, table * table.shape[1] ** 0.5, positions)


# Unusual right answers


@unusual("embed")
def one_hot_products(tokens, table, positions):
    chosen = np.eye(table.shape[0])[tokens]
    return chosen @ table + np.eye(tokens.shape[1], positions.shape[0]) @ positions


@unusual("embed")
def a_place_for_each_token(tokens, table, positions):
    return positions.take(np.indices(tokens.shape)[1]) + table.take(tokens.tolist())
