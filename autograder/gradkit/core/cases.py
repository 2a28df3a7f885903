"""A case is one input with its expected value. A case result adds what the student's code did."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gradkit.core.compare import TOLERANCE, Leaf, agrees, leaves
from gradkit.core.question_rules import BROKEN_RULE
from gradkit.core.reply import FATAL, Fault, Invocation, Reply
from gradkit.core.suite import Judge
from gradkit.core.tables import Table
from gradkit.core.values import iter_leaves


@dataclass
class Case:
    args: list[Any]
    expected: Any = None
    slack: float = 0  # allowed on top of the tolerance
    tolerance: float = TOLERANCE
    keywords: list[str] = field(default_factory=list)  # the names of the last arguments

    def apply(self, function: Callable[..., Any], args: list[Any] | None = None) -> Any:
        """Call `function` on its arguments, or on others in their place."""
        return Invocation("", args or self.args, tuple(self.keywords)).apply(function)

    def accepts(self, value: Any) -> bool:
        return agrees(value, self.expected, self.slack, self.tolerance)

    def accepts_leaf(self, leaf: Leaf) -> bool:
        return leaf.agrees(self.slack, self.tolerance)

    def wrong_leaves(self, value: Any) -> list[Leaf]:
        return [leaf for leaf in leaves(value, self.expected) if not self.accepts_leaf(leaf)]


@dataclass
class CheckCases:
    name: str
    cases: list[Case]
    judge: Judge | None = None  # decides in place of the expected values
    hint: str = ""
    time_limit: float = 0  # times the reference's time, or 0 for no limit
    reference_time: list[float] = field(default_factory=list)  # in units of each yardstick


@dataclass
class CaseResult:
    check: str
    case: Case
    reply: Reply
    right: bool = True
    used: frozenset[str] = frozenset()  # the questions that it reached, where that is known
    shortest: "CaseResult | None" = None  # a smaller case that fails in the same way

    @property
    def is_finite(self) -> bool:
        found = (leaf for _, leaf in iter_leaves(self.reply.value))
        return all(
            np.isfinite(leaf).all() for leaf in found if isinstance(leaf, np.ndarray | float)
        )

    def behaviour(self) -> list[Any]:
        """All that tells one mistake from another, as plain data."""
        reply = self.reply
        fault = f"{reply.fault.kind}: {reply.fault.message}" if reply.fault else ""
        return [reply.value, fault, list(reply.changed), reply.overwrote]


@dataclass
class Failure:
    """Why one check failed."""

    result: CaseResult  # the smallest that shows it
    symptom: str = ""  # what a judge found
    seen: str = ""

    @property
    def fault(self) -> Fault | None:
        return self.result.reply.fault

    @property
    def ended_the_worker(self) -> bool:
        return self.fault is not None and self.fault.kind in FATAL

    @property
    def broke_a_rule(self) -> bool:
        return self.fault is not None and self.fault.kind == BROKEN_RULE

    @property
    def is_stub(self) -> bool:
        return self.fault is not None and self.fault.kind == "NotImplementedError"

    @property
    def never_ran(self) -> bool:
        return self.fault is not None and self.fault.kind in ("syntax", "missing")


def size(value: Any) -> int:
    """About how many entries a reader has to look at."""
    parts = (leaf for _, leaf in iter_leaves(value))
    return sum(leaf.size if isinstance(leaf, np.ndarray | Table) else 1 for leaf in parts) or 1
