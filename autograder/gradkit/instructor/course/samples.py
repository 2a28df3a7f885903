"""Submissions made from the reference, for the demo, the tests and the benchmarks."""

import random
from collections.abc import Iterable
from pathlib import Path

from gradkit.core.names import path_in_module
from gradkit.instructor.course.loader import Assignment, Course
from gradkit.instructor.output import Output


def submission(
    course: Course, mistakes: Iterable[str] = (), unfinished: Iterable[str] = ()
) -> dict[str, bytes]:
    """The reference, with the `unfinished` functions left as stubs and these variants' ids in."""
    texts, unfinished = {}, list(unfinished)
    for module, solution in course.solutions.items():
        own = [name for name in unfinished if course.module_of.get(name, module) == module]
        left = {path_in_module(name, module) for name in own}  # A class stands for its methods.
        written = {name for name in solution.names() if not {name, name.partition(".")[0]} & left}
        texts[module] = solution.stub(written)
    for variant in map((course.mistakes | course.unusual).__getitem__, mistakes):
        texts[course.module_of[variant.question]] += variant.sources()[0]
    return {module: text.encode() for module, text in texts.items()}


def write_class(course: Course, assignment: Assignment, folder: Path, size: int) -> list[str]:
    """Write <assignment>/<student>/ in `folder`, and give the new paths of edited files in the way.

    As in a real class, a few mistakes are common, and some students stop early.
    """
    rng, questions = random.Random(assignment.name), list(assignment.points)
    slips = [each for each in course.mistakes.values() if each.question in assignment.points]
    common = rng.sample(slips, min(len(slips), 7))
    output = Output(folder)
    for number in range(1, size + 1):
        unfinished = questions[-rng.randint(1, 4) :] if number % 5 == 0 else []
        made = {
            slip.question: slip.id
            for rank, slip in enumerate(common)
            if rng.random() < 1 / (rank + 2)
        }
        kept = [slip for name, slip in made.items() if name not in unfinished and number > 1]
        sources = submission(course, kept, unfinished)
        for module in assignment.needs:
            output.write(f"{assignment.name}/sample-{number:02}/{module}.py", sources[module])
    return output.rescued
