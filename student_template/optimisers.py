"""Optimisers: objects that turn gradients into steps, and remember earlier gradients.

`params` is a list of one or more arrays, and `grads` has the same order and shapes.
`step` returns new arrays, and leaves its arguments unchanged.
The caller may set `lr` between two steps, so read `self.lr` in each step.
"""

import numpy as np


class Momentum:
    """Gradient descent that keeps part of its earlier direction."""

    def __init__(self, params, lr, beta=0.9):
        self.lr, self.beta = lr, beta
        self.velocity = [np.zeros(p.shape) for p in params]

    def step(self, params, grads):
        """Update the velocity of each parameter, and then step against it.

        velocity = beta * velocity + gradient
        new = old - lr * velocity

        Returns:
            The list of new parameters.

        >>> params = [np.array([1.0])]
        >>> optimiser = Momentum(params, lr=0.25, beta=0.5)
        >>> optimiser.step(params, [np.array([2.0])])
        [array([0.5])]
        """
        # TODO: keep the new velocities in self.velocity, for the next step.
        raise NotImplementedError


class RMSProp:
    """Divides each entry of the gradient by its recent size."""

    def __init__(self, params, lr, beta=0.9, eps=1e-8):
        self.lr, self.beta, self.eps = lr, beta, eps
        self.v = [np.zeros(p.shape) for p in params]

    def step(self, params, grads):
        """Update the average of each squared gradient, and then take a step.

        v = beta * v + (1 - beta) * gradient ** 2
        new = old - lr * gradient / (sqrt(v) + eps)
        Every operation works entry by entry.

        Returns:
            The list of new parameters.

        >>> params = [np.array([1.0])]
        >>> optimiser = RMSProp(params, lr=0.25, beta=0.75, eps=0)
        >>> optimiser.step(params, [np.array([8.0])])
        [array([0.5])]
        """
        # TODO: keep the new averages in self.v, for the next step.
        raise NotImplementedError


class Adam:
    """Keeps averages of the gradient and of its square. `t` counts the steps taken."""

    def __init__(self, params, lr, beta1=0.9, beta2=0.999, eps=1e-8):
        self.lr, self.beta1, self.beta2, self.eps = lr, beta1, beta2, eps
        self.m = [np.zeros(p.shape) for p in params]
        self.v = [np.zeros(p.shape) for p in params]
        self.t = 0

    def step(self, params, grads):
        """Update both averages, correct them for their start at 0, and take a step.

        m = beta1 * m + (1 - beta1) * gradient
        v = beta2 * v + (1 - beta2) * gradient ** 2
        m_hat = m / (1 - beta1 ** t),  v_hat = v / (1 - beta2 ** t)
        new = old - lr * m_hat / (sqrt(v_hat) + eps)
        Here t is 1 in the first step. Every operation works entry by entry.

        Returns:
            The list of new parameters.

        >>> params = [np.array([1.0, 1.0])]
        >>> Adam(params, lr=0.25).step(params, [np.array([300.0, -2.0])])
        [array([0.75, 1.25])]
        """
        # TODO: keep t, m and v for the next step. m_hat and v_hat serve this step only.
        raise NotImplementedError


class AdamW(Adam):
    """Adam with weight decay. It has all the attributes of Adam, and `decay`."""

    def __init__(self, params, lr, decay=0.01, beta1=0.9, beta2=0.999, eps=1e-8):
        super().__init__(params, lr, beta1, beta2, eps)
        self.decay = decay

    def step(self, params, grads):
        """Take Adam's step, and also move the weights a little towards 0.

        new = (Adam's new value) - lr * decay * old
        Only weights decay: the arrays with two or more axes. The others, such
        as biases, take Adam's step alone. The decay never enters m or v.

        Returns:
            The list of new parameters.

        >>> params = [np.array([[4.0]]), np.array([4.0])]
        >>> grads = [np.zeros((1, 1)), np.zeros(1)]
        >>> AdamW(params, lr=0.5, decay=0.5).step(params, grads)
        [array([[3.]]), array([4.])]
        """
        # TODO: super().step is your Adam.step, working on this object.
        raise NotImplementedError
