"""Submissions made from the reference, for the demo, the tests and the benchmarks."""

import random
from collections.abc import Iterable
from pathlib import Path

from gradkit.instructor.course.loader import Assignment, Course
from gradkit.instructor.output import Output


def submission(
    course: Course, mistakes: Iterable[str] = (), unfinished: Iterable[str] = ()
) -> dict[str, bytes]:
    """The reference, with the `unfinished` functions left as stubs and these variants' ids in."""
    everything = {name for solution in course.solutions.values() for name in solution.names()}
    left = set(unfinished)  # A class stands for all its methods.
    written = {name for name in everything if not {name, name.partition(".")[0]} & left}
    texts = {module: solution.stub(written) for module, solution in course.solutions.items()}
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
