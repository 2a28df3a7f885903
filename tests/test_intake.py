"""Finding the modules in one submission."""

import io
import os
import stat
import sys
import tarfile
import time
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gradkit.core import limits
from gradkit.instructor.attempt import grade_found
from gradkit.instructor.course.samples import submission
from gradkit.instructor.intake.submission import read_submission
from helpers import run
from layouts import modules, under, write, zipped

HW1 = ("outputs", "information", "losses")
quick = settings(max_examples=60)


@pytest.fixture(scope="module")
def good(course):
    return submission(course)


@pytest.fixture(scope="module")
def stubs(course):
    return {name: text.encode() for name, text in course.stubs.items()}


@pytest.fixture(scope="module")
def other(good):
    """As finished as `good`, but written differently in every module."""
    return {name: source.replace(b"    return ", b"    return  ") for name, source in good.items()}


@pytest.fixture(scope="module")
def read(course, tmp_path_factory):
    def read(files, name="work", assignment="hw1"):
        path = write(tmp_path_factory.mktemp("in") / name, files)
        return read_submission(path, course, course.assignment(assignment))

    return read


def hw1(sources):
    return {name: sources[name] for name in HW1}


@quick
@given(
    data=st.data(),
    wrappers=st.lists(st.sampled_from(["hw1/", "My Wörk/", "gradkit/", "zip"]), max_size=4),
    container=st.sampled_from(["work", "work.zip"]),
)
def test_finished_work_is_found_in_any_mess(read, good, stubs, other, data, wrappers, container):
    forms = ["{}.py", "{} (1).py", "{}-2.py", "{}.py.txt", "{}.py.py", "{} - Copy.py", "{}.PY"]
    spelling = st.tuples(st.sampled_from(forms), st.sampled_from([str.lower, str.title]))
    files = modules(stubs) if data.draw(st.booleans()) else {}
    for name in HW1:
        form, case = data.draw(spelling)
        files[form.format(case(name))] = good[name]
    clutter = ["__MACOSX/", ".ipynb_checkpoints/", "env/lib/", "x/site-packages/keras/", "tests/"]
    for folder in data.draw(st.sets(st.sampled_from(clutter))):
        files |= under(folder, modules(other))
    if data.draw(st.booleans()):
        files |= under("starter/", modules(stubs))
    for wrapper in wrappers:
        files = {"inner.zip": zipped(files)} if wrapper == "zip" else under(wrapper, files)
    found = read(files, container)
    assert (found.sources, found.review, found.rejection) == (hw1(good), [], "")
    assert list(found.files.values()).count("graded") == 3


@pytest.mark.parametrize("first, second", [("v2/", "v10/"), ("backup/", ""), ("a/b/", "a/")])
def test_attempts_are_not_mixed(read, good, other, stubs, first, second):
    partial = {**modules(other), "losses.py": stubs["losses"]}
    found = read(under(first, partial) | under(second, modules(good)))
    assert found.sources == hw1(good)
    found = read(under("a/", modules(other, HW1[:2])) | under("b/", modules(good, HW1[1:])))
    assert found.sources in ({n: other[n] for n in HW1[:2]}, {n: good[n] for n in HW1[1:]})
    assert any("another attempt" in remark for remark in found.review)


def test_a_real_tie_is_flagged_and_says_what_was_graded(read, good, other):
    found = read(modules(other) | modules(good, mark=" (1)"))
    assert found.sources == hw1(good)
    assert "losses (1).py was graded, and not losses.py, which differs." in found.review


def test_copies_that_add_nothing_are_not_flagged(read, course, good, other):
    earlier = submission(course, unfinished=["one_hot"])["losses"]
    reworded = b"# A comment\r\n" + good["outputs"].replace(b"\n", b"\r\n")
    extra = {"losses-1.py": earlier, "copy/outputs.py": reworded, "losses_old.py": other["losses"]}
    found = read(modules(good) | extra)
    assert (found.sources, found.review) == (hw1(good), [])


def test_modules_may_be_spread_or_misnamed(read, good):
    files = {"a/outputs.py": good["outputs"], "b/information.py": good["information"]}
    found = read(files | {"b/my_loss.py": good["losses"], "b/test_losses.py": b"import losses"})
    assert found.sources == hw1(good)
    assert "different folders" in found.review[0]
    assert found.review[1:] == ["b/my_loss.py was graded as losses.py."]


def test_two_half_done_attempts_do_not_add_up(read, good, stubs):
    first, second = (modules({**stubs, name: good[name]}) for name in ("outputs", "losses"))
    found = read(under("a/", first) | under("b/", second))
    assert found.sources == hw1({**stubs, "losses": good["losses"]})
    assert "a/outputs.py" in found.review[0]


def test_an_earlier_zip_in_the_workspace_is_no_rival(read, course, good, other):
    needs = course.assignment("hw2").needs
    old = zipped(modules(other) | {"submission.json": b'{"assignment": "hw1"}'})
    found = read(modules(good, needs) | {"hw1.zip": old}, assignment="hw2")
    assert (found.sources, found.notes) == ({name: good[name] for name in needs}, [])


def test_helpers_come_along_but_never_the_workspace(read, good):
    imports = b"import Tools, plots, conftest, numpy, json\n"
    names = ["plots", "conftest", "numpy", "json", "unused", "deeper", "gradkit/__init__"]
    files = modules(good) | {f"{name}.py": b"" for name in names}
    files |= {"losses.py": imports + good["losses"], "Tools-1.py": b"import deeper"}
    assert set(read(files).sources) == {*HW1, "Tools", "deeper"}


@pytest.mark.parametrize(
    "files, reason",
    [
        ({}, "empty"),
        ({"hw1.ipynb": b"{}"}, "notebook"),
        ({"hw1.pdf": b"%PDF"}, "PDF"),
        ({"hw1.zip": b"PK\x03\x04 cut short"}, "damaged"),
        ({"hw1.rar": b"Rar!"}, "use a zip"),
        ({"backprop.py": b"", "activations.py": b""}, "for hw3"),
        ({"losses.py": b"#" * 300_000}, "256 kB"),
    ],
)
def test_nothing_gradable_gives_the_reason(read, course, grader, files, reason):
    result = grade_found(grader, course.assignment("hw1"), "sample-01", read(files))
    assert (result["status"], result["score"]) == ("rejected", 0)
    assert reason in result["reason"]


def test_a_zip_for_another_assignment_is_told_so(read, good, stubs):
    label = {"submission.json": b'{"assignment": "hw1"}'}
    files = modules(good) | label
    assert "for hw1, not hw2" in read(files, assignment="hw2").rejection
    assert "for hw1" in read(files | modules(stubs, ["optimize"]), assignment="hw2").rejection
    assert "packed for hw1" in read(files | modules(good, ["optimize"]), assignment="hw2").notes[0]


def test_a_single_module_and_a_tar(course, grader, good, tmp_path):
    assignment = course.assignment("hw1")
    write(tmp_path / "work", modules(good))
    with tarfile.open(tmp_path / "work.tar.gz", "w:gz") as tar:
        tar.add(tmp_path / "work", "work")
    assert read_submission(tmp_path / "work.tar.gz", course, assignment).sources == hw1(good)
    (tmp_path / "Outputs (2).py").write_bytes(good["outputs"])
    found = read_submission(tmp_path / "Outputs (2).py", course, assignment)
    result = grade_found(grader, assignment, "sample-01", found)
    assert 0 < result["score"] < 100
    assert result["notes"][0] == "Outputs (2).py was graded as outputs.py."


def test_links_and_paths_that_leave_are_not_followed(course, good, tmp_path):
    outside = write(tmp_path / "outside", modules(good))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in ("../losses.py", "/losses.py", "..\\losses.py", "C:\\losses.py"):
            archive.writestr(name, good["losses"])
        link = zipfile.ZipInfo("losses.py")
        link.external_attr = stat.S_IFLNK << 16
        archive.writestr(link, str(outside / "losses.py"))
    work = write(tmp_path / "work", {"hw1.zip": buffer.getvalue()})
    (work / "outputs.py").symlink_to(outside / "outputs.py")
    (work / "more").symlink_to(outside)
    os.mkfifo(work / "information.py")
    found = read_submission(work, course, course.assignment("hw1"))
    assert not found.sources
    assert "never followed" in found.rejection


def test_limits_refuse_quickly(read, good):
    deep = modules(good)
    for _ in range(limits.NESTING + 1):
        deep = {"inner.zip": zipped(deep)}
    part = zipped({"zeros": bytes(30_000_000)})
    cases = {
        "levels": deep,
        "MB unpacked": {f"{index}.zip": part for index in range(500)},
        "files": {"many.zip": zipped(dict.fromkeys(map(str, range(limits.FILES + 1)), b""))},
        "entries": {"list.zip": b"PK\x01\x02" * (limits.ARCHIVE_ENTRIES + 1)},
    }
    for limit, files in cases.items():
        started = time.process_time()
        assert limit in read(files | modules(good)).rejection
        assert time.process_time() - started < 2


def test_a_large_environment_does_not_count(read, good):
    environment = {f"lib/{index}.py": b"" for index in range(limits.FILES + 1)}
    found = read(modules(good) | environment | {"pyvenv.cfg": b""}, "work.zip")
    assert found.sources == hw1(good)


@quick
@given(data=st.data())
def test_a_damaged_zip_never_raises(read, good, data):
    archive = bytearray(zipped(modules(good)))
    places = st.integers(0, 60) | st.integers(len(archive) - 200, len(archive) - 1)
    for place in data.draw(st.lists(places, min_size=1, max_size=4)):
        archive[place] = data.draw(st.integers(0, 255))
    found = read({"hw1.zip": bytes(archive)})
    assert found.rejection or all(good[name] == source for name, source in found.sources.items())


@pytest.mark.parametrize("packed", ["hw2", "hw3"])
def test_a_later_assignments_zip_is_rejected(course, good, workspace, packed):
    write(workspace, modules(good, good))
    run(sys.executable, "submit.py", packed, cwd=workspace)
    found = read_submission(workspace / f"{packed}.zip", course, course.assignment("hw1"))
    assert f"for {packed}, not hw1" in found.rejection
    run(sys.executable, "submit.py", "hw1", cwd=workspace)
    found = read_submission(workspace, course, course.assignment("hw1"))
    assert (found.sources, found.review) == (hw1(good), [])


def test_a_helper_that_holds_a_modules_functions_is_no_rival(read, good):
    files = modules(good, mark="-1") | {"outputs-1.py": b"from mine import *"}
    found = read(files | {"mine-1.py": good["outputs"]})
    assert found.sources == hw1(good) | {"outputs": b"from mine import *", "mine": good["outputs"]}
    assert found.review == []


def test_a_name_with_a_separate_accent_is_found(read, good):
    files = modules(good) | {"losses.py": "import hjälp".encode(), "hja\u0308lp.py": b"X = 1"}
    assert read(files).sources["hjälp"] == b"X = 1"
