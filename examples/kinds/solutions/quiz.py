"""Questions to think about. Each function returns your answer."""


def effect_of_batch_size():
    """Which of these change when the other examples in a training batch change?

    a. an example's output from BatchNorm
    b. an example's output from dense_forward
    c. the running mean of BatchNorm
    """
    # BEGIN SOLUTION
    return ["a", "c"]
    # END SOLUTION


def running_mean_after_ten():
    """A running mean starts at 0, with momentum 0.1. What is it after ten batches of mean 1?"""
    # BEGIN SOLUTION
    return 0.6513
    # END SOLUTION
