"""Put a fault into words: what happened, in which file and on which line."""

import re
from collections.abc import Container

from gradkit.core.question_rules import BROKEN_RULE
from gradkit.core.reply import Fault
from gradkit.core.suite import Diagnosis
from gradkit.execution.scratch import MAX_FILES
from gradkit.execution.submission import CompiledSubmission
from gradkit.grading.exceptions import meaning

_WORDS = {
    "timeout": "Your code used up its CPU time. Is there a loop that never ends?",
    "killed": "Your code was stopped for using too much CPU time.",
    "asleep": "Your code stood still, waiting for something, until its time ran out.",
    "deadline": "The submission as a whole ran out of time before this could finish.",
    "crash": "Your code crashed Python, or broke its link to the checker.",
    "exit": "Your code ended the program. A function should return instead.",
    "memory": "Your code asked for more than its {memory_mb:g} MB of memory.",
    "files": "Your code wrote more than {files_mb:g} MB, or over {max_files} files and folders.",
    "threads": "Your code ran more than {threads:g} threads.",
    "returned": "Your code returned too much: the limit is {returned_mb:g} MB for a question.",
    "package": "Your code uses {message}.",
    "refused": "Your code tried to {message}. The grader does not allow that.",
    "lacking": "The grader may run {message}. Write this in another way.",
    "overwrite": "This line replaces the function {message} with a value, so it was undone.",
    BROKEN_RULE: "{message}. A question earns nothing while it breaks its rules.",
    "syntax": "{message}.",
    "missing": "{message}.",
}
_IDS = {
    "syntax": "syntax-error",
    "package": "forbidden-package",
    "killed": "timeout",
    BROKEN_RULE: "broken-rule",
}
# The ids of faults that come from the grader's rules, limits and versions.
RULES = {"refused", "lacking", "no-such-file", "forbidden-package", "syntax-error"}
RULES |= {"broken-rule", "timeout", "asleep", "memory", "files", "threads", "returned"}
_NOISE = re.compile(r", with gufunc signature \S+|, slices \(`:`\).* arrays(?= are)| Use a\.any.*")
_REMOVED = re.compile(r"was removed in the NumPy 2|`np\.\w+` was a deprecated alias")


def is_exception(fault: Fault) -> bool:
    """Whether Python raised it, where the others come from the grader's rules and limits."""
    return fault.kind not in _WORDS


def is_unusable(fault: Fault | None) -> bool:
    """Whether the function in which it arose could not work on any input."""
    return is_unfinished(fault) or bool(fault and fault.kind == "syntax")


def is_unfinished(fault: Fault | None) -> bool:
    return bool(fault and fault.kind == "NotImplementedError")


def describe(fault: Fault, limits: dict[str, float], explain: bool = True) -> Diagnosis:
    """The fault's short id, and a sentence or two. To `explain` is to say what an error means."""
    if fault.kind in _WORDS:
        words = _WORDS[fault.kind].format(message=fault.message, max_files=MAX_FILES, **limits)
        if fault.kind == "syntax":
            words = f"{words.replace('?.', '?')} {meaning(fault.kind, fault.message)}".strip()
        return Diagnosis(_IDS.get(fault.kind, fault.kind), words)
    error = f"{fault.kind}: {_NOISE.sub('', fault.message).strip()}".rstrip(":. ")
    error += "" if error.endswith("?") else "."
    if _REMOVED.search(fault.message):
        return Diagnosis(
            "removed-from-numpy", f"Your code uses a name that NumPy has removed. {error}"
        )
    if fault.kind == "ModuleNotFoundError":
        return Diagnosis("forbidden-package", error)
    if fault.kind == "FileNotFoundError":
        rule = "Only .py files are handed in, and your code starts in an empty scratch folder."
        return Diagnosis("no-such-file", f"Your code raised {error} {rule}")
    return Diagnosis(
        "exception", f"Your code raised {error} {meaning(*fault[:2]) * explain}".strip()
    )


def top_level_notes(
    submission: CompiledSubmission, modules: Container[str], with_prints: bool = False
) -> list[str]:
    """What went wrong outside the functions, in `modules`."""
    notes = []
    for fault in submission.notes:
        if fault.kind == "printed":
            if with_prints:
                notes.append(f"On import, your files print: {fault.message}")
        # A leftover experiment that calls a stub says nothing new.
        elif fault.frames and fault.frames[0].module in modules and not is_unfinished(fault):
            words = describe(fault, submission.limits).hint
            notes.append(f"{fault.frames[0].place} was skipped. {words}")
    return notes
