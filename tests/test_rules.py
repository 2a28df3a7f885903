"""A question's rules: no loops, forbidden routines, and a limit on time."""

import inspect
import sys

import pytest

from gradkit.core.errors import UserError
from gradkit.grading.question import grade_question
from gradkit.instructor.course.loader import load_course
from gradkit.instructor.course.samples import submission
from gradkit.instructor.grader import Grader
from gradkit.instructor.release.run import make_zips
from helpers import edit, lost, question, run, with_code, words
from small_courses import otter_scores, student_folder, write_course

SOLUTION = '''
    import numpy as np

    def squares(X):
        """Square each entry."""
        ...
        return np.array([row**2 for row in X])

    def each_row(X):
        """Yield each row."""
        ...
        for row in X:
            yield row

    def lengths(X):
        """Give each row's squared length.
        It may use squares.
        """
        ...
        return squares(X).sum(axis=1)

    def longest(X):
        """Give the largest squared length."""
        ...
        return np.max(list(lengths(X)))

    def line(x, y):
        """Fit a line."""
        ...
        return np.linalg.solve([[x @ x, x.sum()], [x.sum(), len(x)]], [x @ y, y.sum()])

    def gaps(x):
        """Add up the distances between all pairs."""
        ...
        return abs(x[:, None] - x).sum()
'''
CHECKS = """
    import lab
    from gradkit.authoring import Check, Question

    ROWS = Check("rows", lambda r, n: r.normal(n, 3), [2, 6])
    MANY = Check("many rows", lambda r: r.normal(9, 3))
    POINTS = Check("points", lambda r: (r.normal(9), r.normal(9)))
    FORBID = ["np.polyfit", "numpy.linalg.lstsq", "sorted", "np.exp", "np.ndarray.sort"]
    QUESTIONS = [
        Question(lab.squares, ROWS),
        Question(lab.each_row, ROWS),
        Question(lab.lengths, ROWS, MANY, loops=False),
        Question(lab.longest, ROWS),
        Question(lab.line, POINTS, forbid=FORBID),
        Question(
            lab.gaps,
            Check("few", lambda r: r.normal(4)),
            Check("many", lambda r: r.normal(1000), time_limit=5),
        ),
    ]
"""
NAMES = ["squares", "each_row", "lengths", "longest", "line", "gaps"]
LOOP = "def lengths(X):\n    return np.array([row @ row for row in X])"
SLOW = "def gaps(x):\n    return sum(abs(a - b) for a in x for b in x)"


def small_course(root):
    return write_course(root, lab=("", NAMES, SOLUTION, CHECKS))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def grader(course):
    with Grader(course) as grader:
        yield grader


@pytest.fixture(scope="module")
def dist(course):
    run("gradkit", "build", "--out", course.root / "dist", cwd=course.root)
    return course.root / "dist"


BREACHES = [
    ("a comprehension", LOOP + "  # here"),
    ("a for loop", "def h(X):\n for row in X: yield row @ row  # here\nlengths = lambda X: h(X)"),
    ("a while loop", "def lengths(X):\n while True:  # here\n  return (X * X).sum(1)"),
    ("inside map", "m = map\ndef lengths(X): return list(m(np.dot, X, X))  # here"),
    ("np.vectorize", "v = np.vectorize(abs)\ndef lengths(X): return (v(X) ** 2).sum(1)  # here"),
    ("np.frompyfunc", "v = np.frompyfunc(abs, 1, 1)\ndef lengths(X): return (v(X) ** 2).sum(1)  # here"),
    ("apply_along", "def lengths(X): return np.apply_along_axis(sum, 1, X * X)  # here"),
    ("recursion", "def lengths(X):\n return [X[0] @ X[0], *lengths(X[1:])] if len(X) else []  # here"),
    ("again and again", "def lengths(X):\n out = []\n max(X, key=lambda r: out.append(r @ r) or 0)  # here\n return out"),
    ("a comprehension", "class H:\n def f(s, X): return [r @ r for r in X]  # here\n def g(s): 1 +\nlengths = H().f"),
    ("allow eval", "def lengths(X): return eval('[r @ r for r in X]')  # here"),
    ("a comprehension", "def lengths(X):\n try: [r for r in X]  # here\n except BaseException: pass\n return (X * X).sum(1)"),
    ("a comprehension", "def lengths(X):\n return (X * X).sum(1) if len(X) < 9 else [r @ r for r in X]  # here"),
    ("np.polyfit", "from numpy import polyfit as p\ndef line(x, y): return p(x, y, 1)  # here"),
    ("np.polyfit", "import numpy as n\ndef line(x, y): return getattr(n, 'poly' + 'fit')(x, y, 1)  # here"),
    ("np.polyfit", "import functools\np = functools.partial(np.polyfit, deg=1)\nline = lambda x, y: p(x, y)  # here"),
    ("np.polyfit", "def line(x, y): return next(map(np.polyfit, [x], [y], [1]))  # here"),
    ("numpy.linalg.lstsq", "from numpy.linalg import *\nh = lambda *a: lstsq(*a)[0]  # here\nline = lambda x, y: h(np.vander(x, 2), y)"),
    ("sorted", "def line(x, y, right=line):\n sorted(x)  # here\n return right(x, y)"),
    ("np.exp", "def line(x, y, right=line):\n np.exp.at(x.copy(), 0)  # here\n return right(x, y)"),
    ("np.ndarray.sort", "def line(x, y, right=line):\n x.copy().sort()  # here\n return right(x, y)"),
]  # fmt: skip


@pytest.mark.parametrize(("rule", "code"), BREACHES)
def test_a_breach_costs_that_question_alone_and_names_its_line(course, grader, rule, code):
    name, sources = "lengths" if "lengths" in code else "line", with_code(course, lab=code)
    result = grader.grade("lab", "s", sources)
    broken = question(result, name)
    assert (lost(result), broken["score"], broken["mistake"]) == ({name}, 0, "broken-rule")
    assert not question(result, "longest")["served"]
    line = sources["lab"].partition(b"# here")[0].count(b"\n") + 1
    assert rule in broken["hint"] and f"lab.py, line {line}." in broken["hint"]
    locally = grade_question(grader.checking(grader.edited(sources)), name, 10)
    assert (locally["score"], locally["hint"]) == (0, broken["hint"])


@pytest.mark.parametrize(
    "code",
    [
        "",
        "def lengths(X): return (np.array(list(each_row(X))) ** 2).sum(1)",
        "def squares(X): return list(map(lambda row: row**2, X)) * np.ones(1)",
        "def lengths(X): return [r @ r for r in X] if X.ndim == 9 else np.einsum('ij,ij->i', X, X)",
        "TABLE = [n for n in range(9)]\nfor n in TABLE: lengths(np.ones((2, 2)))",
        "def lengths(X): return lengths(X[None])[0] if X.ndim == 2 else (X * X).sum(-1)",
        "half = lambda X: X / 2\ndef lengths(X): return 4 * (half(X) * half(X)).sum(1)",
        "def lengths(X):\n map = np.stack([X, X])\n print(X, 1 / (0 * X))\n return np.prod(map, 0).sum(1)",
        "class A:\n def __init__(s, X): super().__init__(); s.v = (X * X).sum(1)\nlengths = lambda X: A(X).v",
        "def line(x, y): return np.polynomial.polynomial.polyfit(x, y, 1)[::-1] + 0 * np.sort(x)[:2]",
        "def line(x, y, right=line):\n sorted = [n for n in x]\n len(sorted)\n return right(x, y)",
        "def gaps(x): return np.sum([np.abs(x - a).sum() for a in x])",
    ],
)  # fmt: skip
def test_no_breach(course, grader, code):
    result = grader.grade("lab", "s", with_code(course, lab=code))
    assert not lost(result) and not result["notes"]


def test_a_breach_on_hidden_inputs_alone_tells_nothing_of_them(course, grader):
    public = [float(case.args[0].sum()) for case in grader.public("lengths").cases()]
    code = f"def lengths(X): return (X * X).sum(1) if X.sum() in {public} else [r @ r for r in X]"
    broken = question(grader.grade("lab", "s", with_code(course, lab=code)), "lengths")
    assert (broken["score"], broken["public_feedback"]) == (0, "")
    assert "Use no loops" in broken["hint"] and "line" not in broken["feedback"]


def test_slow_code_loses_the_timed_check(course, grader):
    slow = question(grader.grade("lab", "s", with_code(course, lab=SLOW)), "gaps")
    assert (slow["score"], slow["mistake"]) == (7.5, "too-slow")
    assert "over 5 times as long" in slow["hint"]


def test_the_limit_grows_with_the_references_time(tmp_path):
    small_course(tmp_path)
    edit(tmp_path / "solutions/lab.py", "return abs(", "sum(range(9_000_000))\n    return abs(")
    course = load_course(tmp_path)
    twice = "def gaps(x, right=gaps): return right(x) * 0 + right(x)"
    with Grader(course) as grader:
        assert not lost(grader.grade("lab", "s", with_code(course, lab=twice)))


def test_builds_repeat_until_the_solution_changes(tmp_path):
    first = make_zips(small_course(tmp_path))
    assert make_zips(load_course(tmp_path)) == first
    timings = tmp_path / "assignments/lab/timings/gaps.json"
    before = timings.read_text()
    edit(tmp_path / "solutions/lab.py", "return abs(", "return np.abs(")
    make_zips(load_course(tmp_path))
    assert timings.read_text() != before


def test_the_stub_states_the_rules(course):
    stubs = {}
    exec(course.stubs["lab"], stubs)
    said = {name: words(inspect.getdoc(stubs[name])) for name in NAMES}
    assert said["lengths"].startswith("Give each row's squared length. It may use squares. Rules: ")
    assert "Use no loops" in said["lengths"] and "Rules" not in said["squares"]
    assert "Do not use np.polyfit, numpy.linalg.lstsq, sorted" in said["line"]
    assert "at most 5 times" in said["gaps"]


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("assignments/lab/checks.py", "np.polyfit", "np.polyfitt", "Did you mean np.polyfit?"),
        ("assignments/lab/checks.py", '"sorted"', '"np.linalg"', "Name each routine"),
        ("assignments/lab/checks.py", "forbid=FORBID", 'forbid="sum"', "a list of names"),
        ("assignments/lab/checks.py", "time_limit=5", "time_limit=1", "2 or more"),
        ("solutions/lab.py", "squares(X).sum(axis=1)", "[r @ r for r in X]", "allows no loops"),
    ],
)
def test_an_authors_slip_stops_the_build(tmp_path, file, old, new, said):
    small_course(tmp_path)
    edit(tmp_path / file, old, new)
    assert said in words(run("gradkit", "build", cwd=tmp_path, status=1))


def test_a_function_with_rules_needs_a_docstring(tmp_path):
    small_course(tmp_path)
    edit(tmp_path / "solutions/lab.py", '    """Fit a line."""\n', "")
    with pytest.raises(UserError, match="line has rules, so it needs a docstring"):
        submission(load_course(tmp_path), unfinished=["line"])


def test_verify(course):
    shown = run("gradkit", "verify", "lengths", "line", "gaps", "--quick", cwd=course.root)
    assert "No misses." in shown


def test_check_py(course, dist, tmp_path):
    folder = student_folder(dist, tmp_path, submission(course))
    run(sys.executable, "check.py", cwd=folder)
    with (folder / "lab.py").open("a") as file:
        file.write(f"{LOOP}\n{SLOW}\n")
    for name, said in [("lengths", "allows no loops"), ("gaps", "over 5 times")]:
        assert said in words(run(sys.executable, "check.py", name, cwd=folder, status=1))
    run(sys.executable, "check.py", "longest", cwd=folder)


def test_otter_run(course, dist, tmp_path):
    fit = "from numpy import polyfit as p\ndef line(x, y): return p(x, y, 1)"
    sources = with_code(course, lab=f"{LOOP}\n{SLOW}\n{fit}")
    expected = dict.fromkeys(NAMES, 10) | {"lengths": 0, "line": 0, "gaps": 7.5}
    assert otter_scores(dist, "lab", sources, tmp_path) == expected
