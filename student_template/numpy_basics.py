"""First steps in NumPy: work on whole arrays, with no loops.

No function may change its arguments.
"""

import numpy as np


def as_rows(images):
    """Turn each image into one long row of pixels.

    Read an image as you read a page: its first row, then its second, and so on.

    Args:
        images: (n, height, width) grey images.

    Returns:
        An (n, height * width) array, with one row for each image.

    >>> as_rows(np.array([[[1.0, 2.0], [3.0, 4.0]]]))
    array([[1., 2., 3., 4.]])

    Rules: Use no loops: no for, while, comprehension, map, np.vectorize or recursion.
    """
    # TODO: read the sizes from images.shape, and give the array a new shape.
    raise NotImplementedError


def centre_rows(table):
    """Subtract from each entry the mean of its own row.

    Args:
        table: an (n, d) array.

    Returns:
        An (n, d) array, in which each row has a mean of 0.

    >>> centre_rows(np.array([[1.0, 2.0, 6.0], [5.0, 5.0, 5.0]]))
    array([[-2., -1.,  3.],
           [ 0.,  0.,  0.]])

    Rules: Use no loops: no for, while, comprehension, map, np.vectorize or recursion.
    """
    # TODO: take one mean for each row, in a shape that fits the table.
    raise NotImplementedError


def distance_map(height, width, row, column):
    """Give the distance from every pixel of an image to one point.

    distance[i, j] = square root of ((i - row) ** 2 + (j - column) ** 2)

    Args:
        height, width: the size of the image. i and j count from 0.
        row, column: the point. It may lie between pixels, or outside the image.

    Returns:
        A (height, width) array.

    >>> distance_map(2, 3, 0, 2).round(2)
    array([[2.  , 1.  , 0.  ],
           [2.24, 1.41, 1.  ]])

    Rules: Use no loops: no for, while, comprehension, map, np.vectorize or recursion.
    """
    # TODO: make a column of all i and a row of all j, and let them broadcast.
    raise NotImplementedError


def mean_between(readings, low, high):
    """Average the readings that lie from low to high, both included.

    Args:
        readings: an array of any shape.
        low, high: two numbers, with low <= high.

    Returns:
        One number. It is 0 if no reading lies in the range.

    >>> float(mean_between(np.array([18.0, -99.0, 21.0, 500.0]), 0, 50))
    19.5

    Rules: Use no loops: no for, while, comprehension, map, np.vectorize or recursion.
    """
    # TODO: select the readings with a mask. Mind the case that none is left.
    raise NotImplementedError


def safe_divide(top, bottom):
    """Divide entry by entry, and give 0 wherever bottom is exactly 0.

    Args:
        top, bottom: two arrays of the same shape, which may be any shape.

    Returns:
        An array of that shape.

    >>> safe_divide(np.array([6.0, 5.0, 0.0]), np.array([-4.0, 0.0, 0.0]))
    array([-1.5,  0. ,  0. ])

    Rules: Use no loops: no for, while, comprehension, map, np.vectorize or recursion.
    """
    # TODO: treat the entries at which bottom is 0 apart from the others.
    raise NotImplementedError


def pick_per_row(table, columns):
    """Take one entry from each row: from row i, the one in column columns[i].

    Args:
        table: an (n, k) array.
        columns: (n,) integers from 0 to k - 1.

    Returns:
        An (n,) array.

    >>> pick_per_row(np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]), np.array([2, 0]))
    array([3., 4.])

    Rules: Use no loops: no for, while, comprehension, map, np.vectorize or recursion.
    """
    # TODO: pair each row number with its column number.
    raise NotImplementedError


def order_costs(orders, recipes, prices):
    """Work out what the ingredients cost for each customer of a bakery.

    cost[i] = sum over c and j of orders[i, c] * recipes[c, j] * prices[j]

    Args:
        orders: (n, k). How many of each of k cakes each customer orders.
        recipes: (k, d). How much of each of d ingredients one cake needs.
        prices: (d,). The price of one unit of each ingredient.

    Returns:
        An (n,) array.

    >>> recipes = np.array([[1.0, 0.0, 2.0], [0.0, 3.0, 1.0]])
    >>> order_costs(np.array([[2.0, 1.0]]), recipes, np.array([4.0, 1.0, 2.0]))
    array([21.])

    Rules: Use no loops: no for, while, comprehension, map, np.vectorize or recursion.
    """
    # TODO: each of the two sums is one matrix product. Follow the shapes.
    raise NotImplementedError


def squared_distances(points, centres):
    """Give the squared distance from every point to every centre.

    result[i, c] = sum over j of (points[i, j] - centres[c, j]) ** 2

    Args:
        points: (n, d), one point in each row.
        centres: (k, d), one centre in each row.

    Returns:
        An (n, k) array.

    >>> squared_distances(np.array([[1.0, 2.0]]), np.array([[4.0, 6.0], [1.0, 0.0]]))
    array([[25.,  4.]])

    Rules: Use no loops: no for, while, comprehension, map, np.vectorize or recursion.
    """
    # TODO: multiply out the square on paper first. The handout has hints.
    raise NotImplementedError


def with_frame(image, thickness, shade):
    """Paint a frame over the outer pixels of an image, and leave the original alone.

    Args:
        image: a (height, width) grey image.
        thickness: how many rows or columns to paint at each of the four edges.
            It may be 0, or so large that the frame covers everything.
        shade: the number to paint with.

    Returns:
        A (height, width) array.

    >>> with_frame(np.ones((3, 4)), 1, 7.0)
    array([[7., 7., 7., 7.],
           [7., 1., 1., 7.],
           [7., 7., 7., 7.]])

    Rules: Use no loops: no for, while, comprehension, map, np.vectorize or recursion.
    """
    # TODO: assign to slices of an array of your own. Try a thickness of 0.
    raise NotImplementedError


def random_pixels(n, height, width, rng):
    """Choose n pixels of an image at random.

    Each choice is independent of the others, and all pixels are equally likely.
    So a pixel may be chosen more than once.

    Args:
        n: how many to choose, 1 or more.
        height, width: the size of the image.
        rng: a numpy.random.Generator, and the only source of randomness.

    Returns:
        An (n, 2) array of integers. Each row is one pixel: its row number from
        0 to height - 1, and then its column number from 0 to width - 1.

    >>> random_pixels(5, 30, 40, np.random.default_rng(0)).shape
    (5, 2)

    Rules: Use no loops: no for, while, comprehension, map, np.vectorize or recursion.
    """
    # TODO: draw all the row numbers and all the column numbers, and join them.
    raise NotImplementedError


def area_under(f, start, stop, n):
    """Estimate the area under the curve of f with n rectangles.

    Cut the range from start to stop into n strips of equal width. A strip's
    area is its width times f at its middle, and is negative where f is.

    Args:
        f: a function. Given an array, it returns its value at every entry.
        start, stop: two numbers, with start < stop.
        n: the number of strips, 1 or more.

    Returns:
        One number: the sum of the strips' areas.

    >>> float(area_under(np.square, 1, 5, 2))
    40.0

    Rules: Use no loops: no for, while, comprehension, map, np.vectorize or recursion.
    """
    # TODO: make an array of the strips' middles, and call f on it once.
    raise NotImplementedError


def mosaic(image, centres):
    """Give every pixel the colour that the image has at the nearest centre.

    Distance is measured in a straight line between positions (row, column).
    If several centres are equally near, the first of them counts.

    Args:
        image: (height, width, 3). Each pixel has a red, a green and a blue value.
        centres: (k, 2) integers. Each row is a pixel's row and column number.

    Returns:
        A (height, width, 3) array.

    >>> image = np.arange(12.0).reshape(1, 4, 3)
    >>> mosaic(image, np.array([[0, 0], [0, 3]]))
    array([[[ 0.,  1.,  2.],
            [ 0.,  1.,  2.],
            [ 9., 10., 11.],
            [ 9., 10., 11.]]])

    Rules: Use no loops: no for, while, comprehension, map, np.vectorize or recursion.
    """
    # TODO: list all positions, find each one's nearest centre, look up its colour.
    raise NotImplementedError
