"""Stubs, zips, and what must never be in them."""

import ast
import io
import zipfile

import numpy as np
import pytest

from gradkit.core import wire
from gradkit.core.cases import size
from gradkit.core.errors import UserError
from gradkit.instructor.course.markers import Solution, squeeze
from gradkit.kinds.function.declare import Question
from helpers import run

pytestmark = pytest.mark.usefixtures("short_builtin")


def contents(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def test_a_stub_is_its_signature_its_docstring_and_a_todo(course):
    for module, stub in course.stubs.items():
        pairs = zip(ast.parse(stub).body, course.solutions[module].tree.body, strict=True)
        for cut, whole in (pair for pair in pairs if isinstance(pair[0], ast.FunctionDef)):
            assert ast.dump(cut.args) == ast.dump(whole.args)
            assert ast.get_docstring(cut) == ast.get_docstring(whole)
            assert [ast.unparse(node) for node in cut.body[1:]] == ["raise NotImplementedError"]
            assert "# TODO" in ast.get_source_segment(stub, cut)


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("#BEGIN SOLUTION|return 1|# END SOLUTION", 2),
        ("# begin solution|return 1|# end solution", 2),
        ("# BEGIN SOLUTION|return 1|# END  SOLUTION", 4),
        ("# BEGIN SOLUTION|return 1", 2),
        ("return 1|# END SOLUTION", 3),
        ("# BEGIN SOLUTION|# BEGIN SOLUTION|return 1|# END SOLUTION", 3),
        ("# BEGIN SOLUTION|# END SOLUTION|return 1", 2),
        ("return 1  # SOLUTION", 2),
        ("# BGEIN SLOUTION|return 1|# EDN SLOUTION", 3),
        ("x = 1|# BEGIN SOLUTION|return x|# END SOLUTION", 2),
        ("# BEGIN SOLUTION|x = 1|# END SOLUTION|return x", 5),
        ("# BEGIN SOLUTION|return (1 +|# END SOLUTION|2)", 5),
        ("for x in ():  # GIVEN|    print(x)", 3),
    ],
)
def test_a_bad_marker_or_an_unmarked_line_is_an_error(tmp_path, body, line):
    (path := tmp_path / "module.py").write_text(
        "def f():\n    " + body.replace("|", "\n    ") + "\n"
    )
    with pytest.raises(UserError, match=f"module.py, line {line}:"):
        Solution(path).stub()


def test_helpers_are_cut_and_given_lines_kept(tmp_path):
    (path := tmp_path / "module.py").write_text(
        "SIZE = 3  # GIVEN\n# BEGIN SOLUTION\ndef helper(): return 1\n# END SOLUTION\n"
        "def f(xs):\n    for x in xs:  # GIVEN\n        # BEGIN SOLUTION\n        helper()\n"
        "        # END SOLUTION\n"
    )
    kept = "SIZE = 3\ndef f(xs):\n    for x in xs:\n        raise NotImplementedError"
    assert ast.dump(ast.parse(Solution(path).stub())) == ast.dump(ast.parse(kept))


def test_the_same_input_gives_the_same_bytes(dist, tmp_path):
    run("gradkit", "build", cwd=tmp_path, env={"TZ": "Asia/Tokyo", "PYTHONHASHSEED": "7"})
    built = {path.name: path.read_bytes() for path in (tmp_path / "dist").iterdir()}
    assert len(built) == 4
    assert [name for name in built if built[name] != (dist / name).read_bytes()] == []


def test_the_student_zip_holds_no_solution_and_no_known_mistake(course, dist):
    files = contents(dist / "student.zip")
    text = squeeze("".join(content.decode(errors="replace") for content in files.values()))
    pieces = [piece for solution in course.solutions.values() for piece in solution.secrets()]
    variants = [*course.mistakes.values(), *course.unusual.values()]
    endings = [squeeze(ast.unparse(variant.function.body[-1])) for variant in variants]
    assert len(pieces) > 60
    assert [piece for piece in pieces if piece in text] == []
    assert [ending for ending in endings if len(ending) > 25 and ending in text] == []
    assert not [name for name in files if name.startswith("gradkit/instructor")]


def test_the_student_zip_holds_no_hidden_input_and_no_held_out_row(course, grader, dist):
    files = contents(dist / "student.zip")
    recorded = b"".join(content for name, content in files.items() if name.endswith(".bin"))
    hidden = grader.grading(grader.reference, "sample-01").context.hidden
    for name in (name for name, each in course.questions.items() if isinstance(each, Question)):
        largest = max((case.args for case in hidden(name).checks[0].cases), key=size)
        for arg in largest:
            if isinstance(arg, np.ndarray) and arg.size > 4:
                assert arg.tobytes() not in recorded, name
    assert grader.public("linear").checks[0].cases[0].args[0].tobytes() in recorded

    for path in course.folder("data").glob("*.npz"):
        whole, shipped = np.load(path), np.load(io.BytesIO(files[f"data/{path.name}"]))
        assert set(shipped) == {"X_train", "Y_train", "X_validation", "Y_validation"}
        seen = {row.tobytes() for split in ("train", "validation") for row in rows(whole, split)}
        assert not seen & {row.tobytes() for row in rows(whole, "held_out")}
    for name in (name for name in course.questions if grader.public(name).is_slow):
        task = wire.decode(next(files[p] for p in files if p.endswith(f"/{name}.bin")))["task"]
        assert [split["gradkit tuple"][0].tobytes() for split in task["splits"]] == [
            hidden(name).task.splits[0][0].tobytes()
        ]


def rows(arrays, split):
    return np.hstack([arrays[f"X_{split}"], arrays[f"Y_{split}"]])
