"""The text files that a build writes, from `templates/`."""

from typing import Any

import jinja2

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("gradkit.instructor.release"),
    keep_trailing_newline=True,
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters["repr"] = ascii


def fill(template: str, **values: Any) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode()
