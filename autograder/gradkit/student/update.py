"""Take in the release that was last unzipped over the workspace.

student.zip overwrites nothing that a student edits. It puts its release in recorded/incoming/, and
this module makes or updates their files from there. The manifest moves last, and every step before
it can be repeated, so an update that is cut short is finished by the next.
"""

import hashlib
import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from gradkit.core.errors import UserError
from gradkit.core.files import replace, unused
from gradkit.core.names import path_in_module
from gradkit.student import ROOT

RECORDED = ROOT / "gradkit" / "recorded"
INCOMING, STARTER, GIVEN, MANIFEST = "incoming", "starter", "given", "course.json"
_AGAIN = "Unzip all of the latest student.zip over this folder, and let it overwrite files."

Manifest = dict[str, Any]


def update() -> tuple[Manifest, list[str]]:
    """The manifest of the present release, and what has changed for the student."""
    # The time at which the system made the file. The zip's own times are all the same.
    waiting = sorted(RECORDED.glob(f"{INCOMING}/*/{MANIFEST}"), key=lambda p: p.stat().st_ctime_ns)
    has_release = (RECORDED / MANIFEST).exists()
    news = []
    if waiting:
        for earlier in waiting[:-1]:
            earlier.unlink()
        old = _read(RECORDED / MANIFEST) if has_release else {}
        news = _install(waiting[-1].parent, old, _read(waiting[-1]))
    manifest = _read(RECORDED / MANIFEST)
    made = _make_missing(manifest)
    if made and has_release:
        news.append(f"Made {', '.join(made)}.")
    return manifest, news


def digest(name: str, content: bytes) -> str:
    """A notebook that has only been run counts as unchanged."""
    if name.endswith(".ipynb"):
        with suppress(ValueError, LookupError, TypeError):
            cells = ["".join(cell["source"]).strip() for cell in json.loads(content)["cells"]]
            content = json.dumps([cell for cell in cells if cell]).encode()
    return hashlib.sha256(content).hexdigest()[:16]


def _read(path: Path) -> Manifest:
    try:
        manifest: Manifest = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        raise UserError(f"A part of the course is missing. {_AGAIN}") from None
    return manifest


def _install(release: Path, old: Manifest, new: Manifest) -> list[str]:
    news = _require_whole(release, new)
    if "course" in old and old["course"]["id"] != new["course"]["id"]:
        news.append("This student.zip is from another course than the one before it.")
    news += _new_checks(old, new) + _update_modules(old, new) + _update_others(release, old, new)

    for folder in (ROOT / "gradkit").rglob("__pycache__"):
        # The zip's fixed dates would let Python take old bytecode for current.
        shutil.rmtree(folder, ignore_errors=True)
    _remove_old_engine(old, new)
    for path in RECORDED.rglob("*"):
        name = path.relative_to(RECORDED).as_posix()
        is_kept = name.startswith(INCOMING) or name in (MANIFEST, "__init__.py")
        if path.is_file() and not is_kept:
            path.unlink()
    for name in new["recorded"]:
        replace(RECORDED / name, (release / name).read_bytes())
    (release / MANIFEST).replace(RECORDED / MANIFEST)
    shutil.rmtree(RECORDED / INCOMING, ignore_errors=True)
    return news


def _remove_old_engine(old: Manifest, new: Manifest) -> None:
    """Unzipping deletes nothing, so an earlier release's files would stay for ever."""
    for path in sorted((ROOT / "gradkit").rglob("*"), reverse=True):  # A folder after its files.
        name = path.relative_to(ROOT).as_posix()
        if name in new["shipped"] or path.is_relative_to(RECORDED):
            continue
        with suppress(OSError):  # as for a folder that is not empty
            if path.is_dir():
                path.rmdir()
            elif path.suffix == ".py" or name in old.get("shipped", {}):
                path.unlink()


def _require_whole(release: Path, new: Manifest) -> list[str]:
    """An unzip may have been cut short, or told to overwrite nothing."""

    def outdated(folder: Path, digests: dict[str, str]) -> list[str]:
        return [name for name in digests if _digest_of(folder / name) != digests[name]]

    stale = outdated(ROOT, new["shipped"])
    if outdated(release, new["recorded"]) or any(name.startswith("gradkit/") for name in stale):
        raise UserError(f"Only a part of the new release is here. {_AGAIN} Your work is safe.")
    return [f"Out of date: {', '.join(stale[:5])}. {_AGAIN}"] if stale else []


def _digest_of(path: Path) -> str:
    return digest(path.name, path.read_bytes()) if path.is_file() else ""


def _new_checks(old: Manifest, new: Manifest) -> list[str]:
    if not old:
        return []
    news = []
    for name, assignment in new["assignments"].items():
        if name not in old["assignments"]:
            news.append(f"{name} is new: {assignment['title']}.")
        elif old["assignments"][name].get("release") != assignment["release"]:
            news.append(f"{name} has changed. Check it again, and hand it in again if you had.")
    if given := [name for name in new["given"] if name not in old.get("given", [])]:
        news.append(
            f"The answers to {len(given)} functions are now given. Your files keep your own code. "
            "Where one of those functions fails, check.py uses the given one in later questions."
        )
    return news


def _update_modules(old: Manifest, new: Manifest) -> list[str]:
    from gradkit.student.files import module_bytes, read_module, rewrite
    from gradkit.student.merge import Merge, imported_names

    bases = old.get("stubs", {})
    paths = {module: ROOT / f"{module}.py" for module in new["stubs"]}
    texts = {module: read_module(path) for module, path in paths.items() if path.is_file()}
    imported = imported_names(texts.values())
    closed = {q for each in new["assignments"].values() if each["closed"] for q in each["points"]}
    news = []
    for module, text in texts.items():
        if "\0" in text:  # It is not in an encoding that Python reads, and check.py will say so.
            continue
        given = {path_in_module(q, module) for q in closed if new["module_of"].get(q) == module}
        merge = Merge(text, bases.get(module, ""), new["stubs"][module], given, imported)
        merge.run()
        changes = [f"{change}: {', '.join(names)}" for change, names in merge.changes.items()]
        if merge.text != text:
            copy = rewrite(paths[module], module_bytes(merge.text, paths[module]))
            changes.append(f"the file as it was is in {copy}")
        if changes:
            news.append(f"{module}.py: {'; '.join(changes)}.")
    return news


def _update_others(release: Path, old: Manifest, new: Manifest) -> list[str]:
    """Notebooks and the instructor's own files are replaced only if they were not edited."""
    from gradkit.student.files import rewrite

    news = []
    for name in new["starters"]:
        path, key = ROOT / name, f"{STARTER}/{name}"
        own, was, now = _digest_of(path), old.get("recorded", {}).get(key), new["recorded"][key]
        if own in ("", now) or was == now:
            continue
        content = (release / key).read_bytes()
        if own == was:
            copy = rewrite(path, content)
            news.append(f"{name} is new. The file as it was is in {copy}.")
            continue
        beside = path.with_stem(f"{path.stem}_new")
        if _digest_of(beside) != now:
            beside = unused(beside)
            replace(beside, content)
        news.append(f"Your {name} is kept as it is. The course's new one is {beside.name}.")
    return news


def _make_missing(manifest: Manifest) -> list[str]:
    modules = {f"{module}.py": stub for module, stub in manifest["stubs"].items()}
    names = [*modules, *manifest.get("starters", [])]
    missing = [name for name in names if not os.path.lexists(ROOT / name)]
    for name in missing:
        source = RECORDED / STARTER / name
        replace(ROOT / name, modules[name].encode() if name in modules else source.read_bytes())
    return missing
