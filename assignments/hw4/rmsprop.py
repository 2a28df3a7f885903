"""How RMSProp.step is marked."""

import numpy as np

from gradkit.authoring import Question, mistake, unusual
from optimisers import RMSProp
from shared import optimiser_checks


def make(r, m, params, **settings):
    return m.RMSProp(params, **dict(lr=r.number(0.1, 0.4), beta=r.number(0.55, 0.85)) | settings)


QUESTION = Question(RMSProp.step, *optimiser_checks(make, dict(beta=0), dict(eps=0.3)))


def averages(self, grads):
    return [self.beta * v + (1 - self.beta) * g**2 for v, g in zip(self.v, grads)]


def stepped(self, params, grads, squares):
    return [p - self.lr * g / (np.sqrt(v) + self.eps) for p, g, v in zip(params, grads, squares)]


# Known mistakes


@mistake(RMSProp.step)
def no_memory(self, params, grads):
    """Each of your steps equals a first step. The average of the squares carries over from one
    step to the next."""
    return stepped(self, params, grads, averages(self, grads))


@mistake(RMSProp.step)
def no_root(self, params, grads):
    """Your steps equal the gradient divided by its mean square. The divisor must be as large as
    a gradient, and not as large as its square."""
    self.v = averages(self, grads)
    return [p - self.lr * g / (v + self.eps) for p, g, v in zip(params, grads, self.v)]


@mistake(RMSProp.step)
def eps_under_root(self, params, grads):
    """Tiny gradients give steps that are too short, as with eps under the square root. There, an
    eps of 1e-8 acts like one of 1e-4."""
    self.v = averages(self, grads)
    return [p - self.lr * g / np.sqrt(v + self.eps) for p, g, v in zip(params, grads, self.v)]


@mistake(RMSProp.step)
def no_eps(self, params, grads):
    """Your steps equal those for an eps of 0. A gradient can be exactly 0, and then the divisor
    must still be above 0."""
    self.v = averages(self, grads)
    return [p - self.lr * g / np.sqrt(v) for p, g, v in zip(params, grads, self.v)]


@mistake(RMSProp.step)
def shares_swapped(self, params, grads):
    """Your steps equal those for 1 - beta in place of beta. beta is the share of the old average
    that stays."""
    self.v = [(1 - self.beta) * v + self.beta * g**2 for v, g in zip(self.v, grads)]
    return stepped(self, params, grads, self.v)


@mistake(RMSProp.step)
def summed(self, params, grads):
    """Your steps are too short, as if each new square counted in full. v is an average, so the
    shares of the old value and the new one add up to 1."""
    self.v = [self.beta * v + g**2 for v, g in zip(self.v, grads)]
    return stepped(self, params, grads, self.v)


@mistake(RMSProp.step)
def one_size_for_an_array(self, params, grads):
    """All the entries of an array are divided by the same number. In RMSProp each entry has an
    average of its own."""
    self.v = [self.beta * v + (1 - self.beta) * np.mean(g**2) for v, g in zip(self.v, grads)]
    return stepped(self, params, grads, self.v)


@mistake(RMSProp.step)
def old_average(self, params, grads):
    """Your first step is huge, as from dividing by eps alone. The average must include the new
    gradient before it is used."""
    new = stepped(self, params, grads, self.v)
    self.v = averages(self, grads)
    return new


# Unusual right answers


@unusual(RMSProp.step)
def moves_towards(self, params, grads):
    for v, g in zip(self.v, grads):
        v += (1 - self.beta) * (g * g - v)
    return [p - g * (self.lr / (self.eps + v**0.5)) for p, g, v in zip(params, grads, self.v)]


@unusual(RMSProp.step)
def keeps_the_root(self, params, grads):
    old, new = self.beta**0.5, (1 - self.beta) ** 0.5
    self.v = [np.hypot(old * size, new * g) for size, g in zip(self.v, grads)]
    return [p - self.lr * g / (size + self.eps) for p, g, size in zip(params, grads, self.v)]
