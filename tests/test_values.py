"""Dicts, long text, long lists and keyword arguments, from comparison to a real worker."""

import copy
import textwrap
from contextlib import closing, contextmanager

import numpy as np
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from gradkit.core.compare import agrees, label, leaves
from gradkit.core.display import show, source
from gradkit.core.forms import conform, form_of
from gradkit.core.reply import Invocation
from gradkit.core.values import iter_leaves, map_leaves, to_wire
from gradkit.core.wire import Opaque
from gradkit.execution.in_process import InProcessExecutor
from gradkit.execution.launcher import Launcher
from gradkit.execution.messages import StandIn
from gradkit.execution.submission import CompiledSubmission
from gradkit.grading.servers import ReferenceServer

LIMITS = {
    "cpu_seconds": 5,
    "memory_mb": 500,
    "files_mb": 1,
    "threads": 4,
    "returned_mb": 30,
    "printed_kb": 1,
}
floats = st.floats(-100, 100)
results = st.recursive(
    floats | st.text(max_size=5) | arrays(float, array_shapes(max_side=2), elements=floats),
    lambda inner: (
        st.lists(inner, min_size=1, max_size=3)
        | st.dictionaries(st.text(max_size=2) | st.integers(0, 9), inner, min_size=1, max_size=3)
    ),
    max_leaves=6,
)


@seed(1)
@given(results, st.data())
def test_one_changed_leaf_is_found_and_rounding_is_forgiven(value, data):
    expected = [value]
    got = map_leaves(lambda leaf: leaf if isinstance(leaf, str) else leaf + 1e-8, expected)
    assert agrees(got, expected)
    path, leaf = data.draw(st.sampled_from(list(iter_leaves(expected))))
    holder = got
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = leaf + ("!" if isinstance(leaf, str) else 1e-3)
    assert [each.path for each in leaves(got, expected) if not each.agrees()] == [path]
    assert agrees(got, expected, tolerance=1e-2) != isinstance(leaf, str)


def test_dicts_agree_in_any_order_but_only_with_the_same_keys():
    expected = {"grads": {"dW": 1.0, 2: 2.0}}
    assert agrees({"grads": {2: 2.0, "dW": 1.0}}, expected)
    for wrong in [{"dW": 1.0}, {"dW": 1.0, "2": 2.0}, {"dW": 1.0, 2: 2.0, 3: 0}, [1.0, 2.0]]:
        (leaf,) = leaves({"grads": wrong}, expected)
        assert leaf.path == ("grads",)
        assert not leaf.agrees()
    assert label(None, ("dW", 0)) == ("result['dW'][0]", 0)
    assert label(["out", "cache"], (1, "x")) == ("cache['x']", 0)
    assert isinstance(to_wire({(1, 2): 3}), Opaque)


@pytest.mark.parametrize("length", [16, 17, 100])
def test_the_length_of_a_list_changes_no_verdict(length):
    expected = to_wire([float(n) for n in range(length)])
    assert isinstance(expected, list)
    assert agrees(np.arange(length), expected)
    assert agrees([np.array([n]) for n in range(length)], expected)
    assert agrees([np.array([0]), *range(1, length)], expected)
    assert not agrees([*expected[:-1], 0.5], expected)
    assert not agrees(expected[:-1], expected)
    assert not agrees(np.arange(length).reshape(1, -1), expected)


def test_a_dict_takes_the_form_of_the_references():
    form = form_of({"dW": np.zeros(2), "shape": (1, 2)})
    result = conform({"dW": [1, 2], "shape": [3, 4], "more": "x"}, form)
    assert (result["dW"].dtype, result["shape"], result["more"]) == (float, (3, 4), "x")


def test_dicts_and_long_text_are_shown():
    value = {"lr": 0.5, 1: [np.ones(2)]}
    assert show(value) == "{'lr': 0.5, 1: [[1, 1]]}"
    assert agrees(eval(source(value)), value)
    assert show("a" * 999 + "z").endswith("az' (1,000 characters)")


@pytest.fixture(scope="module", params=["forked", "spawned", "in process"])
def executor(request, tmp_path_factory):
    if request.param == "in process":
        yield InProcessExecutor(tmp_path_factory.mktemp("modules"))
    else:
        with closing(Launcher("none", fork=request.param == "forked")) as launcher:
            yield launcher


def compiled(executor, text):
    sources = {"work": textwrap.dedent(text).encode()}
    return CompiledSubmission(executor, LIMITS, {"f": "work", "g": "work"}, sources)


def reply_to(executor, text, *args, keywords=()):
    with compiled(executor, text).session("work", 5) as session:
        return session.call([Invocation("f", list(args), keywords)], hidden=False)[0]


def test_keywords_and_a_changed_dict(executor):
    text = "def f(x, a=0, *, config): config['steps'] += 1; return {'sum': x + a, **config}"
    config = {"steps": 1, 7: np.ones(2)}
    reply = reply_to(executor, text, 2, copy.deepcopy(config), keywords=("config",))
    assert agrees(reply.value, {**config, "sum": 2, "steps": 2})
    assert reply.changed == (1,)
    assert reply_to(executor, "def f(a, b): b['new'] = 1", config, config).changed == (1,)


def test_a_function_argument_calls_back(executor):
    reply = reply_to(executor, "def f(config): return config['fn'](-3.0)", {"fn": abs})
    assert (reply.value, len(reply.callbacks)) == (3.0, 1)


def test_text_and_lists_may_be_longer_than_the_limit_on_json(executor):
    text = "def f(n): return 'é' * 10 * n + '!', [k / 3 for k in range(n)], list(range(n))"
    n = 300_000
    expected = ["é" * 10 * n + "!", [k / 3 for k in range(n)], list(range(n))]
    assert reply_to(executor, text, n).value == expected


def test_a_session_stays_secret(executor):
    submission = compiled(executor, "def f(): pass\n1 / 0")
    with submission.session("work", 5) as session:
        assert submission.notes
        submission.notes.clear()
        session.call([Invocation("f", [])], hidden=True)
        session.call([Invocation("f", [])], hidden=False)
        session.reload(5)
    assert not submission.notes


@contextmanager
def standing_in(student):
    with closing(Launcher("none")) as launcher:
        reference = compiled(launcher, "def g(x, a=1, *, b=2): return {'all': (x, a, b)}")
        stand_in = StandIn(
            "g", ["x", "a", "b"], form_of({"all": (1, 1, 1)}), False, True, ("a", "b")
        )
        with (
            closing(ReferenceServer(lambda: reference, "work", 5)) as server,
            compiled(launcher, student).session("work", 5, [stand_in], server) as session,
        ):
            yield session


@pytest.mark.parametrize(
    ("signature", "arguments", "seen"),
    [
        ("x, a=9, *, b=9", "0", (0, 1, 2)),
        ("x, a=9, *, b=9", "0, b=5", (0, 1, 5)),
        ("y, c=9, *, b=9", "b=5, c=4, y=3", (3, 4, 5)),
        ("x, a=9, *, b=9, verbose=False", "0, 4, verbose=True", (0, 4, 2)),
    ],
)
def test_a_stand_in_has_the_references_defaults(signature, arguments, seen):
    student = f"def g({signature}): return 0\ndef f(): return repr(g({arguments})['all'])"
    with standing_in(student) as session:
        assert session.call([Invocation("f", [])], hidden=False)[0].value == repr(seen)
