"""What a class's scores say about the class."""

from statistics import mean, median
from typing import NamedTuple

from gradkit.instructor.record import ClassResult, Mistake, Row

BINS = 10


class QuestionStats(NamedTuple):
    name: str
    max_score: float
    full: float  # the share of graded students with full marks
    partial: float
    mean: float


class CommonMistake(NamedTuple):
    id: str
    questions: list[str]
    hint: str
    rows: list[Row]


def graded(result: ClassResult) -> list[Row]:
    return [row for row in result.rows if row.scores]


def averages(result: ClassResult) -> tuple[float, float] | None:
    """The mean and median of the graded students' final scores."""
    scores = [row.score or 0 for row in graded(result)]
    return (round(mean(scores), 1), round(median(scores), 1)) if scores else None


def histogram(result: ClassResult) -> list[int]:
    counts = [0] * BINS
    for row in graded(result):
        counts[min(BINS - 1, int(BINS * (row.score or 0) / (result.max_score or 1)))] += 1
    return counts


def questions(result: ClassResult) -> list[QuestionStats]:
    """Hardest first."""
    rows, stats = graded(result), []
    for name, top in result.points.items() if rows else []:
        scores = [row.scores.get(name, 0) for row in rows]
        full = sum(score > top - 1e-3 for score in scores)
        partial = sum(0 < score <= top - 1e-3 for score in scores)
        shares = (amount / len(rows) for amount in (full, partial, sum(scores)))
        stats.append(QuestionStats(name, top, *shares))
    return sorted(stats, key=lambda question: question.full)


def common_mistakes(result: ClassResult) -> list[CommonMistake]:
    """Most common first. A general id, such as wrong-shape, counts for each question apart."""
    groups: dict[Mistake, CommonMistake] = {}
    for row in result.rows:
        for mistake in row.mistakes:
            hint = result.hints.get(mistake.id, "")
            key = mistake._replace(question="") if hint else mistake
            group = groups.setdefault(key, CommonMistake(mistake.id, [], hint, []))
            if mistake.question not in group.questions:
                group.questions.append(mistake.question)
            if not group.rows or group.rows[-1] is not row:
                group.rows.append(row)
    return sorted(groups.values(), key=lambda group: (-len(group.rows), group.id))
