"""How relu, relu_grad, sigmoid_grad and tanh_grad are marked."""

import numpy as np

import activations
import outputs
from activations import relu, sigmoid_grad
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, right, unusual
from outputs import sigmoid
from shared import MAGNITUDES, TIES, activate


def entries(r, low, high, shape=(6,)):
    """Both signs, and never at ReLU's kink."""
    return r.signed(low, high, *shape)


def elementwise_checks():
    shapes, narrow = [(3,), (2, 3, 4), (3, 2)], [(1,), (1, 1), (1, 3), (3, 1)]
    return [
        Check("ordinary values", entries, [(0.1, 3, shape) for shape in shapes], points=3),
        Check("size 1", entries, [(0.1, 3, shape) for shape in narrow]),
        Check(TIES, entries, [(0.1, 3, (3, 5))], ties=True),
        Check(
            MAGNITUDES,
            entries,
            [(1e-4, 1e-3), (4, 8), (8, 14), (20, 40), (800, 1600), (1e29, 1e30)],
            points=2,
            hint="A pre-activation may have any finite size, and e^710 overflows.",
        ),
    ]


AT_ZERO = Check("zeros", lambda r: r.signed(0.5, 2, 4) * [0, 1, 1, 0])
# The last entry makes two sizes of step disagree, so central differences stay out of this check.
NEAR_ZERO = Check("close to the kink", lambda r: r.signed(1, 1.5, 3) * [1e-12, 1e-12, 2e-6])
SMOOTH = ByFormula(entries, [(0.1, 2, (4, 6))])
# ReLU is straight, so only a step across a power of two shows the rounding in a difference.
AT_POWERS_OF_TWO = ByFormula(lambda r: 2.0 ** r.labels(24, 12))


def slope_of(function):
    return Gradient(lambda a: function(a).sum())


QUESTIONS = [
    Question(activations.relu, *elementwise_checks(), AT_ZERO),
    Question(
        activations.relu_grad,
        *elementwise_checks(),
        NEAR_ZERO,
        AT_POWERS_OF_TWO,
        gradient=slope_of(activations.relu),
    ),
    Question(
        activations.sigmoid_grad,
        *elementwise_checks(),
        AT_ZERO,
        SMOOTH,
        gradient=slope_of(outputs.sigmoid),
    ),
    Question(
        activations.tanh_grad, *elementwise_checks(), AT_ZERO, SMOOTH, gradient=slope_of(np.tanh)
    ),
]


# Known mistakes


@mistake("relu", "relu_grad", "sigmoid_grad", "tanh_grad")
def overwrites_input(a):
    """The values are right, but they are written over the caller's array. The backward pass still
    needs the pre-activations, so put the result in a new one."""
    a[...] = right(a)
    return a


@mistake("relu")
def max_for_maximum(a):
    """You find the largest entry along an axis, as np.max does when its second argument is 0. ReLU
    compares each entry with 0 on its own, and NumPy has another function for that."""
    return np.max(a, 0)


@mistake("relu", "relu_grad")
def if_on_array(a):
    """A whole array is used as one true-or-false value, probably in an `if` or in Python's own
    max. Each entry needs its own decision."""
    return right(a) if a > 0 else 0


@mistake("relu")
def keeps_negatives(a):
    """You keep the negative entries and remove the positive ones. ReLU does the opposite."""
    return np.minimum(a, 0)


@mistake("relu")
def absolute(a):
    """Negative entries come out positive. ReLU switches them off."""
    return abs(a)


@mistake("relu")
def step(a):
    """You return 1 for every positive entry, which is ReLU's slope. ReLU itself lets those entries
    through unchanged."""
    return a > 0


@mistake("relu", leak=[0.01, 0.1])
def leaky(a, *, leak):
    """Negative entries leak through, scaled down. Plain ReLU switches them off altogether."""
    return np.maximum(a, leak * a)


@mistake("relu", top=[1, 6])
def capped(a, *, top):
    """Large entries are cut off. ReLU has a floor, but no ceiling."""
    return np.clip(a, 0, top)


@mistake("relu_grad")
def always_one(a):
    """Your slope is 1 for negative entries too, as when the test for 0 or more is made on ReLU's
    output. Where ReLU is flat, no gradient gets through."""
    return np.ones_like(a)


@mistake("relu_grad", "sigmoid_grad", "tanh_grad")
def value_for_slope(a):
    """You return the activation's value. Its slope is how fast that value changes with a."""
    return activate(right.__name__.removesuffix("_grad"), a)


@mistake("relu_grad")
def minus_one(a):
    """Negative entries get a slope of -1, which belongs to the absolute value. ReLU is flat
    there."""
    return np.sign(a)


@mistake("relu_grad")
def sides_swapped(a):
    """Your two slopes are on the wrong sides. ReLU is flat for negative entries, and rises for
    positive ones."""
    return a < 0


@mistake("relu_grad")
def negatives_kept(a):
    """Negative entries come back as they went in. They need a slope too, and ReLU is flat
    there."""
    return np.where(a > 0, 1, a)


@mistake("sigmoid_grad", "tanh_grad")
def input_taken_as_output(a):
    """You use a as if it were the activation's output. It is the pre-activation, so the function
    has yet to be applied to it."""
    return a * (1 - a) if right.__name__ == "sigmoid_grad" else 1 - a**2


@mistake("sigmoid_grad", "tanh_grad")
def applied_twice(a):
    """You give the slope at the activation's output, so the function is applied twice. The slope
    is wanted at a itself."""
    return right(activate(right.__name__.removesuffix("_grad"), a))


@mistake("sigmoid_grad", "tanh_grad")
def negative(a):
    """Your slope has the wrong sign. This function rises everywhere, so its slope is never
    negative."""
    return -right(a)


@mistake("sigmoid_grad", sign=[1, -1])
def sigmoid_grad_overflows(a, *, sign):
    """Large inputs give NaN, as when an exponential overflows above and below a fraction bar.
    Written through the sigmoid's own value, the slope is safe at any size."""
    return np.exp(sign * a) / (1 + np.exp(sign * a)) ** 2


@mistake("sigmoid_grad")
def half_squashed(a):
    """One factor of your slope uses the raw a. Both factors depend on the sigmoid's value."""
    return sigmoid(a) * (1 - a)


@mistake("sigmoid_grad")
def rule_of_tanh(a):
    """You apply the rule for the slope of tanh to the sigmoid's value. The sigmoid's slope must
    vanish at both ends, where its value nears 0 and where it nears 1."""
    return 1 - sigmoid(a) ** 2


@mistake("tanh_grad")
def square_misplaced(a):
    """You square the whole difference, where only tanh should be squared. The slope must be the
    same at a and at -a, and never above 1."""
    return (1 - np.tanh(a)) ** 2


@mistake("tanh_grad")
def square_lost(a):
    """A square is missing, so your slope nears 2 for negative inputs. tanh flattens out at both
    ends."""
    return 1 - np.tanh(a)


@mistake("tanh_grad")
def plus_for_minus(a):
    """Your slope grows away from 0, like that of tan. tanh flattens out at both ends, so check
    the sign."""
    return 1 + np.tanh(a) ** 2


@mistake("tanh_grad")
def rule_of_sigmoid(a):
    """You apply the rule for the sigmoid's slope to tanh. That gives 0 at the origin, where tanh
    is steepest."""
    return np.tanh(a) * (1 - np.tanh(a))


@mistake("tanh_grad", form=["both", "one"])
def tanh_grad_overflows(a, *, form):
    """Large inputs give NaN, as when an exponential overflows above and below a fraction bar.
    NumPy's own tanh is safe at any size."""
    up, down = (np.exp(a), np.exp(-a)) if form == "both" else (np.exp(2 * a), 1)
    return 1 - ((up - down) / (up + down)) ** 2


# Unusual right answers


@unusual("relu")
def masked(a):
    return a * (a > 0)


@unusual("relu")
def by_absolute_value(a):
    return (a + abs(a)) / 2


@unusual("relu")
def on_a_copy(a):
    result = a.copy()
    result[result < 0] = 0
    return result.tolist()


@unusual("relu")
@np.vectorize
def vectorized(a):
    return max(a, 0.0)


@unusual("relu_grad")
def booleans(a):
    return a > 0


@unusual("relu_grad")
def one_at_zero(a):
    return (a >= 0).astype(int)


@unusual("relu_grad")
def half_at_zero(a):
    return (np.sign(a) + 1) / 2


@unusual("relu_grad")
def sign_of_output(a):
    return np.sign(relu(a))


@unusual("sigmoid_grad")
def both_tails(a):
    return sigmoid(a) * sigmoid(-a)


@unusual("sigmoid_grad")
def by_symmetry(a):
    return np.exp(-abs(a)) / (1 + np.exp(-abs(a))) ** 2


@unusual("sigmoid_grad")
def by_cosh(a):
    return 1 / (2 + 2 * np.cosh(a))


@unusual("tanh_grad")
def sech_squared(a):
    return 1 / np.cosh(a) ** 2


@unusual("tanh_grad")
def by_sigmoid(a):
    return 4 * sigmoid_grad(2 * a)


@unusual("tanh_grad")
def by_exponentials(a):
    return 4 / (np.exp(a) + np.exp(-a)) ** 2
