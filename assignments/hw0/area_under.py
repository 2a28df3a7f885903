"""How area_under is marked."""

import numpy as np

import numpy_basics
import public
from gradkit.authoring import Check, Question, mistake, unusual
from shared import EXTREME


def strips(r, n, f=public.wave):
    return f, r.number(-2, -1), r.number(3.5, 5), n


QUESTION = Question(
    numpy_basics.area_under,
    Check(
        "a few strips",
        strips,
        [2, 7, (3, public.bell)],
        points=3,
        examples=[[public.bell, 1, 5, 2]],
    ),
    Check("one strip", strips, [1, (1, public.bell)]),
    Check(
        "many strips",
        lambda r, n: (public.wave, r.integer(0, 1), r.integer(2, 3), n),
        [49, 98, 103, 1000],
        hint="There must be exactly n strips. With a float step, np.arange can give one too many.",
    ),
    Check(
        EXTREME,
        lambda r, low, high: (public.wave, low, low + r.number(high, 2 * high), 4),
        [(0, 0.01), (-500, 1000)],
    ),
    loops=False,
)


# Known mistakes


@mistake("area_under", shift=[0, 1])
def heights_at_an_edge(f, start, stop, n, *, shift):
    """Your result equals the one for heights at an edge of each strip. The middle lies half a
    width from the edge."""
    width = (stop - start) / n
    return width * np.sum(f(start + width * (np.arange(n) + shift)))


@mistake("area_under")
def points_from_end_to_end(f, start, stop, n):
    """Your result equals the one for heights at n points from start to stop. The first middle lies
    half a width after start, and the last half a width before stop."""
    return (stop - start) / n * np.sum(f(np.linspace(start, stop, n)))


@mistake("area_under")
def no_width(f, start, stop, n):
    """Your result is the sum of the heights. The area of a rectangle also depends on its
    width."""
    return np.sum(f(start + (stop - start) / n * (np.arange(n) + 0.5)))


@mistake("area_under")
def from_zero(f, start, stop, n):
    """Your result equals the one for strips of the right width that begin at 0. The first strip
    begins at start."""
    width = (stop - start) / n
    return width * np.sum(f(width * (np.arange(n) + 0.5)))


@mistake("area_under")
def not_added(f, start, stop, n):
    """Your result holds the area of each strip. It should be one number, for all the strips
    together."""
    width = (stop - start) / n
    return width * f(start + width * (np.arange(n) + 0.5))


@mistake("area_under")
def f_not_used(f, start, stop, n):
    """Your result is the area under the line y = x, whatever f is. The heights come from calling
    f on the middles."""
    width = (stop - start) / n
    return width * np.sum(start + width * (np.arange(n) + 0.5))


@mistake("area_under")
def edges_averaged(f, start, stop, n):
    """Your result equals the one for the average of f at each strip's two edges. On a curve, that
    can differ from f at the strip's middle."""
    heights = f(np.linspace(start, stop, n + 1))
    return (stop - start) / n * np.sum(heights[1:] + heights[:-1]) / 2


# Unusual right answers


@unusual("area_under")
def between_edges(f, start, stop, n):
    edges = np.linspace(start, stop, n + 1)
    return np.diff(edges) @ f((edges[:-1] + edges[1:]) / 2)


@unusual("area_under")
def mean_height(f, start, stop, n):
    width = (stop - start) / n
    return f(np.arange(start + width / 2, stop, width)).mean() * (stop - start)
