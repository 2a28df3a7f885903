"""The executor that suits this system: forked workers on Linux, and spawned ones elsewhere.

This module does not import NumPy, so a caller can start a launcher while it loads the rest.
"""

import contextlib
import os
import sys

from gradkit.core.errors import UserError
from gradkit.execution.executor import Connection
from gradkit.execution.forked import ForkedExecutor
from gradkit.execution.processes import Confinement as Confinement
from gradkit.execution.spawned import SpawnedExecutor

CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")


class Launcher:
    def __init__(self, confinement: Confinement, fork: bool = CAN_FORK) -> None:
        self.confinement = confinement
        self._executor = (ForkedExecutor if fork else SpawnedExecutor)(confinement)

    def wait_until_ready(self) -> None:
        """Raise UserError if workers cannot be confined here."""
        self._executor.wait_until_ready()

    def connect(self, limits: dict[str, float], deadline: float) -> Connection:
        return self._executor.connect(limits, deadline)

    def close(self) -> None:
        self._executor.close()


def can_confine() -> bool:
    with contextlib.closing(Launcher("full")) as launcher, contextlib.suppress(UserError):
        launcher.wait_until_ready()
        return True
    return False
