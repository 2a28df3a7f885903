"""Known mistakes in hw3. Each docstring is a hint, and must be true of all code that behaves so.

Where a judge decides, the hint follows the judge's own sentence, and serves for any code with the
same symptom.
"""

from itertools import pairwise

import numpy as np

from activations import relu, relu_grad, sigmoid_grad, tanh_grad
from backprop import backward, forward, init_params, linear_backward, network_loss
from gradkit.authoring import mistake, right
from losses import cross_entropy, squared_error_grad
from optimize import gradient_descent
from outputs import linear, sigmoid, softmax


def activate(activation, a):
    return {"sigmoid": sigmoid, "tanh": np.tanh, "relu": relu}[activation](a)


def slope(activation, a):
    return {"sigmoid": sigmoid_grad, "tanh": tanh_grad, "relu": relu_grad}[activation](a)


def drawn(sizes, weights):
    """Params whose weights are weights(outputs, inputs)."""
    return [p for d, k in pairwise(sizes) for p in (weights(k, d), np.zeros(k))]


def walk_back(params, acts, upstream, hand_down):
    """Backpropagation, where hand_down(layer, upstream, dh) gives the next upstream gradient."""
    grads = []
    for layer in reversed(range(len(acts))):
        dh, dW, db = linear_backward(acts[layer], params[2 * layer], upstream)
        grads = [dW, db, *grads]
        upstream = hand_down(layer, upstream, dh) if layer else None
    return grads


def with_biases(grads, change):
    return [change(grad) if position % 2 else grad for position, grad in enumerate(grads)]


def predict(output, a):
    return {"linear": np.copy, "softmax": softmax, "sigmoid": sigmoid}[output](a)


def one_step(X, Y, lr):
    """A fixed hidden layer, and one step of descent on the last: quick, and not good enough."""
    W = np.random.default_rng(0).normal(size=(32, X.shape[1]))
    h = relu(X @ W.T)
    return [W, np.zeros(32), lr * (Y - Y.mean(axis=0)).T @ h / len(X), np.zeros(Y.shape[1])]


# Activations and their slopes


@mistake("relu", "relu_grad", "sigmoid_grad", "tanh_grad")
def overwrites_input(a):
    """The values are right, but they are written over the caller's array. The backward pass still
    needs the pre-activations, so put the result in a new one."""
    a[...] = right(a)
    return a


@mistake("relu")
def max_for_maximum(a):
    """You find the largest entry along an axis, as np.max does when its second argument is 0. ReLU
    compares each entry with 0 on its own, and NumPy has another function for that."""
    return np.max(a, 0)


@mistake("relu", "relu_grad")
def if_on_array(a):
    """A whole array is used as one true-or-false value, probably in an `if` or in Python's own
    max. Each entry needs its own decision."""
    return right(a) if a > 0 else 0


@mistake("relu")
def keeps_negatives(a):
    """You keep the negative entries and remove the positive ones. ReLU does the opposite."""
    return np.minimum(a, 0)


@mistake("relu")
def absolute(a):
    """Negative entries come out positive. ReLU switches them off."""
    return abs(a)


@mistake("relu")
def step(a):
    """You return 1 for every positive entry, which is ReLU's slope. ReLU itself lets those entries
    through unchanged."""
    return a > 0


@mistake("relu", leak=[0.01, 0.1])
def leaky(a, *, leak):
    """Negative entries leak through, scaled down. Plain ReLU switches them off altogether."""
    return np.maximum(a, leak * a)


@mistake("relu", top=[1, 6])
def capped(a, *, top):
    """Large entries are cut off. ReLU has a floor, but no ceiling."""
    return np.clip(a, 0, top)


@mistake("relu_grad")
def always_one(a):
    """Your slope is 1 for negative entries too, as when the test for 0 or more is made on ReLU's
    output. Where ReLU is flat, no gradient gets through."""
    return np.ones_like(a)


@mistake("relu_grad", "sigmoid_grad", "tanh_grad")
def value_for_slope(a):
    """You return the activation's value. Its slope is how fast that value changes with a."""
    return activate(right.__name__.removesuffix("_grad"), a)


@mistake("relu_grad")
def minus_one(a):
    """Negative entries get a slope of -1, which belongs to the absolute value. ReLU is flat
    there."""
    return np.sign(a)


@mistake("relu_grad")
def sides_swapped(a):
    """Your two slopes are on the wrong sides. ReLU is flat for negative entries, and rises for
    positive ones."""
    return a < 0


@mistake("relu_grad")
def negatives_kept(a):
    """Negative entries come back as they went in. They need a slope too, and ReLU is flat
    there."""
    return np.where(a > 0, 1, a)


@mistake("sigmoid_grad", "tanh_grad")
def input_taken_as_output(a):
    """You use a as if it were the activation's output. It is the pre-activation, so the function
    has yet to be applied to it."""
    return a * (1 - a) if right.__name__ == "sigmoid_grad" else 1 - a**2


@mistake("sigmoid_grad", "tanh_grad")
def applied_twice(a):
    """You give the slope at the activation's output, so the function is applied twice. The slope
    is wanted at a itself."""
    return right(activate(right.__name__.removesuffix("_grad"), a))


@mistake("sigmoid_grad", "tanh_grad")
def negative(a):
    """Your slope has the wrong sign. This function rises everywhere, so its slope is never
    negative."""
    return -right(a)


@mistake("sigmoid_grad", sign=[1, -1])
def sigmoid_grad_overflows(a, *, sign):
    """Large inputs give NaN, as when an exponential overflows above and below a fraction bar.
    Written through the sigmoid's own value, the slope is safe at any size."""
    return np.exp(sign * a) / (1 + np.exp(sign * a)) ** 2


@mistake("sigmoid_grad")
def half_squashed(a):
    """One factor of your slope uses the raw a. Both factors depend on the sigmoid's value."""
    return sigmoid(a) * (1 - a)


@mistake("sigmoid_grad")
def rule_of_tanh(a):
    """You apply the rule for the slope of tanh to the sigmoid's value. The sigmoid's slope must
    vanish at both ends, where its value nears 0 and where it nears 1."""
    return 1 - sigmoid(a) ** 2


@mistake("tanh_grad")
def square_misplaced(a):
    """You square the whole difference, where only tanh should be squared. The slope must be the
    same at a and at -a, and never above 1."""
    return (1 - np.tanh(a)) ** 2


@mistake("tanh_grad")
def square_lost(a):
    """A square is missing, so your slope nears 2 for negative inputs. tanh flattens out at both
    ends."""
    return 1 - np.tanh(a)


@mistake("tanh_grad")
def plus_for_minus(a):
    """Your slope grows away from 0, like that of tan. tanh flattens out at both ends, so check
    the sign."""
    return 1 + np.tanh(a) ** 2


@mistake("tanh_grad")
def rule_of_sigmoid(a):
    """You apply the rule for the sigmoid's slope to tanh. That gives 0 at the origin, where tanh
    is steepest."""
    return np.tanh(a) * (1 - np.tanh(a))


@mistake("tanh_grad", form=["both", "one"])
def tanh_grad_overflows(a, *, form):
    """Large inputs give NaN, as when an exponential overflows above and below a fraction bar.
    NumPy's own tanh is safe at any size."""
    up, down = (np.exp(a), np.exp(-a)) if form == "both" else (np.exp(2 * a), 1)
    return 1 - ((up - down) / (up + down)) ** 2


# softmax_backward


@mistake("softmax_backward")
def diagonal_only(a, upstream):
    """You count only each logit's effect on its own probability, as for a sigmoid. Raising one
    logit also lowers all the other probabilities in its row."""
    return upstream * softmax(a) * (1 - softmax(a))


@mistake("softmax_backward", by=["size", "value"])
def assumes_one_hot(a, upstream, *, by):
    """Only one entry in each row of upstream counts. That is enough after a cross-entropy with
    one-hot targets, but in general every probability affects the loss."""
    chosen = (abs(upstream) if by == "size" else upstream).argmax(axis=1)
    return right(a, upstream * np.eye(a.shape[1])[chosen])


@mistake("softmax_backward", average=[False, True])
def upstream_taken_as_target(a, upstream, *, average):
    """You use the shortcut for cross-entropy, with upstream as the target. Here upstream is the
    gradient of any loss, and must be carried through the softmax by the chain rule."""
    return (softmax(a) - upstream) / len(a) ** average


@mistake("softmax_backward")
def all_zeros(a, upstream):
    """Your gradient is 0 everywhere. A row's probabilities always sum to 1, so their slopes cancel
    unless each is first weighted by its own entry of upstream."""
    return np.zeros_like(a)


@mistake("softmax_backward")
def passes_through(a, upstream):
    """You return upstream as it came. That is the gradient at the probabilities, and it has yet to
    go back through the softmax."""
    return upstream


@mistake("softmax_backward")
def logits_taken_as_probabilities(a, upstream):
    """You use a as if it held the probabilities. It holds the logits, so the softmax has yet to be
    applied."""
    return a * (upstream - np.sum(upstream * a, axis=1, keepdims=True))


@mistake("softmax_backward", axis=[None, 0])
def rows_mixed(a, upstream, *, axis):
    """Your sum takes in other examples' rows. A logit affects only the probabilities of its own
    row."""
    return softmax(a) * (upstream - np.sum(upstream * softmax(a), axis=axis))


@mistake("softmax_backward")
def sums_without_keepdims(a, upstream):
    """One number for each row is lined up with the columns, which fails or mixes up the rows. A
    sum drops its axis unless it is told to keep it."""
    return softmax(a) * (upstream - np.sum(upstream * softmax(a), axis=1))


@mistake("softmax_backward")
def sum_unweighted(a, upstream):
    """You subtract the plain total of each row of upstream. Each entry should count in proportion
    to its probability."""
    return softmax(a) * (upstream - upstream.sum(axis=1, keepdims=True))


@mistake("softmax_backward")
def no_shared_total(a, upstream):
    """You differentiate the numerator of the softmax alone. Its denominator depends on every
    logit too."""
    return softmax(a) * upstream


@mistake("softmax_backward")
def divided_by_n(a, upstream):
    """Your gradient is n times too small. Any average over the examples is already in upstream."""
    return right(a, upstream) / len(a)


@mistake("softmax_backward")
def no_shift(a, upstream):
    """Extreme logits give NaN, as when their exponentials overflow or all round to 0. Your own
    softmax should already deal with that, so build on it."""
    p = np.exp(a) / np.exp(a).sum(axis=1, keepdims=True)
    return p * (upstream - np.sum(upstream * p, axis=1, keepdims=True))


@mistake("softmax_backward")
def overwrites_upstream(a, upstream):
    """The values are right, but the caller's upstream is changed. An operator such as -= writes
    into the caller's array; make a new one instead."""
    upstream -= np.sum(upstream * softmax(a), axis=1, keepdims=True)
    return softmax(a) * upstream


# init_params


@mistake("init_params")
def weights_equal(sizes, rng):
    """Units that start alike get the same gradients, and stay alike for ever. Each weight needs a
    random draw of its own."""
    return drawn(sizes, lambda k, d: np.zeros((k, d)))


@mistake("init_params")
def never_negative(sizes, rng):
    """The weights should be normal and centred on 0. Draws from 0 to 1, such as rng.random gives,
    would push every unit the same way."""
    return drawn(sizes, lambda k, d: rng.random((k, d)) * np.sqrt(2 / d))


@mistake("init_params")
def not_centred(sizes, rng):
    """Positive and negative weights should be equally likely. Note that rng.normal takes the mean
    first, and the spread second."""
    return drawn(sizes, lambda k, d: rng.normal(np.sqrt(2 / d), size=(k, d)))


@mistake("init_params")
def transposed(sizes, rng):
    """The weight matrices are transposed. In this course, each has one row for each output."""
    return [p.T for p in right(sizes, rng)]


@mistake("init_params")
def bias_shape(sizes, rng):
    """The weights have the right shapes. Each bias should be a flat vector, with one entry for
    each of its layer's outputs."""
    return with_biases(right(sizes, rng), lambda b: b[None])


@mistake("init_params")
def biases_not_zero(sizes, rng):
    """The random weights are enough to make the units differ, so the biases all start at 0."""
    return with_biases(right(sizes, rng), lambda b: rng.normal(size=b.shape))


@mistake("init_params")
def one_variance(sizes, rng):
    """All your layers have about the same variance. A unit adds up all its inputs, so a layer with
    more of them needs smaller weights."""
    return drawn(sizes, lambda k, d: rng.normal(0, 0.1, (k, d)))


@mistake("init_params")
def variance_as_deviation(sizes, rng):
    """Your standard deviation is what the variance should be. Scaling a draw, or the scale that
    rng.normal takes, sets the standard deviation, and the variance is its square."""
    return drawn(sizes, lambda k, d: rng.normal(0, 2 / d, (k, d)))


@mistake("init_params")
def half_variance(sizes, rng):
    """Your variance is half of what it should be. ReLU switches off about half of the signal, and
    the weights make up for that."""
    return drawn(sizes, lambda k, d: rng.normal(0, np.sqrt(1 / d), (k, d)))


@mistake("init_params")
def double_variance(sizes, rng):
    """Your variance is twice what it should be. Check which factors are under the square root."""
    return drawn(sizes, lambda k, d: rng.normal(0, 2 / np.sqrt(d), (k, d)))


@mistake("init_params")
def variance_by_outputs(sizes, rng):
    """Your variance follows the number of outputs. What matters is how many terms each unit adds
    up, which is the number of inputs."""
    return drawn(sizes, lambda k, d: rng.normal(0, np.sqrt(2 / k), (k, d)))


@mistake("init_params")
def variance_by_both(sizes, rng):
    """Your variance follows inputs and outputs together, as in Glorot's rule. Here it depends on
    the inputs alone."""
    return drawn(sizes, lambda k, d: rng.normal(0, np.sqrt(2 / (d + k)), (k, d)))


@mistake("init_params")
def not_normal(sizes, rng):
    """The mean and the variance are right. Each weight should also be a draw of its own from the
    bell curve: not uniform, clipped, rounded or repeated."""
    return drawn(sizes, lambda k, d: rng.uniform(-1, 1, (k, d)) * np.sqrt(6 / d))


@mistake("init_params")
def own_seed(sizes, rng):
    """Every layer of every call should draw new numbers from the rng that is passed in. A seed set
    inside the function would repeat them."""
    return right(sizes, np.random.default_rng(0))


@mistake("init_params")
def other_randomness(sizes, rng):
    """Two generators with the same seed gave different results, so something besides rng affects
    them. The usual cause is a call to np.random, or a new generator, in place of the one given."""
    return right(sizes, np.random.default_rng())


# linear_backward


@mistake("linear_backward")
def db_scalar(h, W, upstream):
    """db is a single number. Each output has a bias of its own, so add up over the examples
    only."""
    return *right(h, W, upstream)[:2], upstream.sum()


@mistake("linear_backward")
def db_not_summed(h, W, upstream):
    """db has a row for each example. All the examples share one bias, so their parts add up."""
    return *right(h, W, upstream)[:2], upstream


@mistake("linear_backward")
def db_averaged(h, W, upstream):
    """db is averaged over the examples. Any average is already in upstream, so their parts only
    need adding up."""
    return *right(h, W, upstream)[:2], upstream.mean(axis=0)


@mistake("linear_backward")
def db_over_outputs(h, W, upstream):
    """db has an entry for each example, so the sum runs along the wrong axis. Each bias belongs to
    one output, and is shared by the examples."""
    return *right(h, W, upstream)[:2], upstream.sum(axis=1)


@mistake("linear_backward")
def db_as_row(h, W, upstream):
    """db holds the right numbers, but has an extra axis. It should be a flat vector, like b."""
    return *right(h, W, upstream)[:2], upstream.sum(axis=0, keepdims=True)


@mistake("linear_backward")
def db_from_one_example(h, W, upstream):
    """db comes from the first example alone. All the examples share the bias, so each adds its
    part."""
    return *right(h, W, upstream)[:2], upstream[0]


@mistake("linear_backward", divided=["dW", "dW db", "dh dW db"])
def averaged_again(h, W, upstream, *, divided):
    """dW is n times too small. Any average over the examples is already in upstream, so no
    gradient here needs another."""
    grads = zip(("dh", "dW", "db"), right(h, W, upstream))
    return [grad / len(h) if name in divided else grad for name, grad in grads]


@mistake("linear_backward")
def dw_transposed(h, W, upstream):
    """dW is transposed. It has an entry for each weight, in the same place, so like W it has one
    row for each output."""
    return upstream @ W, h.T @ upstream, upstream.sum(axis=0)


@mistake("linear_backward", by=["matmul", "dot"])
def weights_transposed(h, W, upstream, *, by):
    """dh uses W the same way round as the forward pass does. Going back leads from outputs to
    inputs, so it is the outputs that must meet in the product."""
    return getattr(np, by)(upstream, W.T), upstream.T @ h, upstream.sum(axis=0)


@mistake("linear_backward", order=["dW db dh", "dW dh db"])
def out_of_order(h, W, upstream, *, order):
    """The three gradients are right, but come in another order than the docstring's."""
    grads = dict(zip(("dh", "dW", "db"), right(h, W, upstream)))
    return [grads[name] for name in order.split()]


@mistake("linear_backward")
def upstream_ignored(h, W, upstream):
    """Your gradients are those for an upstream of all ones. The chain rule weights each output's
    effect by how much that output matters to the loss."""
    return right(h, W, np.ones_like(upstream))


# forward


@mistake("forward")
def output_activated(params, X, activation):
    """The activation is applied to the last layer too. That layer's scores stay raw, because the
    loss brings its own output function."""
    pre, acts = right(params, X, activation)
    return [*pre[:-1], activate(activation, pre[-1])], acts


@mistake("forward", squashed=[False, True])
def extra_act(params, X, activation, *, squashed):
    """acts has one entry too many. It holds the input of each layer, and the last layer's output
    is the input of none."""
    pre, acts = right(params, X, activation)
    return pre, [*acts, activate(activation, pre[-1]) if squashed else pre[-1]]


@mistake("forward", last=["", "raw", "squashed"])
def input_missing(params, X, activation, *, last):
    """acts does not start with X. It holds the input of each layer, and the backward pass needs
    the first layer's too."""
    pre, acts = right(params, X, activation)
    ends = {"": [], "raw": pre[-1:], "squashed": [activate(activation, pre[-1])]}
    return pre, acts[1:] + ends[last]


@mistake("forward")
def lists_swapped(params, X, activation):
    """The two lists are swapped. The pre-activations come first."""
    return right(params, X, activation)[::-1]


@mistake("forward")
def pre_activated(params, X, activation):
    """For the hidden layers, pre holds the values after the activation. The backward pass needs
    those from before it, so they must not be replaced or overwritten."""
    pre, acts = right(params, X, activation)
    return acts[1:] + pre[-1:], acts


@mistake("forward", noted=[False, True])
def no_activation(params, X, activation, *, noted):
    """Each layer is fed the raw scores of the one before. Without the activation between them,
    any number of linear layers is just one linear layer."""
    pre = []
    for W, b in zip(params[::2], params[1::2]):
        pre.append(linear(pre[-1] if pre else X, W, b))
    return pre, [X, *(activate(activation, a) if noted else a for a in pre[:-1])]


@mistake("forward")
def input_activated(params, X, activation):
    """The activation is applied to X. The first layer takes the data as it is."""
    return right(params, activate(activation, X), activation)


@mistake("forward")
def no_biases(params, X, activation):
    """The biases have no effect. They start at 0, but training moves them, and each layer adds its
    own."""
    return right(with_biases(params, np.zeros_like), X, activation)


@mistake("forward", always=["relu", "sigmoid", "tanh"])
def one_activation(params, X, activation, *, always):
    """You use the same activation whichever is asked for. The argument chooses among three."""
    return right(params, X, always)


@mistake("forward")
def two_layers_only(params, X, activation):
    """Your code expects exactly two layers. The length of params tells the depth, which may be
    anything from 1."""
    W1, b1, W2, b2 = params
    return right([W1, b1, W2, b2], X, activation)


# backward


@mistake("backward")
def slope_left_out(params, pre, acts, upstream, activation):
    """The gradient passes between layers as if there were no activation. The activation is a link
    in the chain too, and its slope scales what gets through."""
    return walk_back(params, acts, upstream, lambda layer, _, dh: dh)


@mistake("backward")
def slope_of_activation(params, pre, acts, upstream, activation):
    """The slope is taken at the activation's output, so the function is applied twice. The slope
    functions expect the pre-activation."""
    return right(params, acts[1:] + pre[-1:], acts, upstream, activation)


@mistake("backward")
def times_the_value(params, pre, acts, upstream, activation):
    """The gradient is multiplied by the activation's value. The chain rule needs its slope."""
    return walk_back(params, acts, upstream, lambda layer, _, dh: dh * acts[layer])


@mistake("backward")
def slope_of_gradient(params, pre, acts, upstream, activation):
    """The slope function is applied to the gradient itself. The slope is taken where the forward
    pass was, and the gradient is multiplied by it."""
    return walk_back(params, acts, upstream, lambda layer, _, dh: slope(activation, dh))


@mistake("backward")
def slope_of_wrong_layer(params, pre, acts, upstream, activation):
    """The gradient at a layer's input is multiplied by the slope at that layer's own output. That
    input came from the pre-activation one layer earlier."""
    return right(params, pre[1:] + pre[-1:], acts, upstream, activation)


@mistake("backward")
def slope_on_output(params, pre, acts, upstream, activation):
    """The activation's slope is applied at the last layer too. That layer has no activation, and
    upstream is already the gradient at its scores."""
    return right(params, pre, acts, upstream * slope(activation, pre[-1]), activation)


@mistake("backward", always=["relu", "sigmoid", "tanh"])
def one_slope(params, pre, acts, upstream, activation, *, always):
    """You use the same activation's slope whichever is asked for. It must match the activation of
    the forward pass."""
    return right(params, pre, acts, upstream, always)


@mistake("backward")
def weights_skipped(params, pre, acts, upstream, activation):
    """The gradient at a layer's output meets the slope of the layer below directly. It must first
    go back through the weights that lie between them."""
    return walk_back(
        params, acts, upstream, lambda layer, up, _: up * slope(activation, pre[layer - 1])
    )


@mistake("backward")
def output_for_input(params, pre, acts, upstream, activation):
    """dW is built from the layer's output. A weight's effect depends on the input that it
    multiplies."""
    return right(params, pre, acts[1:] + pre[-1:], upstream, activation)


@mistake("backward")
def pre_for_input(params, pre, acts, upstream, activation):
    """dW is built from the pre-activation of the layer below. What the weights multiply is the
    value after the activation."""
    return right(params, pre, acts[:1] + pre[:-1], upstream, activation)


@mistake("backward", fill=["", "none", "zeros"])
def stops_early(params, pre, acts, upstream, activation, *, fill):
    """The first layer gets no gradients. Check where your loop stops: a range leaves out its end,
    also when it counts down."""
    first = {"": [], "none": [None, None], "zeros": [0 * params[0], 0 * params[1]]}[fill]
    return first + right(params, pre, acts, upstream, activation)[2:]


@mistake("backward")
def last_layer_first(params, pre, acts, upstream, activation):
    """The gradients come last layer first, in the order in which they are found. They should be
    in the order of params."""
    grads = right(params, pre, acts, upstream, activation)
    return [grad for pair in zip(grads[-2::-2], grads[::-2]) for grad in pair]


@mistake("backward")
def biases_first(params, pre, acts, upstream, activation):
    """Within each layer, db comes before dW. Reversing a whole list also reverses each pair in
    it; the order should be that of params."""
    grads = right(params, pre, acts, upstream, activation)
    return [grad for pair in zip(grads[1::2], grads[::2]) for grad in pair]


@mistake("backward")
def divided_by_examples(params, pre, acts, upstream, activation):
    """Every gradient is n times too small. Any average over the examples is already in
    upstream."""
    return right(params, pre, acts, upstream / len(upstream), activation)


@mistake("backward")
def biases_averaged(params, pre, acts, upstream, activation):
    """The bias gradients are n times too small. Any average is already in upstream, so the
    examples' parts only need adding up."""
    return with_biases(right(params, pre, acts, upstream, activation), lambda db: db / len(pre[0]))


@mistake("backward")
def biases_scalar(*args):
    """Each bias gradient is a single number. Every unit has a bias of its own, so add up over the
    examples only."""
    return with_biases(right(*args), np.sum)


@mistake("backward")
def dws_transposed(*args):
    """The weight gradients are transposed. Each is shaped like its W, with one row for each
    output."""
    return [grad.T for grad in right(*args)]


@mistake("backward")
def upstream_unused(params, pre, acts, upstream, activation):
    """Your gradients are those for an upstream of all ones. The chain starts from upstream, which
    says how much each output matters to the loss."""
    return right(params, pre, acts, np.ones_like(upstream), activation)


@mistake("backward")
def depth_fixed(params, pre, acts, upstream, activation):
    """Your code expects exactly two layers. The length of params tells the depth, which may be
    anything from 1."""
    W1, b1, W2, b2 = params
    return right([W1, b1, W2, b2], pre, acts, upstream, activation)


@mistake("backward", emptied=["pre", "acts", "pre acts"])
def lists_used_up(params, pre, acts, upstream, activation, *, emptied):
    """The gradients are right, but a list from the forward pass is changed, as by pop or reverse.
    It belongs to the caller, so only read from it."""
    grads = right(params, pre, acts, upstream, activation)
    for name in emptied.split():
        {"pre": pre, "acts": acts}[name].pop()
    return grads


# network_loss


@mistake("network_loss", outputs=["softmax", "softmax sigmoid"])
def squashed_twice(params, X, Y, activation, output, *, outputs):
    """The output function is applied twice. The losses of hw1 take logits and apply it
    themselves, so they need the last layer's raw scores."""
    pre, acts = forward(params, X, activation)
    p = predict(output, pre[-1]) if output in outputs else pre[-1]
    loss, _ = right([np.eye(p.shape[1]), np.zeros(p.shape[1])], p, Y, activation, output)
    upstream = (predict(output, p) - Y) * (1 + (output == "linear")) / len(X)
    return loss, backward(params, pre, acts, upstream, activation)


@mistake("network_loss")
def averaged_twice(params, X, Y, activation, output):
    """The loss is right, but the gradients are n times too small. The gradient of the loss already
    holds the average over the examples."""
    loss, grads = right(params, X, Y, activation, output)
    return loss, [grad / len(X) for grad in grads]


@mistake("network_loss", two=[True, False])
def gradients_summed(params, X, Y, activation, output, *, two):
    """The loss is right, but the gradients lack its average over the examples. The gradient
    functions of hw1 carry every factor of their losses."""
    loss, grads = right(params, X, Y, activation, output)
    return loss, [grad * len(X) / (1 if two or output != "linear" else 2) for grad in grads]


@mistake("network_loss")
def two_lost(params, X, Y, activation, output):
    """For the linear output, the gradients are half of what they should be. The gradient of
    squared error has a factor that those of the cross-entropies lack."""
    loss, grads = right(params, X, Y, activation, output)
    return loss, [grad / (1 + (output == "linear")) for grad in grads]


@mistake("network_loss")
def gradients_flipped(*args):
    """The gradients have the wrong sign. They point the way in which the loss grows; check the
    order of prediction and target."""
    loss, grads = right(*args)
    return loss, [-grad for grad in grads]


@mistake("network_loss", sigmoid_as=["softmax", "linear"])
def sigmoid_not_handled(params, X, Y, activation, output, *, sigmoid_as):
    """The sigmoid output is given another output's loss. Each of the three has a loss of its
    own."""
    return right(params, X, Y, activation, sigmoid_as if output == "sigmoid" else output)


@mistake("network_loss", always=["linear", "softmax"])
def one_loss(params, X, Y, activation, output, *, always):
    """You use the same loss whichever output is asked for. Each of the three has a loss of its
    own."""
    return right(params, X, Y, activation, always)


@mistake("network_loss")
def one_gradient(params, X, Y, activation, output):
    """The loss follows the output, but the gradients are always those of squared error. Each loss
    must be paired with its own gradient."""
    pre, acts = forward(params, X, activation)
    grads = backward(params, pre, acts, squared_error_grad(pre[-1], Y), activation)
    return right(params, X, Y, activation, output)[0], grads


@mistake("network_loss", always=["relu", "sigmoid", "tanh"])
def activation_ignored(params, X, Y, activation, output, *, always):
    """You use the same hidden activation whichever is asked for. Both passes need the one that is
    given."""
    return right(params, X, Y, always, output)


@mistake("network_loss", eps=[0, 1e-9, 1e-12, 1e-15])
def through_probabilities(params, X, Y, activation, output, *, eps):
    """The softmax loss is capped or infinite on large scores, as when it is taken from
    probabilities that have rounded to 0. The loss that works from logits is exact."""
    loss, grads = right(params, X, Y, activation, output)
    if output == "softmax":
        loss = cross_entropy(softmax(forward(params, X, activation)[0][-1]) + eps, Y)
    return loss, grads


# numerical_gradient


@mistake("numerical_gradient", side=[1, -1])
def one_sided(f, x, step, *, side):
    """You compare f at x with f on one side of it. Going equally far to both sides cancels most
    of the error."""
    nudges = side * step * np.eye(x.size).reshape(-1, *x.shape)
    return (np.reshape([f(x + nudge) for nudge in nudges], x.shape) - f(x)) / (side * step)


@mistake("numerical_gradient")
def divided_by_one_step(f, x, step):
    """Your estimate is twice what it should be. The two points lie a step to either side of x, so
    think how far apart they are."""
    return 2 * right(f, x, step)


@mistake("numerical_gradient")
def multiplied_by_step(f, x, step):
    """You multiply by the step where you should divide. Division and multiplication go from left
    to right, so a pair of brackets may be missing."""
    return right(f, x, step) * step**2


@mistake("numerical_gradient")
def sign_flipped(f, x, step):
    """Your estimate has the wrong sign. It should be positive where raising the entry raises f."""
    return -right(f, x, step)


@mistake("numerical_gradient")
def half_steps(f, x, step):
    """You move each entry only half a step to either side. It should go a whole step each way."""
    return right(f, x, step / 2)


@mistake("numerical_gradient")
def step_ignored(f, x, step):
    """Your result is the same as for a tiny step, whatever step is given. Use the caller's."""
    return right(f, x, 1e-5)


@mistake("numerical_gradient")
def flattened(f, x, step):
    """The values are right, but come as a flat vector. The gradient has the shape of x."""
    return right(f, x, step).ravel()


@mistake("numerical_gradient", spread=[False, True])
def all_at_once(f, x, step, *, spread):
    """You move all the entries together, which gives one slope for them all. Each entry's slope
    needs the others to stay still."""
    estimate = (f(x + step) - f(x - step)) / (2 * step)
    return np.full(x.shape, estimate) if spread else estimate


@mistake("numerical_gradient", copied=[False, True])
def not_restored(f, x, step, *, copied):
    """Each entry stays lowered after its turn, so later slopes are taken at another point. Every
    entry should start from the original x."""
    x, grad = x.copy() if copied else x, np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        x[index] += step
        above = f(x)
        x[index] -= 2 * step
        grad[index] = (above - f(x)) / (2 * step)
    return grad


@mistake("numerical_gradient")
def lowered_only_to_x(f, x, step):
    """Your difference spans one step, from x upwards, but is divided as if it spanned two. After
    raising an entry, one step down only brings it back to where it was."""
    nudges = step * np.eye(x.size).reshape(-1, *x.shape)
    return (np.reshape([f(x + nudge) for nudge in nudges], x.shape) - f(x)) / (2 * step)


@mistake("numerical_gradient")
def no_difference(f, x, step):
    """Your estimate is 0 everywhere, so f probably sees the same values on both sides. Giving an
    array a second name does not copy it."""
    return np.zeros(x.shape)


@mistake("numerical_gradient")
def whole_rows(f, x, step):
    """When x has several axes, you move a whole row at a time. Each single entry needs its own
    turn."""
    grad = np.zeros(x.shape)
    for row in range(len(x)):
        nudge = np.zeros(x.shape)
        nudge[row] = step
        grad[row] = (f(x + nudge) - f(x - nudge)) / (2 * step)
    return grad


# Training. These run again whenever a student's training fails, so they must be quick.


@mistake("train_spirals", "train_digits")
def untrained(X, Y, rng):
    """The parameters must be learnt from the X and Y that are passed in. Check that you return
    the ones that training ends with, and not those that it starts from."""
    return init_params([X.shape[1], 4, Y.shape[1]], rng)


@mistake("train_spirals", "train_digits")
def linear_model(X, Y, rng):
    """Check the list of widths that you start from. If it has a hidden layer already, then a very
    large step or bias may have switched its units on or off for good."""
    return [np.linalg.lstsq(X, Y, rcond=None)[0].T, np.zeros(Y.shape[1])]


@mistake("train_spirals", "train_digits")
def diverges(X, Y, rng):
    """The usual cause is a learning rate so large that each step overshoots by more than the
    last. Try a smaller one, and watch whether the losses fall."""
    return one_step(X, Y, 1e20)


@mistake("train_spirals", "train_digits")
def no_progress(X, Y, rng):
    """Look at the losses during training. If they rise or jump about, the steps may be too long;
    if they hardly move, the steps may be too short, or the hidden layer may need more units,
    started at random."""
    return one_step(X, Y, -1)


@mistake("train_spirals", "train_digits")
def falls_short(X, Y, rng):
    """Look at the losses during training. If they are still falling at the end, train for longer;
    if they jump about, try a smaller learning rate; if they level off, try a wider network. It is
    scored with ReLU in the hidden layers, so it must be trained with ReLU too."""
    start = init_params([X.shape[1], 8, Y.shape[1]], rng)

    def objective(params, X, Y):
        return network_loss(params, X, Y, "relu", "softmax")

    return gradient_descent(objective, start, X, Y, 0.3, 2, 96, rng)[0]
