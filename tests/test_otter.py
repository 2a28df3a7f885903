"""The autograder zip, under stock Otter and in Gradescope's folder layout."""

import json
import pickle
import re
import shutil
import sys
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from gradkit.instructor.course.loader import FOLDERS, SETTINGS, load_course
from gradkit.instructor.course.samples import submission
from gradkit.instructor.release.archive import zipped
from gradkit.instructor.release.autograder import autograder
from helpers import (
    NO_LANDLOCK_OR_CHROOT,
    gradescope,
    run,
    run_autograder,
    scores,
    with_body,
    words,
    write,
)

BUNDLED = "source/files/gradkit_source"


def otter_run(dist, assignment, sources, folder, others=(), prefix=(), **options):
    files = {f"{module}.py": text for module, text in sources.items()} | dict(others)
    (folder / "work.zip").write_bytes(zipped(files))
    archive = dist / f"{assignment}-autograder.zip"
    run(*prefix, "otter", "run", "-a", archive, "work.zip", cwd=folder, **options)
    return json.loads((folder / "results.json").read_text())


@pytest.fixture
def partly_wrong(course):
    sources = submission(course, ["softmax-no-shift"], unfinished=["entropy"])
    sources["outputs"] += b"\ndef linear(h, W, b): return h @ W.T - b\n"
    return with_body(course, "one_hot", "return np.eye(labels.max() + 1)[labels]", sources)


def test_three_routes_give_the_same_scores(dist, tmp_path, partly_wrong):
    shown = run("gradkit", "check", "hw1", write(tmp_path / "work", partly_wrong), "--json")
    expected = {each["name"]: each["score"] for each in json.loads(shown)["questions"]}
    assert 0 < expected["softmax"] < 8 and 0 < expected["one_hot"] < 5 and not expected["entropy"]
    assert expected["linear"] == 2.5  # all of it partial credit
    assert scores(otter_run(dist, "hw1", partly_wrong, tmp_path)) == expected
    results = run_autograder(gradescope(dist / "hw1-autograder.zip", tmp_path / "a", partly_wrong))
    assert scores(results) == expected
    assert results["score"] == pytest.approx(sum(expected.values()))

    visible = {test["name"]: test for test in results["tests"] if test["visibility"] == "visible"}
    assert len(visible) == 16 and not any("score" in test for test in visible.values())
    assert visible["softmax: public checks"]["status"] == "failed"
    assert "--debug softmax" in visible["softmax: public checks"]["output"]
    assert "Hidden checks" in results["output"]


def test_stray_files_change_nothing(course, dist, tmp_path):
    root = gradescope(dist / "hw1-autograder.zip", tmp_path / "autograder", submission(course))
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for name in (
        "conftest",
        "numpy",
        "sitecustomize",
        "ipykernel_launcher",
        "tests/softmax",
        "otter",
    ):
        (path := root / "submission" / f"{name}.py").parent.mkdir(exist_ok=True)
        path.write_text(trap)
    log = type("Log", (), {"__reduce__": lambda self: (exec, (trap,))})
    (root / "submission" / ".OTTER_LOG").write_bytes(pickle.dumps(log()))
    for name in ("a.ipynb", "gradkit_driver.ipynb"):
        (root / "submission" / name).write_text("{")
    (root / "submission" / "information.py").unlink()
    (root / "submission" / "information.py").symlink_to(root / BUNDLED / "solutions/information.py")
    assert run_autograder(root)["score"] == 80
    assert not (tmp_path / "ran").exists()


def test_a_zip_for_another_assignment_is_told_so(course, dist, tmp_path):
    sources = {m: s for m, s in submission(course).items() if m in course.assignment("hw1").modules}
    results = run_autograder(gradescope(dist / "hw2-autograder.zip", tmp_path, sources))
    assert results["score"] == 0
    assert "hw1" in words(results["output"])


def test_a_fault_of_the_grader_says_so_in_a_valid_file(course, dist, tmp_path):
    root = gradescope(dist / "hw1-autograder.zip", tmp_path, submission(course))
    (root / BUNDLED / "assignments" / "hw1" / "shared.py").write_text("1 / 0")
    results = run_autograder(root)
    assert results["score"] == 0 and not scores(results)  # Gradescope refuses a file without one.
    assert "no fault of yours, and the 0 is not your score" in results["output"]
    (root / "source" / "run_otter.py").write_text("raise SystemExit(0)")
    assert run_autograder(root).keys() == {"score", "output"}


@pytest.mark.parametrize(("threshold", "score"), [("", 9.2), ("score_threshold = 0.95", 0)])
def test_otters_options_and_the_leaderboard(course, tmp_path, threshold, score):
    for folder in FOLDERS:
        shutil.copytree(course.root / folder, tmp_path / folder)
    settings = (
        (tmp_path / SETTINGS).read_text().replace("show_hidden = true", "show_hidden = false")
    )
    options = f"leaderboard = true\npoints_possible = 10\n{threshold}"
    (tmp_path / SETTINGS).write_text(settings.replace("leaderboard = false", options))
    edited = load_course(tmp_path)
    (tmp_path / "a.zip").write_bytes(zipped(autograder(edited, edited.assignment("hw3"))))
    sources = submission(course, unfinished=["numerical_gradient"])
    results = run_autograder(gradescope(tmp_path / "a.zip", tmp_path / "autograder", sources))
    assert results["score"] == score
    assert "not shown here" in results["output"] and "published" not in results["output"]
    assert {test["visibility"] for test in results["tests"] if "score" in test} == {"hidden"}
    assert [entry["name"] for entry in results["leaderboard"]] == ["train_spirals", "train_digits"]
    assert all(entry["value"] > 0.9 for entry in results["leaderboard"])


def test_otter_run_runs_nothing_of_the_upload_itself(course, dist, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')".encode()
    names = [
        "ipykernel_launcher",
        "ipykernel_launcher/__init__",
        "runpy",
        "zmq",
        "gradkit/__init__",
    ]
    others = dict.fromkeys((f"{name}.py" for name in names), trap)
    log = type("Log", (), {"__reduce__": lambda self: (exec, (trap,))})
    others[".OTTER_LOG"] = pickle.dumps(log())
    results = otter_run(dist, "hw1", submission(course), tmp_path, others)
    assert sum(scores(results).values()) == 100
    assert not (tmp_path / "ran").exists()


def test_otter_run_never_grades_the_solutions_that_otter_copies_in(dist, tmp_path):
    assert not any(scores(otter_run(dist, "hw1", {"notes": b""}, tmp_path)).values())


def test_otter_run_stops_where_nothing_can_confine(course, dist, tmp_path):
    sources = submission(course)
    sources["outputs"] += f"open({str(tmp_path / 'ran')!r}, 'w')".encode()
    results = otter_run(dist, "hw1", sources, tmp_path, prefix=NO_LANDLOCK_OR_CHROOT)
    assert "GRADKIT_UNCONFINED=1" in json.dumps(results)
    assert not (tmp_path / "ran").exists()
    asked = {"prefix": NO_LANDLOCK_OR_CHROOT, "env": {"GRADKIT_UNCONFINED": "1"}}
    assert sum(scores(otter_run(dist, "hw1", sources, tmp_path, **asked)).values()) == 100


@pytest.mark.parametrize(("work", "total"), [("hw1", 100), ("hw3", 0)])
def test_the_image_of_otter_grade_holds_all_that_the_zip_needs(course, dist, tmp_path, work, total):
    """Replays the ADD steps of Otter's own Dockerfile, and then its container's command."""
    shutil.unpack_archive(dist / "hw1-autograder.zip", context := tmp_path / "context")
    dockerfile = metadata.distribution("otter-grader").locate_file("otter/grade/Dockerfile")
    for step in re.findall(r"^ADD (.*)", dockerfile.read_text(), re.MULTILINE):
        *patterns, target = step.split()
        place = tmp_path / target.lstrip("/")
        (place if target.endswith("/") else place.parent).mkdir(parents=True, exist_ok=True)
        for path in (path for pattern in patterns for path in context.glob(pattern)):
            if path.is_dir():
                shutil.copytree(path, place, dirs_exist_ok=True)
            else:
                shutil.copy(path, place)
    root = tmp_path / "autograder"
    (root / "submission_metadata.json").touch()
    handed_in = {f"{m}.py": submission(course)[m] for m in course.assignment(work).modules}
    (root / "submission").mkdir()
    (root / "submission" / "work.zip").write_bytes(zipped(handed_in))

    # An interpreter that has the packages, but not gradkit: a path file is not read from a path.
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(str(metadata.distribution("numpy").locate_file("")))
    lacks = "try: import gradkit.instructor.grader\nexcept ImportError: pass\nelse: exit(1)"
    run(tmp_path / "venv/bin/python", "-c", lacks, cwd=root)
    assert (
        run_autograder(root, env={"PATH": f"{tmp_path}/venv/bin:/usr/bin:/bin"})["score"] == total
    )
    assert pickle.loads((root / "results" / "results.pkl").read_bytes()).total == total


def test_the_pins_leave_out_no_dependency(dist, tmp_path):
    shutil.unpack_archive(dist / "hw1-autograder.zip", tmp_path)
    lines = (tmp_path / "requirements.txt").read_text().splitlines()
    pinned = {canonicalize_name(Requirement(line).name) for line in lines if line[0] != "#"}
    for package in ("ipython", "ipykernel", "otter-grader", "pexpect"):
        needs = [Requirement(text) for text in metadata.requires(package)]
        wanted = [need for need in needs if not need.marker or need.marker.evaluate({"extra": ""})]
        assert {canonicalize_name(need.name) for need in wanted} <= pinned, package
