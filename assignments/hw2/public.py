"""Judges for the functions that have many right answers, and scorers for the trained models.

Students get this file, so it tests properties and solves nothing. A right solution fails each
statistical test here less than once in a billion runs.
"""

from collections import Counter
from itertools import chain, combinations, pairwise
from typing import NamedTuple

import numpy as np

from gradkit.judging import BrokenError, agrees, arrays

UNPAIRED = "rows-unpaired", "Some rows of X are paired with the targets of other rows."
REPEATED = "rows-repeated", "Some rows appear too often, and others are missing."
IN_ORDER = "not-shuffled", "The test rows are not spread at random over the data."
SAME_SPLIT = "same-split", "Different calls choose mostly the same test rows."


# Batches


def batches_of(call):
    batches = arrays(call.value, call, "a list of index arrays")
    if any(batch.ndim != 1 for batch in batches):
        raise BrokenError("wrong-form", "Each batch must be a 1-D array of row numbers.", call)
    if any(np.size(batch) and np.asarray(batch).dtype.kind != "i" for batch in call.value):
        raise BrokenError("not-integers", "The row numbers are not integers.", call)
    return [batch.astype(int).tolist() for batch in batches]


def right_sizes(n, batch_size):
    whole, rest = divmod(n, batch_size)
    return [batch_size] * whole + [rest] * (rest > 0)


def listed(sizes):
    """A list of sizes for a message. A long one shows its two ends and its length."""
    if len(sizes) <= 12:
        return str(sizes)
    return f"{str(sizes[:4])[:-1]}, ..., {str(sizes[-4:])[1:]} ({len(sizes)} in all)"


def first_true(symptoms, otherwise):
    return next((symptom for symptom, shown in symptoms.items() if shown), otherwise)


def size_symptom(batches, n, batch_size):
    sizes, wanted = [len(batch) for batch in batches], right_sizes(n, batch_size)
    same_total, leftovers = sum(sizes) == n, n % batch_size > 0
    symptoms = {
        "no-batches": not sizes and n < batch_size,
        "short-batch-missing": sizes == wanted[:-1] and leftovers,
        "last-batch-missing": sizes == wanted[:-1],
        "first-batch-only": sizes == wanted[:1],
        "empty-batch": sizes == [*wanted, 0],
        "last-batch-twice": sizes == [*wanted, wanted[-1]] and batches[-1] == batches[-2],
        "last-batch-filled": sizes == [batch_size] * len(wanted),
        "short-batch-misplaced": sorted(sizes) == sorted(wanted),
        "sizes-evened-out": same_total and len(sizes) == len(wanted) and np.ptp(sizes) <= 1,
        "leftovers-merged": same_total and leftovers and len(sizes) == len(wanted) - 1,
        "size-as-count": same_total and not leftovers and len(sizes) == batch_size,
    }
    return first_true(symptoms, "wrong-sizes")


def cover_every_row(calls):
    for call in calls:
        n, batch_size, _ = call.args
        batches, wanted = batches_of(call), right_sizes(n, batch_size)
        if (sizes := [len(batch) for batch in batches]) != wanted:
            seen = f"The batch sizes are {listed(sizes)}, not {listed(wanted)}."
            raise BrokenError(size_symptom(batches, n, batch_size), seen, call)
        rows = set(chain(*batches))
        if not rows <= set(range(n)):
            raise BrokenError("out-of-range", f"A row number is outside 0..{n - 1}.", call)
        if len(rows) < n:
            raise BrokenError(*REPEATED, call)


def tens(rows):
    """Which of 60 or more rows come together, ten at a time: the pairs, and the last group."""
    groups = {}
    for position, row in enumerate(rows):
        groups.setdefault(position // 10, []).append(row)
    pairs = {pair for group in groups.values() for pair in combinations(sorted(group), 2)}
    return pairs, set(groups[len(groups) - 1])


def alike(first, second):
    """Whether two orders have far more in common than chance would give them."""
    if len(first) < 60:  # From 14 rows on, chance all but never repeats an order.
        return first == second
    (pairs, last), (other_pairs, other_last) = tens(first), tens(second)
    return len(pairs & other_pairs) > 0.4 * len(pairs) or last == other_last


def require_shuffles(orders, calls, symptom, seen):
    for order, call in zip(orders, calls):
        drift = np.corrcoef(order, sorted(order))[0, 1] * len(order) ** 0.5  # in standard errors
        if abs(drift) > 7 or alike(order, sorted(order)):
            raise BrokenError("not-shuffled", "The rows are not fully shuffled.", call)
    for (first, _), (second, call) in combinations(zip(orders, calls), 2):
        if len(first) == len(second) and alike(first, second):
            raise BrokenError(symptom, seen, call)


def require_lone_shuffle(seen, usual, call):
    """One batch held all the rows, and `seen` has their orders. `usual` has other calls' batches.

    Code may sort the rows within every batch, and then a lone batch shows no shuffle.
    """
    if all(rows == sorted(rows) for rows in seen) and any(rows != sorted(rows) for rows in usual):
        words = "When one batch holds all the rows, they are not shuffled."
        raise BrokenError("one-batch-not-shuffled", words, call)


def shuffle_afresh(calls):
    cover_every_row(calls)
    several = [call for call in calls if len(call.value) > 1]
    orders = [list(chain(*batches_of(call))) for call in several]
    seen = "Two calls put many of the same rows together."
    require_shuffles(orders, several, "same-shuffle", seen)
    for call in calls:
        if len(call.value) == 1:
            require_lone_shuffle(batches_of(call), batches_of(several[0]), call)


# Descent. The judge follows it through the calls that it makes to loss_fn.


def ripple(params, X, Y, scale=1):
    """A loss_fn that depends on every parameter and on the batch, and is nowhere level."""
    X, Y = np.asarray(X, dtype=float), np.asarray(Y, dtype=float)
    phase, height = X.sum() / X.size, scale * (1 + abs(Y).sum() / Y.size)
    loss, grads = 0, []
    for position, p in enumerate(map(np.asarray, params)):
        tilt = 2 * (-1) ** position
        loss += height * (tilt * p + np.sin(p + phase)).sum()
        grads.append(height * (tilt + np.cos(p + phase)))
    return loss, grads


def faint_ripple(params, X, Y):
    """Descent carries on, however little the loss changes."""
    return ripple(params, X, Y, 1e-12)


def steep_ripple(params, X, Y):
    """Gradients are used as they are, however large."""
    return ripple(params, X, Y, 1e4)


class Visit(NamedTuple):
    """One call to loss_fn, with params and gradients as flat vectors."""

    point: np.ndarray
    rows: list
    loss: float
    gradient: np.ndarray


def flat(params):
    return np.concatenate([np.ravel(p) for p in params])


def row_numbers(part, whole):
    """Which rows of `whole` make up `part`, or None if it holds anything else.

    Equal rows all get the number of the first.
    """
    part = np.asarray(part, dtype=float)
    if part.ndim != 2 or part.shape[1] != whole.shape[1] or len(part) > 2 * len(whole):
        return None
    found = abs(part[:, :1] - whole[:, 0]).argmin(axis=1)
    return found.tolist() if agrees(part, whole[found]) else None


def visits_of(call):
    visits = []
    for (params, *batch), (loss, grads) in call.callbacks:
        rows, targets = map(row_numbers, batch, call.args[2:4])
        if not rows or not targets:
            seen = "loss_fn got a batch that is not a 2-D array of one or more rows of X or Y."
            raise BrokenError("not-rows", seen, call)
        if rows != targets:
            raise BrokenError(*UNPAIRED, call)
        visits.append(Visit(flat(params), rows, float(loss), flat(grads)))
    return visits


def path_of(call, visits):
    """The points from the starting params to the final ones, and the visits made at each."""
    _, start, X, _, lr, _, batch_size, _ = call.args
    if not isinstance(call.value, list) or len(call.value) != 2:
        raise BrokenError("wrong-form", "The result must be the pair (params, losses).", call)
    final = arrays(
        call.value[0], call, f"a list of {len(start)} arrays as the final params", len(start)
    )
    if [p.shape for p in final] != [p.shape for p in start]:
        raise BrokenError("wrong-form", "The final params do not have the starting shapes.", call)
    if not visits:
        symptom = "short-batch-missing" if len(X) < batch_size else "loss-fn-not-called"
        raise BrokenError(symptom, "loss_fn is never called, so no step can use a gradient.", call)
    points, stays = [flat(start)], [[]]
    for visit, following in zip(visits, [*(visit.point for visit in visits[1:]), flat(final)]):
        if points[1:] and agrees(visit.point, points[0]):
            stepped = visit.point - lr * visit.gradient
            if agrees(following, stepped) and not agrees(following, points[-1]):
                raise BrokenError(
                    "restarts", "A later step begins at the starting params again.", call
                )
            continue  # a look back at the start, say to print how far the loss has fallen
        if not agrees(visit.point, points[-1]):
            points.append(visit.point)
            stays.append([])
        stays[-1].append(visit)
    if not stays[0]:
        raise BrokenError("wrong-start", "The first call to loss_fn has the wrong params.", call)
    if agrees(flat(final), points[0]):
        symptom = "returns-start" if points[1:] else "never-moves"
        raise BrokenError(symptom, "The returned params equal the starting ones.", call)
    return points + [flat(final)] * (not agrees(flat(final), points[-1])), stays


def steps_of(call, visits):
    """The visits that a step followed. Others, say to print a loss, are harmless."""
    _, _, X, _, lr, epochs, batch_size, _ = call.args
    points, stays = path_of(call, visits)
    batches = len(right_sizes(len(X), batch_size))
    if len(stays) == 1 < epochs and len(visits) >= epochs * batches:
        raise BrokenError("stale-params", "Every call to loss_fn has the starting params.", call)
    if len(points) == epochs + 1 and 1 < batches <= len({frozenset(v.rows) for v in stays[0]}):
        raise BrokenError("steps-too-rarely", "Several batches get the same params.", call)
    steps = []
    for number, ((before, after), stay) in enumerate(zip(pairwise(points), stays), 1):
        step = min(stay, key=lambda visit: abs(before - after - lr * visit.gradient).max())
        if not agrees(before - after, lr * step.gradient, 1e-6):
            raise wrong_step([(before - after) / (lr * v.gradient) for v in stay], number, call)
        steps.append(step)
    return steps


def wrong_step(candidates, number, call):
    """Each candidate holds the ratios of the step taken to the step that one visit asked for."""
    for ratios in candidates:
        if np.allclose(ratios, ratios[0]) and ratios[0] < 0:
            return BrokenError("climbs", f"Step {number} has the wrong sign.", call)
        if np.allclose(ratios, ratios[0]):
            seen = f"Step {number} is {ratios[0]:.4g} times the right step."
            return BrokenError("wrong-step-length", seen, call)
        if np.allclose(ratios * (ratios - 1), 0):
            seen = "Between two calls to loss_fn, only some of the entries in params move."
            return BrokenError("some-params-stay", seen, call)
    return BrokenError("wrong-step", f"Step {number} is not -lr times its gradient.", call)


def require_batch_sizes(call, sizes):
    _, _, X, _, _, epochs, batch_size, _ = call.args
    wanted = right_sizes(len(X), batch_size)
    if sizes != wanted * epochs:
        symptoms = {
            "full-batches": set(sizes) == {len(X)} and batch_size < len(X),
            "ends-early": sizes in (wanted, wanted[:1]) and epochs > 2,
            "short-batch-missing": sizes == wanted[:-1] * epochs and len(X) % batch_size,
            "one-batch-per-epoch": sizes == wanted[:1] * epochs and epochs > 2,
            "epochs-off-by-one": sizes in (wanted * (epochs - 1), wanted * (epochs + 1)),
            "stops-early": sizes == (wanted * epochs)[: len(sizes)] and epochs > 2,
        }
        seen = f"The steps use batches of {listed(sizes)} rows, not {listed(wanted * epochs)}."
        if len(sizes) != len(wanted) * epochs:
            seen = f"The number of steps is {len(sizes)}, not {len(wanted) * epochs}."
            seen += f" Their batch sizes are {listed(sizes)}."
        raise BrokenError(first_true(symptoms, "wrong-batches"), seen, call)


def require_losses(call, visits, steps):
    _, _, X, _, lr, epochs, _, _ = call.args
    losses = arrays(call.value[1], call, "a list of losses as the second item")
    wanted = [step.loss for step in steps]
    if len(losses) != len(steps):
        symptoms = {
            "loss-per-epoch": len(losses) == epochs,
            "losses-reset": epochs > 1 and agrees(losses, wanted[-len(steps) // epochs :]),
            "losses-kept": len(losses) > len(steps) + 1 and agrees(losses[-len(steps) :], wanted),
        }
        seen = (
            f"The list of losses has length {len(losses)}, but the number of steps is {len(steps)}."
        )
        raise BrokenError(first_true(symptoms, "wrong-loss-count"), seen, call)
    if not agrees(losses, wanted):
        others = [visit for visit in visits if not any(visit is step for step in steps)]
        recorded = agrees(losses, [visit.loss for visit in others])
        after_steps = all(
            sorted(other.rows) == sorted(step.rows)
            and agrees(other.point, step.point - lr * step.gradient)
            for other, step in zip(others, steps)
        )
        symptoms = {
            "losses-after-step": recorded and after_steps,
            "losses-on-all-rows": recorded and all(len(visit.rows) == len(X) for visit in others),
        }
        seen = "The losses are not those that loss_fn returned with the steps' gradients."
        raise BrokenError(first_true(symptoms, "wrong-losses"), seen, call)


def epochs_of(call):
    """Each epoch's batches, once the steps and losses are seen to be right."""
    visits = visits_of(call)
    steps = steps_of(call, visits)
    require_batch_sizes(call, [len(step.rows) for step in steps])
    X, count = call.args[2], len(steps) // call.args[5]
    epochs = [[step.rows for step in steps[at : at + count]] for at in range(0, len(steps), count)]
    if any(sorted(chain(*epoch)) != sorted(row_numbers(X, X)) for epoch in epochs):
        raise BrokenError("rows-repeated", "An epoch repeats some rows and skips others.", call)
    require_losses(call, visits, steps)
    return epochs


def descend(calls):
    for call in calls:
        epochs_of(call)


def descend_shuffled(calls):
    runs = [(epochs_of(call), call) for call in calls]
    several = [(epochs, call) for epochs, call in runs if len(epochs[0]) > 1]
    for epochs, call in several:
        orders = [list(chain(*batches)) for batches in epochs]
        seen = "Two epochs put many of the same rows together."
        require_shuffles(orders, [call] * len(orders), "same-shuffle", seen)
    firsts = [list(chain(*epochs[0])) for epochs, _ in several]
    seen = "Two runs with different seeds put many of the same rows together."
    require_shuffles(firsts, [call for _, call in several], "ignores-rng", seen)
    usual = [rows for epochs, _ in several for rows in epochs[0]]
    for epochs, call in runs:
        if len(epochs[0]) == 1:
            require_lone_shuffle([visit.rows for visit in visits_of(call)], usual, call)


# Splits


def split_to_size(calls):
    """For rows that are all alike, and so cannot be traced."""
    for call in calls:
        X, _, n_test, _ = call.args
        sizes, wanted = [len(part) for part in call.value], [len(X) - n_test, n_test] * 2
        if sizes != wanted:
            seen = f"For data whose rows are all equal, the parts have {sizes} rows, not {wanted}."
            raise BrokenError("equal-rows-merged", seen, call)


def rows_set_aside(call):
    X, Y, n_test, _ = call.args
    parts = arrays(call.value, call, "the four arrays (X_train, X_test, Y_train, Y_test)", 4)
    shapes = [part.shape for part in parts]
    wanted = [(n, whole.shape[1]) for whole in (X, Y) for n in (len(X) - n_test, n_test)]
    train, test, *targets = map(row_numbers, parts, (X, X, Y, Y))
    if shapes != wanted:
        symptoms = {
            "sizes-swapped": shapes == [wanted[i] for i in (1, 0, 3, 2)],
            "parts-out-of-order": shapes == [wanted[i] for i in (0, 2, 1, 3)],
            "test-rows-repeated": test and Counter(test) - Counter(row_numbers(X, X)),
        }
        seen = f"The shapes are {shapes}, not {wanted}."
        raise BrokenError(first_true(symptoms, "wrong-shape"), seen, call)
    if None in (train, test, *targets):
        raise BrokenError("not-rows", "The parts hold values that are not rows of X and Y.", call)
    if [train, test] != targets:
        raise BrokenError(*UNPAIRED, call)
    if sorted(train + test) != sorted(row_numbers(X, X)):
        raise BrokenError(*REPEATED, call)
    return set(test)


def split_every_row(calls):
    for call in calls:
        rows_set_aside(call)


def split_at_random(calls):
    """For 100 rows out of 300. By chance, a third have their neighbour or recur in another draw."""
    draws = [rows_set_aside(call) for call in calls]
    for rows, call in zip(draws, calls):
        neighbours = sum(row + 1 in rows for row in rows)
        if not 3 < neighbours < 70 or abs(np.mean(list(rows)) - 149.5) > 50:
            raise BrokenError(*IN_ORDER, call)
    for (first, second), call in zip(pairwise(draws), calls[1:]):
        if len(first & second) > 70:
            raise BrokenError(*SAME_SPLIT, call)


def split_fairly(calls):
    """For 38 splits into halves. By chance, one row of six stays on one side in 4e-11 of runs."""
    draws = [rows_set_aside(call) for call in calls]
    if all(rows == draws[0] for rows in draws):
        if len(set(np.diff(sorted(draws[0])))) == 1:
            raise BrokenError(*IN_ORDER, calls[0])
        raise BrokenError(*SAME_SPLIT, calls[0])
    for row in range(len(calls[0].args[0])):
        times = sum(row in rows for rows in draws)
        if times in (0, len(draws)):
            how_often = "always" if times else "never"
            seen = f"In {len(draws)} splits, row {row} is {how_often} among the test rows."
            raise BrokenError("biased-split", seen, calls[0])


# Scorers


def r_squared(model, X, Y, linear, squared_error):
    return 1 - squared_error(linear(X, *model), Y) / Y.var(axis=0).sum()


def two_class_accuracy(model, X, Y, classify):
    W, b = model
    return 1 - abs(np.ravel(classify(X, W[0], float(b[0]))) - Y[:, 0]).mean()


def class_accuracy(model, X, Y, linear, accuracy):
    return accuracy(linear(X, *model), Y.nonzero()[1])
