"""Lay out the feedback on a wrong answer: a first screen, and then steps that each show more."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from gradkit.core.inspection import Span
from gradkit.core.reply import printable
from gradkit.core.result import Spot
from gradkit.core.text import listed, paragraphs, printout, wrap
from gradkit.execution.submission import CompiledSubmission
from gradkit.grading import inside
from gradkit.grading.findings import Findings, Repair
from gradkit.kinds.suite import SuiteRun

FIRST_SCREEN = 17  # lines, which leaves room for a heading and a footer in 24


class Place(NamedTuple):
    spots: list[Spot]
    text: str = ""  # the underlined code, with what is known of it
    sentence: str = ""  # the same without the code, for the short hint
    known: str = ""  # the hint for a known mistake that is left


@dataclass
class Ladder:
    run: SuiteRun  # one that has failed
    findings: Findings
    submission: CompiledSubmission

    def place(self) -> Place:
        """Where the slip is. Failing that, where the code raised or first gave NaN."""
        repair, inspection = self.findings.repair, self.findings.inspection
        spots = inside.spots(repair.spans, self.submission) if repair else []
        if repair and spots:
            return self._repaired(repair, spots)
        spots = inside.spots(self._symptoms(), self.submission)
        if not spots:
            return Place([])
        (spot,) = spots
        code = f"{_name(spot)}, {spot['what']}:\n{inside.underlined(spot, self.submission)}"
        operands = inside.operands(inspection) if inspection else ""
        return Place(spots, f"{code}\n{operands}".rstrip())

    def steps(self, what: str, place: Place, related: str) -> tuple[list[str], str]:
        """The steps, and all of them as one text."""
        suite, result = self.run.suite, self.run.first_failure[1].result
        # A run with no results of its own tells of a hidden one.
        is_public = bool(self.run.results) and not self.run.hidden
        examples = [*(suite.examples(self.run) if is_public else []), ""]
        options = [(place.known, each) for each in examples[:-2] or examples]
        options += [("", each) for each in examples]
        screens = [paragraphs(what, place.text, *option, related) for option in options]
        fitting = [at for at, text in enumerate(screens) if text.count("\n") < FIRST_SCREEN]
        chosen = min(fitting, default=len(screens) - 1)
        known, example = options[chosen]
        left_out = [
            "" if known else place.known,
            "" if example == examples[0] else f"In full:\n{examples[0]}",
        ]
        inspection = self.findings.inspection
        variables = inside.variables(inspection, self.submission) if inspection else ""
        within = paragraphs(self._exception(), variables)
        details = paragraphs(*suite.evidence(self.run))
        printed = printout(result.reply.printed) if is_public else ""
        steps = [
            paragraphs(screens[chosen], printed),
            paragraphs(*left_out, within),
            details,
        ]
        whole = paragraphs(
            what, place.text, place.known, examples[0], related, printed, within, details
        )
        return list(filter(None, steps)), whole

    def _repaired(self, repair: Repair, found: list[Spot]) -> Place:
        spots = _without_overlaps(found)
        shown = _without_overlaps(found[: repair.edits])
        blocks = []
        for spot in shown:
            blocks.append(wrap(f"{_name(spot)}. Look at {spot['what']}:"))
            blocks.append(inside.underlined(spot, self.submission))
        change = "A small change" if repair.is_small else "A change"
        if repair.edits > 1:
            change = "Changes"
        where = "in these places" if shown[1:] else "here"
        if repair.adds_lines:
            where = "at or near these lines" if shown[1:] else "at or near this line"
        again = sorted({spot["line"] for spot in spots} - {spot["line"] for spot in shown})
        if again:
            where += f", and also in line {listed(list(map(str, again)))},"
        claim = f"{change} {where} can make {repair.effect}."
        known = ""
        if repair.remaining and not repair.is_complete:
            known = f"After that change, this hint would apply: {repair.remaining.hint}"
        elif repair.remaining and len({spot["line"] for spot in shown}) == repair.edits == 2:
            known = f"After only the change in line {shown[0]['line']}, this hint would apply: "
            known += repair.remaining.hint
        looks = [f"Look at {s['what']}: `{s['code'][:60]}` in {_name(s)}." for s in shown[:2]]
        sentence = " ".join([*looks, *([claim, known] if known else [])])
        return Place(spots, "\n".join([*blocks, wrap(claim)]), sentence, wrap(known))

    def _symptoms(self) -> list[Span]:
        inspection, failure = self.findings.inspection, self.run.first_failure[1]
        unindented, fault = self.findings.unindented, failure.fault
        if unindented:
            return [Span(unindented.module, unindented.line, what="which is not indented")]
        if self.findings.observation and self.findings.observation.culprit:
            return self._uses_of(self.findings.observation.culprit)[:1]
        if fault and not self.run.hidden:
            what = "which breaks the rule" if failure.broke_a_rule else "where Python stopped"
            if inspection and inspection.failed:
                is_last = not fault.frames or inspection.failed[:2] == fault.frames[-1][:2]
                return [inspection.failed._replace(what=what if is_last else "where a call failed")]
            frames = [each for each in fault.frames if each.module in self.submission.sources]
            return [Span(frame.module, frame.line, what=what) for frame in frames[-1:]]
        if inspection and inspection.not_finite and not failure.result.is_finite:
            return [inspection.not_finite._replace(what="where NaN or infinity first appears")]
        if inspection and inspection.blamed:
            part = self.run.suite.wrong_part(self.run)[0]
            return [inspection.blamed._replace(what=f"where the wrong `{part}` gets its value")]
        return []

    def _uses_of(self, name: str) -> list[Span]:
        """In this question's function."""
        suite, spans, is_inside = self.run.suite, list[Span](), False
        for number, line in enumerate(self.submission.lines(suite.module), 1):
            if line.startswith("def "):
                is_inside = line.startswith(f"def {suite.name.rpartition('.')[2]}(")
                spans = [] if is_inside else spans
            found = re.search(rf"\b{re.escape(name)}\b(?!`)", line.partition("#")[0])
            if found and is_inside:
                spans.append(Span(suite.module, number, *found.span(), "where it is named"))
        return spans[::-1]

    def _exception(self) -> str:
        """The traceback and the operands, where the first screen does not hold them."""
        fault, inspection = self.run.first_failure[1].fault, self.findings.inspection
        if (
            not fault
            or fault.kind == "syntax"
            or self.run.hidden
            or not (self.findings.repair or fault.frames[1:])
        ):
            return ""
        lines = []
        failed = inspection.failed if inspection and self.findings.repair else None
        for frame in {frame[:2]: frame for frame in fault.frames}.values():
            if frame.module in self.submission.sources:
                lines += [f"  {frame.place}", f"    {printable(self.submission.line(frame)[:200])}"]
                if inspection and failed and failed[:2] == frame[:2]:
                    lines.append(inside.operands(inspection))
        return "\n".join(["Python stopped here:", *filter(None, lines)]) if lines else ""


def _without_overlaps(spots: list[Spot]) -> list[Spot]:
    """Edits to one expression mend one slip, whose kind is then not known."""
    kept: list[Spot] = []
    for spot in spots:
        for position, other in enumerate(kept):
            starts = [each["column"] for each in (spot, other)]
            ends = [each["column"] + len(each["code"]) for each in (spot, other)]
            if _name(spot) == _name(other) and max(starts) < min(ends):
                wider = max(other, spot, key=lambda each: len(each["code"]))
                is_same = spot["what"] == other["what"]
                kept[position] = wider if is_same else {**wider, "what": "this expression"}
                break
        else:
            kept.append(spot)
    return kept


def _name(spot: Spot) -> str:
    return f"{spot['file']}, line {spot['line']}"
