"""How the rules for +, *, / and ** are marked."""

import operator

import numpy as np

import gradient_rules
from gradient_rules import unbroadcast
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, right, unusual
from shared import MAGNITUDES, MORE_AXES, NARROW_PAIRS, PAIRS, SIZE_1, TIES, copies

BINARY = "add_backward", "multiply_backward", "divide_backward"


def operands(r, left, right, a=1, b=1, upstream=1):
    """No entry of the second is near 0, so that it can divide."""
    shape = np.broadcast_shapes(left, right)
    first, second = a * r.signed(0.2, 2, *left), b * r.signed(0.5, 2, *right)
    return np.asarray(first), np.asarray(second), r.normal(*shape, scale=upstream)


def binary(function, operation, *sizes):
    sizes = [dict(a=0), dict(upstream=0), dict(a=1e4, b=1e-5), dict(b=1e3, upstream=1e8), *sizes]
    return Question(
        function,
        Check("ordinary shapes", operands, PAIRS, points=4),
        Check("more axes", operands, MORE_AXES, points=2),
        Check(SIZE_1, operands, NARROW_PAIRS),
        Check(MAGNITUDES, operands, [dict(left=(2, 3), right=(3,), **each) for each in sizes]),
        Check(TIES, operands, [((5, 4), (5, 4))], ties=True),
        ByFormula(operands, [((4, 5), (5,)), ((4, 5), (5,), 1e5)]),
        gradient=Gradient(lambda a, b, up: np.sum(up * operation(a, b)), wrt=["a", "b"]),
        returns=("da", "db"),
    )


def positive(r, shape, exponent, size=1, upstream=1):
    return np.asarray(size * r.uniform(0.4, 2, *shape)), exponent, upstream * r.normal(*shape)


def any_sign(r, shape, exponent, size=1):
    return size * r.signed(0.4, 2, *shape), exponent, r.normal(*shape)


QUESTIONS = [
    binary(gradient_rules.add_backward, operator.add, dict(b=0)),
    binary(gradient_rules.multiply_backward, operator.mul, dict(b=0)),
    binary(gradient_rules.divide_backward, operator.truediv, dict(b=1e-12)),
    Question(
        gradient_rules.power_backward,
        Check("positive entries", positive, [((2,), 3), ((2, 3), 2), ((3, 2, 4), 0.5)], points=3),
        Check("negative exponents", positive, [((3,), -1), ((2, 3), -0.5), ((3,), 0)]),
        Check(
            "negative entries and zeros",
            any_sign,
            [((3,), 2), ((3,), 3), ((3,), -2), ((3,), 2, 0), ((3,), 1, 0)],
            points=2,
        ),
        Check(SIZE_1, positive, [((), 3), ((1,), 2), ((1, 1), 1), ((3, 3), 1.5)]),
        Check(MAGNITUDES, positive, [((3,), 0.5, 1e-9), ((3,), 3, 1e5), ((3,), 2, 1, 0)]),
        Check(TIES, positive, [((5, 4), 3)], ties=True),
        ByFormula(positive, [((4, 5), 3), ((4, 5), 2.5, 1, 1e8)]),
        gradient=Gradient(lambda a, exponent, upstream: np.sum(upstream * a**exponent)),
    ),
]


# Known mistakes


@mistake(*BINARY)
def not_unbroadcast(a, b, upstream):
    """Both gradients have the shape of upstream. An input that was broadcast needs a gradient of
    its own shape."""
    return right(*np.broadcast_arrays(a, b), upstream)


@mistake(*BINARY)
def only_b_unbroadcast(a, b, upstream):
    """da has the shape of upstream, even where a is smaller. Either input may have been
    broadcast, or both."""
    return right(np.broadcast_to(a, upstream.shape), b, upstream)


@mistake(*BINARY)
def averaged(a, b, upstream):
    """The gradient of a broadcast input is the mean over its copies. Their effects add up, and any
    average is already in upstream."""
    da, db = right(a, b, upstream)
    return da / copies(a, upstream), db / copies(b, upstream)


@mistake(*BINARY)
def out_of_order(a, b, upstream):
    """Your results match (db, da). The gradients must follow the order of the inputs."""
    return right(a, b, upstream)[::-1]


@mistake(*BINARY)
def upstream_ignored(a, b, upstream):
    """The gradients are those for an upstream of all ones. The chain rule multiplies each slope by
    the gradient at the result."""
    return right(a, b, np.ones(upstream.shape))


@mistake("add_backward")
def times_the_input(a, b, upstream):
    """Your da matches upstream times a, and db upstream times b. Raise a by 1, and a + b rises by
    1, whatever a was."""
    return unbroadcast(a, upstream * a), unbroadcast(b, upstream * b)


@mistake("multiply_backward")
def own_factor(a, b, upstream):
    """Your da matches upstream times a, and db upstream times b. Raise one factor by 1: by how much
    does the product rise?"""
    return unbroadcast(a, upstream * a), unbroadcast(b, upstream * b)


@mistake("multiply_backward")
def summed_first(a, b, upstream):
    """Your function fails when a and b have different shapes. Each copy of an entry may meet a
    different factor, so the sum over the copies comes last."""
    return unbroadcast(a, upstream) * b, unbroadcast(b, upstream) * a


@mistake("multiply_backward")
def through_the_product(a, b, upstream):
    """An input of 0 gives NaN. The slope of a product exists at 0 too, and needs no division."""
    return unbroadcast(a, upstream * a * b / a), unbroadcast(b, upstream * a * b / b)


@mistake("divide_backward")
def sign_lost(a, b, upstream):
    """db has the wrong sign. For positive numbers, a larger b makes a / b smaller."""
    return unbroadcast(a, upstream / b), unbroadcast(b, upstream * a / b**2)


@mistake("divide_backward")
def not_squared(a, b, upstream):
    """Each entry of db is b times the right value. Write a / b as a times a power of b, and
    differentiate that power."""
    return unbroadcast(a, upstream / b), unbroadcast(b, -upstream * a / b)


@mistake("divide_backward")
def numerator_left_out(a, b, upstream):
    """db does not depend on a. It is the gradient for 1 / b, but a / b changes a times as fast."""
    return unbroadcast(a, upstream / b), unbroadcast(b, -upstream / b**2)


@mistake("divide_backward", eps=[1e-8, 1e-12, 1e-9])
def guarded(a, b, upstream, *, eps):
    """db is wrong where b is small, as it is with an epsilon in the denominator. No entry of b is
    0, so the exact formula is safe."""
    return unbroadcast(a, upstream / b), unbroadcast(b, -upstream * a / (b**2 + eps))


@mistake("divide_backward", floor=[1e-12, 1e-15])
def floored(a, b, upstream, *, floor):
    """db is too small where b is tiny. No entry of b is 0, so the exact formula is safe."""
    return unbroadcast(a, upstream / b), unbroadcast(b, -upstream * a / np.maximum(b**2, floor))


@mistake("power_backward")
def slope_only(a, exponent, upstream):
    """The result is the slope of the power, whatever upstream is. The chain rule multiplies the
    two."""
    return exponent * a ** (exponent - 1)


@mistake("power_backward")
def exponent_not_lowered(a, exponent, upstream):
    """Each entry is a times the right value. Differentiating a power lowers its exponent."""
    return upstream * exponent * a**exponent


@mistake("power_backward")
def no_factor(a, exponent, upstream):
    """The right result is yours times the exponent. Check your rule on the slope of a squared."""
    return upstream * a ** (exponent - 1)


@mistake("power_backward")
def always_squared(a, exponent, upstream):
    """Your result equals upstream times the exponent times a. That is the rule for a square, but
    the rule must hold for any exponent."""
    return upstream * exponent * a


@mistake("power_backward")
def slope_of_the_exponent(a, exponent, upstream):
    """The result is the gradient with respect to the exponent. The exponent is fixed. You need the
    gradient with respect to the array `a`."""
    return upstream * a**exponent * np.log(a)


@mistake("power_backward")
def through_the_result(a, exponent, upstream):
    """An entry of 0 gives NaN. With an exponent of 1 or more, the slope exists at 0 too, and needs
    no division."""
    return upstream * exponent * a**exponent / a


# Unusual right answers


@unusual("add_backward")
def as_a_list(a, b, upstream):
    return [unbroadcast(each, upstream * np.ones(each.shape)) for each in (a, b)]


@unusual("add_backward")
def only_where_needed(a, b, upstream):
    da = upstream if a.shape == upstream.shape else unbroadcast(a, upstream)
    return da, upstream if b.shape == upstream.shape else unbroadcast(b, upstream)


@unusual("multiply_backward")
def broadcast_first(a, b, upstream):
    wide_a, wide_b = np.broadcast_arrays(a, b)
    return [unbroadcast(a, wide_b * upstream), unbroadcast(b, wide_a * upstream)]


@unusual("multiply_backward")
def through_the_sum(a, b, upstream):
    add_backward = gradient_rules.add_backward
    return add_backward(a, b, upstream * b)[0], add_backward(a, b, upstream * a)[1]


@unusual("divide_backward")
def times_the_reciprocal(a, b, upstream):
    da, at_reciprocal = gradient_rules.multiply_backward(a, np.asarray(1 / b), upstream)
    return da, gradient_rules.power_backward(b, -1, at_reciprocal)


@unusual("divide_backward")
def from_the_quotient(a, b, upstream):
    return unbroadcast(a, upstream / b), -unbroadcast(b, upstream * (a / b)) / b


@unusual("power_backward")
def zero_apart(a, exponent, upstream):
    if exponent == 0:
        return np.zeros(a.shape)
    return exponent * np.power(a, exponent - 1.0) * upstream


@unusual("power_backward")
def entry_by_entry(a, exponent, upstream):
    slopes = [exponent * entry ** (exponent - 1) for entry in a.ravel().tolist()]
    return np.reshape(slopes, a.shape) * upstream
