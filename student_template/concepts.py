"""The quiz. Each function asks one question, and returns your answer."""


def output_for_a_bus():
    """Which output function and loss suit a model of bus trips?

    It predicts two numbers for each trip: the litres of fuel used, and the
    minutes of delay. The delay is negative when the bus is early.

    a. a softmax, with cross-entropy
    b. two sigmoids, with squared error
    c. two linear outputs, with squared error
    d. two linear outputs, with cross-entropy

    Rules: Return one of "a", "b", "c", "d".
    """
    # TODO: return your answer.
    raise NotImplementedError


def output_for_birds():
    """Which output always gives a probability distribution over 20 bird species?

    Each recording holds exactly one of the species.

    a. a softmax of 20 scores
    b. a sigmoid of each of 20 scores
    c. 20 scores, each divided by the sum of all 20
    d. one score, rounded to a species number

    Rules: Return one of "a", "b", "c", "d".
    """
    # TODO: return your answer.
    raise NotImplementedError


def softmax_by_hand():
    """Three classes have the logits (ln 3, 0, ln 4).

    What probability does the softmax give the first class?
    Return a number, without quotes. Three decimal places are enough.

    Rules: Return one number.
    """
    # TODO: return your answer.
    raise NotImplementedError


def doubled_weights():
    """What changes when both w and b of a logistic regression are doubled?

    Its score for a point x is w . x + b, and w is not zero. Take a point that
    does not lie on the decision boundary. Choose all that apply.

    a. the class that is predicted for the point
    b. the point's score
    c. the point's distance from the boundary
    d. the probability that is predicted for the point

    Rules: Return a list of all that apply, out of "a", "b", "c", "d".
    """
    # TODO: return your answer.
    raise NotImplementedError


def entropy_by_hand():
    """Five outcomes have the probabilities (1/4, 1/4, 1/4, 1/8, 1/8).

    What is the entropy, in bits?
    Return a number, without quotes. Three decimal places are enough.

    Rules: Return one number.
    """
    # TODO: return your answer.
    raise NotImplementedError


def cross_entropy_by_hand():
    """The true distribution is (1/2, 3/8, 1/8). A model predicts (1/4, 1/4, 1/2).

    What is the cross-entropy, in bits?
    Return a number, without quotes. Three decimal places are enough.

    Rules: Return one number.
    """
    # TODO: return your answer.
    raise NotImplementedError


def cross_entropy_claims():
    """Which claims about cross-entropy hold for every true p and predicted q?

    Choose all that apply.

    a. It is never less than the entropy of p.
    b. It is 0 when q equals p.
    c. It stays the same when p and q change places.
    d. If p is one-hot, only q's probability for the true class matters.

    Rules: Return a list of all that apply, out of "a", "b", "c", "d".
    """
    # TODO: return your answer.
    raise NotImplementedError


def likelihood_from_loss():
    """A classifier's mean cross-entropy on four independent examples is ln 2.

    The targets are one-hot, and the loss uses the natural logarithm. What
    probability does the model give to all four true labels together?
    Return a number, without quotes. Four decimal places are enough.

    Rules: Return one number.
    """
    # TODO: return your answer.
    raise NotImplementedError


def why_cross_entropy():
    """What always rises when training lowers the mean cross-entropy?

    The examples stay the same, and their targets are one-hot. The model gives
    some probability to the true label of each example.

    a. the number of examples that are classified correctly
    b. the smallest of these probabilities
    c. the mean of these probabilities
    d. the product of these probabilities

    Rules: Return one of "a", "b", "c", "d".
    """
    # TODO: return your answer.
    raise NotImplementedError


def broken_assumptions():
    """Which of these plans break the i.i.d. assumption?

    Choose all that apply.

    a. Draw customers at random from a very large list. Test on a random tenth
       of those drawn, and train on the rest.
    b. Train on photos taken by day, and test on photos taken at night.
    c. Treat each frame of one short video as an example, and split the frames
       at random into a training and a test set.
    d. Draw both sets at random from a very large pile of emails, of which only
       2% are spam.

    Rules: Return a list of all that apply, out of "a", "b", "c", "d".
    """
    # TODO: return your answer.
    raise NotImplementedError


def overfitting_models():
    """Which of these five polynomials overfit?

    The table gives their errors. The validation rows were not used for training.
    Count a training error above 0.10 as too high, and a gap above 0.10 as too
    large. Choose all that apply.

           degree  training  validation
        a       1      0.41        0.42
        b       2      0.19        0.23
        c       4      0.06        0.11
        d       8      0.03        0.18
        e      12      0.00        0.57

    Rules: Return a list of all that apply, out of "a", "b", "c", "d", "e".
    """
    # TODO: return your answer.
    raise NotImplementedError


def next_experiment():
    """A model has a training error of 0.30 and a validation error of 0.31.

    More training no longer lowers either error. Other people reach 0.05 on the
    same task. What is most likely to give a much lower error on new data?

    a. Collect more training examples, and keep the model.
    b. Choose a model with more capacity.
    c. Choose a model with less capacity.
    d. Change nothing, because the gap is small.

    Rules: Return one of "a", "b", "c", "d".
    """
    # TODO: return your answer.
    raise NotImplementedError
