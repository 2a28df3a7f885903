import quiz

from gradkit.authoring import Choice, Number, mistake

QUESTIONS = [
    Choice(quiz.effect_of_batch_size, "abc", several=True),
    Number(quiz.running_mean_after_ten, within=0.005),
]


@mistake(quiz.running_mean_after_ten)
def equal_steps():
    """The running mean moves a tenth of the distance that is left, so its steps get smaller."""
    return 1.0
