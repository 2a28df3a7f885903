"""How order_costs is marked."""

import numpy as np

import numpy_basics
from gradkit.authoring import Check, Question, mistake, unusual
from shared import EXTREME, SIZE_1, TIES


def bakery(r, n, k, d, scale=1):
    return np.ceil(r.uniform(0, 6, n, k)), r.uniform(0, 3, k, d), r.uniform(1, 5, d) * scale


QUESTION = Question(
    numpy_basics.order_costs,
    Check("ordinary orders", bakery, [(2, 3, 4), (11, 7, 5), (5, 2, 3)], points=3),
    Check(SIZE_1, bakery, [(3, 3, 3), (1, 2, 3), (3, 1, 2), (3, 2, 1), (1, 1, 1)], points=2),
    Check(EXTREME, bakery, [(2, 3, 4, scale) for scale in (0, 1e-3, 1e6)]),
    Check(TIES, bakery, [(3, 5, 4)], ties=True),
    loops=False,
)


# Known mistakes


@mistake("order_costs")
def entry_by_entry(orders, recipes, prices):
    """Your code behaves like a product entry by entry, which is what * gives. The formula also
    adds up the products, as @ does."""
    return orders * recipes * prices


@mistake("order_costs")
def ingredients_not_added(orders, recipes, prices):
    """Your result has a cost for each customer and each ingredient. The sum over the ingredients
    is still missing."""
    return orders @ recipes * prices


@mistake("order_costs")
def cakes_not_added(orders, recipes, prices):
    """Your result has a cost for each customer and each cake. The sum over the cakes is still
    missing."""
    return orders * (recipes @ prices)


@mistake("order_costs")
def recipes_transposed(orders, recipes, prices):
    """Your code behaves as if recipes were (ingredients, cakes). It is (cakes, ingredients). In a
    matrix product, the last axis on the left meets the first on the right."""
    return orders @ recipes.T @ prices


@mistake("order_costs")
def one_total(orders, recipes, prices):
    """Your result is the total for all the customers together. Each customer needs a cost of
    their own."""
    return np.sum(orders @ recipes * prices)


@mistake("order_costs")
def column_returned(orders, recipes, prices):
    """The costs are right, but they form a column of shape (n, 1). A matrix times an array with
    one axis gives an array with one axis."""
    return orders @ recipes @ prices[:, None]


# Unusual right answers


@unusual("order_costs")
def cakes_priced_first(orders, recipes, prices):
    return np.dot(orders, (recipes * prices).sum(axis=1))


@unusual("order_costs")
def einsum(orders, recipes, prices):
    return np.einsum("ic,cj,j->i", orders, recipes, prices)
