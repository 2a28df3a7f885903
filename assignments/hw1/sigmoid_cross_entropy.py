"""How sigmoid_cross_entropy and sigmoid_cross_entropy_grad are marked."""

import numpy as np

import losses
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, right, unusual
from outputs import log_softmax, sigmoid, softmax
from shared import NARROW, SIZE_1, STAY_EXACT, TABLES, TIES, A, far_entries, logits, weighted_logs


def logits_and_chances(r, n, k, scale=1):
    return r.normal(n, k, scale=scale), r.uniform(0.05, 0.95, n, k)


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
        Check("soft targets", soft, TABLES[::2], points=2, hint="A target may be between 0 and 1."),
        Check(SIZE_1, binary, NARROW),
        Check("logits of 0", soft, [(2, 3, 0)]),
        Check(TIES, soft, [(4, 5)], ties=True),
        Check("perfect predictions", far, [(7, "right"), (40, "right"), (800, "right")]),
        Check("extreme logits", far, extreme, points=3, examples=examples, hint=STAY_EXACT),
    ]


QUESTIONS = [
    Question(losses.sigmoid_cross_entropy, *sigmoid_loss_checks()),
    Question(
        losses.sigmoid_cross_entropy_grad,
        *sigmoid_loss_checks(),
        ByFormula(logits_and_chances, [(4, 5)]),
        gradient=Gradient(losses.sigmoid_cross_entropy),
    ),
]


# Known mistakes


@mistake("sigmoid_cross_entropy", masked=[False, True])
def saturated(a, y, *, masked):
    """Large logits give infinity or NaN. There the sigmoid rounds to exactly 0 or 1, and ln(0) is
    -infinity. Simplify both logarithms on paper, so that they use the logit directly."""
    yes = 1 / (1 + np.exp(-a))
    if masked:
        return -(weighted_logs(y, yes) + weighted_logs(1 - y, 1 - yes)) / len(y)
    return -np.sum(y * np.log(yes) + (1 - y) * np.log(1 - yes)) / len(y)


@mistake("sigmoid_cross_entropy", eps=[1e-7, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15], how=["add", "clip"])
def sigmoid_cross_entropy_capped(a, y, *, eps, how):
    """Your loss stops growing for very wrong predictions, as with an epsilon or a clip in the
    logarithms. Both logarithms can be computed exactly from the logits."""
    p = 1 / (1 + np.exp(-a))
    p, eps = (p, eps) if how == "add" else (np.clip(p, eps, 1 - eps), 0)
    return -np.sum(y * np.log(p + eps) + (1 - y) * np.log(1 - p + eps)) / len(y)


@mistake("sigmoid_cross_entropy", form=["up", "down", "both"])
def exponential_overflows(a, y, *, form):
    """Logits far from 0 can give infinity or NaN. e^x overflows from about x = 710, but ln(1 + e^x)
    is then about x. The handout gives a form that cannot overflow."""
    up, down = np.log1p(np.exp(a)), np.log1p(np.exp(-a))
    terms = {"up": up - y * a, "down": down + (1 - y) * a, "both": y * down + (1 - y) * up}
    return np.sum(terms[form]) / len(y)


@mistake("sigmoid_cross_entropy", limit=[30, 50, 100, 500, 700])
def clips_logits(a, y, *, limit):
    """Your loss is the one for clipped logits, so it stops growing at some size. The loss of a
    wrong prediction must keep growing with the size of its logit."""
    return right(np.clip(a, -limit, limit), y)


@mistake("sigmoid_cross_entropy")
def absolute_value_lost(a, y):
    """For each negative logit, your loss is too large by the size of that logit, divided by n. In
    the safe form of ln(1 + e^x), the exponent is never positive."""
    return right(a, y) - np.minimum(a, 0).sum() / len(y)


@mistake("sigmoid_cross_entropy")
def yes_term_only(a, y):
    """Your loss equals the term with y alone, so a target of 0 adds nothing. Each entry has two
    outcomes, and the term with 1 - y is needed too."""
    return np.sum(y * np.logaddexp(0, -a)) / len(y)


@mistake("sigmoid_cross_entropy")
def classes_swapped(a, y):
    """Your loss is the one for the logits -a: small for wrong predictions, and large for right
    ones. A positive logit predicts the target 1."""
    return right(-a, y)


@mistake("sigmoid_cross_entropy", "sigmoid_cross_entropy_grad")
def hard_targets_only(a, y):
    """Your result is the one for targets rounded to 0 or 1. A target may be anywhere between 0 and
    1. The two outcomes are then weighted by y and 1 - y."""
    return right(a, 1.0 * (y > 0.5))


@mistake("sigmoid_cross_entropy")
def soft_targets_as_zero(a, y):
    """In your result, every target below 1 counts as 0. A target may be anywhere between 0 and 1.
    The two outcomes are then weighted by y and 1 - y."""
    return right(a, 1.0 * (y == 1))


@mistake("sigmoid_cross_entropy", "sigmoid_cross_entropy_grad")
def extra_sigmoid(a, y):
    """Your result equals the right one for sigmoid(a) in place of a: one sigmoid too many. The
    sigmoid is for logits, not for values that are already probabilities."""
    return right(sigmoid(a), y)


@mistake("sigmoid_cross_entropy_grad")
def extra_slope(a, y):
    """Your gradient equals the right one times the derivative of the sigmoid. In this loss, that
    derivative cancels with the derivative of the logarithm."""
    return right(a, y) * sigmoid(a) * sigmoid(-a)


@mistake("sigmoid_cross_entropy_grad")
def softmax_for_sigmoid(a, y):
    """Your gradient is the one for a softmax over each row. Here each entry is a separate yes-or-no
    problem, with its own sigmoid."""
    return (softmax(a) - y) / len(y)


# Unusual right answers


@unusual("sigmoid_cross_entropy")
def by_absolute_value(a, y):
    return np.sum(np.maximum(a, 0) - a * y + np.log(1 + np.exp(-abs(a)))) / len(a)


@unusual("sigmoid_cross_entropy")
def softplus(a, y):
    return (np.logaddexp(0, a) - y * a).sum(axis=1).mean()


@unusual("sigmoid_cross_entropy")
def as_two_classes(a, y):
    logs = log_softmax(np.column_stack([a.ravel(), np.zeros(a.size)]))
    return -(y.ravel() @ logs[:, 0] + (1 - y.ravel()) @ logs[:, 1]) / len(a)


@unusual("sigmoid_cross_entropy_grad")
def term_by_term(a, y):
    return ((1 - y) * sigmoid(a) - y * sigmoid(-a)) / len(a)


@unusual("sigmoid_cross_entropy_grad")
def own_sigmoid(a, y):
    return (1 / (1 + np.exp(-np.clip(a, -30, 30))) - y) / a.shape[0]
