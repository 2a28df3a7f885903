"""Files as students really save them, and faults that must cost only what they touch."""

import pytest

from gradkit.execution.launcher import Launcher
from gradkit.instructor.course.samples import submission
from gradkit.instructor.grader import Grader
from helpers import lost, question, with_body, with_code, words


@pytest.fixture(scope="module")
def grader(course):
    with Grader(course) as grader:
        grader.limits["cpu_seconds"] = 0.7
        yield grader


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("    ", "\t").encode(),
        lambda text: f"# café 🙂\n{text}".encode(),
        lambda text: f"# café\n{text}".encode("cp1252"),
        lambda text: (
            f"from __future__ import annotations\ndef f(x: Unknown): pass\n{text}".encode()
        ),
    ],
    ids=["bom", "crlf", "cr", "tabs", "emoji", "cp1252", "future"],
)
def test_any_way_of_saving_a_file(course, grader, save):
    sources = {module: save(text.decode()) for module, text in submission(course).items()}
    result = grader.grade("hw1", "sample-01", sources)
    assert (result["score"], result["notes"]) == (100, [])


@pytest.mark.parametrize(
    "code",
    [
        "import torch, matplotlib.pyplot as plt\nfrom scipy.special import *",
        "import torch\ndef helper(x: torch.Tensor | None): pass",
        "try:\n    import scipy\n    sigmoid = scipy.special.expit\nexcept ImportError:\n    pass",
        "np.seterr(all='raise'); np.random.seed(0)",
        "import warnings; warnings.filterwarnings('error')",
        "print('hello' * 10**6); import sys; sys.stdout.reconfigure(encoding='utf-8')",
        "if __name__ == '__main__':\n    while True: pass",
        "sigmoid = np.vectorize(sigmoid)",
        "old = softmax\ndef softmax(a):\n    import pandas\n    breakpoint()\n    return old(a)",
        "from losses import one_hot",
        "import decimal, fractions, statistics, dataclasses, typing, logging, random, unittest\n"
        "import numpy.typing, numpy.testing, numpy.polynomial, numpy.ma, numpy.fft",
        "np.savez_compressed('cache.npz', a=np.ones(3)); open('log.txt', 'a').write('hi')",
    ],
)
def test_harmless_top_level_code_goes_unremarked(course, grader, code):
    result = grader.grade("hw1", "sample-01", with_code(course, outputs=code))
    assert (result["score"], result["notes"]) == (100, [])


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import matplotlib.pyplot as plt; plt.show()", "uses matplotlib"),
        ("name = input()", "EOFError"),
        ("data = np.load('absent.npy')", "FileNotFoundError"),
        ("exit()", ""),
        ("import sys; sys.exit(3)", "ended the program"),
        ("import os; os._exit(3)", "ended the program"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        ("while True: pass", "CPU time"),
        ("import time; time.sleep(999)", "stood still"),
        ("%matplotlib inline", "only in a notebook"),
        ("!pip install numpy", "only in a notebook"),
        ("print 'hello'", "SyntaxError"),
        ("EPS = np.float_(1e-9)", "NumPy has removed"),
        ("softmax = softmax(np.ones((1, 2)))", "replaces the function softmax"),
    ],
)
def test_a_failing_top_level_statement_is_reported_and_costs_nothing(course, grader, code, cause):
    sources = with_code(course, outputs=code)
    result = grader.grade("hw1", "sample-01", sources)
    (note,) = result["notes"]
    assert result["score"] == 100
    assert note.startswith(f"outputs.py, line {len(sources['outputs'].splitlines())} ")
    assert cause in note


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("return np.exp(a", "syntax-error"),
        ("return a +* 2", "syntax-error"),
        ("x = '''unterminated", "syntax-error"),
        ("return undefined", "exception"),
        ("return np.Inf", "removed-from-numpy"),
        ("import scipy.special; return scipy.special.softmax(a, 1)", "forbidden-package"),
        ("while True: pass", "timeout"),
        ("raise SystemExit", "exit"),
        ("import os; os._exit(0)", "exit"),
        ("import ctypes; ctypes.string_at(0)", "crash"),
        ("return np.ones(10**9)", "memory"),
        ("return softmax(a)", "exception"),
    ],
)
def test_a_fault_costs_one_question_and_gives_file_and_line(course, grader, body, mistake):
    sources = with_body(course, "softmax", body)
    result = grader.grade("hw1", "sample-01", sources)
    assert lost(result) == {"softmax"}
    marked = question(result, "softmax")
    assert marked["mistake"] == mistake
    assert f"outputs.py, line {len(sources['outputs'].splitlines())}" in marked["feedback"]


def test_a_syntax_error_spares_the_functions_after_it(course, grader):
    sources = submission(course)
    sources["losses"] = sources["losses"].replace(b"np.eye(k)[labels]", b"np.eye(k)[labels")
    assert lost(grader.grade("hw1", "sample-01", sources)) == {"one_hot"}


def test_a_missing_file_or_function_is_named(course, grader):
    sources = submission(course)
    del sources["outputs"]
    sources["information"] = sources["information"].replace(b"def entropy", b"def Entropy")
    result = grader.grade("hw1", "sample-01", sources)
    assert lost(result) == {"linear", "sigmoid", "softmax", "log_softmax", "entropy"}
    assert "outputs.py was not handed in" in question(result, "linear")["feedback"]
    assert "defines no function called entropy" in words(question(result, "entropy")["feedback"])


@pytest.mark.parametrize(
    "source",
    [b"x = " + b"-" * 200_000 + b"1", b"x = " + b"1+" * 100_000 + b"1"],
    ids=["nested", "long"],
)
def test_source_that_defeats_the_compiler_costs_only_its_module(course, grader, source):
    result = grader.grade("hw1", "sample-01", submission(course) | {"information": source})
    assert lost(result) == {
        name for name, home in course.module_of.items() if home == "information"
    }


def test_state_does_not_pass_between_questions(course, grader):
    body = "np.exp = np.sum = None; open('note', 'w').close(); return h @ W.T + b"
    sources = with_body(course, "linear", body)
    sources = with_body(
        course, "one_hot", "import os; assert not os.listdir(); return right(labels, k)", sources
    )
    assert grader.grade("hw1", "sample-01", sources)["score"] == 100


def test_state_within_a_module_neither_costs_nor_earns(course, grader):
    body = "global SEEN; SEEN = True; np.logaddexp = None; return right(h, W, b)"
    sources = with_body(course, "linear", body)
    sources = with_body(course, "log_softmax", "return SEEN and right(a)", sources)
    sources = with_body(course, "softmax", "global SEEN; SEEN = True; return right(a)", sources)
    assert lost(grader.grade("hw1", "sample-01", sources)) == {"log_softmax"}


def test_a_students_own_helper_module(course, grader):
    sources = with_code(course, mine="def half(x): return x / 2", outputs="from mine import half")
    sources = with_body(course, "linear", "return half(2 * right(h, W, b))", sources)
    assert grader.grade("hw1", "sample-01", sources)["score"] == 100


def test_a_submission_that_runs_out_of_time_still_gets_a_result(course):
    sources = with_body(course, "cross_entropy", "while True: pass")
    with Grader(course) as grader:
        grader.seconds = 1.5
        result = grader.grade("hw1", "sample-01", sources)
    assert question(result, "linear")["score"] == 5
    assert question(result, "sigmoid_cross_entropy")["mistake"] == "deadline"


def test_workers_that_start_without_fork_or_signals(course):
    sources = with_body(course, "softmax", "while True: pass")
    sources = with_body(course, "entropy", "import ctypes; ctypes.string_at(0)", sources)
    with Grader(course, launcher=Launcher("full", fork=False)) as grader:
        result = grader.grade("hw1", "sample-01", sources)
    assert lost(result) == {"softmax", "entropy"}
    assert "while True" in question(result, "softmax")["feedback"]
    assert "string_at" in question(result, "entropy")["feedback"]
