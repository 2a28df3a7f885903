"""How hw2 is marked. `docs/writing-assignments.md` explains the declarations."""

import numpy as np

import capacity
import linear_models
import optimize
import public
from gradkit.authoring import ByFormula, Check, Gradient, Question, Training

A = np.array

SIZE_1 = "sizes of 1, and equal sizes"
TIES = "tied and repeated values"


def batching(r, n, batch_size, shared=False):
    return n, batch_size, r.rng(shared)


def whole_batches(r, least, most):
    batch_size = r.integer(least, most)
    return batching(r, batch_size * r.integer(3, min(most + 1, 7)), batch_size)


def tagged(r, n, d=2, k=1):
    """Rows of X and Y that can be told apart by their first column."""
    X, Y = r.normal(n, d), r.normal(n, k)
    X[:, 0], Y[:, 0] = r.generator.permutation(n) / 4, r.generator.permutation(n) - 1
    return X, Y


def descent(r, n, batch_size, epochs, shapes=((1, 2), (1,)), columns=(2, 1)):
    start = [r.uniform(-1, 1, *shape) for shape in shapes]
    lr = round(r.number(0.1, 0.3) / (1 + n), 4)
    return public.ripple, start, *tagged(r, n, *columns), lr, epochs, batch_size, r.rng()


def scaled_descent(r, loss_fn, scale, *sizes):
    """The learning rate makes up for the scale of the loss, so the steps are of the usual size."""
    _, start, X, Y, lr, *others = descent(r, *sizes)
    return loss_fn, start, X, Y, lr / scale, *others


def repeated_rows(r, n):
    """Examples that occur more than once."""
    X, Y = tagged(r, 3)
    rows = r.generator.permutation(n) % 3
    return X[rows], Y[rows]


def descent_on_repeats(r, n, batch_size, epochs):
    loss_fn, start, _, _, *others = descent(r, n, batch_size, epochs)
    return loss_fn, start, *repeated_rows(r, n), *others


def split(r, n, n_test, d=2, k=1, shared=False):
    return *tagged(r, n, d, k), n_test, r.rng(shared)


def hyperplane(r, n, d, scale=1):
    """Points on both sides of a plane that misses the origin."""
    X, w = 1 + r.normal(n, d), r.signed(0.5, 2, d) * scale
    return X, w, float(np.round(-np.median(X @ w) / scale + 0.013, 3) * scale)


def on_the_plane(r, nudge):
    X, w = r.labels(6, 5).reshape(3, 2) - 2.0, r.labels(2, 3) + 1.0
    return X, w, nudge - X[0] @ w


def predictions(r, n, k, right, shift=0, scale=1):
    """Scores without ties, and labels that match `right` of their rows (None: some)."""
    right = r.integer(1, n - 1) if right is None else right
    ranks = r.generator.permuted(np.tile(np.arange(k), (n, 1)), axis=1)
    labels = (ranks.argmax(axis=1) + (np.arange(n) >= right)) % k
    order = r.generator.permutation(n)
    return (shift + scale * (ranks + r.uniform(0, 0.9, n, k)))[order], labels[order]


def tied_losers(r, n, k):
    """Repeated rows, in which all the scores but the highest are equal. Some labels are wrong."""
    winners = r.labels(n, k)
    labels = np.where(np.arange(n) < r.integer(1, n - 1), winners, (winners + 1) % k)
    return r.normal(n, 1) + np.eye(k)[winners], labels


def model_checks(targets, ordinary, narrow, soft=None, scales=(1,)):
    def data(r, n, d, k, scale=1, targets=targets):
        return (
            [r.normal(k, d, scale=scale), r.normal(k, scale=scale)],
            r.normal(n, d),
            targets(r, n, k),
        )

    n, d, k = ordinary[0]
    return [
        Check("ordinary data", data, ordinary, points=4),
        Check(SIZE_1, data, narrow),
        Check(TIES, data, [(5, 4, k)], ties=True),
        ByFormula(data, [(6, 5, k, scale) for scale in scales]),
        *([Check("soft targets", data, [(n, d, k, 1, soft), (6, 5, k, 1, soft)])] if soft else []),
        Check(
            "small and large weights",
            data,
            [(n, d, k, 0), (n, d, k, 1e-3), (12, d, k, 30), (12, d, k, 2e3), (12, d, k, 1e8)],
            points=2,
            hint="Work from the scores themselves, as the losses of hw1 do.",
        ),
    ]


def loss_of(function):
    return {
        "gradient": Gradient(lambda *args: function(*args)[0], at=1),
        "returns": ("loss", ("dW", "db")),
    }


def points(r, n, reach=1.0):
    """Spread over -reach..reach well enough for the normal equations too, in no order."""
    x = reach * np.cos(np.pi * (r.generator.permutation(n) + r.uniform(0.3, 0.7, n)) / n)
    return x.round(4), (0.5 + x - 2 * x**2 + np.sin(4 * x) + r.normal(n, scale=0.1)).round(4)


def parabola(r, scale, degree):
    """Points that lie exactly on a parabola, so that any higher coefficients are 0."""
    x, _ = points(r, 6)
    return x, scale * np.polyval(r.signed(1, 2, 3), x), degree


def repeated_targets(r, n, degree):
    """The x must differ, but they lie in pairs around 0, and the y repeat."""
    x = points(r, 2 * n)[0]
    x = np.concatenate([x[x > 0], -x[x > 0]])
    return x, r.normal(2 * n), degree


def repeated_test_points(r, degrees):
    x_train, y_train, _ = repeated_targets(r, 4, 0)
    return x_train, y_train, r.uniform(-0.9, 0.9, 5), r.normal(5), degrees


def curve(r, n, m, degrees, scale=1):
    (x_train, y_train), (x_test, y_test) = points(r, n), points(r, m, 0.9)
    return x_train, scale * y_train, x_test, scale * y_test, degrees


def errors(r, *eighths):
    """Errors and limits in eighths of a power of two, so that every comparison is exact."""
    unit = 2.0 ** r.integer(-2, 2) / 8
    return tuple(unit * value for value in eighths)


JUST = 2**-36

QUESTIONS = [
    Question(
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
    ),
    Question(
        optimize.gradient_descent,
        Check("whole batches", descent, [(4, 2, 3), (16, 4, 1)], points=3, judge=public.descend),
        Check(
            "a short last batch", descent, [(5, 2, 2), (8, 3, 1)], points=2, judge=public.descend
        ),
        Check(
            "batch and stochastic descent",
            descent,
            [(3, 3, 3), (3, 1, 1), (3, 5, 2), (1, 1, 2)],
            judge=public.descend,
        ),
        Check(
            "any list of parameters",
            descent,
            [(4, 2, 1, [(3,)], (1, 3)), (4, 2, 2, [(3, 2), (3,), (2, 3), (2,)], (3, 2))],
            judge=public.descend,
        ),
        Check(
            "small and large gradients",
            scaled_descent,
            [(public.steep_ripple, 1e4, 2, 1, 1), (public.faint_ripple, 1e-12, 2, 2, 12)],
            judge=public.descend,
        ),
        Check(TIES, descent_on_repeats, [(6, 4, 2), (5, 5, 1)], judge=public.descend),
        Check(
            "a fresh shuffle each epoch",
            descent,
            [(60, 10, 3), (60, 10, 1), (14, 1, 1), (20, 20, 1), (21, 50, 1)],
            points=2,
            judge=public.descend_shuffled,
        ),
    ),
    Question(
        linear_models.classify,
        Check("ordinary points", hyperplane, [(3, 2), (60, 7), (8, 3)], points=3),
        Check(SIZE_1, hyperplane, [(1, 1), (1, 3), (4, 1), (4, 4)]),
        Check(
            "on and near the plane",
            on_the_plane,
            [0, 2**-2, 2**-44, -(2**-44)],
            points=2,
            examples=[[A([[1.0]]), A([2.0]), -2.0]],
            hint="The label is 1 only where the score is above 0, however slightly.",
        ),
        Check(TIES, hyperplane, [(5, 4)], ties=True),
        Check("small and large weights", hyperplane, [(8, 3, 1e-6), (8, 3, 1e6)]),
    ),
    Question(
        linear_models.signed_distance,
        Check("ordinary points", hyperplane, [(3, 2), (13, 7), (5, 3)], points=3),
        Check(SIZE_1, hyperplane, [(1, 1), (1, 3), (4, 1), (4, 4)]),
        Check("on the plane", on_the_plane, [0]),
        Check(TIES, hyperplane, [(5, 4)], ties=True),
        Check(
            "small and large weights",
            hyperplane,
            [(4, 3, 1e-9), (4, 3, 1e-15), (4, 3, 1e6)],
            hint="Scaling w and b together leaves the plane, and so each distance, as it is.",
        ),
    ),
    Question(
        linear_models.accuracy,
        Check(
            "ordinary scores",
            predictions,
            [(3, 2, 2), (97, 3, None), (61, 12, None), (301, 2, None), (53, 2, None)],
            points=3,
        ),
        Check(SIZE_1, predictions, [(1, 1, 1), (1, 3, 1), (1, 3, 0), (3, 1, 3), (5, 5, 4)]),
        Check("all right and all wrong", predictions, [(4, 3, 4), (4, 3, 0)]),
        Check(TIES, tied_losers, [(7, 4)], ties=True),
        Check(
            "negative, close and large scores",
            predictions,
            [(9, 3, 8, -9), (9, 3, 8, 0.3, 1e-7), (9, 3, 8, 1e3, 1e3)],
        ),
    ),
    Question(
        linear_models.linear_regression_loss,
        *model_checks(
            lambda r, n, k: r.normal(n, k),
            [(4, 3, 2), (13, 5, 7), (5, 2, 3)],
            [(1, 1, 1), (1, 3, 2), (3, 1, 2), (3, 2, 1), (3, 3, 3)],
            scales=(1, 1e5),
        ),
        **loss_of(linear_models.linear_regression_loss),
    ),
    Question(
        linear_models.logistic_regression_loss,
        *model_checks(
            lambda r, n, k: (r.signed(1, 1, n, k) + 1) / 2,
            [(3, 2, 1), (13, 7, 1), (5, 3, 1)],
            [(1, 1, 1), (1, 3, 1), (3, 1, 1), (3, 3, 1)],
            soft=lambda r, n, k: r.uniform(0.05, 0.95, n, k),
        ),
        **loss_of(linear_models.logistic_regression_loss),
    ),
    Question(
        linear_models.softmax_regression_loss,
        *model_checks(
            lambda r, n, k: r.one_hot(n, k),
            [(4, 2, 3), (13, 5, 11), (5, 3, 2)],
            [(1, 1, 2), (1, 3, 2), (3, 1, 2), (3, 3, 3)],
            soft=lambda r, n, k: r.probabilities(n, k),
        ),
        **loss_of(linear_models.softmax_regression_loss),
    ),
    Training(
        linear_models.train_regression,
        "penguin_measurements",
        public.r_squared,
        bars=(0.70, 0.81),
        metric="R^2",
        max_layers=1,
    ),
    Training(
        linear_models.train_logistic,
        "penguin_sex",
        public.two_class_accuracy,
        bars=(0.80, 0.85),
        max_layers=1,
    ),
    Training(
        linear_models.train_softmax,
        "digits",
        public.class_accuracy,
        bars=(0.85, 0.93),
        max_layers=1,
    ),
    Question(
        capacity.train_test_split,
        Check(
            "ordinary data",
            split,
            [(5, 2), (23, 17, 4, 3), (30, 7)],
            points=3,
            judge=public.split_every_row,
        ),
        Check(
            SIZE_1,
            split,
            [(2, 1, 1, 1), (4, 1), (4, 3), (3, 1, 3, 3), (49, 1), (100, 29)],
            judge=public.split_every_row,
        ),
        Check(
            "sizes that a ratio would round",
            split,
            [(22, 7), (46, 19), (76, 53), (77, 63), (307, 100)],
            judge=public.split_every_row,
        ),
        Check(
            "equal rows",
            lambda r: (np.tile(r.normal(2), (5, 1)), np.ones((5, 1)), 2, r.rng()),
            judge=public.split_to_size,
        ),
        Check(TIES, lambda r: (*repeated_rows(r, 8), 3, r.rng()), judge=public.split_every_row),
        Check(
            "a random split",
            split,
            [(300, 100, 1, 1, True), (300, 100, 1, 1, True), (300, 100, 1, 1)],
            points=3,
            judge=public.split_at_random,
        ),
        Check(
            "every row has a chance",
            lambda r: (np.arange(6.0)[:, None], np.arange(6.0)[:, None], 3, r.rng(shared=True)),
            [()] * 38,
            points=2,
            judge=public.split_fairly,
        ),
    ),
    Question(
        capacity.polynomial_features,
        Check(
            "ordinary inputs",
            lambda r, n, degree: (r.signed(0.2, 3, n), degree),
            [(2, 2), (7, 12), (5, 3)],
            points=3,
            examples=[[A([2.0, 3.0]), 2]],
        ),
        Check(
            SIZE_1,
            lambda r, n, degree: (r.normal(n), degree),
            [(1, 0), (1, 2), (3, 0), (3, 1), (3, 2)],
        ),
        Check("zeros and repeats", lambda r: (A([0.0, 1, 0, 1]) * r.number(-9, -2), 3)),
        Check(TIES, lambda r: (r.signed(0.2, 3, 5), 3), ties=True),
    ),
    Question(
        capacity.fit_polynomial,
        Check(
            "noisy points",
            lambda r, n, degree, reach=1: (*points(r, n, reach), degree),
            [(3, 1), (20, 4), (9, 2, 0.5), (7, 2)],
            points=3,
        ),
        Check(
            "exact fits, and degree 0",
            lambda r, n, d: (*points(r, n), d),
            [(1, 0), (4, 0), (2, 1), (4, 3)],
        ),
        Check("small, large and zero coefficients", parabola, [(1, 3), (1e-4, 2), (1e4, 2)]),
        Check(TIES, repeated_targets, [(4, 3)], ties=True),
        Check(
            "high degrees",
            lambda r, n, degree: (*points(r, n), degree),
            [(15, 6), (30, 9)],
            points=2,
            hint="The fit must be the exact least-squares one: no penalty, and no stopping early.",
        ),
    ),
    Question(
        capacity.capacity_curve,
        Check(
            "ascending degrees",
            curve,
            [(3, 2, [0, 1]), (20, 11, [1, 2, 9]), (7, 5, [1, 2, 3])],
            points=3,
        ),
        Check(
            "degrees in any order",
            curve,
            [(7, 5, [3, 0, 2]), (7, 5, [2, 2, 1])],
            hint="Entry i of each list belongs to degrees[i].",
        ),
        Check(
            "size 1, and equal sizes",
            curve,
            [(1, 1, [0]), (4, 1, [2]), (4, 4, [1, 3]), (3, 8, [1])],
        ),
        Check("small and large errors", curve, [(5, 3, [0, 2], 0.01), (5, 3, [0, 2], 1e4)]),
        Check(TIES, repeated_test_points, [[2, 1, 2]], ties=True),
        returns=("train_errors", "test_errors"),
    ),
    Question(
        capacity.diagnose_fit,
        Check("clear cases", errors, [(1, 2, 6, 3), (9, 10, 6, 3), (1, 12, 6, 3)], points=2),
        Check(
            "cases that need the exact rule",
            errors,
            [
                *[(9, 20, 6, 3), (9, 2, 6, 3), (5, 7, 6, 3), (5, 1, 6, 3), (1, 5, 6, 3)],
                *[(4, 5, 2, 6), (1, 5, 2, 6), (0, 0, 0, 0), (0, 2, 6, 3), (400, 404, 600, 3)],
                *[(1, 1, 0, 3), (1, 2, 6, 0)],
            ],
            points=2,
        ),
        Check(TIES, errors, [(3, 3, 3, 3), (5, 5, 3, 3), (2, 2, 5, 5), (3, 7, 3, 3), (5, 3, 3, 5)]),
        Check(
            "on the limits",
            errors,
            [(6, 7, 6, 3), (2, 5, 6, 3), (6, 12, 6, 3), (6 + JUST, 7, 6, 3), (2, 5 + JUST, 6, 3)],
            points=2,
            hint="A value that equals its limit is acceptable.",
        ),
    ),
]
