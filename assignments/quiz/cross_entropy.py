"""How the questions on entropy, cross-entropy and likelihood are marked."""

import math

import concepts
from gradkit.authoring import Choice, Number, mistake, right, unusual

QUESTIONS = [
    Number(concepts.entropy_by_hand, within=0.005),
    Number(concepts.cross_entropy_by_hand, within=0.005),
    Choice(concepts.cross_entropy_claims, "abcd", several=True),
    Number(concepts.likelihood_from_loss, within=0.0005),
    Choice(concepts.why_cross_entropy, "abcd"),
]
DIGITS = [2, 3, 4, 12]  # as a student may round
TRUE, PREDICTED = (1 / 2, 3 / 8, 1 / 8), (1 / 4, 1 / 4, 1 / 2)


def bits(weights, probabilities):
    return -sum(w * math.log2(p) for w, p in zip(weights, probabilities))


@mistake("entropy_by_hand", "cross_entropy_by_hand")
def negative():
    """The size is right, but the sign is not. The logarithm of a probability is at most 0, so the
    formula has a minus sign in front."""
    return -right()


@mistake("entropy_by_hand", "cross_entropy_by_hand", base=[math.e, 10], digits=DIGITS)
def other_base(*, base, digits):
    """That is the result with a logarithm of another base. Bits need base 2."""
    return round(right() * math.log(2, base), digits)


@mistake("entropy_by_hand", value=[12, 2.4])
def not_weighted(*, value):
    """That counts the information of every outcome equally. Entropy weights each outcome by its
    probability."""
    return value


@mistake("entropy_by_hand", digits=DIGITS)
def equally_likely(*, digits):
    """That is the entropy of five equally likely outcomes. These five are not equally likely, so
    their entropy is lower."""
    return round(math.log2(5), digits)


@unusual("entropy_by_hand")
def as_a_sum():
    return 3 * (2 / 4) + 2 * (3 / 8)


@mistake("cross_entropy_by_hand", digits=DIGITS)
def swapped(*, digits):
    """That is the result with the two distributions swapped. The true probabilities are the
    weights, and the predicted ones go into the logarithm."""
    return round(bits(PREDICTED, TRUE), digits)


@mistake("cross_entropy_by_hand", p=[TRUE, PREDICTED], digits=DIGITS)
def one_distribution(*, p, digits):
    """That is the entropy of one of the two distributions. Cross-entropy uses both: one for the
    weights, and the other inside the logarithm."""
    return round(bits(p, p), digits)


@mistake("cross_entropy_by_hand", digits=DIGITS)
def only_the_excess(*, digits):
    """That is the cross-entropy minus the entropy of the true distribution, which is called the
    KL divergence. The question asks for the whole cross-entropy."""
    return round(bits(TRUE, PREDICTED) - bits(TRUE, TRUE), digits)


@unusual("cross_entropy_by_hand")
def two_decimals():
    return 1.88


@mistake("cross_entropy_claims", chosen=["abd", "abcd", "abc", "bcd", "ab", "bc", "bd", "b"])
def zero_at_best(*, chosen):
    """When q equals p, the cross-entropy is the entropy of p. That is 0 only if p is one-hot. Try
    a fair coin."""
    return list(chosen)


@mistake("cross_entropy_claims", chosen=["acd", "ac", "cd", "c"])
def symmetric(*, chosen):
    """The two distributions have different jobs: p gives the weights, and q goes into the
    logarithm. Try p = (1, 0) and q = (1/2, 1/2) both ways round."""
    return list(chosen)


@mistake("cross_entropy_claims")
def one_hot_missed():
    """One true claim is missing. Write out the sum for p = (0, 1, 0), and see which terms are
    left."""
    return ["a"]


@mistake("cross_entropy_claims")
def floor_missed():
    """One true claim is missing. No prediction does better than q = p. What is the cross-entropy
    then?"""
    return ["d"]


@mistake("likelihood_from_loss")
def one_example():
    """That would be the probability of one label with this loss. The loss is a mean, and the
    question asks about all four labels together."""
    return 0.5


@mistake("likelihood_from_loss", value=[2, 16])
def above_one(*, value):
    """A probability is at most 1. The probabilities of independent events multiply, and the loss
    is minus a logarithm."""
    return value


@mistake("likelihood_from_loss", sign=[1, -1], digits=DIGITS)
def still_a_logarithm(*, sign, digits):
    """Apart from its sign, that is the logarithm of the likelihood. One more step turns it into a
    probability."""
    return round(sign * 4 * math.log(2), digits)


@mistake("likelihood_from_loss")
def divided_by_four():
    """That is too large for four examples. The probabilities of independent events multiply, so
    each of the four brings a factor of its own."""
    return 0.125


@unusual("likelihood_from_loss")
def as_a_power():
    return math.exp(-4 * math.log(2))


@mistake("why_cross_entropy")
def counts_errors():
    """A count of errors is the same for a true class with probability 0.6 and one with 0.99.
    Cross-entropy tells the two apart."""
    return "a"


@mistake("why_cross_entropy")
def smallest_probability():
    """Every example counts in the loss. The smallest probability can fall a little while the
    others rise a lot."""
    return "b"


@mistake("why_cross_entropy")
def logarithm_of_mean():
    """The loss is a mean of logarithms, and that is not the logarithm of a mean. Compare the
    probabilities (0.9, 0.2) with (0.5, 0.5)."""
    return "c"
