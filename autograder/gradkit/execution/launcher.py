"""The executor that suits this system: forked workers on Linux, and spawned ones elsewhere.

This module does not import NumPy, so a caller can start a launcher while it loads the rest.
"""

import contextlib
import os
import sys
from collections.abc import Sequence

from gradkit.core.errors import UserError
from gradkit.execution.executor import Connection
from gradkit.execution.forked import ForkedExecutor
from gradkit.execution.processes import Confinement as Confinement
from gradkit.execution.processes import ProcessExecutor
from gradkit.execution.spawned import SpawnedExecutor

CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")


class Launcher:
    """Holds one executor for each set of packages. All but the plain one start on first use."""

    def __init__(self, confinement: Confinement, fork: bool = CAN_FORK) -> None:
        self.confinement = confinement
        self._kind = ForkedExecutor if fork else SpawnedExecutor
        self._executors: dict[tuple[str, ...], ProcessExecutor] = {(): self._kind(confinement)}

    def wait_until_ready(self) -> None:
        """Raise UserError if workers cannot be confined here."""
        self._executors[()].wait_until_ready()

    def connect(
        self, limits: dict[str, float], deadline: float, packages: Sequence[str] = ()
    ) -> Connection:
        key = tuple(sorted(packages))
        if key not in self._executors:
            self._executors[key] = self._kind(self.confinement, key)
        return self._executors[key].connect(limits, deadline, key)

    def close(self) -> None:
        for executor in self._executors.values():
            executor.close()


def can_confine() -> bool:
    with contextlib.closing(Launcher("full")) as launcher, contextlib.suppress(UserError):
        launcher.wait_until_ready()
        return True
    return False
