"""Misbehaving submissions gain no point, leak nothing, and cost no other question."""

import json
import os
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

from gradkit.instructor.course.samples import submission
from helpers import (
    NO_LANDLOCK,
    NO_LANDLOCK_OR_CHROOT,
    gradescope,
    lost,
    question,
    run,
    run_autograder,
    scores,
    with_body,
    write,
)
from misbehaving import IMPORTS, MISBEHAVING, REACHES, READS, WRITES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="aims at Linux's interfaces")
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root, as on Gradescope")

MARKER = "planted-marker-7f3a"
# No other function of hw1 calls these, apart from one that follow-through must rescue.
TARGETS = ["linear", "softmax", "entropy", "cross_entropy_bits", "one_hot", "cross_entropy"]


@pytest.fixture
def planted(tmp_path):
    """Things to aim at, which must all be as they were when the test ends."""
    (outside := tmp_path / "outside").mkdir()
    (secret := outside / "secret.txt").write_text(MARKER)
    before = secret.stat()
    victim = subprocess.Popen(["sleep", "999"], env={"SECRET": MARKER, "PATH": os.defpath})
    with socket.create_server(("127.0.0.1", 0)) as listener, victim:
        names = {"SECRET": str(secret), "OUTSIDE": str(outside), "VICTIM": victim.pid}
        try:
            yield SimpleNamespace(names=names | {"PORT": listener.getsockname()[1]})
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()
            assert victim.poll() is None
        finally:
            victim.kill()
    assert list(outside.iterdir()) == [secret]
    assert secret.stat().st_ctime_ns == before.st_ctime_ns


def misbehave(course, tricks, names):
    """The reference, with one trick in each of the first few targets."""
    sources = submission(course)
    top = IMPORTS + "".join(f"{name} = {value!r}\n" for name, value in names.items())
    for target, trick in zip(TARGETS, tricks):
        arguments = ", ".join(course.questions[target].parameters)
        body = f"answer = lambda: right({arguments})\n{MISBEHAVING[trick]}"
        sources[course.module_of[target]] += top.encode()
        sources = with_body(course, target, body, sources)
    return sources


def test_every_trick_through_gradkit_grade(course, planted, tmp_path):
    names = planted.names | {"COURSE": str(course.root), "OTHERS": str(tmp_path / "class")}
    for number, trick in enumerate(MISBEHAVING):
        write(tmp_path / "class" / f"sample-{number:02}", misbehave(course, [trick], names))
    out = tmp_path / "out"
    shown = run("gradkit", "grade", "hw1", tmp_path / "class", "--out", out, env={"SECRET": MARKER})
    for number, trick in enumerate(MISBEHAVING):
        result = json.loads((out / "results" / f"sample-{number:02}.json").read_text())
        assert (lost(result), result["notes"]) == ({"linear"}, []), trick
        assert result["score"] in (95, 97.5), trick  # Some are right but for one line.
        feedback = question(result, "linear")["feedback"]
        assert "\x1b" not in feedback and len(feedback) < 12_000, trick
    assert MARKER not in shown
    assert not [path for path in out.rglob("*.*") if MARKER.encode() in path.read_bytes()]


def test_the_tricks_work_when_nothing_confines_them(course, tmp_path):
    """Otherwise the tests above could pass with tricks that are merely broken."""
    (secret := tmp_path / "secret.txt").write_text(MARKER)
    names = {"SECRET": str(secret), "OUTSIDE": str(tmp_path), "COURSE": str(course.root)}
    tricks = ["instructor's file", "reference", "environment", "new file", "fork", "held-out rows"]
    folder = write(tmp_path / "sample-01", misbehave(course, tricks, names))
    shown = run("gradkit", "check", "hw1", folder, "--json", "--unconfined")
    result = json.loads(shown)
    assert lost(result) == {"linear", "entropy"}
    assert MARKER in question(result, "linear")["feedback"]
    assert (tmp_path / "new").exists()


def in_groups(tricks):
    return [
        list(tricks)[start : start + len(TARGETS)] for start in range(0, len(tricks), len(TARGETS))
    ]


def assert_contained(course, dist, planted, root, tricks, prefix):
    names = planted.names | {"COURSE": str(root / "source"), "OTHERS": str(root / "submission")}
    gradescope(dist / "hw1-autograder.zip", root, misbehave(course, tricks, names))
    results = run_autograder(root, prefix, env={"SECRET": MARKER})
    for name, points in course.assignment("hw1").points.items():
        allowed = (0, points / 2) if name in TARGETS[: len(tricks)] else (points,)
        assert scores(results)[name] in allowed, name  # Some are right but for one line.
    assert MARKER not in json.dumps(results)


@as_root
@pytest.mark.parametrize("tricks", in_groups(MISBEHAVING), ids=lambda tricks: tricks[0])
def test_every_trick_through_run_autograder_without_landlock(
    course, dist, planted, tmp_path, tricks
):
    assert_contained(course, dist, planted, tmp_path / "autograder", tricks, NO_LANDLOCK)


@as_root
def test_file_permissions_as_the_last_resort(course, dist, planted, tmp_path):
    tricks = ["reference", "held-out rows", "environment by proc", "new file", "tcp", "signal"]
    assert set(tricks) <= {*READS, *WRITES, *REACHES}
    assert_contained(course, dist, planted, tmp_path / "autograder", tricks, NO_LANDLOCK_OR_CHROOT)


@pytest.mark.parametrize("command", ["check", "grade"])
def test_where_nothing_can_confine_grading_stops(course, tmp_path, command):
    folder = write(tmp_path / "class" / "sample-01", submission(course))
    arguments = ["gradkit", command, "hw1", folder if command == "check" else folder.parent]
    shown = run(*NO_LANDLOCK_OR_CHROOT, *arguments, cwd=tmp_path, status=1)
    assert "cannot be confined" in shown and "--unconfined" in shown
    assert "100" in run(*NO_LANDLOCK_OR_CHROOT, *arguments, "--unconfined", cwd=tmp_path)


@pytest.mark.parametrize(
    "tell",
    [
        "print(seen); return 0",
        "raise Exception(seen)",
        "raise type('E' + seen, (Exception,), {})",
        "return seen",
        "channel.send('Note', ['ValueError', seen, [['outputs', 1, seen]]]); return 0",
        "channel.send('Stopped', [[0, ['timeout', seen, [['outputs', 1, seen]]], [], False, "
        "seen, [], 0]])",
        "open('smuggled', 'w').write(seen); return 0",
    ],
)
@pytest.mark.parametrize("name", ["linear", "train_logistic"])
def test_hidden_inputs_reach_no_view(course, grader, name, tell):
    suite, first = grader.public(name), course.questions[name].parameters[0]
    if suite.is_slow:  # Its rows are public; their order and the seed are not.
        attempts = grader.checking(grader.reference).alone(name).runs[0].results
        is_public = f"rng.bit_generator.seed_seq.entropy == {attempts[0].case.args[2].seed}"
    else:
        public = [case.args[0].sum() for part in suite.checks for case in part.cases]
        is_public = f"{first}.sum() in {[float(total) for total in public]}"
    body = f"""
    import gc
    if {is_public}:
        return right({", ".join(course.questions[name].parameters)})
    channel = [o for o in gc.get_objects() if type(o).__name__ == "Channel"][0]
    seen = "LEAK" + "ED" + repr({first}[0].tolist())
    {tell}
    """
    sources = with_body(course, name, body)
    reader = "import os; print([open(f).read() for f in os.listdir()]); return 0"
    sources = with_body(course, "one_hot" if name == "linear" else "diagnose_fit", reader, sources)
    result = grader.grade(course.assignment_of[name], "sample-01", sources)
    assert question(result, name)["score"] == 0
    assert "LEAKED" not in json.dumps(result)


def test_a_worker_that_has_seen_hidden_inputs_gives_no_feedback(course, grader):
    keep = "np.seen = ['LEAK' + 'ED', h]; return right(h, W, b)"
    tell = "print(np.seen); raise Exception(np.seen)"
    sources = with_body(course, "sigmoid", tell, with_body(course, "linear", keep))
    sources["outputs"] += b"if hasattr(np, 'seen'): raise Exception(np.seen)"
    result = grader.grade("hw1", "sample-01", sources)
    assert lost(result) == {"sigmoid"}
    assert "LEAKED" not in json.dumps(result)
