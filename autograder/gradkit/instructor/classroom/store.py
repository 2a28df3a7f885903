"""The output folder of a class run: its results, and what one run leaves for the next."""

import hashlib
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

import msgspec

from gradkit.core.errors import UserError
from gradkit.core.files import replace, unused
from gradkit.core.result import FORMAT
from gradkit.instructor.course.loader import Course
from gradkit.instructor.intake.names import RUN_FILE
from gradkit.instructor.output import Output
from gradkit.instructor.record import Record

T = TypeVar("T")

GRADES, OTTER, REPORT, UPLOAD = "grades.csv", "final_grades.csv", "index.html", "upload.csv"
SUMMARIES = (GRADES, OTTER, REPORT, UPLOAD)
# The stems of the inputs that are copied into the folder, and then hold for later runs.
EXTENSIONS, ADJUSTMENTS, GRADEBOOK = "extensions", "adjustments", "gradebook-copy"
_LISTS = {EXTENSIONS: f"{EXTENSIONS}.csv", ADJUSTMENTS: f"{ADJUSTMENTS}.csv"}
_PER_STUDENT = {"results": ".json", "feedback": ".html"}

_UNSAFE = re.compile(r"[^\w ,.'@+()\u0300-\u036f-]|^[ .-]|[ .]$")
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


class Origin(msgspec.Struct):
    """The course that results came from. It stays the same course if it moves or is reseeded."""

    title: str
    place: str
    id: str

    @classmethod
    def of(cls, course: Course) -> "Origin":
        return cls(course.settings.title, course.place, course.id)


class Run(msgspec.Struct):
    """What one run leaves for the next. The defaults are for folders that lack a field."""

    assignment: str
    format: int = FORMAT
    pages: str = ""  # the design that all feedback pages are known to have
    scores: dict[str, float | None] = {}  # of the last complete run
    course: Origin | None = None
    is_demo: bool = False
    inputs: dict[str, list[str]] = msgspec.field(  # the copies, by stem
        default_factory=lambda: {stem: [name] for stem, name in _LISTS.items()}
    )
    column: str | None = None  # from --column
    download: str = ""  # a digest of the download that the gradebook came with
    matches: dict[str, list[str]] = {}  # from --match
    accepted: dict[str, list[str]] = {}  # from --accept: the causes, for each student
    timed: dict[str, tuple[str, str]] = {}  # each `submitted` time, and the work that it is for


class Store(Output):
    def __init__(self, folder: Path, run: Run) -> None:
        super().__init__(folder)
        self.run = run
        self.last_pages, self.last_scores = run.pages, run.scores

    def inputs(self, stem: str) -> list[Path]:
        """The copies from an earlier run that are still there."""
        paths = [self.folder / name for name in self.run.inputs.get(stem, [])]
        return [path for path in paths if path.exists()]

    def keep_inputs(self, stem: str, paths: Sequence[Path]) -> list[str]:
        """Copy in these inputs. Those that they replace are set aside: give their new paths."""
        wanted = {path.read_bytes(): path for path in paths}
        given = {path.resolve() for path in paths}
        names, replaced = [], []
        for old in self.inputs(stem):
            if wanted.pop(old.read_bytes(), None) or old.resolve() in given:
                names.append(old.name)
            else:
                replaced.append(self.set_aside(old.name))
        for content, path in wanted.items():
            copy = self.folder / f"{stem}{path.suffix or '.csv'}"
            if copy.resolve() != path.resolve():
                copy = unused(copy)
                replace(copy, content)
            names.append(copy.name)
        self.run.inputs[stem] = names
        self.save_run()
        return replaced

    def begin(self) -> None:
        """Withdraw the class's tables, so that an unfinished run never looks finished."""
        self.run.pages = ""
        self.save_run()
        for name in SUMMARIES:
            self.remove(name)

    def finish(self, pages: str, scores: dict[str, float | None]) -> None:
        self.run.pages, self.run.scores = pages, scores
        self.save_run()

    def save_run(self) -> None:
        replace(self.folder / RUN_FILE, _encode(self.run))

    def load(self, file: str) -> tuple[Record | None, bool]:
        """A student's record, and whether it is just as gradkit wrote it."""
        content = self.read(f"results/{file}.json") or b""
        return _decode(content, Record), self.is_ours(content)

    def save(self, file: str, record: Record) -> None:
        self.write(f"results/{file}.json", _encode(record))

    def set_aside_all_but(self, keep: set[str]) -> list[str]:
        """Move the files of students other than `keep` to earlier/, and say whose they were."""
        moved = set()
        for name, suffix in _PER_STUDENT.items():
            for path in list((self.folder / name).glob(f"*{suffix}")):
                if path.stem not in keep:
                    self.set_aside(f"{name}/{path.name}")
                    moved.add(path.stem)
        return sorted(moved)


def last_run(folder: Path) -> Run | None:
    """None if `folder` holds nothing from `gradkit grade`."""
    path = folder / RUN_FILE
    run = _decode(path.read_bytes(), Run) if path.is_file() else None
    return run or next((Run(record["assignment"]) for record in records(folder)), None)


def records(folder: Path) -> Iterator[Record]:
    for path in folder.glob("results/*.json"):
        if record := _decode(path.read_bytes(), Record):
            yield record


@contextmanager
def open_store(
    folder: Path, course: Course, assignment: str, given: Sequence[Path]
) -> Iterator[Store]:
    """Claim `folder` for one run, unless it holds something else. `given` are the run's lists."""
    run = last_run(folder)
    if run:
        _require_same(folder, run, course, assignment)
    else:
        for name in (*SUMMARIES, *(f"{name}/*" for name in _PER_STUDENT)):
            if clash := next(folder.glob(name), None):
                raise UserError(f"{clash} is not from gradkit, and is in the way. Change --out.")
        run = Run(assignment, inputs={})
    for stem, name in _LISTS.items():
        path = folder / name
        is_known = name in run.inputs.get(stem, []) or path.resolve() in map(Path.resolve, given)
        if path.exists() and not is_known:
            raise UserError(
                f"{path} is not from an earlier run. To use it, add --{stem} {path}. "
                "Otherwise move it, or change --out."
            )
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        if _is_held(lock):
            raise UserError(f"Another run is writing to {folder}.")
        store = Store(folder, run)
        run.inputs = {stem: [path.name for path in store.inputs(stem)] for stem in run.inputs}
        store.save_run()  # This marks the folder as output, in case it lies inside the download.
        yield store


def _require_same(folder: Path, run: Run, course: Course, assignment: str) -> None:
    if run.assignment != assignment:
        raise UserError(f"{folder} holds the results of {run.assignment}. Choose another --out.")
    if run.format > FORMAT:
        raise UserError(f"{folder} is from a later gradkit. Upgrade, or choose another --out.")
    if run.course and course.place != run.course.place and course.id != run.course.id:
        raise UserError(
            f"{folder} holds results from another course: {run.course.title} "
            f"({run.course.place}). Name that one with --course, or choose another --out."
        )


def _is_held(lock: IO[str]) -> bool:
    """Take the lock, where the system has locks. It ends with this process, however that ends."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError | PermissionError)
    return False


def file_names(students: Iterable[str]) -> dict[str, str]:
    """For each student, a file stem that is safe, and distinct even where case does not count."""
    names, taken = {}, set()
    for student in sorted(students):
        name = _UNSAFE.sub("_", student).encode()[:120].decode(errors="ignore")
        name = "_" + name if _RESERVED.match(name) or not name else name
        if name != student or _fold(name) in taken:
            # A student's own name never keeps a "~", so this cannot clash with one.
            name += "~" + hashlib.sha256(student.encode()).hexdigest()[:10]
        names[student] = name
        taken.add(_fold(name))
    return names


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _encode(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def _decode(content: bytes, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(content, type=kind)
    except (msgspec.DecodeError, UnicodeError):
        return None
