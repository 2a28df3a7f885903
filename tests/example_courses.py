"""The assignments in examples/, each in a course of its own."""

import shutil

from gradkit.instructor.course.loader import SETTINGS, builtin_course


def example_course(root, name):
    example = builtin_course() / "examples" / name
    for folder in ("assignments", "solutions"):
        shutil.copytree(example / folder, root / folder)
    shutil.copytree(builtin_course() / "student_template", root / "student_template", ignore=_stubs)
    settings = f'title = "Example"\nseed = "s"\noffer = ["{name}"]\n'
    (root / SETTINGS).write_text(settings + (example / "settings.toml").read_text())
    return root


def _stubs(folder, names):
    return set(names) - {"check.py", "submit.py"}
