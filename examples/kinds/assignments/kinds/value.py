from operator import add, mul

from scalars import Value

from gradkit.authoring import Question, Steps


def chain(r, m, operator):
    a, b, c = (m.Value(r.number(2, 3)) for _ in range(3))
    out = operator(operator(operator(a, b), operator(b, a)), c)
    out.backward()
    return out.data, a.grad, b.grad, c.grad


def used_twice(r, m, operator):
    a, b = m.Value(r.number(1, 2)), m.Value(r.number(3, 4))
    shared = operator(a, b)
    operator(shared, operator(shared, a)).backward()
    return a.grad, b.grad


QUESTIONS = [
    Question(Value.__add__, Steps("sums", chain, [add], points=4)),
    Question(Value.__mul__, Steps("products", chain, [mul], points=4)),
    Question(Value.backward, Steps("a value used twice", used_twice, [add, mul], points=4)),
]
