"""`python check.py --debug`: run the failing input in this process, where a debugger can see it."""

import sys
import traceback
from bdb import BdbQuit
from functools import partial
from typing import Any

from gradkit.core.forms import conform
from gradkit.core.suite import REPEATED
from gradkit.core.values import from_wire, to_wire
from gradkit.execution.worker.compiler import compile_module
from gradkit.execution.worker.loader import Function, Loader
from gradkit.grading.exam import primed
from gradkit.grading.explain import show
from gradkit.student import ROOT
from gradkit.student.workspace import Workspace


def debug(workspace: Workspace, name: str) -> int:
    sources = workspace.inputs(name)
    verdict = workspace.marker(sources).verdict(name)
    sitting = verdict.sittings[0]
    check, failure = next(iter(sitting.failures.items()), ("", None))
    attempt = failure.attempt if failure else sitting.attempts[0]
    if not attempt.case.args:
        print(f"{name} runs, but the functions that score it do not. Run: python check.py")
        return 1
    args, suite = attempt.case.args, sitting.suite
    print(f'The input that fails "{check}":' if failure else f"{name} passes. Its first input:")
    for parameter, arg in zip(suite.parameters, args):
        print(f"{parameter} =\n{show(arg)}")
    calls = [(name, args), *(primed(suite, args) if check == REPEATED else [])]
    if verdict.served and name not in workspace.manifest["given"]:
        sources = workspace.completed(sources)
    compiled = {
        module: compile_module(str(ROOT / module), text) for module, text in sources.items()
    }
    forms = {f: workspace.recording.public(f).form for f in verdict.replaced.right}
    loader = Loader(compiled, workspace.module_of, tell=lambda *message: None, folder=ROOT)
    for function, form in forms.items():
        loader.stand_ins[function] = partial(_converting, form)
    sys.meta_path.insert(0, loader)
    for function, arguments in calls:
        try:
            value = to_wire(loader.function(function)(*from_wire(arguments, {})))
            print(f"{function} returned\n{show(value)}")
        except BdbQuit:
            return 1
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [
                frame
                for frame in frames
                if frame.filename in map(str, map(workspace.path, sources))
            ]
            kind, message, _ = loader.describe(error)
            print(*traceback.format_list(own), f"{kind}: {message}", sep="")
    if attempt.case.expected is not None:
        print(f"expected\n{show(attempt.case.expected)}")
    return int(failure is not None)


def _converting(form: Any, function: Function) -> Function:
    return lambda *args, **kwargs: conform(function(*args, **kwargs), form)
