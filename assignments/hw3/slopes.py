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
            hint="A pre-activation may have any finite size. Note that e^710 overflows.",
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
    """Your function changes the input array. The backward pass still needs the pre-activations, so
    the result must be a new array."""
    a[...] = right(a)
    return a


@mistake("relu")
def max_for_maximum(a):
    """Your result equals the largest entry along axis 0. ReLU compares each entry with 0
    separately. If you use np.max, note that its second argument is an axis."""
    return np.max(a, 0)


@mistake("relu", "relu_grad")
def if_on_array(a):
    """Python needed one True or False, but got a whole array. An `if`, or Python's own `max`,
    cannot decide for each entry separately. A NumPy mask can."""
    return right(a) if a > 0 else 0


@mistake("relu")
def keeps_negatives(a):
    """Your result keeps the negative entries, and is 0 for the positive ones. ReLU does the
    opposite."""
    return np.minimum(a, 0)


@mistake("relu")
def absolute(a):
    """Your result equals the absolute value of a. ReLU gives 0 for negative entries."""
    return abs(a)


@mistake("relu")
def step(a):
    """Your result is 1 for every positive entry, like the derivative of ReLU. ReLU itself leaves
    positive entries unchanged."""
    return a > 0


@mistake("relu", leak=[0.01, 0.1])
def leaky(a, *, leak):
    """Negative entries give small negative values, as in a leaky ReLU. This ReLU gives exactly 0
    for them."""
    return np.maximum(a, leak * a)


@mistake("relu", top=[1, 6])
def capped(a, *, top):
    """Your result stops at an upper limit. ReLU has a lower limit of 0, but no upper limit."""
    return np.clip(a, 0, top)


@mistake("relu_grad")
def always_one(a):
    """Your derivative is 1 for negative entries too. ReLU is constant there, so its derivative is
    0. The sign of the pre-activation decides: ReLU's output is never negative."""
    return np.ones_like(a)


@mistake("relu_grad", "sigmoid_grad", "tanh_grad")
def value_for_slope(a):
    """Your result equals the value of the activation. It must be the derivative: how fast that
    value changes with a."""
    return activate(right.__name__.removesuffix("_grad"), a)


@mistake("relu_grad")
def minus_one(a):
    """Your derivative is -1 for negative entries, like that of the absolute value. ReLU is constant
    there."""
    return np.sign(a)


@mistake("relu_grad")
def sides_swapped(a):
    """Your derivative is 1 for negative entries and 0 for positive ones. ReLU is constant for
    negative entries, and rises for positive ones."""
    return a < 0


@mistake("relu_grad")
def negatives_kept(a):
    """For negative entries, your result equals the input. It must be the derivative there too, and
    ReLU is constant there."""
    return np.where(a > 0, 1, a)


@mistake("sigmoid_grad", "tanh_grad")
def input_taken_as_output(a):
    """Your result matches the formula with a in place of the activation's value. a is the
    pre-activation: the value before the function is applied."""
    return a * (1 - a) if right.__name__ == "sigmoid_grad" else 1 - a**2


@mistake("sigmoid_grad", "tanh_grad")
def applied_twice(a):
    """Your result equals the derivative at the activation's output. It must be the derivative at
    a."""
    return right(activate(right.__name__.removesuffix("_grad"), a))


@mistake("sigmoid_grad", "tanh_grad")
def negative(a):
    """Your derivative has the wrong sign. This function rises everywhere, so its derivative is
    never negative."""
    return -right(a)


@mistake("sigmoid_grad", sign=[1, -1])
def sigmoid_grad_overflows(a, *, sign):
    """Some inputs far from 0 give NaN. There an exponential overflows, and infinity / infinity is
    NaN. The form that uses the sigmoid's value is safe at any size."""
    return np.exp(sign * a) / (1 + np.exp(sign * a)) ** 2


@mistake("sigmoid_grad")
def half_squashed(a):
    """Your result equals sigmoid(a) * (1 - a). Both factors of the derivative depend on the
    sigmoid's value."""
    return sigmoid(a) * (1 - a)


@mistake("sigmoid_grad")
def rule_of_tanh(a):
    """Your result equals 1 - sigmoid(a)^2, which has the form of the derivative of tanh. The
    derivative of the sigmoid goes to 0 at both ends."""
    return 1 - sigmoid(a) ** 2


@mistake("tanh_grad")
def square_misplaced(a):
    """Your result equals (1 - tanh(a))^2. The derivative must be the same at a and at -a, and never
    above 1. Brackets decide what is squared."""
    return (1 - np.tanh(a)) ** 2


@mistake("tanh_grad")
def square_lost(a):
    """Your result equals 1 - tanh(a), which is near 2 for very negative inputs. The derivative of
    tanh has a square in it, and goes to 0 at both ends."""
    return 1 - np.tanh(a)


@mistake("tanh_grad")
def plus_for_minus(a):
    """Your result equals 1 + tanh(a)^2, which grows away from 0. tanh is flat at both ends, so its
    derivative goes to 0 there."""
    return 1 + np.tanh(a) ** 2


@mistake("tanh_grad")
def rule_of_sigmoid(a):
    """Your result equals tanh(a) * (1 - tanh(a)), which has the form of the sigmoid's derivative.
    That is 0 at a = 0, where tanh is steepest."""
    return np.tanh(a) * (1 - np.tanh(a))


@mistake("tanh_grad", form=["both", "one"])
def tanh_grad_overflows(a, *, form):
    """Large inputs give NaN. There an exponential overflows, and infinity / infinity is NaN.
    np.tanh is safe at any size."""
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
