"""Before Linux 5.19, Landlock refuses every move from one folder to another. Copy instead."""

import errno
import os
import pathlib
import shutil
from collections.abc import Callable
from typing import Any


def copy_between_folders() -> None:
    for name in ("rename", "replace"):
        move = _or_copy(getattr(os, name))
        setattr(os, name, move)
        if accessor := getattr(pathlib, "_NormalAccessor", None):  # Python 3.10 keeps its own.
            setattr(accessor, name, staticmethod(move))


def _or_copy(rename: Callable[..., None]) -> Callable[..., None]:
    def move(src: Any, dst: Any, **options: Any) -> None:
        try:
            rename(src, dst, **options)
        except OSError as error:
            if error.errno != errno.EXDEV or options:
                raise
            if pathlib.Path(src).is_dir():
                shutil.copytree(src, dst, dirs_exist_ok=True)
                shutil.rmtree(src)
            else:
                shutil.copyfile(src, dst)
                pathlib.Path(src).unlink()

    return move
