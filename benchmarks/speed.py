"""Time gradkit beside stock Otter, in one run, and print the tables of docs/benchmarks.md.

Usage: python benchmarks/speed.py [--students N] [--rerun N]

Run it where gradkit is installed without extras: further packages slow Otter down.
"""

import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import click

from gradkit.core.values import from_wire
from gradkit.instructor.course.loader import Course, builtin_course, load_course
from gradkit.instructor.course.samples import submission
from gradkit.instructor.grader import Grader
from gradkit.instructor.intake.download import open_download
from gradkit.instructor.intake.submission import find_work

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
import layouts

ENV = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
TRIVIAL_TEST = """from otter.test_files import test_case
OK_FORMAT = False
name = "q1"
@test_case(points=1)
def test_x(x):
    assert x == 1
"""


def seconds(command: str, cwd: str = ".", runs: int = 1) -> float:
    """The median wall time of a whole process. With several runs, one more warms the caches."""
    times = []
    for _ in range(runs + (runs > 1)):
        start = time.perf_counter()
        subprocess.run(command.split(), cwd=cwd, env=ENV, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times[-runs:])


def write_class(course: Course, assignment: str, folder: str, size: int) -> None:
    """Every submission differs, and every third has one to three known mistakes."""
    rng, asked = random.Random(0), course.assignment(assignment)
    slips = [each for each in course.mistakes.values() if each.question in asked.points]
    for number in range(size):
        chosen = rng.sample(slips, rng.randint(1, 3)) if number % 3 == 0 else []
        sources = submission(course, {slip.question: slip.id for slip in chosen}.values())
        files = {f"{m}.py": sources[m] + f"\nSTUDENT = {number}\n".encode() for m in asked.needs}
        layouts.write(Path(folder, f"sample-{number:05}"), files)


def grade(assignment: str, folder: str, jobs: int) -> float:
    shutil.rmtree("out", ignore_errors=True)
    return seconds(f"gradkit grade {assignment} {folder} --out out --jobs {jobs}")


def save_to_verdict() -> float:
    """In watch mode on all of hw1, after a save to the module that the others import."""
    command, times = [sys.executable, "check.py", "hw1", "--watch", "--json"], []
    with subprocess.Popen(command, cwd="student", stdout=subprocess.PIPE) as watcher:
        assert watcher.stdout
        watcher.stdout.readline()
        for _ in range(7):
            start = time.perf_counter()
            with Path("student/outputs.py").open("a") as module:
                module.write("# saved\n")
            watcher.stdout.readline()
            times.append(time.perf_counter() - start)
        watcher.terminate()
    return statistics.median(times)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    row(*["---"] * len(headings))


def against_otter(course: Course, students: int, rerun: int) -> None:
    layouts.write(Path("trivial"), {"tests/q1.py": TRIVIAL_TEST.encode(), "work.py": b"x = 1"})
    seconds("otter generate", "trivial")
    run = seconds("otter run -a autograder.zip work.py", "trivial", 5)
    check = seconds("otter check work.py -q q1", "trivial", 5)
    table("What", "Time", "Against", "Ratio", "Target")

    def faster(what: str, ours: float, theirs: float, name: str, target: float) -> None:
        row(what, f"{ours * 1000:,.0f} ms", name, f"{theirs / ours:.2f}x", f"{target}x")

    row("`otter run`, one trivial test", f"{run * 1000:,.0f} ms", "", "", "")
    row("`otter check`, one trivial test", f"{check * 1000:,.0f} ms", "", "", "")
    for name, target in (("hw1", 40), ("hw2", 16), ("hw3", 12)):
        write_class(course, name, name, students)
        each = 2 * grade(name, name, 2) / students
        faster(f"`gradkit grade {name}`, per submission and core", each, run, "`otter run`", target)
        if name == "hw1":
            faster(
                "two jobs, per submission",
                each / 2,
                grade(name, name, 1) / students,
                "one job",
                1.8,
            )
    one = seconds("gradkit check hw1 hw1/sample-00000", runs=5)
    faster("`gradkit check hw1`, whole process", one, run, "`otter run`", 5)

    zipfile.ZipFile("dist/student.zip").extractall("student")
    layouts.write(Path("student"), {f"{m}.py": text for m, text in submission(course).items()})
    for what, target in (("softmax", 15), ("hw1", 6)):
        ours = seconds(f"python check.py {what}", "student", 7)
        faster(f"`check.py {what}`, whole process", ours, check, "`otter check`", target)
    faster("`check.py hw1 --watch`, save to verdict", save_to_verdict(), check, "`otter check`", 10)
    seconds("python submit.py hw1", "student")
    ours = seconds("otter run -a dist/hw1-autograder.zip student/hw1.zip", runs=5)
    row(
        "our hw1 zip under `otter run`",
        f"{ours * 1000:,.0f} ms",
        "`otter run`",
        f"{ours / run:.2f} of its time",
        "1.25 at most",
    )
    write_class(course, "hw1", "large", rerun)
    first = grade("hw1", "large", 2)
    again = seconds("gradkit grade hw1 large --out out --jobs 2")
    faster(f"rerun of {rerun:,} unchanged submissions", again, first, "the first run", 20)


def other_commands(rerun: int) -> None:
    table("Command", "Time")
    for command in ("--help", "verify hw1", "build", "demo"):
        row(f"`gradkit {command}`", f"{seconds(f'gradkit {command}'):.2f} s")
    row(
        "`check.py`, the whole course, all right",
        f"{seconds('python check.py', 'student', 3):.2f} s",
    )
    for folder, size in (("demo/submissions/hw1", 12), ("large", rerun)):
        out = "out" if folder == "large" else "demo/hw1"
        shutil.rmtree(f"{out}/feedback")
        took = seconds(f"gradkit grade hw1 {folder} --out {out}")
        row(f"the report and {size:,} feedback pages, from stored results", f"{took:.2f} s")


def readers(course: Course) -> None:
    table("Reading a zipped download", "100 students", "1,000 students")
    files, asked = layouts.modules(submission(course)), course.assignment("hw1")
    for name in ("plain", "gradescope", "canvas", "moodle", "blackboard"):
        times = []
        for size in (100, 1000):
            handins = [layouts.Handin(number, files) for number in range(1, size + 1)]
            path = layouts.write(Path(f"{name}-{size}.zip"), getattr(layouts, name)(handins))
            start = time.perf_counter()
            with open_download(path, course.modules) as download:
                found = [
                    find_work(attempt.entries(), course, asked) for attempt in download.attempts
                ]
            times.append(f"{time.perf_counter() - start:.2f} s")
            assert sum(len(each.sources) for each in found) == 3 * size
        row(name, *times)


def shares(course: Course) -> None:
    """CPU time by where it is spent. Student code is timed alone, on the same calls."""
    table(
        "CPU for the reference",
        "Student code",
        "Trusted side",
        "Workers: fork, confine, compile, encode",
    )
    for name in ("hw1", "hw2", "hw3"):
        asked, runs = course.assignment(name), 20
        sources = {module: submission(course)[module] for module in asked.needs}
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        with Grader(course) as grader:
            grader.grade(name, "warm-up", sources)
            start = time.process_time()
            for number in range(runs):
                grader.grade(name, str(number), sources)
            trusted = (time.process_time() - start) / runs
            own = sum(own_time(grader, question) for question in asked.points)
        workers = (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / (runs + 2)
        row(name, *(f"{each * 1000:.0f} ms" for each in (own, trusted, workers - own)))


def own_time(grader: Grader, name: str) -> float:
    runs = grader.grading(grader.reference, "sample-01").alone(name, hidden=True).runs
    calls = [from_wire(result.case.args, {}) for run in runs for result in run.results]
    start = time.process_time()
    for args in calls:
        grader.course.questions[name].function(*args)
    return time.process_time() - start


@click.command()
@click.option("--students", default=200, show_default=True)
@click.option("--rerun", default=1000, show_default=True)
def main(students: int, rerun: int) -> None:
    course = load_course(builtin_course())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        seconds("gradkit build")
        against_otter(course, students, rerun)
        other_commands(rerun)
        readers(course)
        shares(course)


if __name__ == "__main__":
    main()
