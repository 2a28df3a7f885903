"""Right answers to hw1 that differ from the reference. Each must get full marks."""

import math

import numpy as np

from gradkit.authoring import right, unusual
from outputs import log_softmax, sigmoid, softmax


def log_sum_exp(a):
    top = np.max(a, axis=1, keepdims=True)
    return top + np.log(np.sum(np.exp(a - top), axis=1, keepdims=True))


@unusual("linear")
def loops(h, W, b):
    scores = [[float(bias) for bias in b] for _ in h]
    for i in range(len(h)):
        for j in range(len(W)):
            for m in range(h.shape[1]):
                scores[i][j] += W[j, m] * h[i, m]
    return scores


@unusual("linear")
def einsum(h, W, b):
    return np.einsum("nd,kd->nk", h, W) + b


@unusual("linear")
def there_and_back(h, W, b):
    return (np.dot(W, h.T) + b.reshape(-1, 1)).T


@unusual("linear")
def matrix(h, W, b):
    return np.matrix(h) * np.matrix(W).T + b


@unusual("linear")
def generator(h, W, b):
    return (W @ row + b for row in h)


@unusual("sigmoid")
def textbook(a):
    return 1 / (1 + np.exp(-a))


@unusual("sigmoid")
def by_tanh(a):
    return 0.5 * (1 + np.tanh(a / 2))


@unusual("sigmoid")
def masks(a):
    result, positive = np.empty_like(a), a >= 0
    result[positive] = 1 / (1 + np.exp(-a[positive]))
    result[~positive] = np.exp(a[~positive]) / (1 + np.exp(a[~positive]))
    return result


@unusual("sigmoid")
def where(a):
    return np.where(a >= 0, 1 / (1 + np.exp(-a)), np.exp(a) / (1 + np.exp(a)))


@unusual("sigmoid", limit=[30, 500])
def clipped(a, *, limit):
    return 1 / (1 + np.exp(-np.clip(a, -limit, limit)))


@unusual("sigmoid")
@np.vectorize
def vectorized(a):
    return 1 / (1 + math.exp(-a)) if a >= 0 else math.exp(a) / (1 + math.exp(a))


@unusual("sigmoid", "softmax", "log_softmax", "information_content", "entropy")
def extended_precision(a):
    return right(a.astype(np.longdouble))


@unusual("sigmoid", "softmax")
def single_precision_result(a):
    return right(a).astype(np.float32)


@unusual("softmax")
def row_by_row(a):
    rows = []
    for row in a.tolist():
        powers = [math.exp(logit - max(row)) for logit in row]
        rows.append(tuple(power / sum(powers) for power in powers))
    return rows


@unusual("softmax")
def by_log_sum_exp(a):
    return np.exp(a - log_sum_exp(a))


@unusual("softmax")
def in_place_on_a_copy(a, axis=-1):
    a = a.copy()
    a -= a.max(axis=axis, keepdims=True)
    np.exp(a, out=a)
    a /= a.sum(axis=axis, keepdims=True)
    return a


@unusual("softmax")
def transposing(a):
    powers = np.exp(a.T - a.max(axis=1))
    return (powers / powers.sum(axis=0)).T


@unusual("softmax")
def pairwise_differences(a):
    return 1 / np.exp(a[:, None, :] - a[:, :, None]).sum(axis=2)


@unusual("softmax")
def harmless_epsilon(a):
    powers = np.exp(a - a.max(axis=1)[:, None])
    print("powers", powers.shape)
    return powers / (powers.sum(axis=1)[:, None] + 1e-12)


@unusual("log_softmax")
def minus_log_sum_exp(a):
    return a - log_sum_exp(a)


@unusual("log_softmax")
def logaddexp(a):
    return a - np.logaddexp.reduce(a, axis=1, keepdims=True)


@unusual("expectation")
def dot(p, values):
    return float(p @ values)


@unusual("expectation")
def average(p, values):
    return np.array([np.average(values, weights=p)])


@unusual("expectation")
def python_sum(p, values):
    return math.fsum(chance * value for chance, value in zip(p, values))


@unusual("information_content")
def reciprocal(p):
    return np.log2(1 / p)


@unusual("information_content")
def change_of_base(p):
    return (-np.log(p) / math.log(2)).tolist()


@unusual("entropy")
def nansum(p):
    return -np.nansum(p * np.log2(p))


@unusual("entropy")
def comprehension(p):
    return -sum(chance * math.log(chance, 2) for chance in p if chance)


@unusual("entropy", eps=[1e-9, 1e-12])
def tiny_guard(p, *, eps):
    return np.array(-np.sum(p * np.log2(p + eps)))


@unusual("entropy")
def product_of_powers(p):
    return -np.log2(np.prod(p**p))


@unusual("cross_entropy_bits")
def ones_for_zeros(p, q):
    return -np.dot(p, np.log2(np.where(p > 0, q, 1)))


@unusual("cross_entropy_bits")
def masked_by_q(p, q):
    return -np.sum(p * np.log2(q, out=np.zeros_like(q), where=q > 0))


@unusual("cross_entropy_bits")
def smallest_float(p, q):
    return -np.sum(p * np.log2(np.maximum(q, np.finfo(float).tiny)))


@unusual("one_hot")
def booleans(labels, k):
    return labels[:, None] == np.arange(k)


@unusual("one_hot")
def assigned(labels, k):
    table = np.zeros((labels.size, k), dtype=np.uint8)
    table[np.arange(labels.size), labels] = 1
    return table


@unusual("one_hot")
def lists(labels, k):
    return [[int(label == j) for j in range(k)] for label in labels]


@unusual("squared_error")
def mean_of_sums(y_hat, y):
    return np.mean(np.sum(np.square(y - y_hat), axis=1, keepdims=True), axis=0)


@unusual("squared_error")
def norm(y_hat, y):
    return np.linalg.norm(y_hat - y) ** 2 / y.shape[0]


@unusual("squared_error")
def trace(y_hat, y):
    return np.trace((y_hat - y) @ (y_hat - y).T) / len(y)


@unusual("squared_error_grad")
def minus_twice_the_residual(y_hat, y):
    return np.matrix(-2.0 / y.shape[0] * (y - y_hat))


@unusual("cross_entropy", eps=[1e-8, 1e-12])
def guard_added(y_hat, y, *, eps):
    return -np.mean(np.sum(y * np.log(y_hat + eps), axis=1))


@unusual("cross_entropy", eps=[1e-8, 1e-15])
def guard_clipped(y_hat, y, *, eps):
    return float(-np.sum(y * np.log(np.clip(y_hat, eps, 1 - eps))) / len(y))


@unusual("cross_entropy")
def nan_dropped(y_hat, y):
    return -np.where(y == 0, 0, y * np.log(y_hat)).sum(axis=1).mean()


@unusual("softmax_cross_entropy")
def total_minus_target(a, y):
    return np.mean(log_sum_exp(a)[:, 0] - np.sum(y * a, axis=1))


@unusual("softmax_cross_entropy")
def contracted(a, y):
    return -np.einsum("ij,ij", y, log_softmax(a)) / a.shape[0]


@unusual("softmax_cross_entropy_grad")
def for_any_total(a, y):
    return (np.exp(log_softmax(a)) * y.sum(axis=1, keepdims=True) - y) / len(a)


@unusual("softmax_cross_entropy_grad")
def in_place_on_probabilities(a, y):
    grad = softmax(a)
    grad -= y
    grad /= len(a)
    return grad


@unusual("sigmoid_cross_entropy")
def by_absolute_value(a, y):
    return np.sum(np.maximum(a, 0) - a * y + np.log(1 + np.exp(-abs(a)))) / len(a)


@unusual("sigmoid_cross_entropy")
def softplus(a, y):
    return (np.logaddexp(0, a) - y * a).sum(axis=1).mean()


@unusual("sigmoid_cross_entropy")
def as_two_classes(a, y):
    logs = log_softmax(np.column_stack([a.ravel(), np.zeros(a.size)]))
    return -(y.ravel() @ logs[:, 0] + (1 - y.ravel()) @ logs[:, 1]) / len(a)


@unusual("sigmoid_cross_entropy_grad")
def term_by_term(a, y):
    return ((1 - y) * sigmoid(a) - y * sigmoid(-a)) / len(a)


@unusual("sigmoid_cross_entropy_grad")
def own_sigmoid(a, y):
    return (1 / (1 + np.exp(-np.clip(a, -30, 30))) - y) / a.shape[0]


@unusual("linear")
def single_precision(h, W, b):
    return right(h, W, b).astype(np.float32)


@unusual("squared_error_grad", "softmax_cross_entropy_grad", "sigmoid_cross_entropy_grad")
def rows_of_single_precision(a, y):
    return tuple(right(a, y).astype(np.float32))
