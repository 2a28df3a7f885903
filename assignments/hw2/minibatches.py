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
    """The short last batch is missing. The rows that are left after the last full batch form one
    more batch."""
    return right(n, batch_size, rng)[: n // batch_size]


@mistake("minibatches")
def drops_last_batch(n, batch_size, rng):
    """One full batch is missing. Every row must be in a batch. Check where your first batch starts,
    and where your last one ends."""
    return right(n, batch_size, rng)[:-1]


@mistake("minibatches")
def first_batch_only(n, batch_size, rng):
    """Your result has only one batch. One call must give all the batches. If a `return` is inside a
    loop, it ends the function at once."""
    return right(n, batch_size, rng)[:1]


@mistake("minibatches")
def none_when_batch_exceeds_n(n, batch_size, rng):
    """There is no batch when n is smaller than batch_size. Those n rows form one short batch."""
    return right(n, batch_size, rng) if batch_size <= n else []


@mistake("minibatches")
def empty_last_batch(n, batch_size, rng):
    """The last batch is empty, so it has no mean loss. A short batch is needed only when some rows
    are left over."""
    order = rng.permutation(n)
    return [order[start : start + batch_size] for start in range(0, n + 1, batch_size)]


@mistake("minibatches")
def tail_twice(n, batch_size, rng):
    """The last batch appears twice. Each row must be in exactly one batch. If you use slices, note
    that one that goes past the end of an array just stops there."""
    batches = right(n, batch_size, rng)
    return batches + batches[-1:] * (n % batch_size > 0)


@mistake("minibatches")
def last_batch_filled(n, batch_size, rng):
    """The last batch has the full size, so there are more than n rows in all. It must hold only the
    rows that are left over."""
    return cut(np.resize(rng.permutation(n), n + -n % batch_size), batch_size)


@mistake("minibatches")
def sizes_evened_out(n, batch_size, rng):
    """The batches have nearly equal sizes. Every batch except the last must have exactly batch_size
    rows."""
    return np.array_split(rng.permutation(n), -(-n // batch_size))


@mistake("minibatches")
def leftovers_merged(n, batch_size, rng):
    """There is one batch too few, and at least one is too long. The rows that are left over must
    form their own short batch."""
    return np.array_split(rng.permutation(n), max(1, n // batch_size))


@mistake("minibatches")
def size_taken_as_count(n, batch_size, rng):
    """The number of batches equals batch_size. But batch_size is the number of rows in each
    batch."""
    return np.array_split(rng.permutation(n), batch_size)


@mistake("minibatches")
def short_batch_first(n, batch_size, rng):
    """The short batch is not the last one. Only the last batch may be short."""
    return right(n, batch_size, rng)[::-1]


@mistake("minibatches")
def with_replacement(n, batch_size, rng):
    """Each row must appear exactly once. Rows can repeat if they are drawn with replacement, if
    each batch is drawn separately, or if slices overlap."""
    return cut(rng.integers(n, size=n), batch_size)


@mistake("minibatches")
def counted_from_one(n, batch_size, rng):
    """The batches are used to index the data, and row numbers start at 0."""
    return cut(rng.permutation(n) + 1, batch_size)


@mistake("minibatches")
def floats(n, batch_size, rng):
    """The batches are used to index the data, and NumPy accepts only integers as row numbers."""
    return cut(rng.permutation(n) * 1.0, batch_size)


@mistake("minibatches")
def never_shuffled(n, batch_size, rng):
    """Data is often sorted, so each batch must be a random sample. Shuffle all the row numbers
    before you cut them into batches."""
    return cut(np.arange(n), batch_size)


@mistake("minibatches")
def one_batch_not_shuffled(n, batch_size, rng):
    """Every call must shuffle the rows, for any batch size."""
    return right(n, batch_size, rng) if batch_size < n else [np.arange(n)]


@mistake("minibatches")
def same_shuffle(n, batch_size, rng):
    """Each call must draw a new order from `rng`. A fixed seed, or an order saved from an earlier
    call, gives the same order again."""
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
