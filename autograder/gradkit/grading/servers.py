"""What stands in for a student's function: the reference, or in check.py its recorded answers."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np

from gradkit.core.reply import Fault, Invocation, Reply
from gradkit.core.suite import RecordedCall
from gradkit.core.wire import WireError
from gradkit.execution.messages import FunctionResult, RunFunction
from gradkit.execution.submission import CompiledSubmission, WorkerSession

_MAX_DEPTH = 4  # stand-ins that wait for a student's function, which has called a stand-in
_NO_ANSWER = Reply(fault=Fault("unanswered"))


class ReferenceServer:
    """Students choose the arguments, so the reference too runs confined and within limits."""

    def __init__(
        self,
        reference: Callable[[], CompiledSubmission],
        module: str,
        seconds: float,
        packages: Sequence[str] = (),
    ) -> None:
        self._reference, self._module, self._seconds = reference, module, seconds
        self._packages = packages
        self._workers = ExitStack()
        self._sessions: list[WorkerSession] = []
        self._waiting = 0  # how many of the sessions are in the middle of a call

    def start(self, call: Invocation) -> Reply | RunFunction:
        if self._waiting == _MAX_DEPTH:
            return _NO_ANSWER
        if self._waiting == len(self._sessions):
            session = self._reference().session(
                self._module, self._seconds, packages=self._packages
            )
            self._sessions.append(self._workers.enter_context(session))
        return self._relay(call)

    def resume(self, result: FunctionResult) -> Reply | RunFunction:
        if not self._waiting:
            raise WireError("nothing was asked")
        self._waiting -= 1
        return self._relay(result)

    def close(self) -> None:
        self._workers.close()

    def _relay(self, step: Invocation | FunctionResult) -> Reply | RunFunction:
        outcome = self._sessions[self._waiting].relay(step)
        if isinstance(outcome, RunFunction):
            self._waiting += 1
        return outcome


class RecordedServer:
    """Knows only the calls that the reference makes on one question's public inputs."""

    def __init__(self, answers: list[RecordedCall]) -> None:
        self._answers: dict[str, list[RecordedCall]] = {}
        for answer in answers:
            self._answers.setdefault(_outline([answer.name, answer.args]), []).append(answer)

    def start(self, call: Invocation) -> Reply:
        if call.sharing:
            return _NO_ANSWER
        for answer in self._answers.get(_outline([call.name, call.args]), []):
            if _same_numbers(call.args, answer.args):
                return Reply(answer.value)
        return _NO_ANSWER

    def resume(self, result: FunctionResult) -> Reply:
        raise WireError("nothing was asked")

    def close(self) -> None:
        pass


def _outline(value: Any) -> str:
    """All of a value but its floats and the entries of its arrays."""
    if isinstance(value, list):
        return f"[{','.join(map(_outline, value))}]"
    return str(np.shape(value)) if isinstance(value, np.ndarray | float) else repr(value)


def _same_numbers(got: Any, recorded: Any) -> bool:
    """Whether two values of one outline differ by rounding at most."""
    if isinstance(recorded, list):
        return all(map(_same_numbers, got, recorded))
    if not isinstance(recorded, np.ndarray | float):
        return True
    with np.errstate(all="ignore"):
        return bool(np.allclose(got, recorded, rtol=1e-12, atol=0))
