"""How hw1 is marked. `docs/writing-assignments.md` explains the declarations."""

import numpy as np

import information
import losses
import outputs
from gradkit.authoring import ByFormula, Check, Gradient, Question

A = np.array

TABLES = [(2, 3), (13, 11), (4, 2)]  # (n, k), never square, so that a wrong axis shows
SOFT = [(2, 3, False), (4, 2, False), (4, 3, True)]
NARROW = [(1, 1), (1, 3), (3, 1), (3, 3)]
NARROW_CLASSES = [(1, 2), (1, 4), (2, 2), (3, 3)]
ANY_SHAPE = [(3,), (2, 3, 4), (3, 2)]
ANY_NARROW = [(1,), (1, 1), (1, 3), (3, 1)]
# (how far rows lie from 0, how far entries lie apart within a row)
EXTREME = [(0, 20), (1e3, 1), (1e6, 1), (0, 100), (0, 3e3), (1e12, 1e8), (0, 1e30)]

SIZE_1 = "sizes of 1, and equal sizes"
TIES = "tied and repeated values"
STAY_EXACT = "Logits may have any finite size: e^710 overflows, and e^-746 rounds to 0."


def layer(r, n, d, k, scale=1):
    return r.normal(n, d, scale=scale), r.normal(k, d), r.normal(k, scale=scale)


def logits(r, *shape):
    return r.normal(*shape, scale=2)


def far_logits(r, offset, spread):
    """Rows far above and far below 0, each with entries `spread` apart in a random order."""
    steps = r.generator.permuted(np.tile([-1.0, 0.0, 1.0], (4, 1)), axis=1)
    return r.signed(offset, 2 * offset, 4, 1) + spread * steps + r.uniform(-0.4, 0.4, 4, 3)


def far_entries(r, size):
    return r.signed(size, 2 * size, 4, 3)


def tied_logits(r, level):
    return np.full((2, 3), level) + r.normal(2, 1) * (level != 0)


def with_zeros(p, at):
    """The distributions `p`, with the outcomes `at` made impossible."""
    p = p.copy()
    p[..., at] = 0
    return p / p.sum(axis=-1, keepdims=True)


def with_tiny(p, tiny):
    """The distributions `p`, with the first outcome made very unlikely."""
    p = with_zeros(p, 0) * (1 - tiny)
    p[..., 0] = tiny
    return p


def soft_targets(r, n, k, mixed):
    """If `mixed`, the first and last rows are one-hot, and the second has a tiny share."""
    y = r.probabilities(n, k)
    if mixed:
        y[[0, -1]], y[1] = r.one_hot(2, k), with_tiny(y[1], 5e-4)
    return y


def two_distributions(r, k, share_one):
    """If `share_one`, they agree on the first outcome alone."""
    p, q = r.probabilities(k), r.probabilities(k)
    return p, np.append(p[0], q[1:] * (1 - p[0]) / (1 - q[0])) if share_one else q


def few_classes(r, n, k, low, high):
    return low + r.labels(n, high - low), k


def guard(y_hat, y):
    """How much a guard of 1e-8 inside the logarithm can change cross_entropy."""
    return 1.01 * np.sum(y[y > 0] * np.log1p(1e-8 / y_hat[y > 0])) / len(y)


def softmax_checks(*examples):
    return [
        Check("ordinary logits", logits, TABLES, points=2, examples=[[A([[0.0, 1], [2, 4]])]]),
        Check(SIZE_1, logits, NARROW_CLASSES),
        Check("equal logits", tied_logits, [0.0, -5.0, 800.0, -800.0]),
        Check(TIES, logits, [(5, 5)], ties=True),
        Check("extreme logits", far_logits, EXTREME, points=4, examples=examples, hint=STAY_EXACT),
    ]


def pair(r, n, k, scale=1):
    return r.normal(n, k, scale=scale), r.normal(n, k, scale=scale)


def partly_equal(r, n, k):
    y_hat, y = pair(r, n, k)
    y_hat[-1], y_hat[:, -1] = y[-1], y[:, -1]
    return y_hat, y


def logits_and_distributions(r, n, k, scale=1):
    return r.normal(n, k, scale=scale), r.probabilities(n, k)


def logits_and_chances(r, n, k, scale=1):
    return r.normal(n, k, scale=scale), r.uniform(0.05, 0.95, n, k)


def squared_error_checks():
    return [
        Check("ordinary predictions", pair, TABLES, points=3),
        Check(SIZE_1, pair, NARROW),
        Check("perfect predictions", lambda r, n, k: (r.normal(n, k),) * 2, [(2, 3), (1, 1)]),
        Check(TIES, partly_equal, [(5, 4)], ties=True),
        Check("small and large errors", pair, [(3, 2, 0.003), (3, 2, 30), (3, 2, 1e6)]),
    ]


def softmax_loss_checks():
    def one_hot(r, n, k):
        return logits(r, n, k), r.one_hot(n, k)

    def soft(r, n, k, mixed):
        return logits(r, n, k), soft_targets(r, n, k, mixed)

    def far(r, offset, spread, target):
        a = far_logits(r, offset, spread)
        return a, r.probabilities(4, 3) if target is None else np.eye(3)[target(a, axis=1)]

    extreme = [(*sizes, target) for sizes in EXTREME for target in (np.argmin, None)]
    examples = [[A([[0.0, -40]]), A([[0.0, 1]])], [A([[710.0, 0]]), A([[0.0, 1]])]]
    return [
        Check("one-hot targets", one_hot, TABLES, points=2),
        Check(
            "soft targets",
            soft,
            SOFT,
            points=2,
            hint="A target row may be any distribution.",
        ),
        Check(SIZE_1, one_hot, NARROW_CLASSES),
        Check(
            "equal logits",
            lambda r, level: (tied_logits(r, level), r.one_hot(2, 3)),
            [0.0, 800.0, -800.0],
        ),
        Check(TIES, logits_and_distributions, [(4, 5)], ties=True),
        Check("perfect predictions", far, [(0, 40, np.argmax), (0, 3e3, np.argmax)]),
        Check("extreme logits", far, extreme, points=3, examples=examples, hint=STAY_EXACT),
    ]


def sigmoid_loss_checks():
    def binary(r, n, k):
        return logits(r, n, k), (r.signed(1, 1, n, k) + 1) / 2

    def soft(r, n, k, scale=2):
        return logits_and_chances(r, n, k, scale)

    def far(r, size, target):
        a = far_entries(r, size)
        return a, {"right": 1.0 * (a > 0), "wrong": 1.0 * (a < 0)}.get(target, soft(r, 4, 3)[1])

    extreme = [(size, target) for size in (15, 40, 800, 1e30) for target in ("wrong", "soft")]
    examples = [[A([[40.0]]), A([[0.0]])], [A([[-800.0]]), A([[1.0]])]]
    return [
        Check("targets of 0 and 1", binary, TABLES, points=2),
        Check(
            "soft targets", soft, TABLES[::2], points=2, hint="A target may lie between 0 and 1."
        ),
        Check(SIZE_1, binary, NARROW),
        Check("logits of 0", soft, [(2, 3, 0)]),
        Check(TIES, soft, [(4, 5)], ties=True),
        Check("perfect predictions", far, [(7, "right"), (40, "right"), (800, "right")]),
        Check("extreme logits", far, extreme, points=3, examples=examples, hint=STAY_EXACT),
    ]


QUESTIONS = [
    Question(
        outputs.linear,
        Check("ordinary inputs", layer, [(2, 3, 4), (13, 11, 7), (5, 2, 3)], points=3),
        Check(SIZE_1, layer, [(1, 1, 1), (1, 3, 2), (3, 1, 2), (3, 2, 1), (3, 3, 3)], points=2),
        Check("small and large inputs", layer, [(2, 3, 4, size) for size in (0, 1e-4, 1e6)]),
        Check(TIES, layer, [(3, 5, 4)], ties=True),
    ),
    Question(
        outputs.sigmoid,
        Check("ordinary logits", logits, ANY_SHAPE, points=3, examples=[[A([0.0, 1.0])]]),
        Check("size 1", logits, ANY_NARROW),
        Check("logits near 0", lambda r, scale: r.normal(4, scale=scale), [0, 1e-3]),
        Check(TIES, logits, [(3, 5)], ties=True),
        Check(
            "extreme logits",
            far_entries,
            [6, 12, 40, 800, 1e300],
            points=2,
            examples=[[A([-800.0, 800.0])]],
            hint=STAY_EXACT,
        ),
    ),
    Question(
        outputs.softmax,
        *softmax_checks(
            [A([[710.0, 0]])],
            [A([[-800.0, -801]])],
            [A([[0.0, 1], [1000, 1001]])],
            [A([[1e300, -1e300, 2e300]])],
        ),
    ),
    Question(
        outputs.log_softmax,
        *softmax_checks([A([[0.0, -800]])], [A([[710.0, 0]])], [A([[0.0, 1], [1000, 1001]])]),
    ),
    Question(
        information.expectation,
        Check(
            "ordinary distributions",
            lambda r, k: (r.probabilities(k), r.signed(1, 9, k)),
            [2, 40, 3],
            points=3,
        ),
        Check("one outcome", lambda r: (A([1.0]), r.normal(1))),
        Check(
            "impossible and rare outcomes",
            lambda r, tiny: (with_tiny(r.probabilities(3), tiny), r.signed(1, 9, 3) * [1e12, 1, 1]),
            [0, 1e-12],
        ),
        Check(
            "equal values", lambda r, value: (r.probabilities(3), A([value, value, 0])), [0.0, 2.5]
        ),
        Check(TIES, lambda r, k: (r.probabilities(k), r.signed(1, 9, k)), [5, 8], ties=True),
    ),
    Question(
        information.information_content,
        Check(
            "ordinary probabilities",
            lambda r, *shape: r.uniform(0.05, 0.95, *shape),
            ANY_SHAPE,
            points=3,
            examples=[[A([0.5, 0.25])]],
        ),
        Check("size 1", lambda r, *shape: r.uniform(0.1, 0.9, *shape), ANY_NARROW),
        Check(TIES, lambda r, *shape: r.uniform(0.1, 0.9, *shape), [(5,), (3, 4)], ties=True),
        Check(
            "certain and very rare events",
            lambda r, tiny: A([1.0, 1 - tiny, tiny * r.number(1, 9)]),
            [1e-4, 1e-12, 1e-30],
            hint="p is always above 0, so it needs no guard, and a guard changes the value.",
        ),
    ),
    Question(
        information.entropy,
        Check(
            "ordinary distributions",
            lambda r, k: r.probabilities(k),
            [2, 40, 3],
            points=3,
            examples=[[A([0.5, 0.5])]],
        ),
        Check(
            "impossible outcomes",
            lambda r, k, at: with_zeros(r.probabilities(k), at),
            [(2, 0), (3, 2), (6, [0, 2, 3])],
            points=3,
            examples=[[A([1.0, 0.0])]],
            hint="An outcome of probability 0 adds nothing.",
        ),
        Check("one outcome, and equal ones", lambda r, k: np.full(k, 1 / k), [1, 5]),
        Check(TIES, lambda r, k: r.probabilities(k), [3, 8], ties=True),
        Check(
            "rare outcomes",
            lambda r, tiny: with_tiny(r.probabilities(3), tiny),
            [1e-4, 9e-7, 1 - 5e-6],
        ),
    ),
    Question(
        information.cross_entropy_bits,
        Check(
            "ordinary distributions",
            lambda r, k: (r.probabilities(k), r.probabilities(k)),
            [2, 40, 3],
            points=3,
        ),
        Check(
            "impossible outcomes",
            lambda r, k, p, q: (
                with_zeros(r.probabilities(k), p),
                with_zeros(r.probabilities(k), q),
            ),
            [(3, 1, []), (3, 0, 0), (6, [0, 2, 3], [2])],
            points=3,
            examples=[[A([1.0, 0.0]), A([1.0, 0.0])]],
            hint="An outcome that p rules out adds nothing, whatever q says of it.",
        ),
        Check("perfect predictions", lambda r, k: (r.probabilities(k),) * 2, [1, 4]),
        Check(TIES, two_distributions, [(5, False), (8, True)], ties=True),
        Check(
            "rare outcomes",
            lambda r, p, q: (with_tiny(r.probabilities(3), p), with_tiny(r.probabilities(3), q)),
            [(0.3, 1e-5), (0.3, 1e-30), (9e-7, 1e-30)],
            hint="q may be tiny where p is not, and a guard then changes the value.",
        ),
    ),
    Question(
        losses.one_hot,
        Check(
            "every class present",
            lambda r, n, k: (r.generator.permutation(n) % k, k),
            [(3, 2), (29, 13), (5, 3)],
            points=2,
            examples=[[A([1, 0, 1]), 2]],
        ),
        Check(
            "classes missing",
            few_classes,
            [(2, 5, 0, 3), (4, 3, 1, 3), (3, 4, 2, 3), (1, 270, 256, 269)],
            points=2,
            examples=[[A([0]), 2]],
            hint="The number of columns is k, whichever labels happen to occur.",
        ),
        Check(SIZE_1, lambda r, n, k: (np.roll(np.arange(n) % k, 1), k), NARROW),
        Check(TIES, lambda r, n, k: (r.labels(n, k), k), [(6, 4)], ties=True),
    ),
    Question(losses.squared_error, *squared_error_checks()),
    Question(
        losses.squared_error_grad,
        *squared_error_checks(),
        ByFormula(pair, [(4, 3), (4, 3, 1e5)]),
        gradient=Gradient(losses.squared_error),
    ),
    Question(
        losses.cross_entropy,
        Check(
            "one-hot targets",
            lambda r, n, k: (r.probabilities(n, k), r.one_hot(n, k)),
            TABLES,
            points=2,
            slack=guard,
        ),
        Check(
            "soft targets",
            lambda r, n, k, mixed: (r.probabilities(n, k), soft_targets(r, n, k, mixed)),
            SOFT,
            points=2,
            slack=guard,
            hint="A target row may be any distribution.",
        ),
        Check(
            SIZE_1, lambda r, n, k: (r.probabilities(n, k), r.one_hot(n, k)), NARROW, slack=guard
        ),
        Check(
            "perfect predictions and zeros",
            lambda r, k: (
                with_zeros(r.probabilities(2, k), 0),
                with_zeros(r.probabilities(2, k), 0),
            ),
            [2, 4],
            points=2,
            examples=[[A([[1.0, 0.0]]), A([[1.0, 0.0]])]],
            slack=guard,
            hint="A class whose target is 0 adds nothing, even where its prediction is 0.",
        ),
        Check(
            TIES,
            lambda r, n, k: (r.probabilities(n, k), r.probabilities(n, k)),
            [(4, 5)],
            ties=True,
            slack=guard,
        ),
        Check(
            "confident and wrong",
            lambda r, tiny: (with_tiny(r.probabilities(2, 3), tiny), np.eye(3)[[0, 0]]),
            [1e-3, 1e-6, 3e-8],
            slack=guard,
            hint="A guard inside the logarithm may be 1e-8 at most.",
        ),
    ),
    Question(losses.softmax_cross_entropy, *softmax_loss_checks()),
    Question(
        losses.softmax_cross_entropy_grad,
        *softmax_loss_checks(),
        ByFormula(logits_and_distributions, [(4, 5)]),
        gradient=Gradient(losses.softmax_cross_entropy),
    ),
    Question(losses.sigmoid_cross_entropy, *sigmoid_loss_checks()),
    Question(
        losses.sigmoid_cross_entropy_grad,
        *sigmoid_loss_checks(),
        ByFormula(logits_and_chances, [(4, 5)]),
        gradient=Gradient(losses.sigmoid_cross_entropy),
    ),
]
