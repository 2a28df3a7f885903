"""Known mistakes in hw2. Each docstring is a hint, and must be true of all code that behaves so.

Where a judge decides, the hint follows the judge's own sentence, and serves for any code with the
same symptom.
"""
# ruff: noqa: B006

import numpy as np

from capacity import fit_polynomial, polynomial_features
from gradkit.authoring import mistake, right
from losses import sigmoid_cross_entropy_grad, softmax_cross_entropy_grad, squared_error_grad
from optimize import minibatches
from outputs import linear, sigmoid, softmax


def cut(order, size):
    return [order[start : start + size] for start in range(0, len(order), size)]


def stepped(params, grads, lr):
    return [value - lr * grad for value, grad in zip(params, grads)]


def descend(loss_fn, params, X, Y, lr, batches):
    losses = []
    for rows in batches:
        loss, grads = loss_fn(params, X[rows], Y[rows])
        params = stepped(params, grads, lr)
        losses.append(loss)
    return params, losses


def all_batches(X, epochs, batch_size, rng):
    return [rows for _ in range(epochs) for rows in minibatches(len(X), batch_size, rng)]


def scaled(result, loss=1, dW=1, db=1):
    return result[0] * loss, [result[1][0] * dW, result[1][1] * db]


def score_gradient(question, params, X, Y):
    gradient = {
        "linear_regression_loss": squared_error_grad,
        "logistic_regression_loss": sigmoid_cross_entropy_grad,
        "softmax_regression_loss": softmax_cross_entropy_grad,
    }[question.__name__]
    return gradient(linear(X, *params), Y)


def one_step(X, Y, lr):
    """A linear model after a single step of batch descent: quick, and not good enough."""
    return [lr * (Y - Y.mean(axis=0)).T @ X / len(X), np.zeros(Y.shape[1])]


def errors_of(fit, x, y):
    return polynomial_features(x, len(fit) - 1) @ fit - y


# minibatches


@mistake("minibatches")
def drops_short_batch(n, batch_size, rng):
    """The rows left over after the last full batch are dropped. They form one more batch, which
    is allowed to be short."""
    return right(n, batch_size, rng)[: n // batch_size]


@mistake("minibatches")
def drops_last_batch(n, batch_size, rng):
    """The last batch is missing even though it is full. Check where your loop stops: a range
    leaves out its end."""
    return right(n, batch_size, rng)[:-1]


@mistake("minibatches")
def first_batch_only(n, batch_size, rng):
    """Only one batch comes back. One call should cover every row; a `return` inside the loop
    would end it early."""
    return right(n, batch_size, rng)[:1]


@mistake("minibatches")
def none_when_batch_exceeds_n(n, batch_size, rng):
    """When there are fewer rows than batch_size, you give no batch at all. Those rows still make
    one short batch."""
    return right(n, batch_size, rng) if batch_size <= n else []


@mistake("minibatches")
def empty_last_batch(n, batch_size, rng):
    """There is an empty batch at the end, whose average loss would be undefined. A batch for the
    leftover rows is needed only when some are left over."""
    order = rng.permutation(n)
    return [order[start : start + batch_size] for start in range(0, n + 1, batch_size)]


@mistake("minibatches")
def tail_twice(n, batch_size, rng):
    """The last batch comes twice. A slice that runs past the end simply stops there, so your loop
    may already have dealt with the leftover rows."""
    batches = right(n, batch_size, rng)
    return batches + batches[-1:] * (n % batch_size > 0)


@mistake("minibatches")
def last_batch_filled(n, batch_size, rng):
    """The last batch is filled up to full size, so there are more than n rows in all. Let it be
    short."""
    return cut(np.resize(rng.permutation(n), n + -n % batch_size), batch_size)


@mistake("minibatches")
def sizes_evened_out(n, batch_size, rng):
    """The rows are shared out evenly, as np.array_split does when given a count. Every batch but
    the last should hold exactly batch_size rows."""
    return np.array_split(rng.permutation(n), -(-n // batch_size))


@mistake("minibatches")
def leftovers_merged(n, batch_size, rng):
    """The leftover rows join other batches, which makes those too long. They should form a short
    batch of their own."""
    return np.array_split(rng.permutation(n), max(1, n // batch_size))


@mistake("minibatches")
def size_taken_as_count(n, batch_size, rng):
    """You make batch_size batches. That number says how many rows go into each batch, and the
    number of batches follows from it."""
    return np.array_split(rng.permutation(n), batch_size)


@mistake("minibatches")
def short_batch_first(n, batch_size, rng):
    """The short batch is in the wrong place. Only the last one may be short."""
    return right(n, batch_size, rng)[::-1]


@mistake("minibatches")
def with_replacement(n, batch_size, rng):
    """The batches should share out one shuffle of all the rows. Drawing with replacement,
    drawing each batch on its own, or slices that overlap would all repeat rows."""
    return cut(rng.integers(n, size=n), batch_size)


@mistake("minibatches")
def counted_from_one(n, batch_size, rng):
    """The batches are used to index the data, and rows are numbered from 0."""
    return cut(rng.permutation(n) + 1, batch_size)


@mistake("minibatches")
def floats(n, batch_size, rng):
    """The batches are used to index the data, and NumPy takes only integers as row numbers."""
    return cut(rng.permutation(n) * 1.0, batch_size)


@mistake("minibatches")
def never_shuffled(n, batch_size, rng):
    """Data often arrives sorted, so each batch should be a random sample of it. All the row
    numbers need shuffling before they are cut up; check that you cut the shuffled ones."""
    return cut(np.arange(n), batch_size)


@mistake("minibatches")
def one_batch_not_shuffled(n, batch_size, rng):
    """The docstring asks for a fresh shuffle on every call, whatever the batch size. Look for a
    path through your code that skips it."""
    return right(n, batch_size, rng) if batch_size < n else [np.arange(n)]


@mistake("minibatches")
def same_shuffle(n, batch_size, rng):
    """Each call should draw a new order from the rng that it is given. A seed set inside the
    function, or an order kept from an earlier call, would repeat it."""
    return right(n, batch_size, np.random.default_rng(0))


@mistake("minibatches", "gradient_descent", "train_test_split")
def other_randomness(*args):
    """Two generators with the same seed gave different results, so something besides rng affects
    them. The usual cause is a call to np.random, or a new generator, in place of the one given."""
    return right(*args[:-1], np.random.default_rng())


# gradient_descent


@mistake("gradient_descent")
def climbs(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """The gradient points the way in which the loss grows fastest. To lower the loss, go the
    other way."""
    return right(loss_fn, params, X, Y, -lr, epochs, batch_size, rng)


@mistake("gradient_descent")
def step_rescaled(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Every step scales the gradient by lr and by nothing else. loss_fn has already averaged over
    the batch, and lr stays the same throughout."""
    return right(loss_fn, params, X, Y, lr / batch_size, epochs, batch_size, rng)


@mistake("gradient_descent")
def some_params_stay(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """params may be a list of any length, and each array in it, biases included, moves against
    its own gradient."""

    def first_two(*args):
        loss, grads = loss_fn(*args)
        return loss, [grad * (position < 2) for position, grad in enumerate(grads)]

    return right(first_two, params, X, Y, lr, epochs, batch_size, rng)


@mistake("gradient_descent")
def updates_outside_batch_loop(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """You take one step in each epoch, where each batch should get a step of its own. Check which
    loop the update is in."""
    losses = []
    for _ in range(epochs):
        for rows in minibatches(len(X), batch_size, rng):
            loss, grads = loss_fn(params, X[rows], Y[rows])
            losses.append(loss)
        params = stepped(params, grads, lr)
    return params, losses


@mistake("gradient_descent")
def stale_params(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Each gradient should be taken where the last step ended. Check that the params that you
    update, after every batch, are the ones that you pass on."""
    return right(
        lambda _, *batch: loss_fn(params, *batch), params, X, Y, lr, epochs, batch_size, rng
    )


@mistake("gradient_descent")
def never_moves(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """loss_fn never sees new params either, so no update is kept. Assigning to a loop variable,
    for one, does not change the list that it came from."""
    return right(loss_fn, params, X, Y, 0, epochs, batch_size, rng)


@mistake("gradient_descent")
def returns_start(loss_fn, params, *others):
    """Your steps do move the params that loss_fn sees. It is the last of those that the caller
    wants back."""
    return params, right(loss_fn, params, *others)[1]


@mistake("gradient_descent")
def overwrites_start(loss_fn, params, *others):
    """The caller's starting params are changed. Copying a list does not copy the arrays in it, and
    -= writes into an array; build a new list of new arrays instead."""
    final, losses = right(loss_fn, params, *others)
    for old, new in zip(params, final):
        old[...] = new
    return params, losses


@mistake("gradient_descent")
def shuffles_data_in_place(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """The caller's X and Y are changed, probably by a shuffle in place. Shuffle row numbers
    instead, and use them to pick out each batch."""
    order = rng.permutation(len(X))
    X[:], Y[:] = X[order], Y[order]
    return right(loss_fn, params, X, Y, lr, epochs, batch_size, rng)


@mistake("gradient_descent")
def shuffles_once(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Every epoch needs a shuffle of its own, so that rows meet in new batches. Check that the
    shuffle is inside the loop over epochs, and that nothing resets the generator."""
    return descend(loss_fn, params, X, Y, lr, minibatches(len(X), batch_size, rng) * epochs)


@mistake("gradient_descent")
def in_order(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Data often arrives sorted, so every epoch, the first included, should visit the rows in a
    random order."""
    return descend(loss_fn, params, X, Y, lr, cut(np.arange(len(X)), batch_size) * epochs)


@mistake("gradient_descent")
def own_seed(*args):
    """The order should come from the rng that is passed in. A seed set inside the function would
    make every run the same."""
    return right(*args[:-1], np.random.default_rng(0))


@mistake("gradient_descent")
def shuffled_apart(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Each example must keep its own target, or there is nothing to learn. The same row numbers
    should pick from both X and Y."""
    return right(loss_fn, params, X, rng.permutation(Y), lr, epochs, batch_size, rng)


@mistake("gradient_descent")
def full_batches(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Every step uses all the data, whatever batch_size is. loss_fn should see only the rows of
    the current batch."""
    return right(loss_fn, params, X, Y, lr, epochs, len(X), rng)


@mistake("gradient_descent")
def returns_inside_loop(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Training goes no further than the first epoch. Look for a `return` or `break` inside a
    loop, or for batches that are made once and used up."""
    return right(loss_fn, params, X, Y, lr, 1, batch_size, rng)


@mistake("gradient_descent")
def stops_early(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Training stops before the last epoch is over. Every epoch should run in full, however little
    the loss changes."""
    return right(loss_fn, params, X, Y, lr, min(epochs, 4), batch_size, rng)


@mistake("gradient_descent")
def restarts(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """The progress so far is thrown away. Each epoch should carry on from where the last one
    ended, so check where you copy the starting params."""
    runs = [right(loss_fn, params, X, Y, lr, 1, batch_size, rng) for _ in range(epochs)]
    return runs[-1][0], [loss for _, losses in runs for loss in losses]


@mistake("gradient_descent")
def losses_reset(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Only the last epoch's losses come back. One list should collect them over all the epochs."""
    params, losses = right(loss_fn, params, X, Y, lr, epochs, batch_size, rng)
    return params, losses[-len(losses) // epochs :]


@mistake("gradient_descent")
def one_batch_per_epoch(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """You take just one step for each epoch. An epoch is a whole pass over the rows, with a step
    for every batch."""
    batches = [minibatches(len(X), batch_size, rng)[0] for _ in range(epochs)]
    return descend(loss_fn, params, X, Y, lr, batches)


@mistake("gradient_descent")
def epochs_off_by_one(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """You make one pass too many or too few. Check the ends of your loop over epochs."""
    return right(loss_fn, params, X, Y, lr, epochs + 1, batch_size, rng)


@mistake("gradient_descent")
def skips_short_batch(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """The rows left over after the last full batch get no step. A short batch counts like any
    other."""
    batches = [rows for rows in all_batches(X, epochs, batch_size, rng) if len(rows) == batch_size]
    return descend(loss_fn, params, X, Y, lr, batches)


@mistake("gradient_descent")
def samples_batches(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """An epoch shares out one shuffle of all the rows. Batches that are drawn one by one, or with
    replacement, do not."""
    sizes = map(len, all_batches(X, epochs, batch_size, rng))
    return descend(loss_fn, params, X, Y, lr, [rng.integers(len(X), size=size) for size in sizes])


@mistake("gradient_descent")
def loss_per_epoch(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """You record one loss for each epoch. The list should have one for every batch."""
    params, losses = right(loss_fn, params, X, Y, lr, epochs, batch_size, rng)
    return params, np.reshape(losses, (epochs, -1)).mean(axis=1)


@mistake("gradient_descent")
def losses_after_step(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Each loss is measured after its step. Record the one from before the step, which comes with
    the gradients at no extra cost."""
    losses = []
    for rows in all_batches(X, epochs, batch_size, rng):
        params = stepped(params, loss_fn(params, X[rows], Y[rows])[1], lr)
        losses.append(loss_fn(params, X[rows], Y[rows])[0])
    return params, losses


@mistake("gradient_descent")
def losses_on_all_rows(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Each loss is measured on all the data. Record the batch's own loss, which comes with the
    gradients at no extra cost."""
    losses = []
    for rows in all_batches(X, epochs, batch_size, rng):
        losses.append(loss_fn(params, X, Y)[0])
        params = stepped(params, loss_fn(params, X[rows], Y[rows])[1], lr)
    return params, losses


@mistake("gradient_descent")
def losses_kept(*args, losses=[]):
    """The list also holds the losses of an earlier call. Each call should start a list of its
    own; a global variable or a default argument is the usual cause."""
    params, new = right(*args)
    losses += new
    return params, list(losses)


# classify, signed_distance and accuracy


@mistake("classify")
def zero_counts_as_one(X, w, b):
    """A point exactly on the hyperplane gets the label 1. Only a score above 0 should."""
    return X @ w + b >= 0


@mistake("classify", "signed_distance")
def no_bias(X, w, b):
    """The bias has no effect, so your hyperplane always passes through the origin. It is part of
    the score."""
    return right(X, w, 0)


@mistake("classify", "signed_distance")
def bias_subtracted(X, w, b):
    """The bias counts with the wrong sign. It is not a threshold to exceed: a larger bias raises
    every score."""
    return right(X, w, -b)


@mistake("classify", by=["compare", "sign"])
def bias_outside_sign(X, w, b, *, by):
    """The bias is added after the side has been decided, so the results are not labels. It is
    part of the score that is compared with 0."""
    return (X @ w > 0 if by == "compare" else np.sign(X @ w)) + b


@mistake("classify", by=["sign", "where"])
def minus_one_labels(X, w, b, *, by):
    """Points on the negative side get -1. The labels in this course are 0 and 1."""
    return np.sign(X @ w + b) if by == "sign" else 2 * right(X, w, b) - 1


@mistake("classify")
def threshold_of_half(X, w, b):
    """You compare the score with one half. That is the threshold for a probability; the score has
    not been through a sigmoid."""
    return X @ w + b > 0.5


@mistake("classify", strict=[False, True])
def sides_swapped(X, w, b, *, strict):
    """The two labels are swapped. Class 1 lies on the side that w points to."""
    return X @ w + b < 0 if strict else X @ w + b <= 0


@mistake("classify")
def probabilities(X, w, b):
    """You return each point's probability of class 1. This function should go on to decide."""
    return sigmoid(X @ w + b)


@mistake("classify")
def elementwise_product(X, w, b):
    """You decide for every feature on its own. A score adds up the products over all the features
    of a row."""
    return X * w + b > 0


@mistake("classify", "signed_distance")
def column(X, w, b):
    """The values are right, but form a column. The result should be a flat vector, or it will
    broadcast into a table when it meets one."""
    return right(X, w, b)[:, None]


@mistake("signed_distance")
def not_divided(X, w, b):
    """You return the score, which doubles when w and b do although the plane stays put. It
    becomes a distance once the length of w is taken out."""
    return X @ w + b


@mistake("signed_distance")
def unsigned(X, w, b):
    """Your distances are never negative. Keep the sign, which tells on which side a point lies."""
    return abs(right(X, w, b))


@mistake("signed_distance")
def squared_norm(X, w, b):
    """You divide by the squared length of w. A distance needs the length itself."""
    return (X @ w + b) / (w @ w)


@mistake("signed_distance")
def sum_of_sizes(X, w, b):
    """You measure w by adding up the sizes of its entries. Distance uses the ordinary Euclidean
    length."""
    return (X @ w + b) / abs(w).sum()


@mistake("signed_distance")
def bias_in_norm(X, w, b):
    """The bias is counted in the length that you divide by. It moves the plane without turning
    it, so only w belongs there."""
    return (X @ w + b) / np.sqrt(w @ w + b**2)


@mistake("signed_distance", part=["product", "bias"])
def part_divided(X, w, b, *, part):
    """Only one of the score's two terms is divided by the length of w. The whole score should be;
    check your brackets."""
    length = np.linalg.norm(w)
    return X @ w / length + b if part == "product" else X @ w + b / length


@mistake("signed_distance", eps=[1e-8, 1e-9, 1e-10, 1e-12])
def guarded_norm(X, w, b, *, eps):
    """Distances come out too small when w is tiny, as when an epsilon is added to its length. w
    is never all zeros, so no guard is needed."""
    return (X @ w + b) / (np.linalg.norm(w) + eps)


@mistake("signed_distance")
def normalises_in_place(X, w, b):
    """The values are right, but the caller's w is changed. An operator such as /= writes into the
    caller's array; make a new one instead."""
    length = np.linalg.norm(w)
    w /= length
    return X @ w + b / length


@mistake("accuracy")
def percentage(scores, labels):
    """You give a percentage. The result should be a share, from 0 to 1."""
    return 100 * right(scores, labels)


@mistake("accuracy")
def count(scores, labels):
    """You give the number of rows that are right. Accuracy is their share of all the rows."""
    return len(labels) * right(scores, labels)


@mistake("accuracy")
def error_rate(scores, labels):
    """You give the share of rows that are wrong. Accuracy is the share that are right."""
    return 1 - right(scores, labels)


@mistake("accuracy")
def down_columns(scores, labels):
    """You find the best example for each class. A prediction is the best class for each example,
    so look along the other axis."""
    return np.mean(scores.argmax(axis=0) == labels)


@mistake("accuracy")
def one_winner(scores, labels):
    """You find one largest score in the whole table. Each row makes a prediction of its own."""
    return np.mean(scores.argmax() == labels)


@mistake("accuracy")
def smallest_score(scores, labels):
    """You predict the class with the smallest score. A larger score means a likelier class."""
    return right(-scores, labels)


@mistake("accuracy")
def all_pairs(scores, labels):
    """Every prediction is compared with every label, as when a column meets a flat vector and
    they broadcast into a table. Each should meet its own label alone."""
    return np.mean(scores.argmax(axis=1)[:, None] == labels)


@mistake("accuracy", by=["classes", "entries"])
def wrong_divisor(scores, labels, *, by):
    """You count the right rows, but divide by a number that depends on the classes. The share is
    of the examples, which are the rows."""
    return right(scores, labels) * len(labels) / (scores.size if by == "entries" else len(scores.T))


@mistake("accuracy", places=[2, 3, 4])
def rounded(scores, labels, *, places):
    """Your result is rounded. Round only to print; the function should keep every digit."""
    return round(right(scores, labels), places)


# The three models' losses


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


# Training. These run again whenever a student's training fails, so they must be quick.


@mistake("train_regression", "train_logistic", "train_softmax")
def untrained(X, Y, rng):
    """The parameters must be learnt from the X and Y that are passed in. Check that you return
    the ones that training ends with, and not those that it starts from."""
    return one_step(X, Y, 0)


@mistake("train_regression", "train_logistic", "train_softmax")
def diverges(X, Y, rng):
    """The usual cause is a learning rate so large that each step overshoots by more than the
    last. Try a smaller one, and watch whether the losses fall."""
    return one_step(X, Y, 1e20)


@mistake("train_regression", "train_logistic", "train_softmax")
def no_progress(X, Y, rng):
    """Look at the losses during training. If they rise or jump about, the steps may be too long
    or go the wrong way; if they hardly move, the steps may be too short or too few."""
    return one_step(X, Y, -1)


@mistake("train_regression", "train_logistic", "train_softmax")
def falls_short(X, Y, rng):
    """Look at the losses during training. If they are still falling at the end, try more epochs
    or a larger learning rate; if they jump about, try a smaller rate or larger batches."""
    return one_step(X, Y, 0.35)


# train_test_split


@mistake("train_test_split")
def not_shuffled(X, Y, n_test, rng):
    """Data often arrives sorted, so a block or a regular pattern of rows is no fair sample. Every
    set of n_test rows should be equally likely."""
    return X[n_test:], X[:n_test], Y[n_test:], Y[:n_test]


@mistake("train_test_split")
def same_split(X, Y, n_test, rng):
    """The split should come from the rng that is passed in. A seed set inside the function would
    repeat it."""
    return right(X, Y, n_test, np.random.default_rng(0))


@mistake("train_test_split", last=["tested", "trained"])
def biased(X, Y, n_test, rng, *, last):
    """Every row should have the same chance of being set aside. Check that the random draw covers
    all the row numbers, the first and the last too."""
    order = np.insert(
        rng.permutation(len(X) - 1), 0 if last == "tested" else len(X) - 1, len(X) - 1
    )
    return X[order[n_test:]], X[order[:n_test]], Y[order[n_test:]], Y[order[:n_test]]


@mistake("train_test_split")
def parts_overlap(X, Y, n_test, rng):
    """Each row belongs in exactly one part, or the test is no longer of unseen data. Drawing with
    replacement, drawing the parts separately, or slices that overlap would all break that."""
    test, train = np.split(rng.integers(len(X), size=len(X)), [n_test])
    return X[train], X[test], Y[train], Y[test]


@mistake("train_test_split")
def test_rows_with_replacement(X, Y, n_test, rng):
    """The test part holds the same row more than once, as when rows are drawn with replacement.
    A row that has been drawn should not be drawn again."""
    test = rng.integers(len(X), size=n_test)
    return np.delete(X, test, axis=0), X[test], np.delete(Y, test, axis=0), Y[test]


@mistake("train_test_split")
def targets_shuffled_apart(X, Y, n_test, rng):
    """Each example must keep its own target. The same row numbers should pick from both X and
    Y."""
    return right(X, rng.permutation(Y), n_test, rng)


@mistake("train_test_split")
def sizes_swapped(X, Y, n_test, rng):
    """The training and test parts have each other's sizes. n_test counts the rows set aside for
    testing, and each training part comes before its test part."""
    return right(X, Y, len(X) - n_test, rng)


@mistake("train_test_split")
def parts_out_of_order(X, Y, n_test, rng):
    """The four parts come in another order than the docstring's. Both parts of X come first, then
    both parts of Y."""
    X_train, X_test, Y_train, Y_test = right(X, Y, n_test, rng)
    return X_train, Y_train, X_test, Y_test


@mistake("train_test_split")
def shuffles_in_place(X, Y, n_test, rng):
    """The caller's X and Y are changed, probably by a shuffle in place. Shuffle row numbers
    instead, and use them to pick out the parts."""
    order = rng.permutation(len(X))
    X[:], Y[:] = X[order], Y[order]
    return X[n_test:], X[:n_test], Y[n_test:], Y[:n_test]


# Polynomials


@mistake("polynomial_features")
def top_power_missing(x, degree):
    """Your powers stop one short of the degree. Counting from the 0th, there is one more column
    than the degree, and a range leaves out its end."""
    return right(x, degree)[:, :-1]


@mistake("polynomial_features", extra=[0, 1])
def no_constant(x, degree, *, extra):
    """Your powers start at the first. Without a column for the 0th, every fitted curve would have
    to pass through the origin."""
    return right(x, degree + extra)[:, 1:]


@mistake("polynomial_features")
def descending(x, degree):
    """Your powers run from the highest down, as np.vander's do by default. Column j should hold
    power j."""
    return np.vander(x, degree + 1)


@mistake("polynomial_features")
def transposed(x, degree):
    """Your table has one row for each power. In this course, examples are rows."""
    return right(x, degree).T


@mistake("polynomial_features")
def multiples(x, degree):
    """Your columns are multiples of x, which could only ever fit a straight line. They should be
    its powers."""
    return np.outer(x, np.arange(degree + 1))


@mistake("polynomial_features")
def constant_of_zero(x, degree):
    """Your first column is all zeros. Any number to the power 0 is 1."""
    return right(x, degree) * (np.arange(degree + 1) > 0)


@mistake("polynomial_features")
def integers(x, degree):
    """Your features have lost their fractions, as happens when they are stored in an array of
    integers."""
    return np.trunc(right(x, degree))


@mistake("fit_polynomial")
def highest_first(x, y, degree):
    """Your coefficients run from the highest power down, as np.polyfit's do. Here the constant
    comes first, to match the columns of the features."""
    return right(x, y, degree)[::-1]


@mistake("fit_polynomial")
def degree_too_low(x, y, degree):
    """You fit a polynomial of one degree less. Counting the constant, there is one more
    coefficient than the degree."""
    return right(x, y, degree - 1)


@mistake("fit_polynomial", penalty=[1e-2, 1e-3, 1e-4, 1e-6, 1e-8])
def ridge(x, y, degree, *, penalty):
    """Your coefficients are pulled towards 0, as by a small term added to the diagonal. That is a
    penalty on their size, and the result is no longer the least-squares fit."""
    F = polynomial_features(x, degree)
    return np.linalg.solve(F.T @ F + penalty * np.eye(degree + 1), F.T @ y)


@mistake("fit_polynomial", by=["solve", "inv"])
def square_systems_only(x, y, degree, *, by):
    """You solve as if the curve could pass through every point, which needs a square table of
    features. With more points than coefficients, look for the least squared error instead."""
    F = polynomial_features(x, degree)
    return np.linalg.solve(F, y) if by == "solve" else np.linalg.inv(F) @ y


@mistake("fit_polynomial")
def whole_lstsq_result(x, y, degree):
    """You return everything that np.linalg.lstsq gives. Only the first of its results is the
    solution."""
    return np.linalg.lstsq(polynomial_features(x, degree), y, rcond=None)


@mistake("fit_polynomial")
def coefficients_as_column(x, y, degree):
    """The coefficients are right, but form a column. They should be a flat vector."""
    return right(x, y, degree)[:, None]


@mistake("fit_polynomial")
def fitted_values(x, y, degree):
    """You return the curve's values at the points. The caller needs its coefficients, to predict
    at new points too."""
    return polynomial_features(x, degree) @ right(x, y, degree)


@mistake("capacity_curve")
def refits_on_test(x_train, y_train, x_test, y_test, degrees):
    """The test error comes from a new fit to the test points. It should measure how the fit to the
    training points does on points that it has never seen."""
    train = right(x_train, y_train, x_train, y_train, degrees)[0]
    return train, right(x_test, y_test, x_test, y_test, degrees)[0]


@mistake("capacity_curve")
def fits_on_everything(x_train, y_train, x_test, y_test, degrees):
    """The test points are included in the fit, so they are no longer unseen. Fit to the training
    points alone."""
    x, y = np.append(x_train, x_test), np.append(y_train, y_test)
    return right(x, y, x_train, y_train, degrees)[1], right(x, y, x_test, y_test, degrees)[1]


@mistake("capacity_curve")
def root(*args):
    """You give the square roots of the errors. A mean squared error stays squared."""
    return np.sqrt(right(*args))


@mistake("capacity_curve")
def halved(*args):
    """Your errors are half of what they should be. Some books include a factor of one half; this
    course does not."""
    return np.divide(right(*args), 2)


@mistake("capacity_curve")
def summed(x_train, y_train, x_test, y_test, degrees):
    """You give the total squared errors. Only means can be compared between sets of different
    sizes."""
    train, test = right(x_train, y_train, x_test, y_test, degrees)
    return train * len(x_train), test * len(x_test)


@mistake("capacity_curve")
def divided_by_training_size(x_train, y_train, x_test, y_test, degrees):
    """The test error is divided by the number of training points. Each mean is over its own
    points."""
    train, test = right(x_train, y_train, x_test, y_test, degrees)
    return train, test * len(x_test) / len(x_train)


@mistake("capacity_curve")
def absolute(x_train, y_train, x_test, y_test, degrees):
    """You average the sizes of the errors. It is their squares that are averaged."""
    fits = [fit_polynomial(x_train, y_train, degree) for degree in degrees]
    sets = (x_train, y_train), (x_test, y_test)
    return [[abs(errors_of(fit, *points)).mean() for fit in fits] for points in sets]


@mistake("capacity_curve")
def coefficients_reversed(x_train, y_train, x_test, y_test, degrees):
    """Your predictions use the coefficients in reverse, as np.polyval would. Those of
    fit_polynomial start with the constant."""
    fits = [fit_polynomial(x_train, y_train, degree)[::-1] for degree in degrees]
    sets = (x_train, y_train), (x_test, y_test)
    return [[np.mean(errors_of(fit, *points) ** 2) for fit in fits] for points in sets]


@mistake("capacity_curve")
def curves_swapped(*args):
    """The two lists are swapped. The training errors come first."""
    return right(*args)[::-1]


@mistake("capacity_curve")
def positions_for_degrees(x_train, y_train, x_test, y_test, degrees):
    """You fit the degrees 0, 1, 2 and so on, whatever the list holds. Use its values, and not
    their positions."""
    return right(x_train, y_train, x_test, y_test, range(len(degrees)))


@mistake("capacity_curve")
def degrees_sorted(x_train, y_train, x_test, y_test, degrees):
    """Your errors come in order of degree. They should follow the order of the list that was
    given, so that the caller can pair them up."""
    return right(x_train, y_train, x_test, y_test, sorted(degrees))


# diagnose_fit


@mistake("diagnose_fit", error=[True, False])
def limit_counts_as_over(train_error, test_error, max_error, max_gap, *, error):
    """A value exactly on its limit is judged too large. Each limit is the largest value that is
    still acceptable."""
    return right(train_error, test_error, max_error - 1e-9 * error, max_gap - 1e-9)


@mistake("diagnose_fit")
def error_limit_counts_as_over(train_error, test_error, max_error, max_gap):
    """A training error exactly on its limit is called underfitting. The limit is the largest
    error that is still acceptable."""
    return right(train_error, test_error, max_error - 1e-9, max_gap)


@mistake("diagnose_fit")
def gap_asked_first(train_error, test_error, max_error, max_gap):
    """When both limits are broken, you say "overfit". A model that cannot fit even its training
    data underfits, whatever the gap."""
    if test_error - train_error > max_gap:
        return "overfit"
    return right(train_error, test_error, max_error, max_gap)


@mistake("diagnose_fit")
def gap_unsigned(train_error, test_error, max_error, max_gap):
    """A test error far below the training error is called overfitting. Only doing worse on unseen
    data is a sign of that."""
    return right(train_error, train_error + abs(test_error - train_error), max_error, max_gap)


@mistake("diagnose_fit")
def gap_reversed(train_error, test_error, max_error, max_gap):
    """Your gap is measured the wrong way round. An overfitted model does worse on the test data
    than on the training data."""
    return right(train_error, 2 * train_error - test_error, max_error, max_gap)


@mistake("diagnose_fit")
def test_error_for_gap(train_error, test_error, max_error, max_gap):
    """You compare the test error itself with max_gap. The gap is how far it lies above the
    training error."""
    return right(train_error, test_error + train_error, max_error, max_gap)


@mistake("diagnose_fit")
def underfit_by_test_error(train_error, test_error, max_error, max_gap):
    """You compare the test error with max_error. Underfitting is a failure to fit the training
    data, so it shows in the training error."""
    if test_error > max_error:
        return "underfit"
    return right(train_error, test_error, np.inf, max_gap)


@mistake("diagnose_fit")
def names_swapped(*args):
    """The two names are swapped. Underfitting is doing badly even on the training data;
    overfitting is doing well there, and much worse on unseen data."""
    return {"underfit": "overfit", "overfit": "underfit", "good": "good"}[right(*args)]
