import pairs

from gradkit.authoring import Question, Steps, keep


def forward(r, m, n, inputs, outputs):
    config = keep({"slope": r.number(0.1, 0.5), "seen": r.integer(1, 9)})
    out, _ = m.dense_forward(r.signed(0.2, 2, n, inputs), r.normal(inputs, outputs), config)
    return out, config["seen"]


def backward(r, m, n, inputs, outputs):
    config = keep({"slope": r.number(0.1, 0.5), "seen": 0})
    _, cache = m.dense_forward(r.normal(n, inputs), r.normal(inputs, outputs), config)
    return m.dense_backward(r.normal(n, outputs), cache)


SHAPES = [(2, 1, 3), (5, 4, 6), (30, 3, 9)]
QUESTIONS = [
    Question(pairs.dense_forward, Steps("outputs", forward, SHAPES, points=4)),
    Question(pairs.dense_backward, Steps("gradients", backward, SHAPES, points=4)),
]
