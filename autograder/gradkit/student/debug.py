"""`python check.py --debug`: run the failing input in this process, where a debugger can see it."""

from gradkit.core.display import show
from gradkit.core.reply import Fault, Invocation
from gradkit.core.suite import REPEATED
from gradkit.execution.in_process import InProcessExecutor
from gradkit.execution.messages import StandIn
from gradkit.execution.submission import CompiledSubmission
from gradkit.grading.exam import primed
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
    calls = [Invocation(name, args), *(primed(suite, args) if check == REPEATED else [])]
    if verdict.served and name not in workspace.manifest["given"]:
        sources = workspace.completed(sources)
    limits = workspace.manifest["limits"]
    submission = CompiledSubmission(InProcessExecutor(ROOT), limits, workspace.module_of, sources)
    suites = [workspace.recording.public(function) for function in verdict.replaced.right]
    converting = [StandIn(s.name, s.parameters, s.form, passes=True, ask=False) for s in suites]
    with submission.session(suite.module, limits["cpu_seconds"], converting) as session:
        for call in calls:
            (reply,) = session.call([call], hidden=False)
            if reply.fault and reply.fault.kind == "BdbQuit":
                return 1
            if reply.fault:
                print(_traceback(reply.fault, submission))
            else:
                print(f"{call.name} returned\n{show(reply.value)}")
    if attempt.case.expected is not None:
        print(f"expected\n{show(attempt.case.expected)}")
    return int(failure is not None)


def _traceback(fault: Fault, submission: CompiledSubmission) -> str:
    lines = []
    for frame in fault.frames:
        lines.append(f'  File "{ROOT / frame.module}.py", line {frame.line}, in {frame.function}')
        lines.append(f"    {submission.line(frame)}")
    return "\n".join([*lines, f"{fault.kind}: {fault.message}"])
