"""The class report and the students' pages, in a real browser."""

import shutil

import pytest

from gradkit.instructor.classroom.run import grade_class
from gradkit.instructor.course.samples import submission
from layouts import Handin, modules, plain, under, write

HOSTILE = '<img src=x onerror="alert(1)"> #50% é'


@pytest.fixture(scope="module")
def out(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    wrong = modules(submission(course, ["softmax-no-shift"]))
    raises = b"def linear(h, W, b):\n    raise ValueError('</pre><script>alert(1)</script>')"
    handins = [Handin(1, modules(submission(course))), Handin(2, wrong), Handin(3, wrong)]
    handins += [Handin(number, {"hw1.pdf": b""}) for number in range(4, 120)]
    files = plain(handins) | under(f"{HOSTILE}/", {"outputs.py": raises, "<!--<script>": b""})
    grade_class(course, "hw1", write(folder / "class", files | {"stray.txt": b""}), folder / "out")
    return folder / "out"


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, out):
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request))
    page.goto((out / "index.html").as_uri())
    yield page
    page.close()
    assert not faults


def students(page):
    return page.locator("#students tbody td:first-child").all_inner_texts()


def test_the_report_says_what_to_reteach(page, course):
    assert page.locator("#questions .rate").count() == 16
    first = page.locator("#mistakes details").first
    first.locator("summary").click()
    assert course.mistakes["softmax-no-shift"].hint[:30] in first.inner_text()
    assert first.locator("a").all_inner_texts() == ["sample-02", "sample-03"]
    assert "A PDF cannot be run" in page.inner_text("#look")
    assert "stray.txt unmatched" in page.inner_text("#other_files")


def test_the_table_sorts_searches_and_links(page):
    assert len(students(page)) == 100
    page.click("#more")
    assert len(students(page)) == 120
    page.dblclick("#students th >> text=Score")
    assert students(page)[0] == "sample-01"
    page.fill("#search", "NO-SHIFT")
    assert students(page) == ["sample-02", "sample-03"]
    page.fill("#search", "sample-119")
    page.click("#students >> text=Files")
    assert "hw1.pdf\tignored" in page.inner_text("dialog")
    page.keyboard.press("Escape")
    page.fill("#search", "sample-02")
    page.click("#students tbody a")
    assert page.locator("#q-softmax pre").is_visible()
    assert "sample-03" not in page.content()


def test_what_students_write_stays_text(page):
    page.fill("#search", "onerror")
    assert students(page) == [HOSTILE]
    page.click("#students tbody a")
    assert "<script>alert(1)</script>" in page.inner_text("#q-linear")
    assert HOSTILE in page.inner_text("header")
