"""How linear_regression_loss, logistic_regression_loss and softmax_regression_loss are marked."""

import numpy as np

import linear_models
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, right, unusual
from losses import sigmoid_cross_entropy_grad, softmax_cross_entropy_grad, squared_error_grad
from outputs import linear, log_softmax, sigmoid, softmax
from shared import SIZE_1, TIES, with_ones


def model_checks(targets, ordinary, narrow, soft=None, scales=(1,)):
    def data(r, n, d, k, scale=1, targets=targets):
        return (
            [r.normal(k, d, scale=scale), r.normal(k, scale=scale)],
            r.normal(n, d),
            targets(r, n, k),
        )

    n, d, k = ordinary[0]
    return [
        Check("ordinary data", data, ordinary, points=4),
        Check(SIZE_1, data, narrow),
        Check(TIES, data, [(5, 4, k)], ties=True),
        ByFormula(data, [dict(n=6, d=5, k=k, scale=scale) for scale in scales]),
        *(
            [
                Check(
                    "soft targets",
                    data,
                    [
                        dict(n=n, d=d, k=k, scale=1, targets=soft),
                        dict(n=6, d=5, k=k, scale=1, targets=soft),
                    ],
                )
            ]
            if soft
            else []
        ),
        Check(
            "small and large weights",
            data,
            [
                dict(n=n, d=d, k=k, scale=0),
                dict(n=n, d=d, k=k, scale=1e-3),
                dict(n=12, d=d, k=k, scale=30),
                dict(n=12, d=d, k=k, scale=2e3),
                dict(n=12, d=d, k=k, scale=1e8),
            ],
            points=2,
            hint="Work from the scores themselves, as the losses of hw1 do.",
        ),
    ]


def loss_of(function):
    return {
        "gradient": Gradient(lambda *args: function(*args)[0], at=1),
        "returns": ("loss", ("dW", "db")),
    }


QUESTIONS = [
    Question(
        linear_models.linear_regression_loss,
        *model_checks(
            lambda r, n, k: r.normal(n, k),
            [(4, 3, 2), (13, 5, 7), (5, 2, 3)],
            [(1, 1, 1), (1, 3, 2), (3, 1, 2), (3, 2, 1), (3, 3, 3)],
            scales=(1, 1e5),
        ),
        **loss_of(linear_models.linear_regression_loss),
    ),
    Question(
        linear_models.logistic_regression_loss,
        *model_checks(
            lambda r, n, k: (r.signed(1, 1, n, k) + 1) / 2,
            [(3, 2, 1), (13, 7, 1), (5, 3, 1)],
            [(1, 1, 1), (1, 3, 1), (3, 1, 1), (3, 3, 1)],
            soft=lambda r, n, k: r.uniform(0.05, 0.95, n, k),
        ),
        **loss_of(linear_models.logistic_regression_loss),
    ),
    Question(
        linear_models.softmax_regression_loss,
        *model_checks(
            lambda r, n, k: r.one_hot(n, k),
            [(4, 2, 3), (13, 5, 11), (5, 3, 2)],
            [(1, 1, 2), (1, 3, 2), (3, 1, 2), (3, 3, 3)],
            soft=lambda r, n, k: r.probabilities(n, k),
        ),
        **loss_of(linear_models.softmax_regression_loss),
    ),
]


# Known mistakes


def scaled(result, loss=1, dW=1, db=1):
    return result[0] * loss, [result[1][0] * dW, result[1][1] * db]


def score_gradient(question, params, X, Y):
    gradient = {
        "linear_regression_loss": squared_error_grad,
        "logistic_regression_loss": sigmoid_cross_entropy_grad,
        "softmax_regression_loss": softmax_cross_entropy_grad,
    }[question.__name__]
    return gradient(linear(X, *params), Y)


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def gradients_summed(params, X, Y):
    """The loss is right, but the gradients are n times too large. The loss averages over the
    examples, and that factor stays when you differentiate."""
    return scaled(right(params, X, Y), 1, len(X), len(X))


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def averaged_twice(params, X, Y):
    """The loss is right, but the gradients are n times too small. The gradient at the scores
    already holds the average over the examples, so it is not needed again."""
    return scaled(right(params, X, Y), 1, 1 / len(X), 1 / len(X))


@mistake(
    "linear_regression_loss",
    "logistic_regression_loss",
    "softmax_regression_loss",
    grads=[False, True],
)
def loss_summed(params, X, Y, *, grads):
    """Your loss is n times too large: it is a total over the examples. The loss and its gradients
    should be averages, so that they do not grow with the batch."""
    return scaled(right(params, X, Y), len(X), len(X) ** grads, len(X) ** grads)


@mistake(
    "linear_regression_loss",
    "logistic_regression_loss",
    "softmax_regression_loss",
    loss=[False, True],
)
def divided_by_features(params, X, Y, *, loss):
    """You divide by the number of features, where the number of examples is needed. Examples are
    the rows of X."""
    ratio = len(X) / X.shape[1]
    return scaled(right(params, X, Y), ratio**loss, ratio, ratio)


@mistake("linear_regression_loss", "softmax_regression_loss", grads=[False, True])
def mean_over_all_entries(params, X, Y, *, grads):
    """Your loss is k times too small, as from a mean over every entry. The outputs of one example
    add up; only the examples are averaged."""
    share = 1 / Y.shape[1]
    return scaled(right(params, X, Y), share, share**grads, share**grads)


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def gradients_flipped(params, X, Y):
    """The gradients have the wrong sign. They point the way in which the loss grows; it is
    gradient_descent that turns round and goes downhill."""
    return scaled(right(params, X, Y), 1, -1, -1)


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def dw_transposed(params, X, Y):
    """dW is transposed. It has an entry for each weight, in the same place, so like W it has one
    row for each output."""
    loss, (dW, db) = right(params, X, Y)
    return loss, [dW.T, db]


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def db_averaged_again(params, X, Y):
    """db alone is n times too small. The gradient at the scores already holds the average, so the
    examples' parts only need adding up."""
    return scaled(right(params, X, Y), db=1 / len(X))


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def db_not_averaged(params, X, Y):
    """db alone is n times too large. The average over the examples reaches the biases just as it
    reaches the weights."""
    return scaled(right(params, X, Y), db=len(X))


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def db_as_row(params, X, Y):
    """db holds the right numbers, but has an extra axis. It should be a flat vector, like b."""
    loss, (dW, db) = right(params, X, Y)
    return loss, [dW, db[None]]


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def db_scalar(params, X, Y):
    """db is a bare number. It should be shaped like b, with an entry for each output, so add up
    over the examples only."""
    loss, (dW, db) = right(params, X, Y)
    return loss, [dW, db.sum()]


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def db_not_summed(params, X, Y):
    """db has a row for each example. All the examples share one bias, so their parts add up."""
    loss, (dW, _) = right(params, X, Y)
    return loss, [dW, score_gradient(right, params, X, Y)]


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def bias_left_out(params, X, Y):
    """Your results are those of a model whose bias is 0. The bias is part of every score."""
    return right([params[0], 0 * params[1]], X, Y)


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def weights_not_transposed(params, X, Y):
    """Your product reads W as (inputs, outputs). Here each row of W belongs to one output, just as
    in your own linear."""
    slope = score_gradient(right, [np.eye(Y.shape[1]), params[1]], X @ params[0], Y)
    return right([params[0].T, params[1]], X, Y)[0], [X.T @ slope, slope.sum(axis=0)]


@mistake("linear_regression_loss", "softmax_regression_loss")
def dw_elementwise(params, X, Y):
    """Two tables with a row for each example are combined entry by entry. dW pairs every output
    with every input and adds up over the examples, which is a matrix product."""
    loss, (_, db) = right(params, X, Y)
    return loss, [score_gradient(right, params, X, Y) * X, db]


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def three_results(params, X, Y):
    """The values are right, but come as three items. gradient_descent expects two: the loss, and
    a list of the gradients."""
    loss, grads = right(params, X, Y)
    return loss, *grads


@mistake("linear_regression_loss", grads=[1, 0.5])
def half(params, X, Y, *, grads):
    """Your loss is half of what it should be. Some books include a factor of one half; this
    course does not."""
    return scaled(right(params, X, Y), 0.5, grads, grads)


@mistake("linear_regression_loss")
def two_lost(params, X, Y):
    """The gradients are half of what they should be. Differentiating a square brings down a
    factor, and this course's loss has no half to cancel it."""
    return scaled(right(params, X, Y), 1, 0.5, 0.5)


@mistake("logistic_regression_loss")
def dw_flat(params, X, Y):
    """dW holds the right numbers, but has lost an axis. W is a table with one row, and its
    gradient has the same shape."""
    loss, (dW, db) = right(params, X, Y)
    return loss, [dW[0], db]


@mistake("logistic_regression_loss")
def extra_slope(params, X, Y):
    """The gradients have the sigmoid's slope as an extra factor. In this loss that slope cancels
    against the logarithm's, which is why the two are paired."""
    p = sigmoid(linear(X, *params))
    slope = (p - Y) * p * (1 - p) / len(X)
    return right(params, X, Y)[0], [slope.T @ X, slope.sum(axis=0)]


@mistake("logistic_regression_loss", "softmax_regression_loss", grads=[False, True])
def squashed_twice(params, X, Y, *, grads):
    """The output function is applied twice. The losses of hw1 take logits and apply it
    themselves, so they need the raw scores."""
    p = (sigmoid if Y.shape[1] == 1 else softmax)(linear(X, *params))
    identity = [np.eye(Y.shape[1]), 0 * params[1]]
    slope = score_gradient(right, identity, p, Y) if grads else (p - Y) / len(X)
    return right(identity, p, Y)[0], [slope.T @ X, slope.sum(axis=0)]


@mistake(
    "logistic_regression_loss",
    "softmax_regression_loss",
    eps=[1e-8, 1e-9, 1e-12, 1e-15],
    how=["add", "clip"],
)
def capped(params, X, Y, *, eps, how):
    """Your loss stops growing however wrong the scores are, as when an epsilon or a clip guards a
    logarithm. The losses of hw1 are exact because they work from the logits."""
    p = (sigmoid if Y.shape[1] == 1 else softmax)(linear(X, *params))
    p, eps = (p, eps) if how == "add" else (np.clip(p, eps, 1 - eps), 0)
    terms = Y * np.log(p + eps) + ((1 - Y) * np.log(1 - p + eps) if Y.shape[1] == 1 else 0)
    return -terms.sum() / len(X), right(params, X, Y)[1]


@mistake("logistic_regression_loss", "softmax_regression_loss", masked=[False, True])
def through_probabilities(params, X, Y, *, masked):
    """Large scores give an infinite or NaN loss, as when a probability rounds to 0 before its
    logarithm is taken. The losses of hw1 are exact because they work from the logits."""
    p = (sigmoid if Y.shape[1] == 1 else softmax)(linear(X, *params))
    p, y = (np.hstack([p, 1 - p]), np.hstack([Y, 1 - Y])) if Y.shape[1] == 1 else (p, Y)
    terms = (y * np.log(p))[y > 0] if masked else y * np.log(p)
    return -terms.sum() / len(X), right(params, X, Y)[1]


@mistake("softmax_regression_loss", part=["loss", "both"])
def one_hot_only(params, X, Y, *, part):
    """Only the likeliest class of each target row counts in your loss. A target may be any
    distribution, and every class then counts in proportion to its share."""
    loss, grads = right(params, X, np.eye(Y.shape[1])[Y.argmax(axis=1)])
    return loss, grads if part == "both" else right(params, X, Y)[1]


# Unusual right answers


@unusual("linear_regression_loss")
def bias_as_a_weight(params, X, Y):
    errors = with_ones(X) @ np.column_stack(params).T - Y
    grad = 2 * errors.T @ with_ones(X) / len(X)
    return np.mean(np.sum(errors**2, axis=1)), (grad[:, :-1], grad[:, -1])


@unusual("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def example_by_example(params, X, Y):
    each = [right(params, X[[row]], Y[[row]]) for row in range(len(X))]
    grads = [np.mean([grads[part] for _, grads in each], axis=0) for part in (0, 1)]
    return [sum(loss for loss, _ in each) / len(X), grads]


@unusual("logistic_regression_loss")
def flat_scores(params, X, Y):
    a, y = X @ params[0][0] + params[1][0], Y.ravel()
    loss = np.mean(np.maximum(a, 0) - a * y + np.log1p(np.exp(-abs(a))))
    errors = 1 / (1 + np.exp(-a)) - y
    return loss, [(errors @ X / len(X))[None], np.array([errors.mean()])]


@unusual("softmax_regression_loss")
def einsum(params, X, Y):
    logs = log_softmax(np.einsum("nd,kd->nk", X, params[0]) + params[1])
    errors = np.exp(logs) - Y
    dW = np.einsum("nk,nd->kd", errors, X) / len(X)
    return -np.mean(np.sum(Y * logs, axis=1)), [dW, errors.mean(axis=0)]
