"""`python check.py --debug`: run the failing input in this process, where a debugger can see it."""

from gradkit.core.display import show
from gradkit.core.reply import Fault
from gradkit.execution.in_process import InProcessExecutor
from gradkit.execution.messages import StandIn
from gradkit.execution.submission import CompiledSubmission
from gradkit.student import ROOT
from gradkit.student.workspace import Workspace


def debug(workspace: Workspace, name: str) -> int:
    sources = workspace.inputs(name)
    verdict = workspace.grading(sources).verdict(name)
    run, suite = verdict.runs[0], verdict.suite
    if not run.results:
        print(f"{name} runs, but the functions that score it do not. Run: python check.py")
        return 1
    if run.failures:
        check, case = run.first_failure[0], run.first_failure[1].result.case
        print(f'The input that fails "{check}":')
    else:
        check, case = "", run.results[0].case
        print(f"{name} passes its public checks." + (" Its first input:" if case.args else ""))
    print(suite.describe(case))
    if verdict.substituted and name not in workspace.manifest["given"]:
        sources = workspace.completed(sources)
    limits = workspace.manifest["limits"]
    submission = CompiledSubmission(InProcessExecutor(ROOT), limits, workspace.module_of, sources)
    suites = [workspace.bundle.public(function) for function in verdict.replaced.right]
    converting = [StandIn(s.name, s.parameters, s.form, passes=True, ask=False) for s in suites]
    seconds = limits["cpu_seconds"]
    with submission.session(suite.module, seconds, converting, packages=suite.packages) as session:
        for call in suite.debug_calls(check, case):
            (reply,) = session.call([call], hidden=False)
            if reply.fault and reply.fault.kind == "BdbQuit":
                return 1
            if reply.fault:
                print(_traceback(reply.fault, submission))
            else:
                what = "The steps gave" if call.script else f"{call.name} returned"
                print(f"{what}\n{show(reply.value)}")
    if case.expected is not None:
        print(f"expected\n{show(case.expected)}")
    return int(bool(run.failures))


def _traceback(fault: Fault, submission: CompiledSubmission) -> str:
    lines = []
    for frame in fault.frames:
        lines.append(f'  File "{ROOT / frame.module}.py", line {frame.line}, in {frame.function}')
        lines.append(f"    {submission.line(frame)}")
    return "\n".join([*lines, f"{fault.kind}: {fault.message}"])
