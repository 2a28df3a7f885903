"""How Adam.step and AdamW.step are marked."""

import numpy as np

from gradkit.authoring import Question, mistake, right, unusual
from optimisers import Adam, AdamW
from shared import optimiser_checks


def usual(r):
    return dict(lr=r.number(0.1, 0.4), beta1=r.number(0.55, 0.75), beta2=r.number(0.8, 0.95))


def adam(r, m, params, **settings):
    return m.Adam(params, **usual(r) | settings)


def adamw(r, m, params, **settings):
    return m.AdamW(params, **dict(lr=r.number(0.1, 0.4), decay=r.number(0.2, 0.8)) | settings)


QUESTIONS = [
    Question(
        Adam.step,
        *optimiser_checks(
            adam, dict(beta1=0, beta2=0), dict(beta1=0.9, beta2=0.999), dict(eps=0.3)
        ),
    ),
    Question(
        AdamW.step, *optimiser_checks(adamw, dict(decay=0), dict(beta1=0.6, beta2=0.8, eps=0.3))
    ),
]


def averages(self, grads):
    m = [self.beta1 * m + (1 - self.beta1) * g for m, g in zip(self.m, grads)]
    v = [self.beta2 * v + (1 - self.beta2) * g**2 for v, g in zip(self.v, grads)]
    return m, v


def corrected(values, beta, t):
    return [value / (1 - beta**t) for value in values]


def stepped(self, params, means, squares):
    return [p - self.lr * m / (np.sqrt(v) + self.eps) for p, m, v in zip(params, means, squares)]


# Known mistakes of Adam


@mistake(Adam.step)
def no_bias_correction(self, params, grads):
    """Your steps equal those of Adam without bias correction. Both averages start at zero, so at
    first they are too small."""
    self.m, self.v = averages(self, grads)
    return stepped(self, params, self.m, self.v)


@mistake(Adam.step, which=["m", "v"])
def one_correction(self, params, grads, *, which):
    """Your steps equal those with only one of the two averages corrected. Both start at zero, so
    both are too small at first."""
    self.t += 1
    self.m, self.v = averages(self, grads)
    if which == "m":
        return stepped(self, params, corrected(self.m, self.beta1, self.t), self.v)
    return stepped(self, params, self.m, corrected(self.v, self.beta2, self.t))


@mistake(Adam.step)
def count_from_zero(self, params, grads):
    """Your first step is NaN. One cause is t = 0, where the correction divides by 0. t includes
    the step that is being taken."""
    self.m, self.v = averages(self, grads)
    m_hat, v_hat = corrected(self.m, self.beta1, self.t), corrected(self.v, self.beta2, self.t)
    self.t += 1
    return stepped(self, params, m_hat, v_hat)


@mistake(Adam.step)
def count_stands_still(self, params, grads):
    """Your steps equal those with t = 1 every time. The start at zero matters less with each step,
    so the correction must shrink as t grows."""
    self.m, self.v = averages(self, grads)
    return stepped(self, params, corrected(self.m, self.beta1, 1), corrected(self.v, self.beta2, 1))


@mistake(Adam.step)
def counts_arrays(self, params, grads):
    """Your steps are right for one array, but with several they are as if t grew for each array.
    One call is one step, for all the arrays together."""
    self.m, self.v = averages(self, grads)
    new = []
    for p, m, v in zip(params, self.m, self.v):
        self.t += 1
        m_hat, v_hat = m / (1 - self.beta1**self.t), v / (1 - self.beta2**self.t)
        new.append(p - self.lr * m_hat / (np.sqrt(v_hat) + self.eps))
    return new


@mistake(Adam.step)
def corrected_again(self, params, grads):
    """Your first step is right, but later ones are as if the averages were corrected again and
    again. The next step continues from the averages without the correction."""
    self.t += 1
    m, v = averages(self, grads)
    self.m, self.v = corrected(m, self.beta1, self.t), corrected(v, self.beta2, self.t)
    return stepped(self, params, self.m, self.v)


@mistake(Adam.step)
def no_memory(self, params, grads):
    """Your steps do not depend on earlier gradients. Both averages carry over from one step to
    the next."""
    self.t += 1
    m, v = averages(self, grads)
    return stepped(self, params, corrected(m, self.beta1, self.t), corrected(v, self.beta2, self.t))


@mistake(Adam.step)
def eps_under_root(self, params, grads):
    """Tiny gradients give steps that are too short, as with eps under the square root. There, an
    eps of 1e-8 acts like one of 1e-4."""
    self.t += 1
    self.m, self.v = averages(self, grads)
    m_hat, v_hat = corrected(self.m, self.beta1, self.t), corrected(self.v, self.beta2, self.t)
    return [p - self.lr * m / np.sqrt(v + self.eps) for p, m, v in zip(params, m_hat, v_hat)]


@mistake(Adam.step)
def eps_before_correction(self, params, grads):
    """Your steps are too short where eps matters, as if it were added before the correction. It
    goes with the root of the corrected average."""
    self.t += 1
    self.m, self.v = averages(self, grads)
    rate = self.lr * np.sqrt(1 - self.beta2**self.t) / (1 - self.beta1**self.t)
    return [p - rate * m / (np.sqrt(v) + self.eps) for p, m, v in zip(params, self.m, self.v)]


# Known mistakes of AdamW


@mistake(AdamW.step)
def in_the_gradient(self, params, grads):
    """Your steps equal those of Adam with an L2 penalty in the gradient. There, the division by
    sqrt(v) rescales the decay. In AdamW it acts on the weights directly."""
    grads = [g + self.decay * p if p.ndim > 1 else g for p, g in zip(params, grads)]
    return Adam.step(self, params, grads)


@mistake(AdamW.step)
def biases_too(self, params, grads):
    """Arrays with one axis shrink too. Those are biases and the like, and only weights decay."""
    return [n - self.lr * self.decay * p for p, n in zip(params, Adam.step(self, params, grads))]


@mistake(AdamW.step)
def without_rate(self, params, grads):
    """Your weights shrink by the same share at any learning rate. The decay is part of the step,
    so a smaller rate means less decay."""
    new = Adam.step(self, params, grads)
    return [n - self.decay * p if p.ndim > 1 else n for p, n in zip(params, new)]


@mistake(AdamW.step)
def of_the_new_value(self, params, grads):
    """Your decay is a share of the weights after Adam's step. It should be a share of the weights
    from before that step."""
    new = Adam.step(self, params, grads)
    return [n - self.lr * self.decay * n if n.ndim > 1 else n for n in new]


@mistake(AdamW.step)
def by_position(self, params, grads):
    """Your decay reaches the first array, the third, and so on, whatever they are. With batch norm
    those are not all weights. The number of axes tells them apart."""
    new = Adam.step(self, params, grads)
    new[::2] = [n - self.lr * self.decay * p for p, n in zip(params[::2], new[::2])]
    return new


@mistake(AdamW.step)
def no_decay(self, params, grads):
    """Your steps equal those of plain Adam. The weights should also move a little towards 0."""
    return Adam.step(self, params, grads)


@mistake(AdamW.step)
def shrinks_in_place(self, params, grads):
    """The values are right, but the caller's weights shrink too. The caller may still need the
    old parameters, so a step gives new arrays."""
    for p in params:
        if p.ndim > 1:
            p *= 1 - self.lr * self.decay
    return Adam.step(self, params, grads)


# Unusual right answers


@unusual(Adam.step)
def corrections_in_the_rate(self, params, grads):
    self.t += 1
    for m, v, g in zip(self.m, self.v, grads):
        m += (1 - self.beta1) * (g - m)
        v += (1 - self.beta2) * (g * g - v)
    root = (1 - self.beta2**self.t) ** 0.5
    rate = self.lr * root / (1 - self.beta1**self.t)
    return [p - rate * m / (v**0.5 + self.eps * root) for p, m, v in zip(params, self.m, self.v)]


@unusual(Adam.step)
def keeps_corrected_averages(self, params, grads):
    self.t += 1
    first, second = ((1 - beta) / (1 - beta**self.t) for beta in (self.beta1, self.beta2))
    self.m = [m + first * (g - m) for m, g in zip(self.m, grads)]
    self.v = [v + second * (g**2 - v) for v, g in zip(self.v, grads)]
    return stepped(self, params, self.m, self.v)


@unusual(AdamW.step)
def decay_afterwards(self, params, grads):
    new = Adam.step(self, params, grads)
    return [n - (len(p.shape) >= 2) * self.lr * self.decay * p for p, n in zip(params, new)]


@unusual(AdamW.step)
def as_tuple(self, params, grads):
    return tuple(right(self, params, grads))
