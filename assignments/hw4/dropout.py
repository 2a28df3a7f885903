"""How the methods of Dropout are marked.

Any way of drawing a mask is right, so the steps compare only what all masks have in common.
"""

import copy

import numpy as np

from deep_layers import Dropout, dropout_mask
from gradkit.authoring import Question, Steps, gradients, mistake, right, unusual
from shared import MAGNITUDES, SIZE_1

# Such a mask has both a 0 and a 1, except less than once in a billion runs.
WIDE, TALL = (6, 14), (84, 1)
STORED_MASK = (
    "This check compares layer.mask with the output. The mask must be exactly 1 where an entry "
    "was kept, and 0 where it was dropped."
)


def some_p(r):
    return r.number(0.25, 0.4) + 0.35 * r.integer(0, 1)


def both_modes(r, m):
    layer, x = m.Dropout(some_p(r), r.rng()), np.full(WIDE, r.number(2, 9))
    in_training = layer.forward(x, training=True) / x
    kept_factor, dropped_factor = in_training.max(), in_training.min()
    in_evaluation = layer.forward(x, training=False) / x
    lowest_factor, highest_factor = in_evaluation.min(), in_evaluation.max()
    return kept_factor, dropped_factor, lowest_factor, highest_factor


def follows_mask(r, m, shape, scale=1):
    layer, x = m.Dropout(some_p(r), r.rng()), scale * r.signed(0.2, 2, *shape)
    factors = layer.forward(x, training=True) / x
    kept_factor = factors.max()
    mask = 1.0 * layer.mask
    largest_entry_of_mask = mask.max()
    mask_is_1_if_kept_else_0 = (abs(factors - kept_factor * mask) < 1e-5).all()
    return kept_factor, largest_entry_of_mask, mask_is_1_if_kept_else_0


def two_batches(r, m, low, high):
    p, x = r.number(low, high), np.ones((60, 50))
    layer = m.Dropout(p, r.rng())
    first, second = (layer.forward(x, training=True) / x for _ in range(2))
    share_of_zeros_is_near_p = abs((first == 0).mean() - p) < 0.06
    masks_differ = (first != second).any()
    stored_mask_is_the_latest = ((second != 0) == (layer.mask != 0)).all()
    return share_of_zeros_is_near_p, masks_differ, stored_mask_is_the_latest


def same_seed(r, m):
    rng, x = r.rng(), np.ones(WIDE)
    first, second = (m.Dropout(0.5, copy.copy(rng)).forward(x, training=True) / x for _ in range(2))
    same_seed_gives_same_mask = (first == second).all()
    return same_seed_gives_same_mask


def evaluates(r, m, n, d):
    layer = m.Dropout(some_p(r), r.rng())
    layer.forward(r.normal(n, d), training=True)
    return layer.forward(r.normal(n, d), training=False)


def drops_nothing(r, m, n, d):
    return m.Dropout(0.0, r.rng()).forward(r.normal(n, d), training=True)


def passes_back(r, m, n, d):
    layer, upstream = m.Dropout(0.0, r.rng()), r.normal(n, d)
    layer.forward(r.normal(n, d), training=True)
    return layer.backward(upstream)


def backward(r, m, shape, scale=1, batches=1):
    layer = m.Dropout(some_p(r), r.rng())
    for _ in range(batches):
        x, upstream = r.signed(0.2, 2, *shape), scale * r.signed(0.2, 2, *shape)
        out = layer.forward(x, training=True)
        dx = layer.backward(upstream)
    gradients(out, upstream, (x, dx))
    factors = dx / upstream
    kept_factor = factors.max()
    zeros_match_forward = ((factors == 0) == (out / x == 0)).all()
    kept_factors_are_equal = (abs(factors * (factors - kept_factor)) < 1e-5).all()
    return kept_factor, zeros_match_forward, kept_factors_are_equal


def zero_inputs(r, m):
    """An output of 0 does not show whether its entry was dropped."""
    layer = m.Dropout(some_p(r), r.rng())
    layer.forward(np.zeros(WIDE), training=True)
    upstream = np.full(WIDE, r.number(2, 9))
    factors = layer.backward(upstream) / upstream
    kept_factor, dropped_factor = factors.max(), factors.min()
    return kept_factor, dropped_factor


QUESTIONS = [
    Question(
        Dropout.forward,
        Steps("training and evaluation", both_modes, [(), ()], points=4),
        Steps(
            "the stored mask",
            follows_mask,
            [dict(shape=WIDE), dict(shape=TALL)],
            points=2,
            hint=STORED_MASK,
        ),
        Steps("new masks", two_batches, [(0.2, 0.35), (0.65, 0.8)], points=2),
        Steps("the same seed", same_seed, hint="The layer's rng must be its only randomness."),
        Steps("evaluation after training", evaluates, [(1, 1), (2, 3), (6, 5)]),
        Steps("p = 0", drops_nothing, [(1, 1), (2, 3)]),
        Steps(MAGNITUDES, follows_mask, [(WIDE, 1e-4), (WIDE, 1e6)], hint=STORED_MASK),
    ),
    Question(
        Dropout.backward,
        Steps("ordinary gradients", backward, [dict(shape=WIDE), dict(shape=WIDE)], points=4),
        Steps("a second batch", backward, [dict(shape=WIDE, batches=2)]),
        Steps("p = 0", passes_back, [(1, 1), (2, 3)]),
        Steps("inputs of 0", zero_inputs, hint="A kept entry has a slope, even if it is 0 itself."),
        Steps(SIZE_1, backward, [dict(shape=TALL), dict(shape=(1, 84)), dict(shape=(10, 10))]),
        Steps(MAGNITUDES, backward, [(WIDE, 1e-4), (WIDE, 1e6)]),
        shares=["mask"],
    ),
]


# Known mistakes


@mistake(Dropout.forward)
def scaled_at_evaluation(self, x, training):
    """Your outputs are scaled in evaluation, and not in training. Here it is the other way round:
    training makes up for what it drops, and evaluation changes nothing."""
    if not training:
        return x * (1 - self.p)
    self.mask = dropout_mask(x.shape, self.p, self.rng)
    return x * self.mask


@mistake(Dropout.forward, power=[-1, 1])
def scaled_in_both_modes(self, x, training, *, power):
    """Training is right, but your outputs are scaled in evaluation too. Nothing is dropped there,
    so there is nothing to make up for."""
    return right(self, x, training) if training else x * (1 - self.p) ** power


@mistake(Dropout.forward)
def drops_at_evaluation(self, x, training):
    """Entries are dropped in evaluation too. A prediction should use every unit, and be the same
    each time."""
    self.mask = dropout_mask(x.shape, self.p, self.rng)
    return x * self.mask / (1 - self.p)


@mistake(Dropout.forward)
def mask_not_stored(self, x, training):
    """The outputs are right, but layer.mask is still None. backward needs to know which entries
    were dropped."""
    return x * dropout_mask(x.shape, self.p, self.rng) / (1 - self.p) if training else x


@mistake(Dropout.forward)
def not_scaled(self, x, training):
    """Kept entries keep their size, so on average your outputs are smaller in training than in
    evaluation. The kept ones must make up for the dropped ones."""
    if not training:
        return x
    self.mask = dropout_mask(x.shape, self.p, self.rng)
    return x * self.mask


@mistake(Dropout.forward)
def divided_by_p(self, x, training):
    """Kept entries are 1 / p times their input. But p is the share that is dropped, and the
    expected value depends on the share that is kept."""
    if not training:
        return x
    self.mask = dropout_mask(x.shape, self.p, self.rng)
    return x * self.mask / self.p


@mistake(Dropout.forward)
def shrinks(self, x, training):
    """Kept entries become smaller. Dropping already lowers the average, so they must become
    larger."""
    if not training:
        return x
    self.mask = dropout_mask(x.shape, self.p, self.rng)
    return x * self.mask * (1 - self.p)


@mistake(Dropout.forward)
def one_mask_for_ever(self, x, training):
    """Two batches lose the same entries. Each batch in training needs a new mask."""
    if not training:
        return x
    if self.mask is None:
        self.mask = dropout_mask(x.shape, self.p, self.rng)
    return x * self.mask / (1 - self.p)


@mistake(Dropout.forward)
def scaled_mask(self, x, training):
    """layer.mask holds the scaling factor. This check tests that the stored mask is exactly 1
    where an entry was kept, and 0 where it was dropped. Only the output is scaled."""
    if not training:
        return x
    self.mask = dropout_mask(x.shape, self.p, self.rng) / (1 - self.p)
    return x * self.mask


@mistake(Dropout.backward)
def not_scaled_back(self, upstream):
    """Kept entries pass their gradient on unchanged. But forward made them larger, and that factor
    is their slope."""
    return upstream * self.mask


@mistake(Dropout.backward)
def other_entries(self, upstream):
    """Your gradient is 0 at other entries than the output was. Both passes must use the same
    mask."""
    return upstream * dropout_mask(upstream.shape, self.p, self.rng) / (1 - self.p)


@mistake(Dropout.backward)
def no_mask(self, upstream):
    """Dropped entries get a gradient too. They had no effect on the output, so their slope is
    0."""
    return upstream / (1 - self.p)


@mistake(Dropout.backward)
def passed_through(self, upstream):
    """Your gradient equals upstream. But forward multiplied each entry by a factor, and that factor
    is its slope."""
    return upstream


@mistake(Dropout.backward)
def scale_undone(self, upstream):
    """Kept entries get 1 - p times their gradient. backward does not undo forward: it multiplies
    by the same factor."""
    return upstream * self.mask * (1 - self.p)


# Unusual right answers


@unusual(Dropout.forward)
def draws_for_itself(self, x, training):
    if training:
        self.mask = self.rng.binomial(1, 1 - self.p, x.shape[::-1]).T
        return np.where(self.mask, x * (1 / (1 - self.p)), 0)
    return x.copy()


@unusual(Dropout.forward)
def mask_of_ones(self, x, training):
    p = self.p if training else 0
    self.mask = 1.0 - (self.rng.uniform(size=x.shape) > 1 - p)
    return self.mask / (1 - p) * x


@unusual(Dropout.backward)
def with_where(self, upstream):
    return np.where(self.mask, upstream / (1 - self.p), 0)


@unusual(Dropout.backward)
def by_indexing(self, upstream):
    dx = upstream * (1 / (1 - self.p))
    dx[self.mask == 0] = 0
    return dx
