"""Batch normalisation, as a class."""

import numpy as np


class BatchNorm:
    """Gives each column of a batch a mean of 0 and a variance of 1, then scales and shifts it."""

    def __init__(self, size, momentum=0.1, eps=1e-5):
        """Set `gamma` and `running_var` to ones, and `beta` and `running_mean` to zeros."""
        self.momentum, self.eps, self.training = momentum, eps, True  # GIVEN
        # BEGIN SOLUTION
        self.gamma, self.beta = np.ones(size), np.zeros(size)
        self.running_mean, self.running_var = np.zeros(size), np.ones(size)
        # END SOLUTION

    def forward(self, x):
        """Return gamma * (x - mean) / sqrt(var + eps) + beta, for x of shape (n, size).

        While `training` is True, use the batch's mean and variance (divided by n), and move each
        running value a share `momentum` of the way towards them. Otherwise use the running values.
        """
        # BEGIN SOLUTION
        mean, var = self.running_mean, self.running_var
        if self.training:
            mean, var = x.mean(axis=0), x.var(axis=0)
            self.running_mean += self.momentum * (mean - self.running_mean)
            self.running_var += self.momentum * (var - self.running_var)
        self._spread = np.sqrt(var + self.eps)
        self._unit = (x - mean) / self._spread
        return self.gamma * self._unit + self.beta
        # END SOLUTION

    def backward(self, upstream):
        """Return dx for the last training batch, and set `dgamma` and `dbeta`."""
        # BEGIN SOLUTION
        self.dgamma, self.dbeta = (upstream * self._unit).sum(axis=0), upstream.sum(axis=0)
        shared = (self.dbeta + self._unit * self.dgamma) / len(upstream)
        return self.gamma * (upstream - shared) / self._spread
        # END SOLUTION
