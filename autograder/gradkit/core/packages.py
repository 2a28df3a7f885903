"""The packages that an assignment can allow, beside NumPy and the standard library."""

import sys
from collections.abc import Iterable
from importlib.util import find_spec
from typing import NamedTuple

from gradkit.core.errors import UserError


class Package(NamedTuple):
    title: str
    needs: tuple[str, ...] = ()  # what it imports itself, as far as that is installed


PACKAGES = {
    "pandas": Package("pandas", ("dateutil", "pytz", "six", "tzdata")),
    "scipy": Package("SciPy"),
    "torch": Package(
        "PyTorch",
        (
            *("filelock", "fsspec", "functorch", "jinja2", "markupsafe", "mpmath"),
            *("networkx", "sympy", "torchgen", "typing_extensions"),
        ),
    ),
}


def with_needs(packages: Iterable[str]) -> list[str]:
    return [name for package in packages for name in (package, *PACKAGES[package].needs)]


def allowed_in_words(packages: Iterable[str]) -> str:
    titles = ["NumPy", *(PACKAGES[package].title for package in packages)]
    return f"{', '.join(titles)} and the standard library"


def require_installed(packages: Iterable[str]) -> None:
    for package in packages:
        if find_spec(package) is None:
            python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
            raise UserError(
                f"The course uses {PACKAGES[package].title}, which is not installed. "
                f"Run: {python} -m pip install {package}"
            )
