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
    """
    # TODO: read the sizes from images.shape, and give the array a new shape.
    # BEGIN SOLUTION
    n, height, width = images.shape
    return images.reshape(n, height * width)
    # END SOLUTION


def centre_rows(table):
    """Subtract from each entry the mean of its own row.

    Args:
        table: an (n, d) array.

    Returns:
        An (n, d) array, in which each row has a mean of 0.

    >>> centre_rows(np.array([[1.0, 2.0, 6.0], [5.0, 5.0, 5.0]]))
    array([[-2., -1.,  3.],
           [ 0.,  0.,  0.]])
    """
    # TODO: take one mean for each row, in a shape that fits the table.
    # BEGIN SOLUTION
    return table - table.mean(axis=1, keepdims=True)
    # END SOLUTION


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
    """
    # TODO: make a column of all i and a row of all j, and let them broadcast.
    # BEGIN SOLUTION
    down = np.arange(height)[:, None] - row
    across = np.arange(width) - column
    return np.sqrt(down**2 + across**2)
    # END SOLUTION


def mean_between(readings, low, high):
    """Average the readings that lie from low to high, both included.

    Args:
        readings: an array of any shape.
        low, high: two numbers, with low <= high.

    Returns:
        One number. It is 0 if no reading lies in the range.

    >>> float(mean_between(np.array([18.0, -99.0, 21.0, 500.0]), 0, 50))
    19.5
    """
    # TODO: select the readings with a mask. Mind the case that none is left.
    # BEGIN SOLUTION
    inside = readings[(readings >= low) & (readings <= high)]
    return inside.mean() if inside.size else 0.0
    # END SOLUTION


def safe_divide(top, bottom):
    """Divide entry by entry, and give 0 wherever bottom is exactly 0.

    Args:
        top, bottom: two arrays of the same shape, which may be any shape.

    Returns:
        An array of that shape.

    >>> safe_divide(np.array([6.0, 5.0, 0.0]), np.array([-4.0, 0.0, 0.0]))
    array([-1.5,  0. ,  0. ])
    """
    # TODO: treat the entries at which bottom is 0 apart from the others.
    # BEGIN SOLUTION
    usable = bottom != 0
    ratios = np.zeros(top.shape)
    ratios[usable] = top[usable] / bottom[usable]
    return ratios
    # END SOLUTION


def pick_per_row(table, columns):
    """Take one entry from each row: from row i, the one in column columns[i].

    Args:
        table: an (n, k) array.
        columns: (n,) integers from 0 to k - 1.

    Returns:
        An (n,) array.

    >>> pick_per_row(np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]), np.array([2, 0]))
    array([3., 4.])
    """
    # TODO: pair each row number with its column number.
    # BEGIN SOLUTION
    return table[np.arange(len(table)), columns]
    # END SOLUTION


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
    """
    # TODO: each of the two sums is one matrix product. Follow the shapes.
    # BEGIN SOLUTION
    return orders @ recipes @ prices
    # END SOLUTION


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
    """
    # TODO: multiply out the square on paper first. The handout has hints.
    # BEGIN SOLUTION
    of_points = np.sum(points**2, axis=1, keepdims=True)
    of_centres = np.sum(centres**2, axis=1)
    return of_points - 2 * points @ centres.T + of_centres
    # END SOLUTION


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
    """
    # TODO: assign to slices of an array of your own. Try a thickness of 0.
    # BEGIN SOLUTION
    framed = image.copy()
    if thickness > 0:
        framed[:thickness] = framed[-thickness:] = shade
        framed[:, :thickness] = framed[:, -thickness:] = shade
    return framed
    # END SOLUTION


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
    """
    # TODO: draw all the row numbers and all the column numbers, and join them.
    # BEGIN SOLUTION
    return np.column_stack([rng.integers(height, size=n), rng.integers(width, size=n)])
    # END SOLUTION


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
    """
    # TODO: make an array of the strips' middles, and call f on it once.
    # BEGIN SOLUTION
    strip = (stop - start) / n
    middles = start + strip * (np.arange(n) + 0.5)
    return strip * np.sum(f(middles))
    # END SOLUTION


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
    """
    # TODO: list all positions, find each one's nearest centre, look up its colour.
    # BEGIN SOLUTION
    positions = np.indices(image.shape[:2]).reshape(2, -1).T
    nearest = squared_distances(positions, centres).argmin(axis=1)
    colours = image[centres[:, 0], centres[:, 1]]
    return colours[nearest].reshape(image.shape)
    # END SOLUTION
