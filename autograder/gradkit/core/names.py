"""A question is called `function` or `Class.method`, after `module.` if that name was taken."""

from collections.abc import Mapping

from gradkit.core.errors import UserError


def path_in_module(name: str, module: str) -> str:
    return name.removeprefix(f"{module}.")


def matching(written: str, module_of: Mapping[str, str]) -> list[str]:
    """The names that `written` may stand for, with or without their module."""
    found = []
    for name, module in module_of.items():
        path = path_in_module(name, module)
        if written in (path, f"{module}.{path}"):
            found.append(name)
    return found


def find(written: str, module_of: Mapping[str, str]) -> str | None:
    """A question's own name always means that question, however many later ones share it."""
    if written in module_of:
        return written
    found = matching(written, module_of)
    if len(found) > 1:
        raise ambiguous(written, module_of)
    return found[0] if found else None


def ambiguous(written: str, module_of: Mapping[str, str]) -> UserError:
    modules = {name: module_of[name] for name in matching(written, module_of)}
    full = [f"{module}.{path_in_module(name, module)}" for name, module in modules.items()]
    return UserError(f"{written} is in more than one module. Write {' or '.join(full)}.")
