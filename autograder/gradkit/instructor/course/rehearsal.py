"""Put one suite to many versions of a function, in one worker where that is possible."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from gradkit.core.reply import Invocation
from gradkit.core.suite import Suite
from gradkit.execution.submission import CompiledSubmission
from gradkit.grading.exam import Sitting, sit

_START = """
_original, _versions = {name}, []
def _choose(number):
    globals()[{name!r}] = _versions[number]
"""
_KEEP = "\n_versions.append({name})\n{name} = _original\n"


def rehearse(
    suite: Suite, versions: list[str], append: Callable[[str], CompiledSubmission]
) -> list[Sitting]:
    """`append` gives the reference with text added to the suite's module, as each version is."""
    if not versions:
        return []
    keep = _KEEP.format(name=suite.name)
    program = append(_START.format(name=suite.name) + keep.join([*versions, ""]))
    program = replace(
        program,
        module_of={**program.module_of, "_choose": suite.module},
        limits=program.limits | {"returned_mb": inf},
    )
    sittings: list[Sitting] = []
    while len(sittings) < len(versions):
        with program.session(suite.module, 5 * program.limits["cpu_seconds"]) as session:
            for number in range(len(sittings), len(versions)):
                session.call([Invocation("_choose", [number])], hidden=False)
                sittings.append(sit(suite, session))
                if session.fatal:
                    break
    return sittings
