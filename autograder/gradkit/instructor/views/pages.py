"""The class report and each student's page: single HTML files that open offline."""

import hashlib
from collections import Counter
from datetime import datetime
from importlib.resources import files

import jinja2

from gradkit.instructor.record import ClassResult, Record
from gradkit.instructor.views import statistics
from gradkit.instructor.views.text import count, points


def _when(time: str) -> str:
    return datetime.fromisoformat(time).strftime("%d %b %Y, %H:%M %Z").lstrip("0").rstrip()


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("gradkit.instructor.views"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters.update(points=points, when=_when, of=count)


def feedback_page(record: Record, result: ClassResult) -> str:
    """Shows nobody else: of the class, it uses only the titles."""
    template = _TEMPLATES.get_template("feedback.html.j2")
    return template.render(r=record, course=result.course, title=result.title)


def report_page(result: ClassResult) -> str:
    # Most students hand in the same file names, so each distinct list is written once.
    listings = dict.fromkeys(row.files for row in result.rows)
    return _TEMPLATES.get_template("report.html.j2").render(
        c=result,
        statuses=Counter(row.status for row in result.rows),
        averages=statistics.averages(result),
        histogram=statistics.histogram(result),
        questions=statistics.questions(result),
        mistakes=statistics.common_mistakes(result),
        flagged=sorted((r for r in result.rows if r.review), key=lambda r: r.status != "error"),
        held=[row for row in result.rows if row.held],
        listings={listing: index for index, listing in enumerate(listings)},
    )


def design(result: ClassResult) -> str:
    """Changes when the page of an unchanged record would."""
    templates = sorted(files("gradkit.instructor.views").joinpath("templates").iterdir(), key=str)
    parts = [result.course, result.title, *(path.read_text("utf-8") for path in templates)]
    return hashlib.sha256(repr(parts).encode()).hexdigest()
