"""How train_step is marked."""

import deep_training
from gradkit.authoring import Question, Steps, mistake, unusual
from losses import softmax_cross_entropy, softmax_cross_entropy_grad
from outputs import softmax
from shared import layers_of


def trains(r, m, n, plan, steps=1, scale=1):
    network = m.Sequential(layers_of(r, m, plan))
    optimiser = m.Momentum(network.get_params(), lr=r.number(0.2, 0.4))
    for _ in range(steps):
        X, Y = r.normal(n, plan[0], scale=scale), r.probabilities(n, plan[-1])
        loss = m.train_step(network, optimiser, X, Y)
    return loss, network.get_params()


def then_evaluates(r, m, n):
    network = m.Sequential(layers_of(r, m, [2, "norm", 3]))
    optimiser = m.RMSProp(network.get_params(), lr=r.number(0.2, 0.4), eps=0.1)
    loss = m.train_step(network, optimiser, r.normal(n, 2), r.one_hot(n, 3))
    return loss, network.forward(r.normal(1, 2), training=False)


QUESTION = Question(
    deep_training.train_step,
    Steps("one step", trains, [(2, [1, 2]), (5, [2, 4, "relu", 3])], points=4),
    Steps("several steps", trains, [(3, [1, 2], 2), (1, [2, 3, "relu", 2], 3)], points=2),
    Steps("batch norm, and another optimiser", then_evaluates, [4], points=2),
    Steps("large logits", trains, [dict(n=4, plan=[2, 3], scale=1e4)]),
)


# Known mistakes


def update(network, optimiser):
    network.set_params(optimiser.step(network.get_params(), network.get_grads()))


@mistake("train_step")
def parameters_unchanged(network, optimiser, X, Y):
    """The loss is right, but the network's parameters do not change. An optimiser only returns new
    arrays. They still have to get into the layers."""
    logits = network.forward(X, True)
    network.backward(softmax_cross_entropy_grad(logits, Y))
    optimiser.step(network.get_params(), network.get_grads())
    return softmax_cross_entropy(logits, Y)


@mistake("train_step", mode=[True, False])
def loss_after_the_step(network, optimiser, X, Y, *, mode):
    """Your loss is the one after the step. It should come from the same logits as the gradient."""
    network.backward(softmax_cross_entropy_grad(network.forward(X, True), Y))
    update(network, optimiser)
    return softmax_cross_entropy(network.forward(X, mode), Y)


@mistake("train_step")
def two_forward_passes(network, optimiser, X, Y):
    """Batch norm's running values move twice in one step. Each forward pass in training moves
    them, so one pass must serve both the loss and the gradient."""
    loss = softmax_cross_entropy(network.forward(X, True), Y)
    network.backward(softmax_cross_entropy_grad(network.forward(X, True), Y))
    update(network, optimiser)
    return loss


@mistake("train_step")
def evaluation_mode(network, optimiser, X, Y):
    """With batch norm, your results are those of evaluation mode. A network that is learning must
    run in training mode."""
    logits = network.forward(X, False)
    network.backward(softmax_cross_entropy_grad(logits, Y))
    update(network, optimiser)
    return softmax_cross_entropy(logits, Y)


@mistake("train_step")
def softmax_twice(network, optimiser, X, Y):
    """Your results are as if the softmax were applied twice. The loss and its gradient both take
    the raw logits."""
    p = softmax(network.forward(X, True))
    network.backward(softmax_cross_entropy_grad(p, Y))
    update(network, optimiser)
    return softmax_cross_entropy(p, Y)


@mistake("train_step")
def gradient_not_averaged(network, optimiser, X, Y):
    """Your step fits a gradient that is n times too large. The loss is an average over the
    examples, so its gradient is too."""
    logits = network.forward(X, True)
    network.backward(softmax(logits) - Y)
    update(network, optimiser)
    return softmax_cross_entropy(logits, Y)


@mistake("train_step")
def plain_descent(network, optimiser, X, Y):
    """Your steps equal those of plain gradient descent, whatever the optimiser is. It is the
    optimiser that turns gradients into new parameters."""
    logits = network.forward(X, True)
    network.backward(softmax_cross_entropy_grad(logits, Y))
    pairs = zip(network.get_params(), network.get_grads())
    network.set_params([p - optimiser.lr * g for p, g in pairs])
    return softmax_cross_entropy(logits, Y)


# Unusual right answers


@unusual("train_step")
def own_gradient(network, optimiser, X, Y):
    params, logits = network.get_params(), network.forward(X, True)
    loss = float(softmax_cross_entropy(logits, Y))
    network.backward((softmax(logits) - Y) / len(X))
    network.set_params(optimiser.step(params, network.get_grads()))
    return loss


@unusual("train_step")
def layer_by_layer(network, optimiser, X, Y):
    for layer in network.layers:
        X = layer.forward(X, training=True)
    upstream = softmax_cross_entropy_grad(X, Y)
    for layer in network.layers[::-1]:
        upstream = layer.backward(upstream)
    update(network, optimiser)
    return softmax_cross_entropy(X, Y)
