"""Import an assignment's packages before a worker has a job, so that it costs students nothing.

No other installed package can be found, even by these. So an optional one that a student happens
to have changes no result.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from gradkit.core.packages import with_needs

_SCIPY_PARTS = (
    *("cluster", "constants", "fft", "integrate", "interpolate", "io", "linalg", "ndimage"),
    *("optimize", "signal", "sparse", "spatial", "special", "stats"),
)


class _Finder:
    """An import hook for some top-level packages, which works after their folder is closed."""

    def __init__(self, specs: dict[str, ModuleSpec]) -> None:
        self._specs = specs

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return self._specs.get(name)


def load(packages: Sequence[str], folders: list[str]) -> list[Path]:
    """Import `packages` from `folders`. Give the paths that they will need to read."""
    found = {name: PathFinder.find_spec(name, folders) for name in with_needs(packages)}
    specs = {name: spec for name, spec in found.items() if spec and spec.origin}
    if specs:
        sys.meta_path.append(_Finder(specs))
    for package in packages:
        _WARM_UPS[package](import_module(package))
    files = [Path(spec.origin or "") for spec in specs.values()]
    places = [file.parent if file.name == "__init__.py" else file for file in files]
    libraries = [place.with_name(f"{place.name}.libs") for place in places]
    return [path for path in places + libraries if path.exists()]


# Each of these loads what its package would load on first use.


def _warm_up_pandas(pandas: Any) -> None:
    frame = pandas.DataFrame({"key": ["a", "b"], "value": [1.0, None]})
    repr(frame.merge(frame).groupby("key").describe())
    repr(frame.pivot_table("value", "key").to_dict())
    pandas.to_datetime(["2020-01-01"])


def _warm_up_scipy(scipy: Any) -> None:
    for part in _SCIPY_PARTS:
        import_module(f"scipy.{part}")
    scipy.linalg.lstsq(scipy.linalg.inv([[2.0, 1.0], [1.0, 3.0]]), [1.0, 2.0])


def _warm_up_torch(torch: Any) -> None:
    torch.set_num_threads(1)
    weights = torch.ones(2, 2, requires_grad=True)
    optimiser = torch.optim.SGD([weights], lr=0.1)
    (weights @ weights).backward(torch.ones(2, 2))
    optimiser.step()


_WARM_UPS = {"pandas": _warm_up_pandas, "scipy": _warm_up_scipy, "torch": _warm_up_torch}
