"""Automatic differentiation, one number at a time."""


class Value:
    """A number that remembers where it came from.

    `parents` holds a pair for each operand: that Value, and the slope of this one along it.
    """

    def __init__(self, data, parents=()):
        self.data, self.parents, self.grad = data, parents, 0.0  # GIVEN

    def __add__(self, other):
        """The sum with another Value."""
        # BEGIN SOLUTION
        return Value(self.data + other.data, [(self, 1.0), (other, 1.0)])
        # END SOLUTION

    def __mul__(self, other):
        """The product with another Value."""
        # BEGIN SOLUTION
        return Value(self.data * other.data, [(self, other.data), (other, self.data)])
        # END SOLUTION

    def backward(self, upstream=1.0):
        """Add `upstream` times the slope of this Value to the `grad` of each that it came from."""
        # BEGIN SOLUTION
        self.grad += upstream
        for parent, slope in self.parents:
            parent.backward(upstream * slope)
        # END SOLUTION
