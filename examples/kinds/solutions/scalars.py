"""Automatic differentiation, one number at a time."""


class Value:
    """A number that remembers the Values that it came from.

    An operator sets `pass_back` on its result: a function that adds to the `grad` of each parent.
    """

    def __init__(self, data, parents=()):
        self.data, self.grad, self.parents = data, 0.0, parents  # GIVEN
        self.pass_back = lambda: None  # GIVEN

    def __add__(self, other):
        """The sum with another Value."""
        # BEGIN SOLUTION
        total = Value(self.data + other.data, (self, other))

        def pass_back():
            self.grad += total.grad
            other.grad += total.grad

        total.pass_back = pass_back
        return total
        # END SOLUTION

    def __mul__(self, other):
        """The product with another Value."""
        # BEGIN SOLUTION
        product = Value(self.data * other.data, (self, other))

        def pass_back():
            self.grad += other.data * product.grad
            other.grad += self.data * product.grad

        product.pass_back = pass_back
        return product
        # END SOLUTION

    def backward(self):
        """Set `grad` to 1 here. Then call each `pass_back` once, and before its parents'."""
        # BEGIN SOLUTION
        order = []

        def visit(value):
            if value not in order:
                for parent in value.parents:
                    visit(parent)
                order.append(value)

        visit(self)
        self.grad = 1.0
        for value in reversed(order):
            value.pass_back()
        # END SOLUTION
