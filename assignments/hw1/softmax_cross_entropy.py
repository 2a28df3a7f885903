"""How softmax_cross_entropy and softmax_cross_entropy_grad are marked."""

import numpy as np

import losses
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, unusual
from outputs import log_softmax, softmax
from shared import (
    EXTREME,
    NARROW_CLASSES,
    SIZE_1,
    SOFT,
    STAY_EXACT,
    TABLES,
    TIES,
    A,
    by_rows,
    far_logits,
    guarded,
    log_sum_exp,
    logits,
    powers,
    soft_targets,
    tied_logits,
    weighted_logs,
)


def logits_and_distributions(r, n, k, scale=1):
    return r.normal(n, k, scale=scale), r.probabilities(n, k)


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


QUESTIONS = [
    Question(losses.softmax_cross_entropy, *softmax_loss_checks()),
    Question(
        losses.softmax_cross_entropy_grad,
        *softmax_loss_checks(),
        ByFormula(logits_and_distributions, [(4, 5)]),
        gradient=Gradient(losses.softmax_cross_entropy),
    ),
]


# Known mistakes


@mistake(
    "softmax_cross_entropy",
    eps=[1e-7, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15, 1e-300],
    how=["add", "clip"],
)
def softmax_cross_entropy_capped(a, y, *, eps, how):
    """Your loss stops growing for very wrong predictions, as with an epsilon or a clip in the
    logarithm. Log-probabilities can be computed exactly from the logits."""
    return -np.sum(y * np.log(guarded(softmax(a), eps, how))) / len(y)


@mistake("softmax_cross_entropy", shift=["row", ""], masked=[False, True])
def through_probabilities(a, y, *, shift, masked):
    """Extreme logits give infinity or NaN. e^a can overflow, a tiny probability can round to 0, and
    ln(0) is -infinity. Log-probabilities can be computed directly from the logits."""
    p = by_rows(powers(a, shift))
    return -(weighted_logs(y, p) if masked else np.sum(y * np.log(p))) / len(y)


@mistake("softmax_cross_entropy")
def softmax_cross_entropy_no_shift(a, y):
    """Your loss is infinite or NaN where the sum of e^a overflows or rounds to 0. Subtracting one
    number from a whole row does not change the loss, so each row can be shifted to a safe range."""
    return -np.sum(y * (a - np.log(np.exp(a).sum(axis=1, keepdims=True)))) / len(y)


@mistake("softmax_cross_entropy")
def one_shift_for_the_batch(a, y):
    """Your loss is wrong when a row is far below the largest logit of the batch. One shift for the
    whole batch is not enough to keep e^a above 0. Each row needs its own shift."""
    logs = a - a.max() - np.log(powers(a, "all").sum(axis=1, keepdims=True))
    return -np.sum(y * logs) / len(y)


@mistake("softmax_cross_entropy")
def no_logarithm(a, y):
    """Your loss matches minus a weighted sum of the probabilities. Cross-entropy uses a weighted
    sum of their logarithms."""
    return -np.sum(y * softmax(a)) / len(y)


@mistake("softmax_cross_entropy_grad")
def softmax_cross_entropy_grad_no_shift(a, y):
    """Extreme logits give NaN. There e^a overflows or rounds to 0. A softmax that shifts each row
    is safe at any size, and `softmax` is imported for you."""
    return (by_rows(np.exp(a)) - y) / len(y)


@mistake("softmax_cross_entropy_grad")
def log_probabilities(a, y):
    """Your gradient equals (log-probabilities - targets) / n. The derivative of the loss has no
    logarithm in it: it uses the probabilities."""
    return (log_softmax(a) - y) / len(y)


@mistake("softmax_cross_entropy_grad")
def target_class_only(a, y):
    """Your gradient is 0 for classes whose target is 0. A larger logit for such a class lowers the
    probability of the true class, so it changes the loss too."""
    return y * (softmax(a) - 1) / len(y)


@mistake("softmax_cross_entropy_grad")
def stops_at_probabilities(a, y):
    """Your result equals the gradient with respect to the probabilities. The gradient with respect
    to the logits needs one more step of the chain rule, through the softmax."""
    return -y / softmax(a) / len(y)


# Unusual right answers


@unusual("softmax_cross_entropy")
def total_minus_target(a, y):
    return np.mean(log_sum_exp(a)[:, 0] - np.sum(y * a, axis=1))


@unusual("softmax_cross_entropy")
def contracted(a, y):
    return -np.einsum("ij,ij", y, log_softmax(a)) / a.shape[0]


@unusual("softmax_cross_entropy_grad")
def for_any_total(a, y):
    return (np.exp(log_softmax(a)) * y.sum(axis=1, keepdims=True) - y) / len(a)


@unusual("softmax_cross_entropy_grad")
def in_place_on_probabilities(a, y):
    grad = softmax(a)
    grad -= y
    grad /= len(a)
    return grad
