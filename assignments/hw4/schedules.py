"""How step_decay and warmup_cosine are marked."""

import math

import numpy as np

import step_sizes
from gradkit.authoring import Check, Question, mistake, right, unusual


def stairs(r, t, every):
    return t, r.number(2, 9), r.number(0.55, 0.9), every


def late_stair(r, drops, past):
    every = r.integer(300, 900)
    return drops * every + past, r.number(2, 9), r.number(0.55, 0.9), every


def curve(r, t, warmup, total):
    return t, r.number(2, 9), warmup, total


def long_curve(r, share):
    total = r.integer(5000, 9000)
    return int(share * total), r.number(2, 9), r.integer(600, 900), total


QUESTIONS = [
    Question(
        step_sizes.step_decay,
        Check(
            "between drops",
            stairs,
            [(1, 3), (4, 3), (13, 5)],
            points=3,
            examples=[[3, 1.0, 0.2, 2]],
        ),
        Check("just before and at a drop", stairs, [(0, 4), (3, 4), (4, 4), (7, 4), (8, 4)]),
        Check("a drop at every step", stairs, [(0, 1), (1, 1), (3, 1)]),
        Check("long runs", late_stair, [(3, -1), (3, 0), (12, 7)]),
    ),
    Question(
        step_sizes.warmup_cosine,
        Check("the rise and the fall", curve, [(1, 4, 10), (6, 4, 10), (9, 4, 11)], points=4),
        Check("where the parts meet", curve, [(t, 3, 8) for t in (0, 2, 3, 4, 7, 8)]),
        Check(
            "after the end",
            curve,
            [(9, 3, 8), (13, 3, 8), (100, 0, 7)],
            hint="From t = total onwards, the rate stays at 0.",
        ),
        Check("a short rise, or none", curve, [(0, 0, 5), (2, 0, 5), (0, 0, 1), (1, 1, 2)]),
        Check("long runs", long_curve, [0.05, 0.3, 0.9]),
    ),
]


# Known mistakes of step_decay


@mistake("step_decay")
def smooth(t, lr, factor, every):
    """Your rate falls a little at every step. It should stay level between drops, so only whole
    periods count."""
    return lr * factor ** (t / every)


@mistake("step_decay")
def one_step_early(t, lr, factor, every):
    """Each drop comes one step early. Steps count from 0, so the first drop is at t = every."""
    return lr * factor ** ((t + 1) // every)


@mistake("step_decay")
def rounded_up(t, lr, factor, every):
    """Your rate first drops at t = 1. A period counts only once it is complete."""
    return lr * factor ** math.ceil(t / every)


@mistake("step_decay")
def only_at_a_drop(t, lr, factor, every):
    """Between drops, your rate is back at lr. Every earlier drop still counts, and t alone tells
    how many there were."""
    return lr * factor if t > 0 and t % every == 0 else lr


@mistake("step_decay")
def drops_once(t, lr, factor, every):
    """Your rate drops once, and then stays level. It should drop again after each period."""
    return lr * factor if t >= every else lr


@mistake("step_decay")
def times_the_count(t, lr, factor, every):
    """Your rate starts at 0, and grows with the number of drops. Each drop multiplies by the
    factor once more, which makes a power."""
    return lr * factor * (t // every)


# Known mistakes of warmup_cosine


def fall(lr, done):
    return lr * (1 + np.cos(np.pi * done)) / 2


@mistake("warmup_cosine")
def rises_again(t, lr, warmup, total):
    """After t = total your rate rises again, as a cosine does. From there on it should stay at
    0."""
    return lr * t / warmup if t < warmup else fall(lr, (t - warmup) / (total - warmup))


@mistake("warmup_cosine")
def fall_from_step_zero(t, lr, warmup, total):
    """Your fall is a cosine that began at t = 0, so the rate jumps down after the rise. The fall
    begins at t = warmup."""
    return lr * t / warmup if t < warmup else fall(lr, min(t / total, 1))


@mistake("warmup_cosine", stops=[True, False])
def fall_too_long(t, lr, warmup, total, *, stops):
    """Your fall is too slow, as if it lasted for `total` steps. The rise has already used some of
    those."""
    if stops and t >= total:
        return 0.0
    return lr * t / warmup if t < warmup else fall(lr, min((t - warmup) / total, 1))


@mistake("warmup_cosine")
def rise_one_ahead(t, lr, warmup, total):
    """Your rise is one step ahead. Here the rate is exactly 0 at t = 0, and reaches lr at
    t = warmup."""
    return lr * (t + 1) / warmup if t < warmup else right(t, lr, warmup, total)


@mistake("warmup_cosine")
def divides_by_zero(t, lr, warmup, total):
    """With warmup = 0, the first step divides by 0. There is no rise then, and t = warmup already
    belongs to the fall."""
    return lr * t / warmup if t <= warmup else right(t, lr, warmup, total)


@mistake("warmup_cosine")
def without_pi(t, lr, warmup, total):
    """Your rate falls far too little, as if the angle went from 0 to 1. A cosine needs an angle
    of pi to reach its lowest value."""
    if t < warmup:
        return lr * t / warmup
    return lr * (1 + np.cos((t - warmup) / (total - warmup))) / 2 if t < total else 0.0


# Unusual right answers


@unusual("step_decay")
def counts_drops(t, lr, factor, every):
    for _ in range(every, t + 1, every):
        lr *= factor
    return lr


@unusual("step_decay")
def with_floor(t, lr, factor, every):
    return lr * np.power(factor, np.floor(t / every))


@unusual("warmup_cosine")
def squared_cosine(t, lr, warmup, total):
    if t >= total:
        return 0
    if t >= warmup:
        return lr * math.cos(math.pi / 2 * (t - warmup) / (total - warmup)) ** 2
    return t / warmup * lr


@unusual("warmup_cosine")
def product_of_parts(t, lr, warmup, total):
    rise = min(t / warmup, 1) if warmup else 1
    return rise * fall(lr, np.interp(t, [warmup, total], [0, 1]))
