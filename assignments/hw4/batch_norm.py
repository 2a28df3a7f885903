"""How the methods of BatchNorm are marked."""

import numpy as np

from deep_layers import BatchNorm
from gradkit.authoring import Question, Steps, gradients, mistake, right, unusual
from shared import MAGNITUDES, SIZE_1


def batch(r, n, d, scale=1, shift=0, tied=False):
    """With `tied`, the first column is constant, and the first two rows are equal."""
    x = r.normal(n, d, scale=scale) + shift
    if tied:
        x[:, 0], x[1] = x[0, 0], x[0]
    return x


def make(r, m, d, **settings):
    layer = m.BatchNorm(d, **settings)
    layer.gamma, layer.beta = r.signed(0.5, 2, d), r.signed(0.5, 2, d)
    return layer


def trains(r, m, n, d, eps=1e-5, **kind):
    layer = make(r, m, d, eps=eps)
    return layer.forward(batch(r, n, d, **kind), training=True)


def stores(r, m, n, d):
    layer = make(r, m, d, eps=r.number(0.1, 0.3))
    for _ in range(2):
        layer.forward(batch(r, n, d), training=True)
    return layer.x_hat, layer.std


def tracks(r, m, n, d, batches):
    layer = m.BatchNorm(d, rate=r.number(0.15, 0.4), eps=0.01)
    for _ in range(batches):
        layer.forward(batch(r, n, d), training=True)
    return layer.running_mean, layer.running_var


def evaluates(r, m, n, d):
    layer = make(r, m, d, eps=0.01)
    layer.running_mean, layer.running_var = r.signed(0.5, 2, d), r.uniform(0.3, 3, d)
    out = layer.forward(batch(r, n, d), training=False)
    return out, layer.running_mean, layer.running_var


def alternates(r, m, n, d):
    layer = make(r, m, d, rate=r.number(0.15, 0.4))
    return [layer.forward(batch(r, n, d), training=mode) for mode in (True, False, True, False)]


def backward(r, m, n, d, eps=1e-5, batches=1, zero_gamma=False, **kind):
    layer, gamma, beta = m.BatchNorm(d, eps=eps), r.signed(1.2, 2, d), r.signed(0.5, 2, d)
    if zero_gamma:
        gamma[0] = 0
    layer.gamma, layer.beta = gamma, beta
    for _ in range(batches):
        x, upstream = batch(r, n, d, **kind), r.normal(n, d)
        out = layer.forward(x, training=True)
        dx = layer.backward(upstream)
    pairs = (x, dx), (gamma, layer.dgamma), (beta, layer.dbeta)
    return gradients(out, upstream, *pairs), layer.gamma, layer.beta


ORDINARY, NARROW = [(3, 1), (3, 2), (7, 4)], [(1, 1), (1, 3), (2, 1), (3, 3)]
EXTREME = [
    dict(n=4, d=2, **kind)
    for kind in (dict(scale=1e-3), dict(scale=1e5), dict(shift=100), dict(tied=True), dict(eps=0.5))
]
QUESTIONS = [
    Question(
        BatchNorm.forward,
        Steps("training", trains, ORDINARY, points=3),
        Steps("x_hat and std", stores, ORDINARY),
        Steps("running values", tracks, [(2, 1, 1), (3, 2, 3), (1, 2, 2)], points=3),
        Steps("evaluation", evaluates, [(2, 1), (1, 2), (5, 3)], points=3),
        Steps("both modes in turn", alternates, [(4, 3)]),
        Steps(SIZE_1, trains, NARROW),
        Steps(MAGNITUDES, trains, EXTREME),
    ),
    Question(
        BatchNorm.backward,
        Steps("ordinary batches", backward, ORDINARY, points=5),
        Steps("a second batch", backward, [dict(n=3, d=2, batches=2)]),
        Steps("a gamma of 0", backward, [dict(n=3, d=2, zero_gamma=True)]),
        Steps(SIZE_1, backward, NARROW),
        Steps(MAGNITUDES, backward, EXTREME, points=2),
        shares=["x_hat", "std"],
    ),
]


# Known mistakes of forward


def track(self, mean, var):
    self.running_mean = (1 - self.rate) * self.running_mean + self.rate * mean
    self.running_var = (1 - self.rate) * self.running_var + self.rate * var


def output(self, x, mean, var):
    self.std = np.sqrt(var + self.eps)
    self.x_hat = (x - mean) / self.std
    return self.gamma * self.x_hat + self.beta


@mistake(BatchNorm.forward, tracks_too=[False, True])
def batch_statistics_at_evaluation(self, x, training, *, tracks_too):
    """In evaluation, your outputs follow the batch's own mean and variance. A prediction must not
    depend on the other rows, so it needs the running values."""
    if training or tracks_too:
        track(self, x.mean(axis=0), x.var(axis=0))
    return output(self, x, x.mean(axis=0), x.var(axis=0))


@mistake(BatchNorm.forward)
def running_values_in_training(self, x, training):
    """In training, your outputs follow the running values. Those are kept for evaluation. A batch
    in training is standardised by its own mean and variance."""
    if training:
        track(self, x.mean(axis=0), x.var(axis=0))
    return output(self, x, self.running_mean, self.running_var)


@mistake(BatchNorm.forward, first=[False, True])
def learns_at_evaluation(self, x, training, *, first):
    """The running values also move in evaluation. Only training may change them, or else test data
    would change the model."""
    if training:
        return right(self, x, training)
    before = self.running_mean, self.running_var
    track(self, x.mean(axis=0), x.var(axis=0))
    return output(self, x, *((self.running_mean, self.running_var) if first else before))


@mistake(BatchNorm.forward)
def running_values_stand_still(self, x, training):
    """The running values never move from where they start. Each batch in training should move them
    towards its own mean and variance."""
    if training:
        return output(self, x, x.mean(axis=0), x.var(axis=0))
    return output(self, x, self.running_mean, self.running_var)


@mistake(BatchNorm.forward)
def shares_swapped(self, x, training):
    """Your running values move a share 1 - rate of the way. rate is the share of the new batch,
    and not of the old value."""
    if not training:
        return right(self, x, training)
    self.running_mean = self.rate * self.running_mean + (1 - self.rate) * x.mean(axis=0)
    self.running_var = self.rate * self.running_var + (1 - self.rate) * x.var(axis=0)
    return output(self, x, x.mean(axis=0), x.var(axis=0))


@mistake(BatchNorm.forward)
def divides_by_n_minus_one(self, x, training):
    """Your results fit a variance that divides by n - 1. Here it is the plain mean of the squared
    differences."""
    if not training:
        return right(self, x, training)
    track(self, x.mean(axis=0), x.var(axis=0, ddof=1))
    return output(self, x, x.mean(axis=0), x.var(axis=0, ddof=1))


@mistake(BatchNorm.forward)
def one_mean_for_all(self, x, training):
    """Your results fit one mean and one variance for the whole batch. Each column has its own."""
    if not training:
        return right(self, x, training)
    track(self, x.mean(), x.var())
    return output(self, x, x.mean(), x.var())


@mistake(BatchNorm.forward)
def eps_outside_root(self, x, training):
    """Your results fit an eps that is added after the square root. Unlike Adam, batch norm adds it
    to the variance."""
    mean, var = self.running_mean, self.running_var
    if training:
        mean, var = x.mean(axis=0), x.var(axis=0)
        track(self, mean, var)
    self.std = np.sqrt(var) + self.eps
    self.x_hat = (x - mean) / self.std
    return self.gamma * self.x_hat + self.beta


@mistake(BatchNorm.forward)
def no_scale_and_shift(self, x, training):
    """Your output is x_hat itself. The layer then scales each column by gamma, and shifts it by
    beta."""
    right(self, x, training)
    return self.x_hat


@mistake(BatchNorm.forward)
def nothing_stored(self, x, training):
    """The outputs are right, but layer.x_hat and layer.std are None. backward needs both."""
    out = right(self, x, training)
    self.x_hat = self.std = None
    return out


# Known mistakes of backward


def parts(self, upstream):
    """Set dgamma and dbeta. Give the three terms of dx: direct, by the mean, by the variance."""
    self.dgamma, self.dbeta = (upstream * self.x_hat).sum(axis=0), upstream.sum(axis=0)
    g = upstream * self.gamma / self.std
    return g, -g.mean(axis=0), -self.x_hat * (g * self.x_hat).mean(axis=0)


@mistake(BatchNorm.backward)
def constant_statistics(self, upstream):
    """Your dx is right only if the mean and the variance are constants. But each entry of x also
    moves both, and so moves every output in its column."""
    return parts(self, upstream)[0]


@mistake(BatchNorm.backward)
def constant_variance(self, upstream):
    """Your dx lacks the part that goes through the variance. An entry far from the mean raises the
    variance, which shrinks its whole column."""
    direct, by_mean, _ = parts(self, upstream)
    return direct + by_mean


@mistake(BatchNorm.backward)
def constant_mean(self, upstream):
    """Your dx lacks the part that goes through the mean. Raising a whole column of x changes no
    output, so each column of dx must add up to 0."""
    direct, _, by_variance = parts(self, upstream)
    return direct + by_variance


@mistake(BatchNorm.backward)
def sums_for_means(self, upstream):
    """Your dx is as if the parts that go through the mean and the variance were n times too large.
    One entry is only one of n terms in each of those averages."""
    direct, by_mean, by_variance = parts(self, upstream)
    return direct + len(upstream) * (by_mean + by_variance)


@mistake(BatchNorm.backward)
def without_gamma(self, upstream):
    """Your dx is the one for a gamma of 1. The gradient passes through gamma on its way to
    x_hat."""
    self.dgamma, self.dbeta = (upstream * self.x_hat).sum(axis=0), upstream.sum(axis=0)
    return (upstream - (self.dbeta + self.x_hat * self.dgamma) / len(upstream)) / self.std


@mistake(BatchNorm.backward)
def without_std(self, upstream):
    """Your dx equals the right one times std. forward divides by std, so that is part of the
    slope."""
    return sum(parts(self, upstream)) * self.std


@mistake(BatchNorm.backward)
def averaged_again(self, upstream):
    """dgamma and dbeta are n times too small. Any average over the examples is already in
    upstream."""
    dx = sum(parts(self, upstream))
    self.dgamma, self.dbeta = (upstream * self.x_hat).mean(axis=0), upstream.mean(axis=0)
    return dx


@mistake(BatchNorm.backward)
def gradients_not_stored(self, upstream):
    """dx is right, but layer.dgamma and layer.dbeta are None. The optimiser gets the gradients
    from there."""
    dx = sum(parts(self, upstream))
    self.dgamma = self.dbeta = None
    return dx


# Unusual right answers


@unusual(BatchNorm.forward)
def in_place_running_values(self, x, training):
    if not training:
        factor = self.gamma / (self.running_var + self.eps) ** 0.5
        return x * factor + (self.beta - self.running_mean * factor)
    mean = x.sum(axis=0) / len(x)
    var = ((x - mean) ** 2).sum(axis=0) / len(x)
    self.running_mean += self.rate * (mean - self.running_mean)
    self.running_var += self.rate * (var - self.running_var)
    return output(self, x, mean, var)


@unusual(BatchNorm.forward)
def mean_of_squares(self, x, training):
    mean, var = self.running_mean, self.running_var
    if training:
        mean = x.mean(axis=0)
        var = (x * x).mean(axis=0) - mean**2
        track(self, mean, var)
    return output(self, x, mean, var)


@unusual(BatchNorm.backward)
def step_by_step(self, upstream):
    n, centred, g = len(upstream), self.x_hat * self.std, upstream * self.gamma
    self.dgamma, self.dbeta = np.einsum("nd,nd->d", upstream, self.x_hat), sum(upstream)
    dvar = np.sum(g * centred, axis=0) * -0.5 * self.std**-3
    dmean = -np.sum(g, axis=0) / self.std - 2 * dvar * centred.mean(axis=0)
    return g / self.std + 2 * dvar * centred / n + dmean / n


@unusual(BatchNorm.backward)
def column_by_column(self, upstream):
    self.dgamma, self.dbeta = np.diag(upstream.T @ self.x_hat), upstream.sum(axis=0)
    columns = [u - u.mean() - h * (h @ u) / len(u) for u, h in zip(upstream.T, self.x_hat.T)]
    return np.column_stack(columns) * self.gamma / self.std
