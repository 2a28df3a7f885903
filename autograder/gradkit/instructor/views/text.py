"""Numbers and untrusted text, made fit to show."""


def points(value: float | None, digits: int = 4) -> str:
    return "–" if value is None else f"{round(value, digits) + 0:.10g}"


def printable(text: str) -> str:
    """`text` on one line, with no control characters."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
