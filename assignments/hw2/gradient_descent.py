"""How gradient_descent is marked."""

import copy

import numpy as np

import optimize
import public
from gradkit.authoring import Check, Question, mistake, right, unusual
from optimize import minibatches
from shared import TIES, cut, repeated_rows, tagged


def descent(r, n, batch_size, epochs, shapes=((1, 2), (1,)), columns=(2, 1)):
    start = [r.uniform(-1, 1, *shape) for shape in shapes]
    lr = round(r.number(0.1, 0.3) / (1 + n), 4)
    return public.ripple, start, *tagged(r, n, *columns), lr, epochs, batch_size, r.rng()


def scaled_descent(r, loss_fn, scale, *sizes):
    """The learning rate makes up for the scale of the loss, so the steps are of the usual size."""
    _, start, X, Y, lr, *others = descent(r, *sizes)
    return loss_fn, start, X, Y, lr / scale, *others


def descent_on_repeats(r, n, batch_size, epochs):
    loss_fn, start, _, _, *others = descent(r, n, batch_size, epochs)
    return loss_fn, start, *repeated_rows(r, n), *others


QUESTION = Question(
    optimize.gradient_descent,
    Check("whole batches", descent, [(4, 2, 3), (16, 4, 1)], points=3, judge=public.descend),
    Check("a short last batch", descent, [(5, 2, 2), (8, 3, 1)], points=2, judge=public.descend),
    Check(
        "batch and stochastic descent",
        descent,
        [(3, 3, 3), (3, 1, 1), (3, 5, 2), (1, 1, 2)],
        judge=public.descend,
    ),
    Check(
        "any list of parameters",
        descent,
        [
            dict(n=4, batch_size=2, epochs=1, shapes=[(3,)], columns=(1, 3)),
            dict(n=4, batch_size=2, epochs=2, shapes=[(3, 2), (3,), (2, 3), (2,)], columns=(3, 2)),
        ],
        judge=public.descend,
    ),
    Check(
        "small and large gradients",
        scaled_descent,
        [(public.steep_ripple, 1e4, 2, 1, 1), (public.faint_ripple, 1e-12, 2, 2, 12)],
        judge=public.descend,
    ),
    Check(TIES, descent_on_repeats, [(6, 4, 2), (5, 5, 1)], judge=public.descend),
    Check(
        "a fresh shuffle each epoch",
        descent,
        [(60, 10, 3), (60, 10, 1), (14, 1, 1), (20, 20, 1), (21, 50, 1)],
        points=2,
        judge=public.descend_shuffled,
    ),
)


# Known mistakes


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


@mistake("gradient_descent")
def climbs(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """The gradient points in the direction in which the loss grows fastest. To lower the loss, step
    in the opposite direction."""
    return right(loss_fn, params, X, Y, -lr, epochs, batch_size, rng)


@mistake("gradient_descent")
def step_rescaled(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Each step must be minus the gradient times lr, with no other factor. loss_fn already takes
    the mean over the batch, and lr never changes."""
    return right(loss_fn, params, X, Y, lr / batch_size, epochs, batch_size, rng)


@mistake("gradient_descent")
def some_params_stay(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """params may be a list of any length. Each array in it, including the biases, must be updated
    with its own gradient."""

    def first_two(*args):
        loss, grads = loss_fn(*args)
        return loss, [grad * (position < 2) for position, grad in enumerate(grads)]

    return right(first_two, params, X, Y, lr, epochs, batch_size, rng)


@mistake("gradient_descent")
def updates_outside_batch_loop(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """The params change only as many times as there are epochs. Each batch needs its own step. If
    you have two loops, check which one holds the update."""
    losses = []
    for _ in range(epochs):
        for rows in minibatches(len(X), batch_size, rng):
            loss, grads = loss_fn(params, X[rows], Y[rows])
            losses.append(loss)
        params = stepped(params, grads, lr)
    return params, losses


@mistake("gradient_descent")
def stale_params(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Each gradient must be computed at the params that the previous step gave."""
    return right(
        lambda _, *batch: loss_fn(params, *batch), params, X, Y, lr, epochs, batch_size, rng
    )


@mistake("gradient_descent")
def never_moves(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """loss_fn never gets any other params either. Each step must update them. If you assign to a
    loop variable with `=`, the list that it came from does not change."""
    return right(loss_fn, params, X, Y, 0, epochs, batch_size, rng)


@mistake("gradient_descent")
def returns_start(loss_fn, params, *others):
    """loss_fn does get other params during the run. The result must hold the params after the last
    step."""
    return params, right(loss_fn, params, *others)[1]


@mistake("gradient_descent")
def overwrites_start(loss_fn, params, *others):
    """The caller's starting params are changed. An operator such as -= changes an array in place,
    and `.copy()` of a list still holds the same arrays. Change only your own list and arrays."""
    final, losses = right(loss_fn, params, *others)
    for old, new in zip(params, final):
        old[...] = new
    return params, losses


@mistake("gradient_descent")
def shuffles_data_in_place(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """The caller's X or Y is changed. Both must stay as they were. A shuffle of the row numbers is
    enough to select each batch."""
    order = rng.permutation(len(X))
    X[:], Y[:] = X[order], Y[order]
    return right(loss_fn, params, X, Y, lr, epochs, batch_size, rng)


@mistake("gradient_descent")
def shuffles_once(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Each epoch needs a new shuffle. One shuffle before the first epoch, or the same seed in each
    epoch, gives the same batches again."""
    return descend(loss_fn, params, X, Y, lr, minibatches(len(X), batch_size, rng) * epochs)


@mistake("gradient_descent")
def in_order(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Data is often sorted, so every epoch must use the rows in a random order. That includes the
    first epoch."""
    return descend(loss_fn, params, X, Y, lr, cut(np.arange(len(X)), batch_size) * epochs)


@mistake("gradient_descent")
def own_seed(*args):
    """The order must come from `rng`. A fixed seed gives the same order in every run."""
    return right(*args[:-1], np.random.default_rng(0))


@mistake("gradient_descent")
def shuffled_apart(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Each example must keep its own target. Use the same row numbers for X and for Y."""
    return right(loss_fn, params, X, rng.permutation(Y), lr, epochs, batch_size, rng)


@mistake("gradient_descent")
def full_batches(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Every step uses n rows, although batch_size is smaller. loss_fn must get only the rows of the
    current batch."""
    return right(loss_fn, params, X, Y, lr, epochs, len(X), rng)


@mistake("gradient_descent")
def returns_inside_loop(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """There are only enough steps for one epoch, or fewer. Every epoch needs all its steps. Check
    whether a loop ends early, or has nothing left to read."""
    return right(loss_fn, params, X, Y, lr, 1, batch_size, rng)


@mistake("gradient_descent")
def stops_early(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """There are too few steps. Every batch of every epoch needs a step, even if the loss changes
    very little."""
    return right(loss_fn, params, X, Y, lr, min(epochs, 4), batch_size, rng)


@mistake("gradient_descent")
def restarts(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Each step must continue from the params that the previous step gave, also at the start of a
    new epoch."""
    runs = [right(loss_fn, params, X, Y, lr, 1, batch_size, rng) for _ in range(epochs)]
    return runs[-1][0], [loss for _, losses in runs for loss in losses]


@mistake("gradient_descent")
def losses_reset(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Your list holds only the losses of the last epoch. It must hold those of all the epochs."""
    params, losses = right(loss_fn, params, X, Y, lr, epochs, batch_size, rng)
    return params, losses[-len(losses) // epochs :]


@mistake("gradient_descent")
def one_batch_per_epoch(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """The number of steps equals the number of epochs. An epoch is one pass over all the rows, with
    one step for each batch."""
    batches = [minibatches(len(X), batch_size, rng)[0] for _ in range(epochs)]
    return descend(loss_fn, params, X, Y, lr, batches)


@mistake("gradient_descent")
def epochs_off_by_one(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """That is one epoch too many or too few. There must be exactly `epochs` passes over the
    rows."""
    return right(loss_fn, params, X, Y, lr, epochs + 1, batch_size, rng)


@mistake("gradient_descent")
def skips_short_batch(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """A batch with fewer than batch_size rows gets no step. It needs one, like every other
    batch."""
    batches = [rows for rows in all_batches(X, epochs, batch_size, rng) if len(rows) == batch_size]
    return descend(loss_fn, params, X, Y, lr, batches)


@mistake("gradient_descent")
def samples_batches(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Each epoch must use every row exactly once. Rows can repeat if they are drawn with
    replacement, or if each batch is drawn separately."""
    sizes = map(len, all_batches(X, epochs, batch_size, rng))
    return descend(loss_fn, params, X, Y, lr, [rng.integers(len(X), size=size) for size in sizes])


@mistake("gradient_descent")
def loss_per_epoch(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """The number of losses equals the number of epochs. The list must have one loss for each
    batch."""
    params, losses = right(loss_fn, params, X, Y, lr, epochs, batch_size, rng)
    return params, np.reshape(losses, (epochs, -1)).mean(axis=1)


@mistake("gradient_descent")
def losses_after_step(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Each loss equals the batch's loss after its step. The list must hold the loss before the
    step, which loss_fn returns with the gradients."""
    losses = []
    for rows in all_batches(X, epochs, batch_size, rng):
        params = stepped(params, loss_fn(params, X[rows], Y[rows])[1], lr)
        losses.append(loss_fn(params, X[rows], Y[rows])[0])
    return params, losses


@mistake("gradient_descent")
def losses_on_all_rows(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Each loss equals a loss on all the rows. The list must hold the loss of each batch, which
    loss_fn returns with the gradients."""
    losses = []
    for rows in all_batches(X, epochs, batch_size, rng):
        losses.append(loss_fn(params, X, Y)[0])
        params = stepped(params, loss_fn(params, X[rows], Y[rows])[1], lr)
    return params, losses


@mistake("gradient_descent")
def losses_kept(*args, losses=[]):
    """The list ends with the right losses, but has extra ones before them. Each call needs a new
    list. Global variables and default arguments keep their values between calls."""
    params, new = right(*args)
    losses += new
    return params, list(losses)


# Unusual right answers


@unusual("gradient_descent")
def in_place_on_copies(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    params, losses = copy.deepcopy(params), []
    for _ in range(epochs):
        order = rng.permutation(len(X))
        X, Y = X[order], Y[order]
        for start in range(0, len(X), batch_size):
            loss, grads = loss_fn(params, X[start:][:batch_size], Y[start:][:batch_size])
            losses.append(float(loss))
            for value, grad in zip(params, grads):
                value -= lr * grad
    return tuple(params), np.array(losses)


@unusual("gradient_descent")
def printing_progress(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    start, losses = params, []
    print("start", loss_fn(params, X, Y)[0])
    for epoch in range(epochs):
        params, more = right(loss_fn, params, X, Y, lr, 1, batch_size, rng)
        losses += more
        print(epoch, loss_fn(params, X, Y)[0])
    print("from", loss_fn(start, X, Y)[0], "to", loss_fn(params, X, Y)[0])
    return params, losses


@unusual("gradient_descent")
def asking_three_times(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    losses = []
    for batches in [minibatches(len(X), batch_size, rng) for _ in range(epochs)]:
        for rows in batches:
            losses.append(loss_fn(params, X[rows], Y[rows])[0])
            params = [p - lr * g for p, g in zip(params, loss_fn(params, X[rows], Y[rows])[1])]
            print("fell by", losses[-1] - loss_fn(params, X[rows], Y[rows])[0])
    return [params, losses]


@unusual("gradient_descent")
def by_masks(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    losses = []
    for _ in range(epochs):
        batch_of = rng.permutation(len(X)) // batch_size
        for batch in range(batch_of.max() + 1):
            loss, grads = loss_fn(params, X[batch_of == batch], Y[batch_of == batch])
            params = [params[i] - lr * grads[i] for i in range(len(params))]
            losses.append(loss)
    return params, losses
