from normalise import BatchNorm

from gradkit.authoring import Question, Steps, gradients, mistake, right, unusual


def starts(r, m, size):
    norm = m.BatchNorm(size)
    return norm.gamma, norm.beta, norm.running_mean, norm.running_var, norm.training


def trains(r, m, n, size):
    norm = m.BatchNorm(size, momentum=r.number(0.2, 0.4), eps=0.01)
    norm.gamma, norm.beta = r.normal(size), r.normal(size)
    return [norm.forward(r.normal(n, size)) for _ in range(2)]


def predicts(r, m, n, size):
    norm = m.BatchNorm(size, momentum=r.number(0.2, 0.4))
    for training in (True, True, False):
        norm.training = training
        out = norm.forward(r.normal(n, size))
    return out, norm.running_mean, norm.running_var


def backward(r, m, n, size):
    norm = m.BatchNorm(size)
    norm.gamma = gamma = r.normal(size)
    x, upstream = r.normal(n, size), r.normal(n, size)
    out = norm.forward(x)
    dx = norm.backward(upstream)
    return gradients(out, upstream, (x, dx), (gamma, norm.dgamma)), norm.dbeta


SHAPES = [(3, 2), (6, 4)]
QUESTIONS = [
    Question(BatchNorm.__init__, Steps("first values", starts, [2, 5])),
    Question(
        BatchNorm.forward,
        Steps("training", trains, SHAPES, points=3),
        Steps("running values", predicts, SHAPES, points=3),
    ),
    Question(BatchNorm.backward, Steps("gradients", backward, SHAPES, points=6)),
]


@mistake(BatchNorm.forward)
def learns_while_predicting(self, x):
    """The running mean also moves when `training` is False. Only training may change it."""
    out = right(self, x)
    if not self.training:
        self.running_mean += self.momentum * (x.mean(axis=0) - self.running_mean)
    return out


@unusual(BatchNorm.backward)
def lists(self, upstream):
    return right(self, upstream).tolist()
