"""Find shorter steps for which the reference gives the same value. A failure is shown by those."""

from collections.abc import Callable, Iterator
from typing import Any

from gradkit.core.compare import agrees
from gradkit.core.steps import Script, Step

_MAX_REPLAYED = 20_000  # steps, for one script; after that, what is left stays in
_MAX_SCRIPTS = 40


def shorter_scripts(
    script: Script, expected: list[Any], run: Callable[[Script], list[Any]]
) -> list[Script]:
    """For each compared value: the fewest steps, and those with each other step put back.

    A step that means nothing to the reference may be the one that upsets the student's object.
    """
    replayed = 0

    def gives(steps: list[Step], number: int, value: Any) -> bool:
        nonlocal replayed
        replayed += len(steps)
        if not steps or steps[-1].result != number:
            return False
        try:
            return agrees(run(Script(steps, (number,))), [value], tolerance=1e-12)
        except Exception:  # The reference needs one of the steps that were left out.
            return False

    found: dict[tuple[Step, ...], Script] = {}
    for number, value in zip(script.compared, expected):
        if replayed > _MAX_REPLAYED:
            break
        everything = fewest = [step for step in script.steps if step.result <= number]
        for step in reversed(everything[:-1]):
            if replayed > _MAX_REPLAYED:
                break
            fewer = list(_without(fewest, step.result))
            if len(fewer) < len(fewest) and gives(fewer, number, value):
                fewest = fewer
        found[tuple(fewest)] = Script(fewest, (number,))
        for step in everything:
            may_matter = step.action in ("call", "set", "operator") and replayed <= _MAX_REPLAYED
            if may_matter and step not in fewest:
                more = _with_inputs(everything, {each.result for each in (*fewest, step)})
                if gives(more, number, value):
                    found[tuple(more)] = Script(more, (number,))
    return sorted(found.values(), key=lambda each: len(each.steps))[:_MAX_SCRIPTS]


def _without(steps: list[Step], number: int) -> Iterator[Step]:
    """Leave out one step, and all that need its result."""
    gone = {number}
    for step in steps:
        if gone.intersection((step.result, *step.inputs)):
            gone.add(step.result)
        else:
            yield step


def _with_inputs(steps: list[Step], wanted: set[int]) -> list[Step]:
    for step in reversed(steps):
        if step.result in wanted:
            wanted.update(step.inputs)
    return [step for step in steps if step.result in wanted]
