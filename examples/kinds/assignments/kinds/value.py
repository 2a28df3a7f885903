from operator import add, mul

from scalars import Value

from gradkit.authoring import Question, Steps


def slopes(r, m, operator):
    a, b = m.Value(r.number(1, 2)), m.Value(r.number(3, 4))
    out = operator(a, b)
    return out.data, sum(slope * parent.data**2 for parent, slope in out.parents)


def gradients(r, m, operator):
    a, b = m.Value(r.number(1, 2)), m.Value(r.number(3, 4))
    shared = operator(a, b)
    operator(shared, operator(shared, a)).backward(r.number(2, 3))
    return a.grad, b.grad


QUESTIONS = [
    Question(Value.__add__, Steps("sums", slopes, [add], points=4)),
    Question(Value.__mul__, Steps("products", slopes, [mul], points=4)),
    Question(Value.backward, Steps("a value used twice", gradients, [add, mul], points=4)),
]
