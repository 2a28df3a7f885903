"""What check.py passes, the grader passes. What the grader refuses, check.py refuses first."""

import json
import marshal
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from gradkit.execution.worker.compiler import Statement, compile_module
from gradkit.instructor.course.samples import submission
from helpers import NO_LANDLOCK, lost, question, run, with_body, with_code, words

pytestmark = pytest.mark.usefixtures("short_builtin")
as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs a jail")


def save(folder, sources):
    for module, source in sources.items():
        (folder / module).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{module}.py").write_bytes(source)


@pytest.fixture
def verdicts(workspace):
    """Check, pack and grade as users do. Gives check.py's result, the grader's, and submit.py's."""

    def verdicts(sources, assignment="hw1", prefix=()):
        save(workspace, sources)
        checked = run(sys.executable, "check.py", assignment, "--json", cwd=workspace, status=None)
        packed = run(sys.executable, "submit.py", assignment, cwd=workspace)
        archive = workspace / f"{assignment}.zip"
        command = [*prefix, "gradkit", "check", assignment, archive, "--json"]
        graded, _ = json.JSONDecoder().raw_decode(run(*command))
        return json.loads(checked), graded, words(packed)

    return verdicts


HABITS = """
import contextlib, getpass, logging, os, pathlib, shutil, tempfile
import bz2, ctypes, dbm.dumb, decimal, hashlib, lzma, sqlite3, ssl, uuid, xml.etree.ElementTree
from concurrent.futures import ThreadPoolExecutor

HERE = pathlib.Path(__file__).resolve().parent
os.makedirs("out/logs", exist_ok=True)
logging.basicConfig(filename=HERE / "out" / "logs" / "run.log")

def habits(h):
    np.save(os.path.abspath("out/h.npy"), h)
    os.replace("out/h.npy", "out/logs/h.npy")
    shutil.copy2("out/logs/h.npy", "copy.npy")
    shutil.copytree("out", "backup")
    shutil.rmtree("backup")
    (HERE / "done").touch()
    (HERE / "done").unlink()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        os.chdir(folder)
        file.write(lzma.compress(bz2.compress(b"x")))
        with tempfile.NamedTemporaryFile(dir=folder):
            os.chdir(HERE)
    with contextlib.closing(sqlite3.connect("runs.db")) as database, database:
        database.execute("create table if not exists runs (id)")
        database.execute("insert into runs values (?)", [str(uuid.uuid4())])
    with open(os.devnull, "w") as null, ThreadPoolExecutor(2) as pool:
        print(list(pool.map(abs, [1, 2])), getpass.getuser(), pathlib.Path.home(), file=null)
    ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), hashlib.pbkdf2_hmac("sha256", b"a", b"b", 1)
    xml.etree.ElementTree.fromstring("<a/>")
    return np.load(HERE / "copy.npy")
"""


@pytest.mark.parametrize(
    "prefix", [(), pytest.param(NO_LANDLOCK, marks=as_root)], ids=["landlock", "jail"]
)
def test_harmless_habits_work_everywhere(course, verdicts, prefix):
    sources = with_code(course, outputs=HABITS)
    sources = with_body(course, "linear", "return right(habits(h), W, b)", sources)
    for result in verdicts(sources, prefix=prefix)[:2]:
        assert (result["score"], result["notes"]) == (100, []), question(result, "linear")


def test_every_standard_module_that_imports_here_imports_in_the_grader(course, grader):
    unwanted = {"antigravity", "this", "idlelib", "ensurepip", "tkinter", "turtle", "turtledemo"}
    names = sorted(name for name in sys.stdlib_module_names - unwanted if name[0] != "_")
    script = f"for n in {names}:\n try: __import__(n); print(n)\n except ImportError: pass"
    present = run(sys.executable, "-I", "-S", "-W", "ignore", "-c", script).split()
    assert {"sqlite3", "ssl", "lzma"} <= set(present)
    for part in (present[start::8] for start in range(8)):
        sources = with_code(course, information="\n".join(f"import {name}" for name in part))
        assert grader.grade("hw1", "sample-01", sources)["notes"] == []


def test_own_packages_names_and_encodings(course, workspace, verdicts):
    imports = """
    from . import helpers
    import utils.deep.sums, hjälp
    from utils import (  # the package's own
        twice,
        losses as theirs,
    )
    from plain.folder import ONE
    """
    body = "return helpers.half(twice(theirs.same(right(h, W, b)))) * ONE + hjälp.ZERO"
    sources = with_body(course, "linear", body, with_code(course, outputs=imports)) | {
        "helpers": b"def half(x): return x / 2",
        "hjälp": "# -*- coding: latin-1 -*-\nnä = 'é'\nZERO = ord(nä) - 233".encode("latin-1"),
        "utils/__init__": b"from .deep.sums import twice",
        "utils/losses": submission(course)["losses"].replace(b"len(y)", b"2")
        + b"def same(x): return x",
        "utils/deep/__init__": b"",
        "utils/deep/sums": b"from .. import losses\ndef twice(x): return losses.same(x + x)",
        "utils/unused": b"1 / 0",
        "plain/folder": b"ONE = 1",
    }
    for result in verdicts(sources)[:2]:
        assert (result["score"], result["notes"]) == (100, [])
    with zipfile.ZipFile(workspace / "hw1.zip") as archive:
        assert "utils/unused.py" not in archive.namelist()


def test_a_fault_in_a_package_gives_its_file_and_line(course, grader):
    sources = with_body(course, "linear", "from utils.sums import add; return add()")
    result = grader.grade("hw1", "sample-01", sources | {"utils/sums": b"\ndef add(): 1 / 0"})
    assert "utils/sums.py, line 2" in question(result, "linear")["feedback"]


@pytest.mark.parametrize(
    ("setting", "error"),
    [
        ("np.seterr(over='raise', invalid='raise')", "FloatingPointError"),
        ("import warnings; warnings.simplefilter('error')", "RuntimeWarning"),
    ],
)
def test_a_fallback_after_an_overflow_runs(course, verdicts, setting, error):
    body = f"""
    try:
        return np.exp(a) / (1 + np.exp(a))
    except {error}:
        return right(a)
    """
    sources = with_body(course, "sigmoid", body, with_code(course, outputs=setting))
    assert [result["score"] for result in verdicts(sources)[:2]] == [100, 100]


@pytest.mark.parametrize(
    "habit",
    [
        "end = time.process_time() + 0.1\nwhile time.process_time() < end: pass",
        "time.sleep(0.15)",
        "for _ in range(5): os.close(tempfile.mkstemp()[0])",
        "KEPT.append(np.empty(18_000_000, np.uint8))",
    ],
    ids=["cpu", "sleep", "files", "memory"],
)
def test_hidden_inputs_get_an_allowance_of_their_own(course, grader, verdicts, habit):
    calls = sum(len(part.cases) for part in grader.public("linear").checks) + 1
    assert 12 < calls < 19  # so that each habit takes over half of its limit, and not all
    sources = with_code(course, outputs="import os, tempfile, time\nKEPT = []")
    sources = with_body(course, "linear", f"{habit}\nreturn right(h, W, b)", sources)
    assert [result["score"] for result in verdicts(sources)[:2]] == [100, 100]


@pytest.mark.parametrize(
    ("deed", "mistake", "said"),
    [
        ("np.ones(450_000_000, np.uint8)", "memory", "400 MB"),
        ("time.sleep(0.3)", "asleep", "stood still"),
        ("[threading.Timer(0.01, id, [0]).start() for _ in range(99)]", "threads", "16 threads"),
        (
            "with tempfile.TemporaryDirectory() as f: [os.mkdir(f'{f}/{n}') for n in range(101)]",
            "files",
            "100 files",
        ),
        ("subprocess.run([sys.executable, '-V'])", "refused", "start a process"),
        ("os.system('true')", "refused", "start a process"),
        ("multiprocessing.Pool(1)", "refused", "multiprocessing"),
        ("multiprocessing.get_context('spawn').Process().start()", "refused", "start a process"),
        ("socket.socket()", "refused", "socket"),
        ("open(FOLDER + '/README.md')", "refused", "outside its scratch folder"),
        ("os.listdir(FOLDER)", "refused", "outside its scratch folder"),
        ("np.save(FOLDER + '/new.npy', h)", "refused", "outside its scratch folder"),
        ("np.load('data/digits.npz')", "no-such-file", "Only .py files are handed in"),
    ],
)
def test_what_the_grader_refuses_is_said_first(course, workspace, verdicts, deed, mistake, said):
    top = "import multiprocessing, os, socket, subprocess, sys, tempfile, threading, time"
    sources = with_code(course, outputs=f"{top}\nFOLDER = {str(workspace)!r}")
    sources = with_body(course, "linear", f"{deed}\nreturn right(h, W, b)", sources)
    checked, graded, packed = verdicts(sources)
    for result in (checked, graded):
        assert lost(result) == {"linear"}
        assert question(result, "linear")["mistake"] == mistake
    assert said in packed
    assert not (workspace / "new.npy").exists()


def test_memory_is_measured_where_the_kernel_cannot_limit_it(course, workspace):
    """As on macOS and Windows, which have no /proc."""
    limits = workspace / "gradkit/execution/worker/limits.py"
    limits.write_text(limits.read_text().replace("/proc/self/statm", "/no/such/file"))
    body = "np.ones(450_000_000, np.uint8); return right(h, W, b)"
    save(workspace, with_body(course, "linear", body))
    result = json.loads(run(sys.executable, "check.py", "hw1", "--json", cwd=workspace, status=1))
    assert lost(result) == {"linear"}
    assert question(result, "linear")["mistake"] == "memory"


def test_a_module_that_is_too_long_is_left_out_on_both_sides(course, verdicts):
    checked, graded, packed = verdicts(with_code(course, information="#" * 266_000))
    assert checked["score"] == graded["score"] == 80
    assert "information.py is over the limit of 256 kB" in packed


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import itertools; itertools.batched", "Python 3.10, which has no itertools.batched"),
        ("from itertools import batched", "Python 3.10, which has no itertools.batched"),
        ("import math as m; m.cbrt(8)", "Python 3.10, which has no math.cbrt"),
        ("import tomllib", "Python 3.10, which has no tomllib"),
        ("ExceptionGroup", "Python 3.10, which has no ExceptionGroup"),
        ("len(h).is_integer()", "Python 3.10, which has no int.is_integer"),
        ("np.Inf", "NumPy 2.2, which has no numpy.Inf"),
        ("h.ptp()", "NumPy 2.2, which has no numpy.ndarray.ptp"),
        ("np.in1d(b, b)", "NumPy 2.4, which has no numpy.in1d"),
    ],
)
def test_a_name_that_a_grader_may_lack_is_refused_first(course, workspace, code, said):
    save(workspace, with_body(course, "linear", f"{code}\nreturn right(h, W, b)"))
    assert said in words(run(sys.executable, "check.py", "linear", cwd=workspace, status=1))
    assert said in words(run(sys.executable, "submit.py", "hw1", cwd=workspace))


def test_fallbacks_and_names_of_ones_own_are_left_alone(course, verdicts):
    top = """
    import itertools, math, sys
    from numpy import *
    try:
        from itertools import batched
    except ImportError:
        batched = None
    BIG = np.Inf if hasattr(np, "Inf") else getattr(np, "infty", inf)
    if sys.version_info >= (3, 11):
        ROOT = math.cbrt(8)
    class Own:
        ptp = Inf = float(1)
    """
    body = "return right(h, W, b) * Own().ptp * Own.Inf + 0 * np.ptp(h) * (BIG > 0)"
    sources = with_body(course, "linear", body, with_code(course, outputs=top))
    for result in verdicts(sources)[:2]:
        assert (result["score"], result["notes"]) == (100, [])


def errors_in(code):
    compiled = compile_module("mine", code.encode(), portable=True)
    return [Statement(*fields).error for fields in marshal.loads(compiled) if fields[1] is None]


@pytest.mark.parametrize(
    "code",
    [
        "try: pass\nexcept* ValueError: pass",
        "def f(a, i): return a[*i, 0]",
        "def f[T](a: T): pass",
        "type Rows = list",
        'x = f"{d["key"]}"',
        "x = f\"{'\\n'.join(d)}\"",
        'x = f"{1 +\n 2}"',
    ],
)
def test_syntax_that_python_3_10_cannot_read_is_refused(code):
    assert errors_in(code)


def test_older_syntax_passes():
    code = "x = f\"{d['key']:>{w}}\\n{f'{1}'}\"\ny = a[(*i, 0)]\nz = f'''{d['k']}\n'''\n"
    assert errors_in(code + "match x:\n    case np.Inf: pass") == []


def other_pythons():
    """Interpreters with NumPy, from a variable like PATH."""
    return [Path(each) for each in os.environ.get("GRADKIT_PYTHONS", "").split(os.pathsep) if each]


@pytest.mark.parametrize("python", other_pythons(), ids=str)
def test_check_on_another_python(course, workspace, python):
    sources = with_code(course, information=HABITS)
    sources = with_body(course, "entropy", "return right(habits(p))", sources)
    sources = with_body(course, "one_hot", "np.Inf; return right(labels, k)", sources)
    quoted = 'print(f"{"x"}"); return right(train_error, test_error, max_error, max_gap)'
    sources = with_body(course, "diagnose_fit", quoted, sources)
    batched = "import itertools; itertools.batched; return right(f, x, step)"
    save(workspace, with_body(course, "numerical_gradient", batched, sources))
    checked = subprocess.run([python, "check.py", "--json"], cwd=workspace, capture_output=True)
    assert lost(json.loads(checked.stdout)) == {"one_hot", "diagnose_fit", "numerical_gradient"}


# A function that passes costs nothing in its callers.

FORMS = {
    "nested lists": {"linear": "return right(h, W, b).tolist()"},
    "tuples and generators": {
        "linear": "return (row for row in right(h, W, b))",
        "softmax": "return tuple(map(tuple, right(a)))",
        "minibatches": "return (rows.tolist() for rows in right(n, batch_size, rng))",
        "forward": "return map(iter, right(params, X, activation))",
        "init_params": "return iter([p.tolist() for p in right(sizes, rng)])",
    },
    "one-element arrays, booleans and matrices": {
        "squared_error": "return np.array([[right(y_hat, y)]])",
        "accuracy": "return [right(scores, labels)]",
        "relu_grad": "return (a > 0).tolist()",
        "log_softmax": "return np.matrix(right(a))",
    },
    "float32": {
        "linear": "return right(h, W, b).astype(np.float32)",
        "sigmoid": "return right(a).astype(np.float32)",
        "softmax": "return right(a).astype(np.float32)",
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_any_form_of_a_right_result_earns_everything(course, grader, workspace, form):
    sources = submission(course)
    for name, body in FORMS[form].items():
        sources = with_body(course, name, body, sources)
    for assignment in ("hw1", "hw2", "hw3"):
        assert lost(grader.grade(assignment, "sample-01", sources)) == set()
    save(workspace, sources)
    checked = run(sys.executable, "check.py", "--json", cwd=workspace, status=None)
    assert lost(json.loads(checked)) == set()


def test_a_caller_may_rely_on_its_own_helpers_form(course, verdicts):
    sources = with_body(course, "one_hot", "return right(labels, k).tolist()")
    body = "assert isinstance(one_hot(np.array([0]), 1), list); return right(y_hat, y)"
    sources = with_body(course, "squared_error", body, sources)
    assert [result["score"] for result in verdicts(sources)[:2]] == [100, 100]


def test_a_slow_right_function_costs_nothing_in_its_callers(course, grader, verdicts):
    body = """
    import time
    end = time.process_time() + 0.05
    while time.process_time() < end: pass
    return right(a)
    """
    sources = with_body(course, "relu", body)
    program = grader.edited(sources)
    assert not grader.grading(program, "sample-01").alone("network_loss").passed
    assert grader.grading(program, "sample-01").verdict("network_loss", hidden=True).passed
