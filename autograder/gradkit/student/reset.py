"""`python check.py --reset`: put one function's stub back, and keep what it replaces."""

import textwrap

from gradkit.core.names import ambiguous, matching, path_in_module
from gradkit.student.definitions import code_of, definitions, spliced, with_added
from gradkit.student.files import module_bytes, read_module, rewrite
from gradkit.student.workspace import Workspace


def reset(workspace: Workspace, written: str) -> int:
    name = workspace.choose_one(written)
    if len(matching(written, workspace.module_of)) > 1:  # The wrong one must not be wiped.
        raise ambiguous(written, workspace.module_of)
    path = workspace.path(workspace.module_of[name])
    starter = workspace.manifest["stubs"][path.stem]
    text = with_stub(read_module(path), path_in_module(name, path.stem), starter)
    copy = rewrite(path, module_bytes(text, path))
    print(f"{name} is as the course hands it out. The file as it was is in {copy}.")
    return 0


def with_stub(text: str, name: str, starter: str) -> str:
    places = definitions(text, name)
    if not places:
        return with_added(text, name, starter)
    # A method goes into the last copy of its class, as that is the one that counts.
    kept = places[-1] if "." in name else places[0]
    stub = textwrap.indent(code_of(starter, name), kept.indent)
    for place in reversed(places):
        text = spliced(text, place.whole, stub if place == kept else "")
    return text
