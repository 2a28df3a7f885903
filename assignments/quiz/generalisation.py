"""How the questions on generalisation are marked."""

import concepts
from gradkit.authoring import Choice, mistake, unusual

QUESTIONS = [
    Choice(concepts.broken_assumptions, "abcd", several=True),
    Choice(concepts.overfitting_models, "abcde", several=True),
    Choice(concepts.next_experiment, "abcd"),
]


@mistake("broken_assumptions")
def independence_missed():
    """The assumption has two parts, and one is that examples are independent. Does one example
    tell you almost exactly what the next one is, in any of the plans?"""
    return ["b"]


@mistake("broken_assumptions")
def same_distribution_missed():
    """The assumption has two parts, and one is that the training and test sets come from the same
    distribution. Check each plan for that."""
    return ["c"]


@mistake("broken_assumptions", chosen=["bcd", "bd", "cd", "d"])
def rare_class(*, chosen):
    """ "Identically distributed" means that all examples come from one distribution. The classes
    in it need not be equally common."""
    return list(chosen)


@mistake("broken_assumptions", chosen=["abcd", "abc", "abd", "acd", "ab", "ac", "ad", "a"])
def unequal_sizes(*, chosen):
    """The two sets need not have the same size. Random draws from one very large list are
    independent, and share one distribution."""
    return list(chosen)


@mistake("overfitting_models", chosen=["ab", "a", "ae", "ade", "abde", "bde"])
def high_training_error(*, chosen):
    """A model with a high error on its own training rows underfits. Overfitting shows in the gap
    between the two errors."""
    return list(chosen)


@mistake("overfitting_models")
def only_the_worst():
    """A model can overfit without reaching a training error of 0. Work out the gap of each
    model."""
    return ["e"]


@mistake("overfitting_models", chosen=["cde", "abcde"])
def any_gap(*, chosen):
    """A small gap is normal. The limit in the question is on the difference between the two
    errors, and not on the validation error."""
    return list(chosen)


@unusual("overfitting_models")
def other_order():
    return ["e", "d"]


@mistake("next_experiment")
def more_data():
    """More examples mainly narrow the gap, and it is only 0.01. This model does badly even on the
    examples that it has seen."""
    return "a"


@mistake("next_experiment")
def less_capacity():
    """Less capacity helps against a large gap. Here the gap is small, and the training error is
    the problem."""
    return "c"


@mistake("next_experiment")
def small_gap_is_enough():
    """A good model needs both a small gap and a low training error. This one has only the
    first."""
    return "d"


@unusual("next_experiment")
def capital_letter():
    return "B"
