"""How an author declares a fixed answer: a function with no arguments that returns it."""

from collections.abc import Sequence
from typing import Any

from gradkit.core.suite import Weight
from gradkit.core.values import to_wire
from gradkit.kinds.answer.suite import ANSWER, FORM, AnswerSuite
from gradkit.kinds.declare import Declared, Setting
from gradkit.kinds.suite import Function, SuiteRun


class _Answer(Declared):
    is_guessable = True
    has_mutants = False

    def __init__(
        self, function: Function, options: list[str], several: bool, tolerance: float
    ) -> None:
        self.function = function
        self.weights = [Weight(FORM, 0, hidden=False), Weight(ANSWER, 1, public=False)]
        self._form: dict[str, Any] = {"options": options, "several": several}
        self._tolerance = tolerance
        if self.parameters:
            raise TypeError(f"{self.name} is a fixed answer, so it must take no arguments")

    def suite(self, setting: Setting) -> AnswerSuite:
        suite = self._public_suite()
        answer = suite.read(to_wire(self.function()))
        if answer is None:
            raise ValueError(f"the reference's answer has the wrong form. {suite.form_rule()}")
        if not setting.public:  # Even the tolerance would hint at the size of the answer.
            suite.answer, suite.tolerance = answer, self._tolerance
        return suite

    def goal(self) -> str:
        rule = self._public_suite().form_rule()
        return f"{rule} The check tests only its form, and the grader marks it."

    def rules_in_words(self) -> str:
        return self._public_suite().form_rule() if self.function.__doc__ else ""

    def memorised(self, public: SuiteRun) -> list[tuple[list[Any], Any]]:
        return []

    def _public_suite(self) -> AnswerSuite:
        return AnswerSuite(**self._common_fields(), **self._form, replaceable=False, tolerance=0)


class Choice(_Answer):
    """One of `options`, or with `several` a list of them. Case and order do not matter."""

    def __init__(self, function: Function, options: Sequence[Any], *, several: bool = False):
        words = [str(option) for option in options]
        if len({word.casefold() for word in words}) != len(words) or len(words) < 2:
            raise ValueError("a Choice needs two or more options, which differ in more than case")
        super().__init__(function, words, several, tolerance=0)


class Number(_Answer):
    """A number that may be off by `within`."""

    def __init__(self, function: Function, *, within: float) -> None:
        if not within >= 0:
            raise ValueError("`within` must be 0 or more")
        super().__init__(function, [], several=False, tolerance=within)
