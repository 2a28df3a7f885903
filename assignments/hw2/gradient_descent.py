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
