"""Classes and caches, graded by steps. The course is examples/kinds."""

import sys

import pytest

from example_courses import example_course
from gradkit.core.errors import UserError
from gradkit.grading.question import grade_question
from gradkit.instructor.course.loader import load_course
from gradkit.instructor.course.samples import submission
from gradkit.instructor.grader import Grader
from gradkit.instructor.release.release import Release
from helpers import edit, lost, question, run, words
from small_courses import otter_scores, student_folder, write_course

# Right, but with names and a cache that are not the reference's.
OWN_WAY = b"""
import numpy as np

class BatchNorm:
    def __init__(self, size, momentum=0.1, eps=1e-5):
        self.momentum, self.eps, self.training, self.cache = momentum, eps, True, None
        self.gamma, self.beta = np.ones(size), np.zeros(size)
        self.running_mean, self.running_var = np.zeros(size), np.ones(size)

    def forward(self, x):
        if not self.training:
            unit = (x - self.running_mean) / (self.running_var + self.eps) ** 0.5
            return self.gamma * unit + self.beta
        m = self.momentum
        self.running_mean = (1 - m) * self.running_mean + m * x.mean(0)
        self.running_var = (1 - m) * self.running_var + m * x.var(0)
        self.cache = {"x": x, "std": (x.var(0) + self.eps) ** 0.5}
        return self.gamma * (x - x.mean(0)) / self.cache["std"] + self.beta

    def backward(self, dy):
        x, std = self.cache["x"], self.cache["std"]
        unit = (x - x.mean(0)) / std
        self.dgamma, self.dbeta = (dy * unit).sum(0), dy.sum(0)
        return self.gamma / std * (dy - dy.mean(0) - unit * (dy * unit).mean(0))
"""
OWN_CACHE = b"""
import numpy as np

class Cache:
    pass

def dense_forward(x, W, config):
    config["seen"] = config["seen"] + x.shape[0]
    cache = Cache()
    cache.x, cache.W, cache.gate = x, W, lambda: np.where(x @ W > 0, 1, config["slope"])
    return cache.gate() * (x @ W), cache

def dense_backward(upstream, cache):
    inner = cache.gate() * upstream
    return dict(W=cache.x.T @ inner, x=inner @ cache.W.T)
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return example_course(tmp_path_factory.mktemp("objects") / "course", "kinds")


@pytest.fixture(scope="module")
def grader(root):
    with Grader(load_course(root)) as grader:
        yield grader


def work(grader, module="", old="", new=""):
    sources = submission(grader.course) | {"normalise": OWN_WAY, "pairs": OWN_CACHE}
    if module:
        assert old.encode() in sources[module]
        sources[module] = sources[module].replace(old.encode(), new.encode(), 1)
    return sources


def grade(grader, *change):
    return grader.grade("kinds", "sample-01", work(grader, *change))


def test_a_cache_and_private_attributes_may_have_any_form(grader):
    assert lost(grade(grader)) == set()


@pytest.mark.parametrize(
    ("module", "old", "new", "costs"),
    [
        ("normalise", "np.ones(size), np.zeros(size)", "np.ones(size), None", "BatchNorm.__init__"),
        ("normalise", "np.zeros(size), np.ones(size)", "np.zeros(size), 0", "BatchNorm.__init__"),
        ("normalise", "eps=1e-5):", "eps=1e-5)", "BatchNorm.__init__"),
        ("normalise", "m * x.var(0)", "m * x.var(0, ddof=1)", "BatchNorm.forward"),
        ("normalise", '["std"] + self.beta', '["std"]', "BatchNorm.forward"),
        ("normalise", '["std"] + self.beta', '["std"] + self.bet', "BatchNorm.forward"),
        ("normalise", "(dy * unit).mean(0))", "(dy * unit).mean(0)", "BatchNorm.backward"),
        ("normalise", "    def backward", "   def backward", "BatchNorm.backward"),
        ("normalise", "def backward", "def backwards", "BatchNorm.backward"),
        ("normalise", "unit = (x - x.mean(0)) / std", "while True: pass", "BatchNorm.backward"),
        ("normalise", "dy.sum(0)", "dy.mean(0)", "BatchNorm.backward"),
        ("pairs", "+ x.shape[0]", "+ 1", "dense_forward"),
        ("pairs", "cache.gate() * (x @ W)", "x @ W", "dense_forward"),
        (
            "pairs",
            "    return cache.gate() * (x @ W)",
            "    cache.x = 2 * x\n    return cache.gate() * (x @ W)",
            "dense_backward",
        ),
        ("pairs", "dict(W=", "dict(dW=", "dense_backward"),
        ("scalars", "+= self.data * product", "+= other.data * product", "Value.__mul__"),
        ("scalars", "other.grad += total", "other.grad = total", "Value.__add__"),
        ("scalars", "total.pass_back = pass_back", "total.pass_back = (pass_back", "Value.__add__"),
        ("scalars", "if value not in order:", "if True:", "Value.backward"),
        ("scalars", "reversed(order)", "order", "Value.backward"),
        ("scalars", "self.grad = 1.0", "self.grad = = 1.0", "Value.backward"),
        ("scalars", "order = []", "raise NotImplementedError", "Value.backward"),
    ],
)
def test_a_slip_or_syntax_error_in_one_method_spares_the_others(grader, module, old, new, costs):
    assert lost(grade(grader, module, old, new)) == {costs}


def test_a_wrong_method_does_not_hide_a_second(grader):
    sources = work(grader, "scalars", "+= self.data * product", "+= other.data * product")
    sources["scalars"] = sources["scalars"].replace(b"reversed(order)", b"order")
    sources["normalise"] = OWN_WAY.replace(b'["std"] + self.beta', b'["std"]').replace(
        b"dy.sum(0)", b"dy.mean(0)"
    )
    both = {"Value.__mul__", "Value.backward", "BatchNorm.forward", "BatchNorm.backward"}
    assert lost(grader.grade("kinds", "sample-01", sources)) == both


def test_the_methods_that_a_wrong_one_spoils_do_not_excuse_it(tmp_path):
    root = example_course(tmp_path / "course", "kinds")
    easy = "lambda a, b: a, add, mul], points"  # an entry that every `backward` passes
    edit(root / "assignments" / "kinds" / "value.py", "add, mul], points", easy)
    with Grader(load_course(root)) as grader:
        assert lost(grade(grader, "scalars", "reversed(order)", "order")) == {"Value.backward"}


def test_a_syntax_error_spares_an_alias_after_it(grader):
    sources = work(grader, "scalars", "self.grad = 1.0", "self.grad = = 1.0")
    sources["scalars"] = sources["scalars"].replace(b"def __mul__", b"def times")
    sources["scalars"] += b"    __mul__ = times\n"
    assert lost(grader.grade("kinds", "s", sources)) == {"Value.backward"}


def test_check_py_does_not_blame_a_method_for_one_that_it_needs(grader):
    def check(*change):
        checking = grader.checking(grader.edited(work(grader, "scalars", *change)))
        return [grade_question(checking, f"Value.{name}", 1) for name in ("__add__", "backward")]

    add, backward = check("order = []", "raise NotImplementedError\n        pass")
    assert (add["state"], backward["state"]) == ("waiting", "not started")
    add, backward = check("reversed(order)", "order")
    assert "also use your Value.backward" in words(add["feedback"])
    assert backward["state"] == "wrong"


def test_kept_data_is_read_at_the_end_and_a_method_can_have_rules(tmp_path):
    solution = '''
    class Descent:
        def __init__(self, w):
            self.w = w  # GIVEN
        def step(self, grad):
            """Change w in place."""
            # BEGIN SOLUTION
            self.w -= grad
            # END SOLUTION
    '''
    checks = """
    import lab
    from gradkit.authoring import Question, Steps, keep

    def steps(r, m):
        w = keep(r.normal(3))
        m.Descent(w).step(r.normal(3))
        return w

    QUESTION = Question(lab.Descent.step, Steps("in place", steps), loops=False)
    """
    course = write_course(tmp_path, lab=("", ['"Descent.step"'], solution, checks))
    with Grader(course) as grader:
        for body, mistake in [
            ("self.w[:] = self.w - grad", None),
            ("self.w = self.w - grad", ""),
            ("for i in range(3): self.w[i] -= grad[i]", "broken-rule"),
        ]:
            sources = {"lab": submission(course)["lab"].replace(b"self.w -= grad", body.encode())}
            (result,) = grader.grade("lab", "s", sources)["questions"]
            assert result["score"] == (10 if mistake is None else 0)
            assert not mistake or result["mistake"] == mistake


@pytest.mark.parametrize(
    ("module", "old", "new", "costs"),
    [
        ("pairs", b"(x, W, slopes)", b"(x, W, slopes > 0.9)", "dense_backward"),
        (
            "normalise",
            b"        return self.gamma * self._unit",
            b"        self._spread = var\n        return self.gamma * self._unit",
            "BatchNorm.backward",
        ),
        ("normalise", b"x.var(axis=0)", b"x.var(axis=0, ddof=1)", "BatchNorm.forward"),
    ],
)
def test_a_wrong_cache_with_the_references_names_costs_just_once(grader, module, old, new, costs):
    sources = submission(grader.course)
    sources[module] = sources[module].replace(old, new)
    assert lost(grader.grade("kinds", "sample-01", sources)) == {costs}


def test_a_method_whose_cache_is_spoilt_is_not_called_wrong(grader):
    result = grade(grader, "normalise", "(x.var(0) + self.eps) ** 0.5", "x.var(0)")
    backward = question(result, "BatchNorm.backward")
    assert (backward["state"], backward["hint"]) == ("waiting", "")
    assert "Fix BatchNorm.forward" in words(backward["feedback"])


@pytest.mark.parametrize("text", [b"", b"BatchNorm = 3", b"class BatchNorm: pass", None])
def test_without_the_class_no_method_earns_a_point(grader, text):
    stub = grader.course.stubs["normalise"].encode()
    result = grader.grade(
        "kinds", "s", work(grader) | {"normalise": stub if text is None else text}
    )
    methods = [each for each in result["questions"] if each["name"].startswith("BatchNorm")]
    assert [each["score"] for each in methods] == [0, 0, 0]


def test_a_failure_shows_the_shortest_steps_and_they_show_it_again(grader):
    change = "normalise", "(1 - m) * self.running_mean + m * x.mean(0)", "x.mean(0)"
    feedback = question(grade(grader, *change), "BatchNorm.forward")["feedback"]
    assert "norm.training = False" in feedback and "training = True" not in feedback

    change = "normalise", "dy.sum(0)", "dy.mean(0)"
    feedback = question(grade(grader, *change), "BatchNorm.backward")["feedback"]
    steps = feedback.split("The shortest steps that show it:\n")[1].split("\n\n")[0].splitlines()
    assert not any("gamma" in line for line in steps)  # dbeta does not depend on it.
    scope = {}
    exec(work(grader, *change)["normalise"], scope)
    exec("\n".join(line.strip() for line in steps), scope)
    assert (
        f"your norm.dbeta array ({len(scope['norm'].dbeta)},) [{scope['norm'].dbeta[0]:.8g},"
        in words(feedback)
    )


def test_the_example_passes_verify_check_py_and_otter(root, grader, tmp_path):
    assert "No misses." in run("gradkit", "verify", "--seeds", 3, cwd=root)
    run("gradkit", "build", cwd=root)
    sources = work(grader, "normalise", "dy.sum(0)", "dy.mean(0)")
    folder = student_folder(root / "dist", tmp_path / "student", sources)
    screen = run(sys.executable, "check.py", "BatchNorm", cwd=folder, status=1)
    assert "BatchNorm.backward: wrong  (normalise.py, line 20)" in screen
    assert "dx = norm.backward(upstream)" in screen
    assert "effect_of_batch_size: answered" in run(
        sys.executable, "check.py", "effect_of_batch_size", cwd=folder
    )
    debugged = run(
        sys.executable, "check.py", "--debug", "BatchNorm.backward", cwd=folder, status=1
    )
    assert "Compared: [dx, norm.dgamma, norm.dbeta]" in debugged
    direct = grader.grade("kinds", "sample-01", sources)["questions"]
    by_otter = otter_scores(root / "dist", "kinds", sources, tmp_path)
    assert by_otter == {each["name"]: each["score"] for each in direct}


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("dense_pair", 'keep({"slope": r.number(0.1, 0.5), "seen": 0})', '{"slope": 1, "seen": 0}',
         "the reference changes config"),
        ("dense_pair", 'return out, config["seen"]', "return out, 3", "come from the module"),
        ("dense_pair", 'return out, config["seen"]', "return out or 1", "cannot branch"),
        ("value", "chain, [mul]", "chain, [add]", "never use Value.__mul__"),
        ("value", "Question(Value.__add__,", "Question(Value,", "such as Value.__init__"),
    ],
)  # fmt: skip
def test_steps_that_could_not_test_anything_are_refused(tmp_path, file, old, new, message):
    root = example_course(tmp_path / "course", "kinds")
    edit(root / "assignments" / "kinds" / f"{file}.py", old, new)
    with pytest.raises(UserError, match=message):
        course = load_course(root)
        for name in course.assignment("kinds").points:
            course.suite(name)


def test_a_method_that_steps_need_cannot_be_dropped_in_silence(tmp_path):
    root = example_course(tmp_path / "course", "kinds")
    edit(root / "assignments" / "course.toml", '"BatchNorm.forward" = 12', "")
    with pytest.raises(UserError, match=r"BatchNorm\.backward needs BatchNorm\.forward"):
        Release(load_course(root))
