"""The built-in course, cut down to three assignments."""

import re

from gradkit.core.files import replace
from gradkit.instructor.course.loader import SETTINGS, load_course

ASSIGNMENTS = ["hw1", "hw2", "hw3"]


def write_short_course(whole, root):
    course = load_course(whole)
    others = [name for name in course.settings.assignments if name not in ASSIGNMENTS]
    modules = set(course.modules) - set(course.assignment(ASSIGNMENTS[-1]).needs)
    left_out = (
        *(f"assignments/{name}/" for name in others),
        *(f"student_template/{name}.ipynb" for name in others),
        *(f"student_template/plots_{name}.py" for name in others),
        *(f"{folder}/{m}.py" for m in modules for folder in ("solutions", "student_template")),
    )
    kept = [
        each for name, each in course.questions.items() if course.module_of[name] not in modules
    ]
    data = tuple(f"/{file}" for question in kept for file in question.data_files())
    for path, content in course.files().items():
        if not path.startswith(left_out) and (not path.endswith(".npz") or path.endswith(data)):
            replace(root / path, content)

    tables = re.split(r"(?m)^(?=\[)", (root / SETTINGS).read_text())
    unwanted = tuple(f"[assignments.{name}{end}" for name in others for end in ".]")
    settings = "".join(table for table in tables if not table.startswith(unwanted)).rstrip()
    offer = f"offer = {ASSIGNMENTS}".replace("'", '"')
    (root / SETTINGS).write_text(re.sub(r"(?m)^offer = [^\]]*\]", offer, settings) + "\n")
    (root / "examples").symlink_to(whole / "examples")
    return root
