"""What several test files need: altered submissions, and the real commands."""

import json
import os
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

from gradkit.grading.question import grade_question
from gradkit.instructor.course.samples import submission

BIN = Path(sys.executable).parent
ENV = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}

# Runs a command as on a kernel that lacks the named system calls.
_WITHOUT = """
import errno, os, sys, pyseccomp
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for name in sys.argv[1].split():
    calls.add_rule(pyseccomp.ERRNO(errno.EPERM if name == "chroot" else errno.ENOSYS), name)
calls.load()
os.execvp(sys.argv[2], sys.argv[2:])
"""
NO_LANDLOCK = [sys.executable, "-c", _WITHOUT, "landlock_create_ruleset"]
NO_LANDLOCK_OR_CHROOT = [sys.executable, "-c", _WITHOUT, "landlock_create_ruleset chroot"]


def with_code(course, **additions):
    """The reference, with code appended to some of its modules."""
    sources = submission(course)
    for module, code in additions.items():
        sources[module] = sources.get(module, b"") + b"\n" + textwrap.dedent(code).encode() + b"\n"
    return sources


def with_body(course, name, body, sources=None):
    """The reference with another body for one function, in which `right` is the old one."""
    sources = dict(sources or submission(course))
    parameters = ", ".join(course.questions[name].parameters)
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    code = f"\ndef {name}({parameters}, *, right={name}):\n{body}\n"
    sources[course.module_of[name]] += code.encode()
    return sources


def marked(grader, name, body, sources=None):
    """The result out of 10 for a function with this body, and the lines of its module."""
    course = grader.course
    parameters = ", ".join(course.questions[name].parameters)
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    module, sources = course.module_of[name], dict(sources or submission(course))
    sources[module] += f"\ndef {name}({parameters}):\n{body}\n".encode()
    result = grade_question(grader.grading(grader.edited(sources), "sample-01"), name, 10)
    return result, sources[module].decode().split("\n")


def lost(result):
    """The questions that did not get full marks."""
    assert result["status"] == "graded", result["reason"]
    return {q["name"] for q in result["questions"] if q["score"] < q["max_score"]}


def question(result, name):
    return next(each for each in result["questions"] if each["name"] == name)


def words(text):
    return " ".join(text.split())


def write(folder, sources):
    folder.mkdir(parents=True, exist_ok=True)
    for module, source in sources.items():
        (folder / f"{module}.py").write_bytes(source)
    return folder


def run(*command, cwd=None, env=None, status=0, **options):
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={**ENV, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        **options,
    )
    output = done.stdout + done.stderr
    assert status is None or done.returncode == status, output
    assert "Traceback (most recent call last)" not in output, output
    return output


def gradescope(archive, root, sources):
    """Gradescope's folders, with the zip and a submission unpacked in them."""
    with zipfile.ZipFile(archive) as unpacked:
        unpacked.extractall(root / "source")
    (root / "run_autograder").write_bytes((root / "source" / "run_autograder").read_bytes())
    (root / "results").mkdir()
    (root / "submission_metadata.json").write_text(json.dumps({"users": [{"sid": "007"}]}))
    write(root / "submission", sources)
    return root


def run_autograder(root, prefix=(), **options):
    run(*prefix, "bash", root / "run_autograder", **options)
    return json.loads((root / "results" / "results.json").read_text())


def scores(results):
    """Each question's score, from Gradescope's format."""
    return {test["name"]: round(test["score"], 2) for test in results["tests"] if "score" in test}


def edit(path, old, new):
    """Replace text, and give the number of its line."""
    text = path.read_text()
    path.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1
