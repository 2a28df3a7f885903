"""Errors that are really raised get a sentence that fits them."""

import math

import numpy as np
import pytest

from gradkit.grading.exceptions import meaning

RAISED = [
    ("q", "Nothing called `q`"),
    ("(lambda: (q, q := 1))()", "local variable"),
    ("(lambda: ((lambda: q)(), q := 1))()", "outer function"),
    ("np.softmax", "`numpy` has nothing called `softmax`"),
    ("from math import ln", "`math` has nothing called `ln`"),
    ("None + 1", "is None"),
    ("{}['NoneType']", "key was not found"),
    ("set().pop()", "no item"),
    ("assert False, 'too many indices'", "`assert`"),
    ("np.sum[v]", "Square brackets"),
    ("v.sum / 2", "function itself"),
    ("(lambda: 0)(method=1)", "by the name `method`"),
    ("(lambda method: 0)()", "no value for a parameter"),
    ("(lambda: 0)(1)", "wrong number of arguments"),
    ("[1].shape", "Python list"),
    ("v.append(1)", "Python lists have"),
    ("v.shape()", "not a function"),
    ("np.zeros(2, 3)", "data type"),
    ("np.array([1, 2], [3, 4])", "list of rows"),
    ("a, b = v", "more values"),
    ("a, b = [1]", "fewer values"),
    ("M + M.T", "entry by entry"),
    ("v += M", "written into"),
    ("M @ M", "matrix product"),
    ("M @ 2", "single number"),
    ("np.linalg.solve(np.eye(2), v)", "do not fit each other"),
    ("v.sum(axis=1)", "no such axis"),
    ("v[-4]", "no entry at this index"),
    ("v[0, 0]", "more indices"),
    ("v[0][0]", "single value"),
    ("v[1.0]", "must be an integer"),
    ("list(v)[0, 0]", "one index at a time"),
    ("np.concatenate([M, v])", "equally many axes"),
    ("np.concatenate([M, M.T])", "other sizes"),
    ("np.stack([M, M.T])", "shapes are equal"),
    ("max([])", "at least one item"),
    ("bool(v)", "True or False"),
    ("math.exp(v)", "one number"),
    ("v ^ 2", "`**`"),
    ("'a' * 0.5", "repeats"),
    ("len(zip())", "one at a time"),
    ("list(3)", "single value"),
    ("{[]: 1}", "key of a dict"),
    ("a = np.arange(3); a /= 2", "array of integers"),
    ("a = v > 0; a += 1", "does not have the type"),
    ("math.log(0)", "0 for a logarithm"),
    ("math.exp(710)", "too large for a float"),
    ("int(math.inf)", "No integer"),
    ("0.0 ** -1", "negative power"),
    ("1 / 0", "divided by 0"),
]
UNREADABLE = [
    ("if x > 0\n    pass", "colon"),
    ("f(1", "must also close"),
    ("f(1))", "opening one"),
    ("if x = 1: pass", "`==` compares"),
    ("y = 2x", "`2 * x`"),
    ("return 1", "indented under"),
    ("break", "inside a loop"),
    ("if x:\npass", "indented further"),
    ("y = 1 if x", "needs an `else`"),
    ("y = a \\ b", "backslash"),
    ("f(axis=0, x)", "come last"),
    ("def f(a=1, b): pass", "default come last"),
]


def meaning_of(code):
    with pytest.raises(Exception) as caught:
        exec(code, {"np": np, "math": math, "v": np.ones(3), "M": np.ones((2, 3))})
    return meaning(caught.type.__name__, str(caught.value))


@pytest.mark.parametrize(("code", "phrase"), RAISED)
def test_an_exception_is_explained(code, phrase):
    assert phrase in meaning_of(code)


@pytest.mark.parametrize(("code", "phrase"), UNREADABLE)
def test_a_syntax_error_is_explained(code, phrase):
    with pytest.raises(SyntaxError) as caught:
        compile(code, "student.py", "exec")
    assert phrase in meaning("syntax", f"SyntaxError: {caught.value.msg}")


@pytest.mark.parametrize("code", ["np.uint8(300)", "raise ValueError('w cannot be zero')"])
def test_no_sentence_is_better_than_a_false_one(code):
    assert meaning_of(code) == ""
