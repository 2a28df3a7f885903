"""How EarlyStopping.update is marked."""

import copy

import numpy as np

from deep_training import EarlyStopping
from gradkit.authoring import Question, Steps, keep, mistake, unusual
from shared import LAYER, arrays


def watches(r, m, patience, ranks, unit=1):
    """The losses are in the order of `ranks`."""
    stopper, lowest = m.EarlyStopping(patience), r.number(0.1, 0.9)
    stops = [stopper.update(round(lowest + unit * rank, 9), [r.normal(1)]) for rank in ranks]
    return stops, stopper.best_loss, stopper.best_params


def copies(r, m):
    stopper, params = m.EarlyStopping(2), keep(arrays(r, LAYER))
    stopper.update(r.number(1, 2), params)
    params[0][0] = 0.0
    params[1][0] = 0.0
    return stopper.best_params


QUESTION = Question(
    EarlyStopping.update,
    Steps("falling, then rising", watches, [(1, [1, 2]), (2, [3, 1, 2, 4])], points=3),
    Steps("a new best after a wait", watches, [(2, [3, 4, 1, 2, 5]), (3, [2, 3, 4, 1, 3, 4, 5])]),
    Steps("falling, but above the best", watches, [(2, [1, 5, 4]), (3, [1, 5, 4, 3])]),
    Steps("ties and NaN", watches, [(1, [1, 1]), (2, [2, 1, 1, 1]), (2, [1, np.nan, np.nan])]),
    Steps("tiny gains, and large losses", watches, [(1, [3, 2, 1], 1e-7), (1, [3, 2, 4], 1e12)]),
    Steps("calls after the stop", watches, [(1, [1, 2, 3, 0])]),
    Steps("a copy of the parameters", copies, points=2),
)


# Known mistakes


def remember(self, loss, params):
    self.best_loss, self.best_params = loss, [p.copy() for p in params]


@mistake(EarlyStopping.update)
def no_copy(self, loss, params):
    """best_params changes when the caller's arrays change. A copy of a list still holds the same
    arrays, so each array needs a copy of its own."""
    self.waited += 1
    if loss < self.best_loss:
        self.best_loss, self.best_params, self.waited = loss, list(params), 0
    return self.waited >= self.patience


@mistake(EarlyStopping.update)
def one_call_late(self, loss, params):
    """The stop comes one call late. It is due as soon as `patience` losses in a row have brought
    no improvement."""
    self.waited += 1
    if loss < self.best_loss:
        remember(self, loss, params)
        self.waited = 0
    return self.waited > self.patience


@mistake(EarlyStopping.update)
def count_never_resets(self, loss, params):
    """After a new best loss, the stop comes too soon. Only losses in a row count, so an
    improvement starts the count again."""
    if loss < self.best_loss:
        remember(self, loss, params)
    else:
        self.waited += 1
    return self.waited >= self.patience


@mistake(EarlyStopping.update)
def tie_improves(self, loss, params):
    """With your code, a loss that equals the best one counts as an improvement. It should not, or
    else training with a constant loss would never stop."""
    self.waited += 1
    if loss <= self.best_loss:
        remember(self, loss, params)
        self.waited = 0
    return self.waited >= self.patience


@mistake(EarlyStopping.update)
def nan_improves(self, loss, params):
    """With your code, a loss of NaN counts as an improvement. Note that <, >, <= and >= all give
    False for NaN, so "not above the best" differs from "below the best"."""
    if loss >= self.best_loss:
        self.waited += 1
    else:
        remember(self, loss, params)
        self.waited = 0
    return self.waited >= self.patience


@mistake(EarlyStopping.update)
def against_the_last_loss(self, loss, params):
    """best_loss is the latest loss, even after a rise. It should be the lowest of all so far."""
    self.waited += 1
    if loss < self.best_loss:
        self.best_params, self.waited = [p.copy() for p in params], 0
    self.best_loss = loss
    return self.waited >= self.patience


@mistake(EarlyStopping.update)
def latest_parameters(self, loss, params):
    """best_params holds the latest parameters. It should hold those that gave the best loss."""
    self.waited += 1
    if loss < self.best_loss:
        self.best_loss, self.waited = loss, 0
    self.best_params = [p.copy() for p in params]
    return self.waited >= self.patience


# Unusual right answers


@unusual(EarlyStopping.update)
def returns_early(self, loss, params):
    if self.best_loss > loss:
        self.best_loss, self.best_params, self.waited = loss, copy.deepcopy(params), 0
        return False
    self.waited = self.waited + 1
    return not self.waited < self.patience


@unusual(EarlyStopping.update)
def keeps_a_history(self, loss, params):
    self.losses = [*getattr(self, "losses", []), loss]
    since_best = len(self.losses) - 1 - np.nanargmin(self.losses)
    if since_best == 0:
        remember(self, loss, params)
    return since_best >= self.patience
