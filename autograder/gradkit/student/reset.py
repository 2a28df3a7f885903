"""`python check.py --reset`: put one function's stub back, and keep what it replaces."""

from gradkit.student.definitions import definitions, spliced
from gradkit.student.files import module_bytes, read_module, rewrite
from gradkit.student.workspace import Workspace


def reset(workspace: Workspace, name: str) -> int:
    path = workspace.path(workspace.module_of[name])
    starter, text = workspace.manifest["stubs"][path.stem], read_module(path)
    stub = starter[definitions(starter, name)[-1].whole]
    places = definitions(text, name)
    for place in reversed(places):
        text = spliced(text, place.whole, stub if place == places[0] else "")
    copy = rewrite(path, module_bytes(text if places else f"{text}\n\n{stub}", path))
    print(f"{name} is as the course hands it out. The file as it was is in {copy}.")
    return 0
