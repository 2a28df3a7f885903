"""Write files so that an interruption loses nothing."""

import itertools
from pathlib import Path


def replace(path: Path, content: bytes) -> None:
    """Write `path` in one step, so that an interruption leaves the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(".draft")
    draft.write_bytes(content)
    draft.replace(path)


def unused(path: Path) -> Path:
    """`path`, or if that is taken, the first free name with a number."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not each.exists())
