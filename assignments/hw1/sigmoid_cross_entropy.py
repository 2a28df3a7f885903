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
    """Large logits give infinity or NaN, as when the sigmoid rounds to exactly 0 or 1 before a
    logarithm is taken. Simplify both logarithms on paper, so that they use the logit itself."""
    yes = 1 / (1 + np.exp(-a))
    if masked:
        return -(weighted_logs(y, yes) + weighted_logs(1 - y, 1 - yes)) / len(y)
    return -np.sum(y * np.log(yes) + (1 - y) * np.log(1 - yes)) / len(y)


@mistake("sigmoid_cross_entropy", eps=[1e-7, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15], how=["add", "clip"])
def sigmoid_cross_entropy_capped(a, y, *, eps, how):
    """Your loss stops growing however wrong the prediction is, as when an epsilon or a clip guards
    the logarithms. Both can be had exactly, from the logits."""
    p = 1 / (1 + np.exp(-a))
    p, eps = (p, eps) if how == "add" else (np.clip(p, eps, 1 - eps), 0)
    return -np.sum(y * np.log(p + eps) + (1 - y) * np.log(1 - p + eps)) / len(y)


@mistake("sigmoid_cross_entropy", form=["up", "down", "both"])
def exponential_overflows(a, y, *, form):
    """Logits in the hundreds give infinity or NaN, as when an exponential overflows inside a
    logarithm. The logarithm of such a sum is close to its larger exponent, and can be found
    without forming the sum."""
    up, down = np.log1p(np.exp(a)), np.log1p(np.exp(-a))
    terms = {"up": up - y * a, "down": down + (1 - y) * a, "both": y * down + (1 - y) * up}
    return np.sum(terms[form]) / len(y)


@mistake("sigmoid_cross_entropy", limit=[30, 50, 100, 500, 700])
def clips_logits(a, y, *, limit):
    """Beyond some size, a logit costs no more, as if the logits were clipped. The loss of a wrong
    prediction should keep growing with its logit."""
    return right(np.clip(a, -limit, limit), y)


@mistake("sigmoid_cross_entropy")
def absolute_value_lost(a, y):
    """Each negative logit adds its own size to the loss. If you split the loss by the sign of the
    logit, the exponent that remains should never be positive."""
    return right(a, y) - np.minimum(a, 0).sum() / len(y)


@mistake("sigmoid_cross_entropy")
def yes_term_only(a, y):
    """Entries whose target is 0 cost nothing, however wrong they are. Each entry has two
    outcomes, and both need their term."""
    return np.sum(y * np.logaddexp(0, -a)) / len(y)


@mistake("sigmoid_cross_entropy")
def classes_swapped(a, y):
    """Your loss is small when the prediction is wrong, and large when it is right. A positive
    logit speaks for the target 1; check which logarithm goes with which target."""
    return right(-a, y)


@mistake("sigmoid_cross_entropy", "sigmoid_cross_entropy_grad")
def hard_targets_only(a, y):
    """Targets are treated as either 0 or 1. A target may lie anywhere between, and both outcomes
    then count in proportion."""
    return right(a, 1.0 * (y > 0.5))


@mistake("sigmoid_cross_entropy")
def soft_targets_as_zero(a, y):
    """Every target that is not exactly 1 is treated as 0. A target may lie anywhere between, and
    both outcomes then count in proportion."""
    return right(a, 1.0 * (y == 1))


@mistake("sigmoid_cross_entropy", "sigmoid_cross_entropy_grad")
def extra_sigmoid(a, y):
    """The sigmoid is applied twice, so every prediction lies between 0.5 and 0.73. Check which
    of your values are logits, and which are already probabilities."""
    return right(sigmoid(a), y)


@mistake("sigmoid_cross_entropy_grad")
def extra_slope(a, y):
    """Your gradient has the sigmoid's slope as an extra factor. In this loss that slope cancels
    against the logarithm's, which is why the two are paired."""
    return right(a, y) * sigmoid(a) * sigmoid(-a)


@mistake("sigmoid_cross_entropy_grad")
def softmax_for_sigmoid(a, y):
    """Your predictions come from a softmax across each row. Here every entry is a yes-or-no
    problem of its own."""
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
