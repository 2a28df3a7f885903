"""hw0: the reference against plain loops and SciPy, the handout's examples, and the pictures."""

import code
import doctest
import importlib
import itertools
import math
import re
import shutil
import statistics
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, ndimage, spatial, stats

from gradkit.grading.question import grade_question
from gradkit.instructor.course.samples import submission
from helpers import lost, question, with_body, write


@pytest.fixture(scope="module")
def f(course):
    return course.reference["numpy_basics"]


@pytest.fixture(scope="module")
def handout(course):
    return (course.folder("hw0") / "handout.md").read_text("utf-8")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def passes(text, names):
    examples = doctest.DocTestParser().get_doctest(text, names, "examples", None, 0)
    result = doctest.DocTestRunner().run(examples)
    return result.attempted > 0 and not result.failed


def test_docstring_examples(course, f):
    for name in course.assignment("hw0").points:
        assert passes(getattr(f, name).__doc__, dict(vars(f))), name


def test_the_reference_agrees_with_loops(f, rng):
    images, table = rng.normal(size=(3, 4, 5)), rng.normal(size=(4, 5))
    assert_array_equal(f.as_rows(images), [list(itertools.chain(*image)) for image in images])
    assert_allclose(f.centre_rows(table), [row - statistics.mean(row) for row in table])
    kept = [x for x in table.flat if -0.5 <= x <= 1]
    assert f.mean_between(table, -0.5, 1) == pytest.approx(statistics.mean(kept))
    top, bottom = table[0], np.array([2, 0, -1e-9, 0, 3])
    assert_allclose(f.safe_divide(top, bottom), [t / b if b else 0 for t, b in zip(top, bottom)])
    columns = rng.integers(5, size=4)
    assert_array_equal(f.pick_per_row(table, columns), [r[c] for r, c in zip(table, columns)])
    orders, prices = rng.random((3, 4)), rng.random(5)
    terms = list(np.ndindex(table.shape))
    costs = [sum(order[c] * table[c, j] * prices[j] for c, j in terms) for order in orders]
    assert_allclose(f.order_costs(orders, table, prices), costs)
    for thickness in range(7):
        framed = f.with_frame(table, thickness, 9.0)
        for i, j in terms:
            assert framed[i, j] == (9 if min(i, j, 3 - i, 4 - j) < thickness else table[i, j])


def test_the_reference_agrees_with_scipy(f, rng):
    background = np.ones((4, 7))
    background[1, 5] = 0
    assert_allclose(f.distance_map(4, 7, 1, 5), ndimage.distance_transform_edt(background))
    points, centres = rng.normal(size=(6, 3)), rng.normal(size=(4, 3))
    squares = spatial.distance.cdist(points, centres, "sqeuclidean")
    assert_allclose(f.squared_distances(points, centres), squares)
    assert f.area_under(np.cos, -1, 4, 10_000) == pytest.approx(integrate.quad(np.cos, -1, 4)[0])
    counts = stats.contingency.crosstab(*f.random_pixels(6000, 3, 5, rng).T).count
    assert counts.shape == (3, 5) and stats.chisquare(counts.ravel()).pvalue > 0.001
    image, centres = rng.random((9, 13, 3)), f.random_pixels(7, 9, 13, rng)
    nearest = spatial.distance.cdist(list(np.ndindex(9, 13)), centres).argmin(axis=1)
    colours = [image[tuple(centres[number])] for number in nearest]
    assert_array_equal(f.mosaic(image, centres).reshape(-1, 3), colours)


def test_the_handouts_examples_give_what_it_shows(f, handout):
    assert passes("\n".join(re.findall(r"```pycon\n(.*?)```", handout, re.DOTALL)), {})
    assert f"4^2}} = {f.distance_map(4, 5, 0, 0)[3, 4]:g}$" in handout
    squared = f.squared_distances(np.array([[1, 2]]), np.array([[4, 6]])).item()
    assert f"9 + 16 = {squared}$" in handout
    assert f"16 = {f.area_under(np.square, 1, 5, 2):g}$" in handout


def test_the_handouts_examples_can_be_typed_at_the_prompt(handout, capsys):
    console = code.InteractiveConsole()
    for prompt, line in re.findall(r"(?m)^(>>>|\.\.\.) ?(.*)$", handout):
        assert bool(console.buffer) == (prompt == "..."), line
        console.push(line)
    assert "\n(9, 9)\n" in capsys.readouterr().out


def test_the_handouts_tables_are_true(handout):
    shapes = re.findall(r"\| `(\([\d, ]+\))` and `(\([\d, ]+\))` \| `?(.+?)`? \|", handout)
    results = re.findall(r"\| `(.+)` \| `(-?inf|nan)` \|", handout)
    assert len(shapes) == len(results) == 5
    for first, second, result in shapes:
        try:
            assert str(np.broadcast_shapes(eval(first), eval(second))) == result
        except ValueError:
            assert result == "error"
    with np.errstate(all="ignore"):
        assert [(text, str(eval(text))) for text, _ in results] == results


def test_a_loop_earns_nothing_and_a_mistake_costs_once(course, grader):
    for name in course.assignment("hw0").points:
        arguments = ", ".join(course.questions[name].parameters)
        sources = with_body(course, name, f"for _ in 'a':\n    return right({arguments})")
        result = grade_question(grader.grading(grader.edited(sources), "sample-01"), name, 10)
        assert result["score"] == 0 and "loop" in result["hint"], name
    result = grader.grade("hw0", "x", submission(course, ["squared-distances-transposed"]))
    assert lost(result) == {"squared_distances"}
    assert question(result, "mosaic")["served"] == ["squared_distances"]


@pytest.fixture
def pictures(course, tmp_path, monkeypatch):
    """plots_hw0, in a student's folder that holds the reference."""
    write(tmp_path, submission(course))
    for name in ("plots", "plots_hw0"):
        shutil.copy(course.root / "student_template" / f"{name}.py", tmp_path)
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    yield importlib.import_module("plots_hw0")
    plt.close("all")
    del sys.modules["plots"], sys.modules["plots_hw0"]


def test_the_area_of_a_circle_is_pi(pictures):
    pictures.area_of_a_circle()
    assert plt.gcf().axes[1].get_title().endswith(f"{math.pi:.7f}")


def test_a_photo_of_ones_own_becomes_a_mosaic(pictures, tmp_path, rng, capsys):
    plt.imsave(tmp_path / "photo.png", rng.random((600, 300)))
    pictures.stained_glass("photo.png", pieces=30)
    glass = plt.gcf().axes[2].images[0].get_array()
    assert glass.shape == (200, 100, 3) and 1 < len(np.unique(glass.reshape(-1, 3), axis=0)) <= 30
    pictures.stained_glass("missing.jpg")
    assert "Cannot open missing.jpg" in capsys.readouterr().out


def test_pictures_say_what_is_unwritten_or_wrong(course, pictures, tmp_path, capsys):
    write(tmp_path, submission(course, unfinished=course.assignment("hw0").points))
    for draw in (pictures.ripples, pictures.area_of_a_circle, pictures.stained_glass):
        draw()
        assert "in numpy_basics.py first" in capsys.readouterr().out
    write(tmp_path, submission(course, ["random-pixels-one-too-far"]))
    pictures.stained_glass()
    assert "a pixel outside the image" in capsys.readouterr().out
    assert not plt.get_fignums()
