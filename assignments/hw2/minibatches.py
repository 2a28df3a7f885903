"""How minibatches is marked."""

import math
import random

import numpy as np

import optimize
import public
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import cut


def batching(r, n, batch_size, shared=False):
    return n, batch_size, r.rng(shared)


def whole_batches(r, least, most):
    batch_size = r.integer(least, most)
    return batching(r, batch_size * r.integer(3, min(most + 1, 7)), batch_size)


QUESTION = Question(
    optimize.minibatches,
    Check(
        "whole batches",
        whole_batches,
        [(2, 2), (2, 30), (2, 30), (2, 30), (8, 12)],
        points=2,
        judge=public.cover_every_row,
    ),
    Check(
        "a short last batch",
        batching,
        [(3, 2), (10, 4), (13, 6), (305, 64)],
        points=2,
        judge=public.cover_every_row,
    ),
    Check(
        "batches of 1, of n and of more",
        batching,
        [(1, 1), (4, 1), (4, 4), (3, 5), (1, 3)],
        judge=public.cover_every_row,
    ),
    Check(
        "a fresh shuffle",
        batching,
        [
            (69, 10, True),
            (69, 10, True),
            (69, 10),
            (200, 10),
            (16, 1, True),
            (16, 1, True),
            (20, 20),
            (21, 50),
        ],
        points=2,
        judge=public.shuffle_afresh,
    ),
)


# Known mistakes


@mistake("minibatches")
def drops_short_batch(n, batch_size, rng):
    """The rows left over after the last full batch are dropped. They form one more batch, which
    is allowed to be short."""
    return right(n, batch_size, rng)[: n // batch_size]


@mistake("minibatches")
def drops_last_batch(n, batch_size, rng):
    """The last batch is missing even though it is full. Check where your loop stops: a range
    leaves out its end."""
    return right(n, batch_size, rng)[:-1]


@mistake("minibatches")
def first_batch_only(n, batch_size, rng):
    """Only one batch comes back. One call should cover every row; a `return` inside the loop
    would end it early."""
    return right(n, batch_size, rng)[:1]


@mistake("minibatches")
def none_when_batch_exceeds_n(n, batch_size, rng):
    """When there are fewer rows than batch_size, you give no batch at all. Those rows still make
    one short batch."""
    return right(n, batch_size, rng) if batch_size <= n else []


@mistake("minibatches")
def empty_last_batch(n, batch_size, rng):
    """There is an empty batch at the end, whose average loss would be undefined. A batch for the
    leftover rows is needed only when some are left over."""
    order = rng.permutation(n)
    return [order[start : start + batch_size] for start in range(0, n + 1, batch_size)]


@mistake("minibatches")
def tail_twice(n, batch_size, rng):
    """The last batch comes twice. A slice that runs past the end simply stops there, so your loop
    may already have dealt with the leftover rows."""
    batches = right(n, batch_size, rng)
    return batches + batches[-1:] * (n % batch_size > 0)


@mistake("minibatches")
def last_batch_filled(n, batch_size, rng):
    """The last batch is filled up to full size, so there are more than n rows in all. Let it be
    short."""
    return cut(np.resize(rng.permutation(n), n + -n % batch_size), batch_size)


@mistake("minibatches")
def sizes_evened_out(n, batch_size, rng):
    """The rows are shared out evenly, as np.array_split does when given a count. Every batch but
    the last should hold exactly batch_size rows."""
    return np.array_split(rng.permutation(n), -(-n // batch_size))


@mistake("minibatches")
def leftovers_merged(n, batch_size, rng):
    """The leftover rows join other batches, which makes those too long. They should form a short
    batch of their own."""
    return np.array_split(rng.permutation(n), max(1, n // batch_size))


@mistake("minibatches")
def size_taken_as_count(n, batch_size, rng):
    """You make batch_size batches. That number says how many rows go into each batch, and the
    number of batches follows from it."""
    return np.array_split(rng.permutation(n), batch_size)


@mistake("minibatches")
def short_batch_first(n, batch_size, rng):
    """The short batch is in the wrong place. Only the last one may be short."""
    return right(n, batch_size, rng)[::-1]


@mistake("minibatches")
def with_replacement(n, batch_size, rng):
    """The batches should share out one shuffle of all the rows. Drawing with replacement,
    drawing each batch on its own, or slices that overlap would all repeat rows."""
    return cut(rng.integers(n, size=n), batch_size)


@mistake("minibatches")
def counted_from_one(n, batch_size, rng):
    """The batches are used to index the data, and rows are numbered from 0."""
    return cut(rng.permutation(n) + 1, batch_size)


@mistake("minibatches")
def floats(n, batch_size, rng):
    """The batches are used to index the data, and NumPy takes only integers as row numbers."""
    return cut(rng.permutation(n) * 1.0, batch_size)


@mistake("minibatches")
def never_shuffled(n, batch_size, rng):
    """Data often arrives sorted, so each batch should be a random sample of it. All the row
    numbers need shuffling before they are cut up; check that you cut the shuffled ones."""
    return cut(np.arange(n), batch_size)


@mistake("minibatches")
def one_batch_not_shuffled(n, batch_size, rng):
    """The docstring asks for a fresh shuffle on every call, whatever the batch size. Look for a
    path through your code that skips it."""
    return right(n, batch_size, rng) if batch_size < n else [np.arange(n)]


@mistake("minibatches")
def same_shuffle(n, batch_size, rng):
    """Each call should draw a new order from the rng that it is given. A seed set inside the
    function, or an order kept from an earlier call, would repeat it."""
    return right(n, batch_size, np.random.default_rng(0))


# Unusual right answers


@unusual("minibatches")
def yielded(n, batch_size, rng):
    order = np.arange(n)
    rng.shuffle(order)
    for start in range(0, n, batch_size):
        yield order[start : start + batch_size]


@unusual("minibatches")
def split_at_indices(n, batch_size, rng):
    return tuple(np.split(np.argsort(rng.random(n)), range(batch_size, n, batch_size)))


@unusual("minibatches")
def sorted_lists(n, batch_size, rng):
    return [sorted(rows.tolist()) for rows in right(n, batch_size, rng)]


@unusual("minibatches")
def drawn_from_the_rest(n, batch_size, rng):
    rest, batches = np.arange(n, dtype=np.uint32), []
    while len(rest):
        batches.append(rng.choice(rest, min(batch_size, len(rest)), replace=False))
        rest = np.setdiff1d(rest, batches[-1])
    return batches


@unusual("minibatches")
def seeded_from_rng(n, batch_size, rng):
    order = random.Random(int(rng.integers(1 << 62))).sample(range(n), n)
    return [order[i * batch_size :][:batch_size] for i in range(math.ceil(n / batch_size))]
