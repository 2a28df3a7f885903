"""Accuracy checks that score predictions, on a small course of blobs and token sequences."""

import io
import sys

import numpy as np
import pytest

from gradkit.instructor.course.samples import submission
from gradkit.instructor.grader import Grader
from gradkit.instructor.release.workspace import workspace
from gradkit.instructor.verify.proof import Prover
from gradkit.kinds.training.declare import read_labelled_rows
from gradkit.kinds.training.trainer import Trainer
from helpers import lost, question, run, with_body, words, write
from small_courses import write_course

SOLUTION = """
    import numpy as np

    def centres(X, y):
        ...
        return np.array([X[y == label].mean(axis=0) for label in range(y.max() + 1)])

    def blobs(X, y, X_new, rng):
        ...
        gaps = X_new[:, None] - centres(X, y)
        return (gaps**2).sum(axis=(2, 3)).argmin(axis=1)

    def tokens(X, y, X_new, rng):
        ...
        table = np.zeros(5, dtype=int)
        table[X] = y
        return table[X_new]
"""
CHECKS = '''
    import lab
    from gradkit.authoring import Check, Prediction, Question, mistake

    QUESTIONS = [
        Question(lab.centres, Check("rows", lambda r: (r.normal(4, 3), r.labels(4, 1)), [()])),
        Prediction(lab.blobs, "blobs", bars=(0.7, 0.9)),
        Prediction(lab.tokens, "tokens", bars=(0.7, 0.9)),
    ]

    @mistake("blobs")
    def training_rows(X, y, X_new, rng):
        """These may be the labels of X."""
        return y
'''
SIZES = {"train": 300, "validation": 50, "held_out": 70}


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    root, rng = tmp_path_factory.mktemp("prediction"), np.random.default_rng(0)
    blobs, tokens = {}, {}
    for name, n in SIZES.items():
        y = blobs[f"Y_{name}"] = np.arange(n) * 2 // n
        blobs[f"X_{name}"] = rng.normal(4 * y[:, None, None], size=(n, 2, 3)).astype("float32")
        X = tokens[f"X_{name}"] = rng.integers(5, size=(n, 4), dtype="uint8")
        tokens[f"Y_{name}"] = X % 3
    (root / "assignments" / "data").mkdir(parents=True)
    np.savez(root / "assignments" / "data" / "blobs.npz", **blobs)
    np.savez(root / "assignments" / "data" / "tokens.npz", **tokens)
    course = write_course(root, lab=("", ["centres", "blobs", "tokens"], SOLUTION, CHECKS))
    with Grader(course) as grader:
        yield grader


def graded(grader, body, name="blobs", student="sample-01"):
    body = body.replace("RIGHT", "right(X, y, X_new, rng)")
    return question(grader.grade("lab", student, with_body(grader.course, name, body)), name)


def test_the_reference_passes_with_two_full_runs_and_two_small_ones(grader, monkeypatch):
    sizes, train = [], Trainer._train

    def counted(*args, **keywords):
        result = train(*args, **keywords)
        sizes.append([len(arg) for arg in result.case.args[:3]])
        return result

    monkeypatch.setattr(Trainer, "_train", counted)
    result = grader.grade("lab", "sample-01", submission(grader.course))
    assert not lost(result)
    assert sizes == 2 * [[300, 300, 50], [64, 64, 114], [64, 64, 114], [300, 300, 70]]
    assert "validation rows: 1.000" in question(result, "blobs")["public_feedback"]
    assert "held-out rows: 1.000" in question(result, "blobs")["feedback"]


@pytest.mark.parametrize(
    ("name", "body", "score", "mistake"),
    [
        ("blobs", "return RIGHT.astype(float).tolist()", 10, None),
        ("blobs", "return np.log(np.eye(2)[RIGHT])", 10, None),
        ("tokens", "return np.eye(7)[RIGHT]", 10, None),
        ("blobs", "assert len(X) > 200; return RIGHT", 10, None),
        ("blobs", "p = RIGHT; p[::5] = 1 - p[::5]; return p", 5, "below-bar"),
        ("blobs", "return 1 - RIGHT", 0, "learns-little"),
        ("blobs", "p = RIGHT; X_new += 1; return p", 9, "argument-changed"),
        (
            "blobs",
            "return np.eye(2)[RIGHT] + np.random.default_rng().random()",
            9,
            "other-randomness",
        ),
        ("blobs", "pass", 0, "wrong-form"),
        ("blobs", "return RIGHT, [0.5]", 0, "wrong-form"),
        ("blobs", "return RIGHT[:, None]", 0, "blobs-training-rows"),
        ("tokens", "return RIGHT.ravel()", 0, "wrong-shape"),
        ("blobs", "return RIGHT + 1", 0, "not-labels"),
        ("blobs", "return RIGHT * 0.9", 0, "not-labels"),
        ("blobs", "return np.full((len(X_new), 2), np.nan)", 0, "diverged"),
    ],
)
def test_a_result_is_marked(grader, name, body, score, mistake):
    result = graded(grader, body, name)
    assert (result["score"], result["mistake"]) == (score, mistake)


@pytest.mark.parametrize("sign", "<>")
@pytest.mark.parametrize("noise", ["", "; p[np.random.default_rng().integers(50, size=3)] ^= True"])
def test_a_model_that_ignores_the_labels_earns_nothing(grader, sign, noise):
    body = f"p = X_new.mean(axis=(1, 2)) {sign} 2{noise}; return p"
    for student in "abc":
        assert graded(grader, body, student=student)["score"] == 0


def test_the_order_of_the_rows_tells_nothing(grader):
    body = "return (np.arange(len(X_new)) * 2 // len(X_new)) ^ y[X.sum(axis=(1, 2)).argmin()]"
    assert graded(grader, body)["score"] == 0


@pytest.mark.parametrize(
    "tell", ["print(seen); return 1 - RIGHT", "raise ValueError(seen)", "return seen"]
)
def test_what_happens_on_held_out_rows_stays_hidden(grader, tell):
    body = f"if len(X_new) not in (70, 134): return RIGHT\nseen = 'LEAK' + 'ED'\n{tell}"
    result = graded(grader, body)
    assert result["score"] == 0 and "LEAKED" not in str(result)
    assert result["public_feedback"] == graded(grader, "return RIGHT")["public_feedback"]


def test_a_mistake_in_an_earlier_function_costs_once(grader):
    sources = with_body(grader.course, "centres", "return -right(X, y)")
    result = grader.grade("lab", "sample-01", sources)
    assert lost(result) == {"centres"} and question(result, "blobs")["served"] == ["centres"]


def test_verify_has_no_miss(grader):
    proof = Prover(grader, "blobs", seeds=2).prove(with_mutants=True)
    assert not proof.misses and {"mistakes", "memorised"} <= set(proof.tallies)


def test_check_py_scores_the_validation_rows_and_holds_no_others(grader, tmp_path):
    files = workspace(grader)
    rows = np.load(grader.course.folder("data") / "blobs.npz")
    everything = b"".join(files.values())
    assert rows["X_validation"][0].astype(float).tobytes() in everything
    assert rows["X_held_out"][0].astype(float).tobytes() not in everything
    assert "X_held_out" not in np.load(io.BytesIO(files["data/blobs.npz"]))
    assert "must reach 0.90" in words(files["lab.html"].decode())
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    run(sys.executable, "check.py", cwd=tmp_path, status=1)
    write(tmp_path, submission(grader.course))
    assert "validation rows: 1.000" in run(sys.executable, "check.py", "tokens", cwd=tmp_path)


def test_labels_must_be_integers(tmp_path):
    arrays = {f"{side}_{name}": np.ones(3) for side in "XY" for name in SIZES}
    np.savez(tmp_path / "rows.npz", **arrays)
    with pytest.raises(ValueError, match=r"Y_train in rows\.npz must hold integer labels"):
        read_labelled_rows(tmp_path / "rows.npz")
