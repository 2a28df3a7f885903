"""How the methods of Sequential are marked."""

from deep_layers import Dense, Sequential
from gradkit.authoring import Question, Steps, gradients, mistake, unusual
from shared import SIZE_1, layers_of


def outputs(r, m, n, plan, modes=(True,)):
    network = m.Sequential(layers_of(r, m, plan))
    return [network.forward(r.normal(n, plan[0]), training=mode) for mode in modes]


def backward(r, m, n, plan, batches=1):
    network, widths = m.Sequential(layers_of(r, m, plan)), [p for p in plan if isinstance(p, int)]
    for _ in range(batches):
        x, upstream = r.normal(n, widths[0]), r.normal(n, widths[-1])
        out = network.forward(x, training=True)
        dx = network.backward(upstream)
    return gradients(out, upstream, (x, dx)), network.get_grads()


ORDINARY = [(1, [2, 2, 2]), (3, [2, 4, "relu", 3])]
DEEP = [(4, [2, 5, "norm", "relu", 3, "relu", 2, "norm"])]
NARROW = [(1, [1, 1]), (3, [2, "norm"]), (3, [3, "norm", 3, "relu", 3])]
QUESTIONS = [
    Question(
        Sequential.forward,
        Steps("small networks", outputs, ORDINARY, points=3),
        Steps("a deeper network", outputs, DEEP),
        Steps(
            "both modes",
            outputs,
            [(2, [1, "norm"], [False]), (*DEEP[0], [True, False, True])],
            points=2,
        ),
        Steps(SIZE_1, outputs, NARROW),
    ),
    Question(
        Sequential.backward,
        Steps("small networks", backward, ORDINARY, points=3),
        Steps("a deeper network", backward, DEEP),
        Steps("a second batch", backward, [(1, [2, 2, 2], 2)], points=2),
        Steps(SIZE_1, backward, NARROW),
    ),
]


# Known mistakes


@mistake(Sequential.forward)
def always_training(self, x, training):
    """In evaluation, your outputs equal those of training. Each layer must be told the mode that
    the network is in."""
    for layer in self.layers:
        x = layer.forward(x, True)
    return x


@mistake(Sequential.forward)
def same_input_for_all(self, x, training):
    """Your result is as if every layer got the network's input. Each one needs the output of the
    layer before it."""
    for layer in self.layers:
        out = layer.forward(x, training)
    return out


@mistake(Sequential.forward)
def first_layer_only(self, x, training):
    """Your result is the first layer's output. It has to pass through all the other layers too."""
    for layer in self.layers:
        return layer.forward(x, training)


@mistake(Sequential.forward)
def all_outputs(self, x, training):
    """Your result holds every layer's output. Each layer stores what it needs for itself, so only
    the last output comes back."""
    outs = []
    for layer in self.layers:
        x = layer.forward(x, training)
        outs.append(x)
    return outs


@mistake(Sequential.backward)
def first_to_last(self, upstream):
    """Your gradients are as if the first layer came first. upstream belongs to the last layer's
    output, so the gradient starts there."""
    for layer in self.layers:
        upstream = layer.backward(upstream)
    return upstream


@mistake(Sequential.backward)
def same_upstream_for_all(self, upstream):
    """Your gradients are as if every layer got the same upstream. Each one needs the gradient that
    the layer after it returns."""
    for layer in reversed(self.layers):
        dx = layer.backward(upstream)
    return dx


@mistake(Sequential.backward)
def stops_early(self, upstream):
    """The first layer has no gradients. The pass must go through that layer too."""
    for i in range(len(self.layers) - 1, 0, -1):
        upstream = self.layers[i].backward(upstream)
    return upstream


@mistake(Sequential.backward)
def leaves_layers_reversed(self, upstream):
    """dx is right at first, but afterwards the network's layers are in reverse order. The list
    must stay as it is, for the next batch."""
    self.layers.reverse()
    for layer in self.layers:
        upstream = layer.backward(upstream)
    return upstream


@mistake(Sequential.backward)
def dense_layers_only(self, upstream):
    """Your gradients are those of the dense layers alone. Any layer can change the gradient, even
    one that has no parameters."""
    for layer in reversed(self.layers):
        if isinstance(layer, Dense):
            upstream = layer.backward(upstream)
    return upstream


# Unusual right answers


@unusual(Sequential.forward)
def keeps_outputs(self, x, training):
    self.outputs = [x]
    for layer in self.layers:
        self.outputs.append(layer.forward(self.outputs[-1], training=training))
    return self.outputs[-1]


@unusual(Sequential.forward)
def recursive(self, x, training):
    *earlier, last = self.layers
    return last.forward(Sequential(earlier).forward(x, training) if earlier else x, training)


@unusual(Sequential.backward)
def by_index(self, upstream):
    for i in range(1, len(self.layers) + 1):
        upstream = self.layers[-i].backward(upstream)
    return upstream


@unusual(Sequential.backward)
def from_a_stack(self, upstream):
    waiting = list(self.layers)
    while waiting:
        upstream = waiting.pop().backward(upstream=upstream)
    return upstream
