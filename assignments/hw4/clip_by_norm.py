"""How clip_by_norm is marked."""

import numpy as np

import step_sizes
from gradkit.authoring import Check, Question, mistake, unusual
from shared import AWKWARD, LAYER, MAGNITUDES, NETWORK, SIZE_1, arrays


def norm_of(grads):
    return np.sqrt(sum(np.sum(g**2) for g in grads))


def limited(r, shapes, share, scale=1):
    """The limit is this share of the norm."""
    grads = arrays(r, shapes, scale)
    return grads, float(f"{share * norm_of(grads):.3g}")


def scaled(r, scale, max_norm):
    return arrays(r, LAYER, scale), max_norm


def at_the_limit(r):
    unit = float(r.integer(1, 9))
    return [np.array([[3 * unit, 0]]), np.array([-4 * unit])], 5 * unit


QUESTION = Question(
    step_sizes.clip_by_norm,
    Check(
        "long gradients",
        limited,
        [(LAYER, 0.3), (NETWORK, 0.9), (NETWORK, 0.5)],
        points=4,
        examples=[[[np.array([6.0, 0.0]), np.array([-8.0])], 2.0]],
    ),
    Check("short gradients", limited, [(LAYER, 1.1), (NETWORK, 30), (LAYER, 2, 0.01)], points=2),
    Check("exactly at the limit", at_the_limit),
    Check(SIZE_1, limited, [(shapes, 0.4) for shapes in AWKWARD]),
    Check(MAGNITUDES, scaled, [(0, 1.0), (1e-3, 1e-3), (1e9, 2.0), (1e9, 1e5)]),
    Check("tiny gradients", scaled, [(1e-5, 1e-6), (1e-6, 1e-7)], tolerance=1e-11),
)


# Known mistakes


@mistake("clip_by_norm", eps=[1e-6, 1e-7, 1e-8])
def epsilon_added(grads, max_norm, *, eps):
    """The new norm is below max_norm, most clearly for tiny gradients. It must equal max_norm. A
    norm above max_norm is never 0, so dividing by it is safe."""
    return [g * min(1, max_norm / (norm_of(grads) + eps)) for g in grads]


@mistake("clip_by_norm")
def each_entry(grads, max_norm):
    """Your entries are cut off one by one, which can change the gradient's direction. All of them
    should shrink by the same factor."""
    return [np.clip(g, -max_norm, max_norm) for g in grads]


@mistake("clip_by_norm")
def each_array(grads, max_norm):
    """Each array is limited on its own, which can change the gradient's direction. There is one
    norm for all the arrays together."""
    return [g * max_norm / norm_of([g]) if norm_of([g]) > max_norm else g for g in grads]


@mistake("clip_by_norm")
def always_scaled(grads, max_norm):
    """Short gradients become longer, up to max_norm. But max_norm is only a limit: a gradient
    within it stays as it is."""
    return [g * max_norm / norm_of(grads) for g in grads]


@mistake("clip_by_norm")
def norms_added(grads, max_norm):
    """Your result is too short, as if the norm were the sum of the arrays' norms. It is the
    squares that add up, under one root."""
    norm = sum(np.linalg.norm(g) for g in grads)
    return [g * max_norm / norm for g in grads] if norm > max_norm else grads


@mistake("clip_by_norm")
def no_root(grads, max_norm):
    """Your factor is the one for the squared norm. A norm is a length, so it doubles when all the
    entries double."""
    norm = sum(np.sum(g**2) for g in grads)
    return [g * max_norm / norm for g in grads] if norm > max_norm else grads


@mistake("clip_by_norm")
def to_length_one(grads, max_norm):
    """A long gradient ends up with norm 1. Its new norm should be max_norm."""
    norm = norm_of(grads)
    return [g / norm for g in grads] if norm > max_norm else grads


@mistake("clip_by_norm")
def in_place(grads, max_norm):
    """The values are right, but the caller's arrays change too. The result needs new arrays."""
    norm = norm_of(grads)
    if norm > max_norm:
        for g in grads:
            g *= max_norm / norm
    return grads


# Unusual right answers


@unusual("clip_by_norm")
def one_long_vector(grads, max_norm):
    norm = np.linalg.norm(np.concatenate([g.ravel() for g in grads]))
    return grads if norm <= max_norm else tuple(g / norm * max_norm for g in grads)


@unusual("clip_by_norm")
def norm_of_norms(grads, max_norm):
    factor = min(1, max_norm / (np.linalg.norm([np.linalg.norm(g) for g in grads]) + 1e-12))
    return [factor * g for g in grads]
