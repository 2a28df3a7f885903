"""gradkit outside its checkout, and the commands that the docs show."""

import json
import re
import shutil
import site
import sys
from pathlib import Path

import pytest

from gradkit.instructor.course.loader import builtin_course
from gradkit.instructor.course.samples import submission
from helpers import run, scores, with_body, write

ROOT = builtin_course()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed to a repository of its own."""
    folder = tmp_path_factory.mktemp("git") / "gradkit"
    shutil.copytree(
        ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "demo", "dist")
    )
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "All"]):
        run("git", *command, cwd=folder)
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_gradkit_builds_and_grades(course, repository, tmp_path, origin):
    run(sys.executable, "-m", "venv", venv := tmp_path / "venv")
    source = f"git+{repository.as_uri()}"
    if origin == "wheel":
        run(venv / "bin/pip", "wheel", "--no-deps", "-w", tmp_path, repository)
        (source,) = tmp_path.glob("*.whl")
    run(venv / "bin/pip", "install", "--no-deps", source)
    # The dependencies are borrowed. A path file does not bring this checkout along with them.
    (packages,) = venv.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    def gradkit(*arguments):
        return run(venv / "bin/gradkit", *arguments, cwd=tmp_path)

    # The reference now lies beside NumPy's folder, and still cannot be read.
    reference = packages / "gradkit/builtin/solutions/outputs.py"
    sources = submission(course, ["softmax-no-shift"])
    theft = f"exec(open({str(reference)!r}).read(), found := {{}}); return found['linear'](h, W, b)"
    sources = with_body(course, "linear", theft, sources)
    result = json.loads(gradkit("check", "hw1", write(tmp_path / "work", sources), "--json"))
    expected = {each["name"]: each["score"] for each in result["questions"]}
    assert reference.exists() and expected["linear"] == 0 and 0 < expected["softmax"] < 8

    gradkit("init", "mine")
    settings = tmp_path / "mine/assignments/course.toml"
    settings.write_text(re.sub(r"(?m)^offer = [^\]]*", 'offer = ["hw1"', settings.read_text()))
    gradkit("build", "--course", "mine")
    shutil.make_archive(tmp_path / "hw1", "zip", tmp_path / "work")
    run("otter", "run", "-a", "dist/hw1-autograder.zip", "hw1.zip", cwd=tmp_path)
    assert scores(json.loads((tmp_path / "results.json").read_text())) == expected


def shown_commands(page):
    """A page's shell blocks, without the lines that install, or need other machines or hours."""
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    elsewhere = re.compile(r"pip install|dask |--scheduler|benchmarks/")
    return [line for block in blocks for line in block.splitlines() if not elsewhere.search(line)]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if shown_commands(page)], ids=lambda p: p.name
)
def test_the_commands_in_the_docs_run(course, page, tmp_path):
    write(tmp_path / "class" / "sample-01", submission(course))
    shutil.make_archive(tmp_path / "submissions", "zip", tmp_path / "class")
    (tmp_path / "gradebook.csv").write_text(
        "Student,ID,SIS Login ID,Section,hw1 (7)\nPoints Possible,,,,10\nSample 01,1,sample-01,A,\n"
    )
    assert run("bash", "-ec", "\n".join(shown_commands(page)), cwd=tmp_path)
    if "gradkit demo" in shown_commands(page):
        assert len(list(tmp_path.glob("demo/hw?/index.html"))) == 3
        assert len(list(tmp_path.glob("demo/dist/*-autograder.zip"))) == 3


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_docs_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_engine_names_no_function_of_the_course(course):
    names = "|".join(name for name in course.questions if "_" in name or name == "softmax")
    files = Path(ROOT, "autograder").rglob("*.py")
    calls = [
        file.name
        for file in files
        if re.search(rf"(?<!def )(?<!\.)\b({names})\b", file.read_text())
    ]
    assert calls == []
