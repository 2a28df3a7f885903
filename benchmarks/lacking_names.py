"""Write the table of names that a student's Python or NumPy may have, and a grader's may lack.

Usage: python benchmarks/lacking_names.py --grader PYTHON ... --student PYTHON ...

Each PYTHON is an interpreter with NumPy. Give Gradescope's versions as the first grader and then
newer ones, and as students the versions with an older NumPy.
"""

import argparse
import importlib
import json
import pkgutil
import subprocess
import sys
import types
import warnings
from pathlib import Path

TABLE = Path(__file__).parents[1] / "autograder/gradkit/execution/worker/lacking.json"
MODULES = """abc array ast base64 bisect builtins cmath collections collections.abc
    concurrent.futures contextlib copy csv dataclasses datetime decimal enum fractions functools gc
    glob hashlib heapq inspect io itertools json logging math numbers operator os os.path pathlib
    pickle pprint queue random re shutil sqlite3 statistics string struct sys tempfile textwrap
    threading time timeit traceback types typing unittest uuid warnings numpy
    numpy.exceptions numpy.fft numpy.linalg numpy.ma
    numpy.polynomial numpy.random numpy.testing numpy.typing"""
CLASSES = """builtins.int builtins.float builtins.complex builtins.str builtins.bytes builtins.list
    builtins.dict builtins.set builtins.Exception collections.Counter collections.deque
    datetime.date datetime.datetime decimal.Decimal fractions.Fraction pathlib.Path random.Random
    statistics.NormalDist numpy.ndarray numpy.float64 numpy.random.Generator"""
# What `dir` does not show: the oldest NumPy's aliases, and the modules of Windows.
ALIASES = ["float", "int", "complex", "object", "str", "unicode"]
WINDOWS_ONLY = "msvcrt nt winreg winsound"


def assignment_of() -> dict[str, object]:
    """The modules and classes to compare, by the names under which check.py looks them up."""
    found: dict[str, object] = {}
    for name in MODULES.split():
        try:
            found[name] = importlib.import_module(name)
        except ImportError:
            continue
    for name in CLASSES.split():
        parts = name.split(".")
        found[f"{parts[0]}.{parts[-1]}"] = pkgutil.resolve_name(name)
    return found


def present() -> dict[str, list[str]]:
    names = {"": [name for name in sys.stdlib_module_names if name[0] != "_"]}
    for label, owner in assignment_of().items():
        public = [name for name in dir(owner) if name[0] != "_"]
        if not label.startswith("numpy"):  # What a module imports for itself is no part of it.
            public = getattr(owner, "__all__", public)
            public = [n for n in public if not isinstance(getattr(owner, n, 0), types.ModuleType)]
        names[label] = public + ALIASES if label == "numpy" else public
    return names


def absent(names: dict[str, list[str]]) -> dict[str, dict[str, list[str]]]:
    """Which of `names` this interpreter lacks, by the version to blame."""
    python = "Python {}.{}".format(*sys.version_info)
    numpy = "NumPy " + ".".join(importlib.import_module("numpy").__version__.split(".")[:2])
    lacks = {python: {"": [n for n in names[""] if n not in sys.stdlib_module_names]}, numpy: {}}
    for label, owner in assignment_of().items():
        version = numpy if label.startswith("numpy") else python
        lacks[version][label] = [name for name in names[label] if not has(owner, name)]
    return lacks


def has(owner: object, name: str) -> bool:
    # NumPy keeps a removed method on the class, to explain itself when an array is asked for it.
    numpy = importlib.import_module("numpy")
    examples = {numpy.ndarray: numpy.eye(2), numpy.float64: numpy.float64(1)}
    return hasattr(examples.get(owner, owner), name)


def ask(python: str, question: object) -> dict:
    command = [python, "-I", __file__, "--answer"]
    done = subprocess.run(command, input=json.dumps(question).encode(), capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return json.loads(done.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grader", nargs="+", default=[])
    parser.add_argument("--student", nargs="+", default=[])
    parser.add_argument("--answer", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.answer:
        warnings.simplefilter("ignore")
        question = json.load(sys.stdin)
        return print(json.dumps(absent(question) if question else present()))
    names: dict[str, set[str]] = {}
    for python in options.grader + options.student:
        for owner, found in ask(python, None).items():
            names.setdefault(owner, set()).update(found)
    table = {"Linux": {"": WINDOWS_ONLY}}
    for python in options.grader:
        unlisted = {owner: sorted(found) for owner, found in names.items()}
        for version, lacks in ask(python, unlisted).items():
            for owner, lacked in lacks.items():
                if lacked:
                    table.setdefault(version, {})[owner] = " ".join(lacked)
                    names[owner] -= set(lacked)
    TABLE.write_text(json.dumps(table, indent=1) + "\n")


if __name__ == "__main__":
    main()
