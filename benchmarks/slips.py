"""How often the feedback finds the slip.

    python benchmarks/slips.py benchmarks/blind/slips.toml   a blind set of wrong solutions
    python benchmarks/slips.py --known hw1 hw2 hw3           known mistakes, with no catalogue

In a set, each solution marks its slips with `# SLIP:` comments, which are removed before grading.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import msgspec

from gradkit.grading.question import grade_question
from gradkit.instructor.course.loader import builtin_course, load_course
from gradkit.instructor.course.samples import submission
from gradkit.instructor.grader import Grader
from gradkit.instructor.release.workspace import workspace

MARK = re.compile(r"[ \t]*# SLIP:? *(.*)")


def sources_with(course, solution):
    """The reference with this solution in it, and the description of the slip on each line."""
    sources, module = submission(course), course.module_of[solution["question"]]
    text = sources[module].decode() + "\n\n" + solution["code"]
    lines = enumerate(text.split("\n"), 1)
    slips = {number: found[1] for number, line in lines if (found := MARK.search(line))}
    return sources | {module: MARK.sub("", text).encode()}, slips


def score_set(grader, solutions, show):
    tallies = {}
    for solution in solutions:
        sources, slips = sources_with(grader.course, solution)
        start = time.perf_counter()
        grading = grader.grading(grader.edited(sources), "sample-01")
        result = grade_question(grading, solution["question"], 100)
        seconds = time.perf_counter() - start
        found = {slips.get(spot["line"]) for spot in result["spots"]}
        solution["located"] = bool(found - {None})
        outcome = {
            "solutions": True,
            "caught": result["score"] < 100,
            "a slip located": solution["located"],
            "all located": found >= set(slips.values()),
            "named, not located": not solution["located"]
            and result["mistake"] in grader.course.mistakes,
            "only other lines": found == {None},
        }
        for kind in (solution["kind"], "all"):
            tallies.setdefault(kind, Counter()).update({k: int(v) for k, v in outcome.items()})
        if show:
            verdict = "located" if solution["located"] else "NOT LOCATED"
            print(f"=== {solution['id']}: {verdict}, {result['score']:g}%, {seconds:.2f} s")
            print(solution["code"].strip(), "---", result["feedback"], sep="\n", end="\n\n")
    print_table(tallies)


def without_the_answer(source):
    """A mistake comes with the reference at hand, which an edit must not simply call."""
    source = re.sub(r"(?m)^(_right_\w+) = (.*)", r"\1 = [\2]", source)
    source = re.sub(r" *right = (_right_\w+)\n", "", source)
    saved = re.search(r"_right_\w+", source)[0]
    return re.sub(r"\bright\b", f"{saved}[0]", source)


def score_known(grader, assignments, show):
    course, tallies = grader.course, {}
    grader.known_mistakes = lambda name: []
    for mistake in course.mistakes.values():
        owner = course.assignment_of[mistake.question]
        if owner not in assignments:
            continue
        source = without_the_answer(mistake.sources()[0])
        grading = grader.checking(grader.variant(mistake.question, source))
        result = grade_question(grading, mistake.question, 100)
        own = course.solutions[course.module_of[mistake.question]].text.count("\n")
        is_located = any(spot["line"] > own for spot in result["spots"])
        is_proved = is_located and "every public check pass" in " ".join(result["feedback"].split())
        outcome = {"mistakes": 1, "located": int(is_located), "by a full repair": int(is_proved)}
        for kind in (owner, "all"):
            tallies.setdefault(kind, Counter()).update(outcome)
        if show and not is_located:
            print(f"=== {mistake.id}", source.strip(), "---", result["hint"], sep="\n", end="\n\n")
    print_table(tallies)


def time_check_py(grader, solutions):
    """From the start of `python check.py QUESTION` to its end, for each slip that it locates."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, content in workspace(grader).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        subprocess.run([sys.executable, "check.py", "--help"], cwd=folder, capture_output=True)
        times = []
        for solution in filter(lambda each: each["located"], solutions):
            for module, source in sources_with(grader.course, solution)[0].items():
                (folder / f"{module}.py").write_bytes(source)
            start = time.perf_counter()
            command = [sys.executable, "check.py", solution["question"]]
            subprocess.run(command, cwd=folder, capture_output=True)
            times.append(time.perf_counter() - start)
    tenth = statistics.quantiles(times, n=10)[-1]
    print(
        f"\ncheck.py on {len(times)} located slips: median {statistics.median(times):.2f} s, "
        f"90% within {tenth:.2f} s, longest {max(times):.2f} s"
    )


def print_table(tallies):
    columns = list(tallies["all"])
    print("| |", " | ".join(columns), "|\n|" + "---|" * (len(columns) + 1))
    for kind in sorted(tallies, key=lambda each: (each == "all", each)):
        print(f"| {kind} |", " | ".join(str(tallies[kind][each]) for each in columns), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--known", nargs="+", metavar="ASSIGNMENT")
    parser.add_argument("--only", default="", help="a pattern for the ids of the solutions")
    parser.add_argument("--show", action="store_true", help="print the code and the feedback")
    parser.add_argument("--time", action="store_true", help="also time check.py")
    options = parser.parse_args()
    with Grader(load_course(builtin_course())) as grader:
        if options.known:
            return score_known(grader, options.known, options.show)
        solutions = msgspec.toml.decode(options.file.read_bytes())["solution"]
        solutions = [each for each in solutions if re.search(options.only, each["id"])]
        score_set(grader, solutions, options.show)
        if options.time:
            time_check_py(grader, solutions)


if __name__ == "__main__":
    main()
