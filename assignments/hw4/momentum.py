"""How Momentum.step is marked."""

from gradkit.authoring import Question, mistake, right, unusual
from optimisers import Momentum
from shared import optimiser_checks


def make(r, m, params, **settings):
    return m.Momentum(params, **dict(lr=r.number(0.1, 0.4), beta=r.number(0.55, 0.85)) | settings)


QUESTION = Question(Momentum.step, *optimiser_checks(make, dict(beta=0), dict(beta=0.99)))


# Known mistakes


@mistake(Momentum.step)
def no_memory(self, params, grads):
    """Your steps equal those of plain gradient descent. Each step needs the velocity that the
    step before it ended with."""
    velocity = [self.beta * v + g for v, g in zip(self.velocity, grads)]
    return [p - self.lr * v for p, v in zip(params, velocity)]


@mistake(Momentum.step)
def averaged(self, params, grads):
    """Your steps are 1 - beta times the right ones. This velocity is a sum and not an average:
    the new gradient enters it in full."""
    self.velocity = [self.beta * v + (1 - self.beta) * g for v, g in zip(self.velocity, grads)]
    return [p - self.lr * v for p, v in zip(params, self.velocity)]


@mistake(Momentum.step)
def old_velocity(self, params, grads):
    """Your steps come one call late, and the first does not move. A step follows the velocity
    that already includes the new gradient."""
    new = [p - self.lr * v for p, v in zip(params, self.velocity)]
    self.velocity = [self.beta * v + g for v, g in zip(self.velocity, grads)]
    return new


@mistake(Momentum.step)
def rate_inside(self, params, grads):
    """Your steps are right until lr changes. After that, earlier gradients still count at their
    old rate. The present rate applies to the whole velocity."""
    self.velocity = [self.beta * v + self.lr * g for v, g in zip(self.velocity, grads)]
    return [p - v for p, v in zip(params, self.velocity)]


@mistake(Momentum.step)
def last_gradient_only(self, params, grads):
    """Your first two steps are right, but the third has lost the first gradient. The velocity
    carries a share of every earlier gradient."""
    new = [p - self.lr * (self.beta * v + g) for p, v, g in zip(params, self.velocity, grads)]
    self.velocity = grads
    return new


@mistake(Momentum.step)
def uphill(self, params, grads):
    """Your steps have the right size, but go uphill. The velocity is a sum of gradients, so it
    points to where the loss grows."""
    self.velocity = [self.beta * v + g for v, g in zip(self.velocity, grads)]
    return [p + self.lr * v for p, v in zip(params, self.velocity)]


@mistake(Momentum.step)
def fixed_beta(self, params, grads):
    """Your steps are those for a beta of 0.9. That is only the default: each optimiser has a beta
    of its own."""
    self.velocity = [0.9 * v + g for v, g in zip(self.velocity, grads)]
    return [p - self.lr * v for p, v in zip(params, self.velocity)]


@mistake(Momentum.step, "RMSProp.step", "Adam.step")
def in_place(self, params, grads):
    """The values are right, but the caller's arrays change too. The caller may still need the old
    parameters, so a step gives new arrays."""
    for p, new in zip(params, right(self, params, grads)):
        p[...] = new
    return params


# Unusual right answers


@unusual(Momentum.step)
def velocity_in_place(self, params, grads):
    for v, g in zip(self.velocity, grads):
        v *= self.beta
        v += g
    return tuple(p - v * self.lr for p, v in zip(params, self.velocity))


@unusual(Momentum.step)
def negative_velocity(self, params, grads):
    new = []
    for i in range(len(params)):
        self.velocity[i] = self.beta * self.velocity[i] - grads[i]
        new.append(params[i] + self.lr * self.velocity[i])
    return new
