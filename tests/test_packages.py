"""`packages` in course.toml, and tables as arguments and results."""

import json
import os
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gradkit.core import wire
from gradkit.core.compare import agrees, leaves
from gradkit.core.display import show, source
from gradkit.core.errors import UserError
from gradkit.core.imports import with_imports
from gradkit.core.reply import Invocation
from gradkit.core.values import from_wire, to_wire
from gradkit.execution.launcher import Launcher
from gradkit.execution.submission import CompiledSubmission
from gradkit.instructor.course.samples import submission
from gradkit.instructor.grader import Grader
from helpers import (
    NO_LANDLOCK,
    gradescope,
    lost,
    question,
    run,
    run_autograder,
    scores,
    with_body,
    words,
)
from small_courses import otter_scores, student_folder, write_course

SALES = (
    'packages = ["pandas"]',
    ["fill", "city_means"],
    '''
    import pandas as pd

    def fill(table):
        """Put 0 for each missing price."""
        ...
        return table.fillna({"price": 0})

    def city_means(table):
        """Give each city's mean price, with 0 for a missing one."""
        ...
        return fill(table).groupby("city")["price"].mean()
    ''',
    """
    import pandas as pd
    import sales
    from gradkit.authoring import Check, Question

    def table(r, n):
        cities = [["Oslo", "Lima", None][k] for k in [1, 0, 2, *r.labels(n, 2)]]
        return pd.DataFrame({"city": cities, "price": [None, *r.uniform(1, 9, n + 2)]})

    CHECK = Check("tables", table, [1, 20])
    QUESTIONS = [Question(sales.fill, CHECK), Question(sales.city_means, CHECK)]
    """,
)


def one_function(name, extra, imports, expression):
    solution = f'{imports}\n\ndef {name}_of(x):\n    """Text."""\n    ...\n    return {expression}'
    checks = (
        f"import {name}\nfrom gradkit.authoring import Check, Question\n"
        f"QUESTIONS = [Question({name}.{name}_of, Check('values', lambda r: r.normal(3)))]"
    )
    return extra, [f"{name}_of"], solution, checks


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    frame = "sales.pd.DataFrame({'price': x})"
    return write_course(
        tmp_path_factory.mktemp("course"),
        sales=SALES,
        plain=one_function("plain", "", "import numpy as np", "-x"),
        later=one_function("later", "", "import sales", f"sales.fill({frame})"),
        curve=one_function("curve", 'packages = ["scipy"]', "import scipy", "scipy.special.erf(x)"),
    )


@pytest.fixture(scope="module")
def grader(course):
    with Grader(course) as grader:
        yield grader


@pytest.fixture(scope="module")
def dist(course):
    run("gradkit", "build", "--out", course.root / "dist", cwd=course.root)
    return course.root / "dist"


TABLES = [
    pd.DataFrame({"a": [1, 2], "b": ["x", None], 3: [0.5, np.nan], "d": [True, False]}, ["p", "q"]),
    pd.DataFrame({"n": pd.array([1, None]), "c": pd.Categorical(["u", "v"]), "e": np.nan}),
    pd.DataFrame({"k": ["a", "b"], "j": [1, 2], "v": 1.5}).groupby(["k", "j"]).agg(["min", "max"]),
    pd.Series(np.arange(99.0), pd.date_range("2020-01-01", periods=99).tolist(), name="price"),
    pd.Series(pd.to_datetime(["2020-01-01", None], utc=True)),
]


@pytest.mark.parametrize("table", TABLES)
def test_a_table_survives_the_trip(table):
    sent = wire.decode(wire.encode(to_wire(table)))
    check = pd.testing.assert_series_equal if table.ndim == 1 else pd.testing.assert_frame_equal
    check(from_wire(sent, {}), table)
    assert agrees(to_wire(eval(source(sent))), sent)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda t: t.assign(a=t.a + 1e-9), ""),
        (lambda t: t.assign(a=t.a + 1e-3), "has 1.001 at row 'p' in column 'a', but should have 1"),
        (
            lambda t: t.fillna({"b": "None"}),
            "has 'None' at row 'q' in column 'b', but should have a missing value",
        ),
        (
            lambda t: t.fillna({3: 0}),
            "has 0 at row 'q' in column 3, but should have a missing value",
        ),
        (lambda t: t.reset_index(drop=True), "has the label 0 at position 0 of its index, not 'p'"),
        (lambda t: t[["a"]], "has the columns ['a'], but should have ['a', 'b', 3, 'd']"),
        (lambda t: t[:1], "has 1 rows, but should have 2"),
        (lambda t: t.a, "is a Series, but should be a DataFrame"),
        (lambda t: t.to_numpy(), "should be a DataFrame"),
    ],
)
def test_the_first_difference_between_tables_is_named(change, said):
    (leaf,) = leaves(to_wire(change(TABLES[0])), to_wire(TABLES[0]))
    assert (leaf.table_difference(), leaf.agrees()) == (said, not said)


def test_a_table_is_shown_and_a_series_may_stand_for_an_array():
    assert words(show(to_wire(TABLES[0]))).endswith("a b 3 d p 1 x 0.5 True q 2 NaN NaN False")
    assert agrees(to_wire(pd.Series([1.0, 2.0])), np.array([1, 2]))
    assert not agrees(to_wire(pd.Series(["1", "2"])), np.array([1, 2]))


@pytest.mark.parametrize(
    "marker",
    [
        {"table": [True, [[None, [0], ""]], []]},
        {"table": [False, [], []]},
        {"table": [False, [[None, [0], ""]], [["a", [1, 2], ""]]]},
        {"table": [False, [[None, [[0]], ""]], []]},
        {"table": [False, [[None, [10**400], ""]], []]},
        {"tensor": [[1], "float32", False]},
        {"tensor": [{"f": [0]}, "load", False]},
    ],
)
def test_a_malformed_table_or_tensor_is_refused(marker):
    text = json.dumps(marker).encode()
    with pytest.raises(wire.WireError):
        wire.decode(wire.HEADER.pack(wire.MAGIC, len(text), 0) + text)


def test_a_package_is_for_its_assignment_and_those_that_call_it(course, grader):
    assert course.packages == {
        "sales": ["pandas"],
        "plain": [],
        "later": ["pandas"],
        "curve": ["scipy"],
    }
    for name in course.packages:
        assert not lost(grader.grade(name, "s", submission(course)))
    for name, package, allowed in [
        ("plain", "pandas", "NumPy"),
        ("curve", "pandas", "NumPy, SciPy"),
        ("later", "scipy", "NumPy, pandas"),
    ]:
        for body in (
            f"import {package}; {package}.f()",
            f"import importlib; importlib.import_module('{package}')",
        ):
            (result,) = grader.grade(name, "s", with_body(course, f"{name}_of", body))["questions"]
            assert (result["score"], result["mistake"]) == (0, "forbidden-package")
            assert f"allows {allowed} and the standard library" in result["hint"]


def test_the_sandbox_opens_the_package_and_nothing_beside_it(course, grader):
    def can_open(name, path):
        opened = f"ctypes.CDLL(None).open({bytes(path)!r}, 0)"
        body = f"import ctypes; assert {opened} >= 0; return right(x)"
        return not lost(grader.grade(name, "s", with_body(course, f"{name}_of", body)))

    assert can_open("later", Path(pd.__file__))
    assert not can_open("later", Path(pytest.__file__))
    assert not can_open("plain", Path(pd.__file__))


@pytest.mark.parametrize("fork", [True, False])
def test_importing_a_package_costs_no_time_or_memory(grader, fork):
    limits = grader.limits | {"cpu_seconds": 0.15, "memory_mb": 40}
    code = b"import pandas, scipy.stats\ndef f(): return scipy.stats.norm.cdf(pandas.Series([0]))"
    with closing(Launcher("full", fork)) as launcher:
        compiled = CompiledSubmission(launcher, limits, {"f": "work"}, {"work": code})
        with compiled.session("work", 0.15, packages=["pandas", "scipy"]) as session:
            (reply,) = session.call([Invocation("f", [])], hidden=False)
    assert agrees(reply.value, [0.5]), (reply.fault, compiled.notes)


def test_mistakes_with_tables_are_explained_and_cost_once(course, grader):
    result = grader.grade(
        "sales", "s", with_body(course, "fill", "return table.fillna({'price': 1})")
    )
    assert lost(result) == {"fill"}
    assert "has 1 at row 0 in column 'price', but should have 0" in question(result, "fill")["hint"]
    assert "a DataFrame of shape" in question(result, "fill")["feedback"]
    assert question(result, "city_means")["served"] == ["fill"]
    in_place = "table['price'] = table['price'].fillna(0); return table"
    result = grader.grade("sales", "s", with_body(course, "fill", in_place))
    assert question(result, "fill")["mistake"] == "argument-changed"


def test_a_copy_of_the_package_is_not_handed_in():
    files = {"work": b"import pandas, mine", "pandas/__init__": b"", "mine": b""}
    assert with_imports(["work"], files.get, ["pandas"]).keys() == {"work", "mine"}


def test_an_unknown_package_is_an_error(tmp_path):
    with pytest.raises(UserError, match=r"line 6: .* not pytorch\. Did you mean torch\?"):
        write_course(tmp_path, sales=('packages = ["pytorch"]', *SALES[1:]))


def test_verify(course):
    assert "No misses." in run("gradkit", "verify", "sales", "--seeds", 2, cwd=course.root)


def test_check_py(course, dist, tmp_path):
    folder = student_folder(dist, tmp_path, with_body(course, "city_means", "return fill(table)"))
    shown = words(run(sys.executable, "check.py", "sales", cwd=folder, status=1))
    assert "The result is a DataFrame, but should be a Series." in shown
    assert "Oslo" in run(sys.executable, "check.py", "--debug", "fill", cwd=folder)

    lacking = "import runpy, sys; sys.modules['pandas'] = None; "
    lacking += "runpy.run_path('check.py', run_name='__main__')"
    assert "-m pip install pandas" in run(
        sys.executable, "-c", lacking, "sales", cwd=folder, status=2
    )
    run(sys.executable, "-c", lacking, "plain", cwd=folder)


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_the_jail_holds_the_package_too(course, dist, tmp_path):
    root = gradescope(dist / "sales-autograder.zip", tmp_path / "autograder", submission(course))
    assert scores(run_autograder(root, NO_LANDLOCK)) == {"fill": 10, "city_means": 10}


def test_otter_run(course, dist, tmp_path):
    sources = with_body(course, "fill", "return table")
    assert otter_scores(dist, "sales", sources, tmp_path) == {"fill": 0, "city_means": 10}
    with zipfile.ZipFile(dist / "curve-autograder.zip") as archive:
        pins = archive.read("requirements.txt").decode()
    assert "\nscipy==" in pins and "\npandas==" in pins and "torch" not in pins
