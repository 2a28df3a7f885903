"""Check an answer's form in public, and its value on the trusted side alone."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from gradkit.core.cases import Case, CaseResult, Failure
from gradkit.core.compare import to_array
from gradkit.core.display import show
from gradkit.core.suite import Diagnosis, Signature
from gradkit.core.text import table, wrap
from gradkit.execution.submission import WorkerSession
from gradkit.kinds.suite import Runs, Suite, SuiteRun, Workers

FORM, ANSWER = "form of the answer", "answer"


@dataclass(kw_only=True)
class AnswerSuite(Suite):
    options: list[str]  # none for a number
    several: bool
    tolerance: float  # how far a number may be off
    answer: Any = None  # in the hidden suite alone

    is_secret = True

    def cases(self) -> list[Case]:
        return []

    def read(self, value: Any) -> float | list[str] | None:
        """The answer in one spelling, or None if it has another form than is asked."""
        if not self.options:
            number = None if isinstance(value, bool) else to_array(value)
            is_number = number is not None and number.size == 1 and math.isfinite(number.item())
            return number.item() if number is not None and is_number else None
        chosen = value if isinstance(value, list) else [value]
        spellings = {option.casefold(): option for option in self.options}
        words = {str(each).strip().casefold() for each in chosen}
        if not words <= spellings.keys() or not (self.several or len(words) == 1):
            return None
        return sorted(spellings[word] for word in words)

    def form_rule(self) -> str:
        listed = ", ".join(f'"{option}"' for option in self.options)
        if not self.options:
            return "Return one number."
        if self.several:
            return f"Return a list of all that apply, out of {listed}."
        return f"Return one of {listed}."

    def run_alone(self, workers: Workers, hidden: bool) -> SuiteRun:
        def job(session: WorkerSession) -> Runs:
            (reply,) = session.call([self.invocation(Case([]))], hidden=False)
            result = CaseResult(FORM, Case([]), reply)
            run = SuiteRun(self, results=[result], used=set(session.used))
            if reply.fault:
                run.failures[FORM] = Failure(result)
            elif self.read(reply.value) is None:
                run.failures[FORM] = Failure(result, "wrong-form", self._form_advice(reply.value))
            return Runs(run, [run])

        run = workers.run(job).public
        return self.mark(run) if hidden else run

    def run_graded(self, workers: Workers, hidden: Callable[[], Any]) -> Runs:
        """No worker learns the answer, or whether its own was right."""
        public = self.run_alone(workers, hidden=False)
        return Runs(public, [hidden().mark(public)])

    def mark(self, public: SuiteRun) -> SuiteRun:
        run = replace(public, suite=self, hidden=True, failures=dict(public.failures))
        if not run.failures and not self._is_right(self.read(run.results[0].reply.value)):
            run.failures[ANSWER] = Failure(run.results[0])
        return run

    def signature(self, run: SuiteRun) -> Signature:
        reply = run.results[0].reply
        if reply.fault or self.read(reply.value) is None:
            return Signature()
        return Signature(behaviour=[[self.read(reply.value), ""]])

    def diagnose(self, run: SuiteRun) -> Diagnosis:
        given = show(run.results[0].reply.value)
        return Diagnosis("wrong-answer", f"Your answer, {given}, is not right.")

    def may_explain_hidden(self, run: SuiteRun) -> bool:
        return run.passed_first_check

    def summary(self, run: SuiteRun) -> str:
        if run.hidden or run.failures:
            return ""
        return wrap("The form is right. Only the grader can tell whether the answer is.")

    def examples(self, run: SuiteRun) -> list[str]:
        reply = run.results[0].reply
        return [] if reply.fault else [table([("returned", show(reply.value))])]

    def advice(self, run: SuiteRun) -> str:
        if not run.first_failure[1].fault:
            return ""
        return self.form_rule() + " Each is written in quotes." * bool(self.options)

    def _form_advice(self, value: Any) -> str:
        advice = f"The answer does not have the form that is asked. {self.form_rule()}"
        if not self.options and isinstance(value, str):
            advice += " Yours is text: a number has no quotes."
        elif not self.options and isinstance(value, list) and len(value) == 2:
            advice += " Yours is two values. Python writes decimals with a point, not a comma."
        return advice

    def _is_right(self, given: Any) -> bool:
        if self.options:
            return bool(given == self.answer)
        return bool(abs(given - self.answer) <= self.tolerance * (1 + 1e-9) + 1e-12)
