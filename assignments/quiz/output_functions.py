"""How the questions on output functions are marked."""

import math

import concepts
from gradkit.authoring import Choice, Number, mistake, unusual

QUESTIONS = [
    Choice(concepts.output_for_a_bus, "abcd"),
    Choice(concepts.output_for_birds, "abcd"),
    Number(concepts.softmax_by_hand, within=0.005),
    Choice(concepts.doubled_weights, "abcd", several=True),
]


@mistake("output_for_a_bus")
def softmax():
    """A softmax gives positive numbers that add up to 1. Litres and minutes are not shares of one
    whole."""
    return "a"


@mistake("output_for_a_bus")
def sigmoids():
    """A sigmoid stays between 0 and 1. It can predict neither 30 litres nor a negative delay."""
    return "b"


@mistake("output_for_a_bus")
def cross_entropy():
    """Cross-entropy compares probabilities, and takes the logarithm of the prediction. A negative
    delay has no logarithm."""
    return "d"


@mistake("output_for_birds")
def separate_sigmoids():
    """Each sigmoid lies between 0 and 1, but it ignores the other 19. Nothing makes them add up
    to 1."""
    return "b"


@mistake("output_for_birds")
def divided_by_sum():
    """These add up to 1, but a score can be negative, and a probability cannot. The sum can also
    be 0."""
    return "c"


@mistake("output_for_birds")
def species_number():
    """One number names one species, and gives no probabilities. It also treats species 7 as lying
    between species 6 and 8."""
    return "d"


@mistake("softmax_by_hand", digits=[2, 3, 4, 12])
def zero_left_out(*, digits):
    """That is the result if the second class gets nothing. A logit of 0 still counts, because e
    to the power 0 is 1."""
    return round(3 / 7, digits)


@mistake("softmax_by_hand", digits=[2, 3, 4, 12])
def no_powers(*, digits):
    """That is the first logit divided by the sum of the logits. The softmax first raises e to the
    power of each logit."""
    return round(math.log(3) / math.log(12), digits)


@mistake("softmax_by_hand")
def sigmoid():
    """That is the first class against the second alone, or the sigmoid of its logit. The softmax
    divides by a sum over all three classes."""
    return 0.75


@unusual("softmax_by_hand")
def as_a_formula():
    return math.exp(math.log(3)) / (3 + 1 + 4)


@mistake("doubled_weights", chosen=["bcd", "bc", "cd", "c"])
def distance_changes(*, chosen):
    """The boundary is where the score is 0, and doubling does not move it. The score is a
    distance only after division by the length of w."""
    return list(chosen)


@mistake("doubled_weights", chosen=["abcd", "abd", "abc", "acd", "ab", "ac", "ad", "a"])
def class_changes(*, chosen):
    """The predicted class depends only on the sign of the score. Doubling a number keeps its
    sign."""
    return list(chosen)


@mistake("doubled_weights")
def probability_stays():
    """The probability is the sigmoid of the score. A score farther from 0 gives a probability
    farther from one half."""
    return ["b"]


@mistake("doubled_weights")
def score_stays():
    """The probability depends on the score alone, so it cannot change unless the score does."""
    return ["d"]


@unusual("doubled_weights")
def other_order_and_case():
    return ("D", "B")
