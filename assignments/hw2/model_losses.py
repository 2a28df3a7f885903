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
            hint="Scores may have any finite size, and the results must be exact.",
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
    """Your gradients are n times too large. The loss is a mean over the n examples, and the factor
    1/n stays in its derivative."""
    return scaled(right(params, X, Y), 1, len(X), len(X))


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def averaged_twice(params, X, Y):
    """Your gradients are n times too small. The `_grad` functions of hw1 already include the factor
    1/n."""
    return scaled(right(params, X, Y), 1, 1 / len(X), 1 / len(X))


@mistake(
    "linear_regression_loss",
    "logistic_regression_loss",
    "softmax_regression_loss",
    grads=[False, True],
)
def loss_summed(params, X, Y, *, grads):
    """Your loss is n times too large: it equals the sum over the examples. The loss must be their
    mean, and the gradients must be those of the mean."""
    return scaled(right(params, X, Y), len(X), len(X) ** grads, len(X) ** grads)


@mistake(
    "linear_regression_loss",
    "logistic_regression_loss",
    "softmax_regression_loss",
    loss=[False, True],
)
def divided_by_features(params, X, Y, *, loss):
    """Your gradients equal the right ones times n / d, as with a division by d in place of n. The
    mean is over the examples, which are the rows of X."""
    ratio = len(X) / X.shape[1]
    return scaled(right(params, X, Y), ratio**loss, ratio, ratio)


@mistake("linear_regression_loss", "softmax_regression_loss", grads=[False, True])
def mean_over_all_entries(params, X, Y, *, grads):
    """Your loss is k times too small: it equals the mean over all entries. The loss is a sum over
    the k outputs, and a mean over the n examples only."""
    share = 1 / Y.shape[1]
    return scaled(right(params, X, Y), share, share**grads, share**grads)


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def gradients_flipped(params, X, Y):
    """The gradients have the wrong sign. A gradient points in the direction in which the loss
    grows. The minus sign of the step belongs in gradient_descent."""
    return scaled(right(params, X, Y), 1, -1, -1)


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def dw_transposed(params, X, Y):
    """Your dW is the transpose of the right one. It must have the same shape as W, with one row for
    each output."""
    loss, (dW, db) = right(params, X, Y)
    return loss, [dW.T, db]


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def db_averaged_again(params, X, Y):
    """db is n times too small. The loss's gradient with respect to the scores already includes the
    factor 1/n, so db is its sum over the examples."""
    return scaled(right(params, X, Y), db=1 / len(X))


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def db_not_averaged(params, X, Y):
    """db is n times too large. The factor 1/n of the loss is in db as well as in dW."""
    return scaled(right(params, X, Y), db=len(X))


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def db_as_row(params, X, Y):
    """db has one axis too many. It must have the shape (k,), like b."""
    loss, (dW, db) = right(params, X, Y)
    return loss, [dW, db[None]]


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def db_scalar(params, X, Y):
    """db is a single number, with no axis. It must have the shape (k,), like b. The sum is over the
    examples only."""
    loss, (dW, db) = right(params, X, Y)
    return loss, [dW, db.sum()]


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def db_not_summed(params, X, Y):
    """db has one row for each example. All the examples use the same bias, so db is the sum of
    these rows."""
    loss, (dW, _) = right(params, X, Y)
    return loss, [dW, score_gradient(right, params, X, Y)]


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def bias_left_out(params, X, Y):
    """Your results are those of a model whose bias is 0. The bias is part of every score."""
    return right([params[0], 0 * params[1]], X, Y)


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def weights_not_transposed(params, X, Y):
    """The shapes in a matrix product do not fit. The left matrix needs as many columns as the right
    one has rows. X is (n, d), W is (k, d), and the scores are (n, k)."""
    slope = score_gradient(right, [np.eye(Y.shape[1]), params[1]], X @ params[0], Y)
    return right([params[0].T, params[1]], X, Y)[0], [X.T @ slope, slope.sum(axis=0)]


@mistake("linear_regression_loss", "softmax_regression_loss")
def dw_elementwise(params, X, Y):
    """Shapes (n, k) and (n, d) do not broadcast. An operator such as * works entry by entry. dW is
    (k, d): it is a sum of products over the examples, which is a matrix product."""
    loss, (_, db) = right(params, X, Y)
    return loss, [score_gradient(right, params, X, Y) * X, db]


@mistake("linear_regression_loss", "logistic_regression_loss", "softmax_regression_loss")
def three_results(params, X, Y):
    """Your result has three items. It must have two: the loss, and a list of the gradients."""
    loss, grads = right(params, X, Y)
    return loss, *grads


@mistake("linear_regression_loss", grads=[1, 0.5])
def half(params, X, Y, *, grads):
    """Your loss is half of the right one. Some books have a factor of 1/2 in the squared error.
    This course does not."""
    return scaled(right(params, X, Y), 0.5, grads, grads)


@mistake("linear_regression_loss")
def two_lost(params, X, Y):
    """The gradients are half of the right ones. The derivative of a square has a factor of 2, and
    this course's loss has no 1/2 to cancel it."""
    return scaled(right(params, X, Y), 1, 0.5, 0.5)


@mistake("logistic_regression_loss")
def dw_flat(params, X, Y):
    """dW has only one axis. It must have the shape (1, d), like W."""
    loss, (dW, db) = right(params, X, Y)
    return loss, [dW[0], db]


@mistake("logistic_regression_loss")
def extra_slope(params, X, Y):
    """Your gradients are those with the derivative of the sigmoid as an extra factor. In this loss,
    that derivative cancels with the derivative of the logarithm."""
    p = sigmoid(linear(X, *params))
    slope = (p - Y) * p * (1 - p) / len(X)
    return right(params, X, Y)[0], [slope.T @ X, slope.sum(axis=0)]


@mistake("logistic_regression_loss", "softmax_regression_loss", grads=[False, True])
def squashed_twice(params, X, Y, *, grads):
    """Your loss is the one for probabilities in place of logits: one sigmoid or softmax too many.
    The cross-entropy losses of hw1 take logits, and apply that function themselves."""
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
    """Your loss stops growing for very wrong scores, as with an epsilon or a clip in a logarithm.
    The losses of hw1 that take logits are exact at any size."""
    p = (sigmoid if Y.shape[1] == 1 else softmax)(linear(X, *params))
    p, eps = (p, eps) if how == "add" else (np.clip(p, eps, 1 - eps), 0)
    terms = Y * np.log(p + eps) + ((1 - Y) * np.log(1 - p + eps) if Y.shape[1] == 1 else 0)
    return -terms.sum() / len(X), right(params, X, Y)[1]


@mistake("logistic_regression_loss", "softmax_regression_loss", masked=[False, True])
def through_probabilities(params, X, Y, *, masked):
    """Large scores give an infinite or NaN loss. A probability can round to exactly 0 or 1, and
    ln(0) is -infinity. The losses of hw1 that take logits are exact at any size."""
    p = (sigmoid if Y.shape[1] == 1 else softmax)(linear(X, *params))
    p, y = (np.hstack([p, 1 - p]), np.hstack([Y, 1 - Y])) if Y.shape[1] == 1 else (p, Y)
    terms = (y * np.log(p))[y > 0] if masked else y * np.log(p)
    return -terms.sum() / len(X), right(params, X, Y)[1]


@mistake("softmax_regression_loss", part=["loss", "both"])
def one_hot_only(params, X, Y, *, part):
    """Your loss is the one for a one-hot target at the most likely class of each row. A target may
    be any distribution, and each class is weighted by its target."""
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
