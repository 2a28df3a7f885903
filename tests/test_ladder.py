"""The first screen of check.py, `--hint`, and the key in `--watch`, on an 80 by 24 terminal."""

import sys

import pexpect
import pytest

from helpers import run, with_body, write

BACKWARD = """
grads = []
for layer in reversed(range(len(pre))):
    dh, dW, db = linear_backward(acts[layer], params[2 * layer], upstream)
    grads = [dW, -db] + grads
    upstream = dh * {"relu": relu_grad, "tanh": tanh_grad, "sigmoid": sigmoid_grad}[activation](pre[layer - 1]) if layer else 0
return grads
"""


@pytest.fixture
def wrong(course, workspace):
    return write(workspace, with_body(course, "backward", BACKWARD))


def check(folder, *arguments):
    return run(sys.executable, "check.py", *arguments, cwd=folder, status=1)


def test_the_first_screen_fits_and_says_where_what_and_on_which_input(wrong):
    lines = check(wrong, "backward").splitlines()
    assert len(lines) < 24 and max(map(len, lines)) < 80
    (marks,) = [number for number, line in enumerate(lines) if line.strip() == "^^^"]
    assert lines[marks - 1][lines[marks].index("^") :].startswith("-db")
    assert any(line.split()[:2] == ["expected", "db1"] for line in lines)
    assert lines[-1] == "For more help: python check.py backward --hint"


def test_each_hint_goes_one_step_further_until_the_code_changes(course, wrong):
    first, second, third = (check(wrong, "--hint") for _ in range(3))
    assert "hint 1 of 2" in first and "dh: array (4, 3)" in first
    assert "hint 2 of 2" in second and "--debug backward" in second and third == second
    write(wrong, with_body(course, "backward", BACKWARD.replace("-db", "2 * db")))
    assert "hint 1 of 2" in check(wrong, "backward", "--hint")


def test_a_key_shows_more_while_watching(wrong):
    watch = pexpect.spawn(
        sys.executable,
        ["check.py", "--watch"],
        cwd=wrong,
        dimensions=(24, 80),
        encoding="utf-8",
        env={"TERM": "xterm"},
        timeout=60,
    )
    for wanted in ("expected db1", "hint 1 of 2"):
        watch.expect("Ctrl-C stops.")
        screen = watch.before.rpartition("\x1b[H")[2]
        assert wanted in screen and screen.count("\n") < 23
        watch.send("h")
    watch.sendintr()
    watch.expect(pexpect.EOF)
