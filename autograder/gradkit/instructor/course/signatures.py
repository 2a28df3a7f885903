"""Learn how each known mistake behaves on a public suite, in one worker where that is possible."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from math import inf

from gradkit.core.reply import Invocation
from gradkit.execution.submission import CompiledSubmission, WorkerSession
from gradkit.kinds.suite import Function, Runs, Suite, SuiteRun

_START = """
_original, _versions = {name}, []
def _choose(number):
    globals()[{name!r}] = _versions[number]
"""
_KEEP = "\n_versions.append({name})\n{name} = _original\n"


@dataclass
class _OneWorker:
    session: WorkerSession
    limits: dict[str, float]

    def fresh(self, seconds: float) -> AbstractContextManager[WorkerSession]:
        return nullcontext(self.session)

    def run(self, job: Callable[[WorkerSession], Runs]) -> Runs:
        return job(self.session)

    def yardsticks(self) -> list[float]:
        return [inf]  # A mistake is known by its results, however slow it is.

    def scoring_functions(self, names: list[str]) -> dict[str, Function]:
        return {}


def can_share_a_worker(suite: Suite) -> bool:
    return not suite.is_slow and suite.name.isidentifier()


def run_variants(
    suite: Suite, versions: list[str], append: Callable[[str], CompiledSubmission]
) -> list[SuiteRun]:
    """`append` gives the reference with text added to the suite's module, as each version is."""
    if not versions:
        return []
    keep = _KEEP.format(name=suite.name)
    submission = append(_START.format(name=suite.name) + keep.join([*versions, ""]))
    submission = replace(
        submission,
        module_of={**submission.module_of, "_choose": suite.module},
        limits=submission.limits | {"returned_mb": inf},
    )
    runs: list[SuiteRun] = []
    while len(runs) < len(versions):
        seconds = 5 * submission.limits["cpu_seconds"]
        with submission.session(suite.module, seconds, packages=suite.packages) as session:
            while len(runs) < len(versions):
                session.call([Invocation("_choose", [len(runs)])], hidden=False)
                runs.append(suite.run_alone(_OneWorker(session, submission.limits), hidden=False))
                if session.fatal:
                    break
    return runs
