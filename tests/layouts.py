"""Write a class as each LMS hands it over."""

import io
import zipfile
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

import yaml

Files = dict[str, bytes]

ON_TIME = datetime(2027, 2, 5, 12, tzinfo=timezone.utc)


@dataclass
class Handin:
    number: int
    files: Files
    time: datetime = ON_TIME
    partners: tuple[int, ...] = ()
    history: tuple[datetime, ...] = ()


def zipped(files: Files, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write(path: Path, files: Files) -> Path:
    """Write `files` as a zip if `path` is named like one, or else as a folder."""
    if path.suffix == ".zip":
        path.write_bytes(zipped(files))
        return path
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    return path


def under(folder: str, files: Files) -> Files:
    return {folder + name: content for name, content in files.items()}


def modules(sources: Files, names=("outputs", "information", "losses"), mark: str = "") -> Files:
    return {f"{name}{mark}.py": sources[name] for name in names}


def student_id(layout: str, number: int) -> str:
    ids = {"plain": f"sample-{number:02}", "blackboard": f"sample_{number:02}"}
    return {**ids, "gradescope": f"{number:05}"}.get(layout, str(4000 + number))


def plain(handins: list[Handin]) -> Files:
    return _merged(under(student_id("plain", h.number) + "/", h.files) for h in handins)


def gradescope(handins: list[Handin]) -> Files:
    files, entries = {}, []
    for key, handin in enumerate(handins, 900):
        files |= under(f"submission_{key}/", handin.files)
        people = [
            {":name": f"Sample {n:02}", ":sid": f"{n:05}", ":email": f"sample-{n:02}@example.edu"}
            for n in (handin.number, *handin.partners)
        ]
        results = {"score": 1, "output": "one\n\nsubmission_1:\n"}
        fields = {":submitters": people, ":created_at": handin.time, ":results": results}
        fields[":history"] = [{":id": 1, ":created_at": time} for time in handin.history]
        entries.append(yaml.safe_dump({f"submission_{key}": fields}))
    files["submission_metadata.yml"] = ("---\n" + "...\n".join(entries)).encode()
    return under("assignment_77_export/", files)


def canvas(handins: list[Handin]) -> Files:
    files = {}
    for handin in handins:
        late = "_LATE" if handin.time > ON_TIME else ""
        head = f"sämple_{handin.number}{late}_{student_id('canvas', handin.number)}"
        for name, content in _flat(handin.files).items():
            files[f"{head}_{700000 + len(files)}_{name}"] = content
    return files


def moodle(handins: list[Handin]) -> Files:
    endings = ["/", "_/", "_"]  # new releases, old releases, and with folders turned off
    return _merged(
        under(
            f"Sämple_{h.number:02}_{4000 + h.number}_assignsubmission_file{endings[h.number % 3]}",
            _flat(h.files),
        )
        for h in handins
    )


def blackboard(handins: list[Handin]) -> Files:
    files = {}
    for handin in handins:
        user = student_id("blackboard", handin.number)
        head = f"HW_1 (new)_{user}_attempt_{handin.time:%Y-%m-%d-%H-%M-%S}"
        receipt = f"Name: Sample {handin.number:02} ({user})\nAssignment: HW_1 (new)\n\nFiles:\n"
        for index, (name, content) in enumerate(_flat(handin.files).items()):
            stored = f"{head}_{index}d83f"  # only the receipt knows the name
            receipt += f"\tOriginal filename: {name}\n\tFilename: {stored}\n\n"
            files[stored] = content
        files[f"{head}.txt"] = receipt.replace("\n", "\r\n").encode()
    return files


def brightspace(handins: list[Handin]) -> Files:
    files = {"index.html": b""}
    for handin in handins:
        clock = f"{handin.time:%I%M %p}".lstrip("0")
        time = f"{handin.time:%b} {handin.time.day}, {handin.time.year} {clock}"
        head = f"{4000 + handin.number}-4242 - Sample {handin.number:02} - {time}"
        files |= under(head + ["/", " - "][handin.number % 2], _flat(handin.files))
    return files


LAYOUTS = {
    layout.__name__: layout
    for layout in (plain, gradescope, canvas, moodle, blackboard, brightspace)
}


def _flat(files: Files) -> Files:
    """Where folders cannot be uploaded, students zip them."""
    return {"hw1.zip": zipped(files)} if any("/" in name for name in files) else files


def _merged(parts) -> Files:
    return {name: content for part in parts for name, content in part.items()}
