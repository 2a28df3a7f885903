"""Turn one handout into a notebook and a self-contained web page.

A handout is Markdown with $...$ and $$...$$ maths, and these additions:

- A python fence becomes a code cell.
- An image straight after such a fence shows what the cell draws. Only the page has it, as the
  notebook draws its own.
- The line `::: question NAME` becomes that function's step: what to write, and how to check it.
- A `<details>` block is a hint that opens on a click. It holds Markdown, and no code cell.
- A link such as `other.html#a-heading` is plain text while students do not have that page.
"""

import base64
import difflib
import mimetypes
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import v4

from gradkit.core.errors import UserError
from gradkit.core.names import find
from gradkit.instructor.release.mathml import to_mathml


@dataclass(frozen=True)
class Task:
    """One function of an assignment, as its handout presents it."""

    name: str
    module: str
    signature: str  # "f(a, b)"
    summary: str
    points: float | None  # None when not graded
    bar: str = ""  # for accuracy checks, a sentence stating the bars


@dataclass(frozen=True)
class _Prose:
    text: str
    line: int = 1  # where it starts in the handout
    page_only: bool = False


@dataclass(frozen=True)
class _Cell:
    code: str


_Block = _Prose | _Cell | Task

_DIRECTIVE = re.compile(r"::: question (\S+)\s*")
_NEAR_DIRECTIVE = re.compile(r"[\s>*+-]*(::|:\s*question\b)", re.IGNORECASE)
_LONE_IMAGE = re.compile(r"!\[[^\]]*\]\([^)]*\)\s*")
_PAGE_LINK = re.compile(r"(?<!!)\[([^\[\]]*)\]\(([\w-]+\.html)(?:#[^)\s]*)?\)")
# Markdown within HTML is read only after a blank line.
_TIGHT_HINT = re.compile(r"(?<=</summary>)(?!\n\n) *\n?|(?<=\S) *\n?(?=</details>)")
_TIGHT_HINT_END = re.compile(r"(?<=</details>)\n(?=\S)")
_CODE = re.compile(r"(```.*?```|`[^`]*`)", re.DOTALL)
_PUNCTUATED_MATHS = re.compile(r"<math (?:(?!</math>).)*</math>[.,:;?)]+")


class _Markdown(MarkdownIt):
    """Markdown with tables and maths. Addresses stay as written, since handouts are trusted."""

    def __init__(self) -> None:
        super().__init__("commonmark", {"typographer": True})
        self.enable(["table", "smartquotes"])
        self.use(dollarmath_plugin, allow_digits=False, double_inline=True)

    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True


_MARKDOWN = _Markdown()


def render(
    handout: Path,
    assignment: str,
    title: str,
    tasks: list[Task],
    pages: Container[str] | None = None,
) -> dict[str, bytes]:
    """Give the notebook and the page by file name. A missing handout gives just the steps.

    `pages` are the files that students have, and so the ones that links may lead to.
    """
    blocks = [
        _embed_images(_tidied(block, pages), handout) if isinstance(block, _Prose) else block
        for block in _read(handout, {task.name: task for task in tasks})
    ]
    if missing := [task for task in tasks if task.points is not None and task not in blocks]:
        blocks += [_Prose("## More to write" if blocks else "## Functions to write"), *missing]
    blocks.append(
        _Prose(
            "## Hand in\n\n"
            f"See where you stand with `python check.py {assignment}`. Then run\n\n"
            f"```\npython submit.py {assignment}\n```\n\n"
            f"and hand in the file that it writes, `{assignment}.zip`. "
            "It need not be finished: the questions that you have done still count."
        )
    )
    heading = f"{assignment}: {title}"
    return {
        f"{assignment}.ipynb": _notebook(blocks, assignment, heading).encode(),
        f"{assignment}.html": _page(blocks, handout, heading).encode(),
    }


def plots_module(assignment: str) -> str:
    """The module of student_template/ that draws for this assignment alone."""
    return f"plots_{assignment.replace('-', '_')}"


def _read(handout: Path, tasks: dict[str, Task]) -> Iterator[_Block]:
    """Cut a handout at its code cells and directives."""
    try:
        source = handout.read_text(encoding="utf-8-sig") if handout.exists() else ""
    except UnicodeDecodeError:
        raise UserError(f"{handout}: save this file as UTF-8.") from None
    lines = source.split("\n")
    cuts: list[tuple[int, int, _Block]] = []
    in_code: set[int] = set()
    for token, hint_line in _with_open_hint(_MARKDOWN.parse(source)):
        if hint_line and token.type in ("heading_open", "end"):
            raise UserError(f"{handout}:{hint_line}: this <details> needs its </details>.")
        if token.type in ("fence", "code_block") and token.map:
            in_code.update(range(*token.map))
            if token.info.strip() == "python" and token.level == 0 and not hint_line:
                cuts.append((token.map[0], token.map[1], _Cell(token.content.rstrip())))
    for index, line in enumerate(lines):
        if index not in in_code and _NEAR_DIRECTIVE.match(line):
            task = _directive(line, tasks, f"{handout}:{index + 1}")
            if any(task == block for *_, block in cuts):
                raise UserError(f"{handout}:{index + 1}: {task.name} already has a step above.")
            cuts.append((index, index + 1, task))

    position, after_cell = 0, False
    for start, end, block in [*sorted(cuts, key=lambda cut: cut[0]), (len(lines), 0, None)]:
        yield from _passages(lines[position:start], position + 1, after_cell)
        if block:
            yield block
        position, after_cell = end, isinstance(block, _Cell)


def _with_open_hint(tokens: list[Token]) -> Iterator[tuple[Token, int]]:
    """Give each token, and then one for the end, with the line of the <details> around it or 0."""
    opened: list[int] = []
    for token in [*tokens, Token("end", "", 0)]:
        yield token, opened[-1] if opened else 0
        for leaf, line in _leaves([token], 1):
            markup = leaf.content if leaf.type.startswith("html_") else ""
            for is_closing in re.findall(r"<(/?)details\b", markup):
                opened = opened[:-1] if is_closing else [*opened, line]


def _tidied(prose: _Prose, pages: Container[str] | None) -> _Prose:
    """With blank lines around the text of each hint, and no link that would lead nowhere."""
    text = _PAGE_LINK.sub(lambda m: m[0] if pages is None or m[2] in pages else m[1], prose.text)
    pieces = _CODE.split(text)
    for index in range(0, len(pieces), 2):
        # A piece that follows code starts in the middle of a line.
        piece = _TIGHT_HINT.sub("\n\n", f"`{pieces[index]}")[1:]
        pieces[index] = _TIGHT_HINT_END.sub("\n\n", piece)
    return replace(prose, text="".join(pieces))


def _directive(line: str, tasks: dict[str, Task], where: str) -> Task:
    if not (match := _DIRECTIVE.fullmatch(line)):
        raise UserError(f"{where}: write `::: question NAME`, alone and unindented on its line.")
    try:
        name = find(match[1], {task.name: task.module for task in tasks.values()})
    except UserError as error:
        raise UserError(f"{where}: {error}") from None
    if name is None:
        nearest = difflib.get_close_matches(match[1], tasks, n=1)
        advice = f" Did you mean {nearest[0]}?" if nearest else ""
        raise UserError(f"{where}: this assignment has no function {match[1]}.{advice}")
    return tasks[name]


def _passages(lines: list[str], first_line: int, after_cell: bool) -> Iterator[_Prose]:
    """Cut prose before each heading, and after the picture of a cell."""
    tokens = _MARKDOWN.parse("\n".join(lines))
    spans = [(token.type, token.map) for token in tokens if token.level == 0 and token.map]
    texts = ["\n".join(lines[start:end]) for _, (start, end) in spans]
    preview = after_cell and bool(texts and _LONE_IMAGE.fullmatch(texts[0]))
    starts = [
        span[0]
        for index, (kind, span) in enumerate(spans)
        if index == 0 or kind == "heading_open" or (preview and index == 1)
    ]
    for start, end in zip(starts, [*starts[1:], len(lines)]):
        text = "\n".join(lines[start:end]).rstrip()
        yield _Prose(text, first_line + start, page_only=preview and start == starts[0])


def _leaves(tokens: list[Token], first_line: int) -> Iterator[tuple[Token, int]]:
    """Give every token, inline ones too, with its line in the handout."""
    for token in tokens:
        line = first_line + (token.map[0] if token.map else 0)
        for leaf in token.children or [token]:
            line += leaf.type in ("softbreak", "hardbreak")
            yield leaf, line


def _embed_images(prose: _Prose, handout: Path) -> _Prose:
    """Use data URIs, which unlike notebook attachments also show on Colab."""
    text = prose.text
    for token, line in _leaves(_MARKDOWN.parse(text), prose.line):
        if token.type == "image" and not (address := str(token.attrs["src"])).startswith("data:"):
            file = handout.parent / address
            if not file.is_file():
                raise UserError(f"{handout}:{line}: no image file {address} beside the handout.")
            data = base64.b64encode(file.read_bytes()).decode()
            uri = f"data:{mimetypes.guess_type(file)[0]};base64,{data}"
            text = re.sub(rf"(?<=\]\()<?{re.escape(address)}>?(?=[\s)])", uri, text)
    return replace(prose, text=text)


def _step(task: Task) -> str:
    if task.points is None:
        return f"`{task.signature}` in `{task.module}.py` is not graded."
    points = f"{task.points:g}\N{NO-BREAK SPACE}point{'' if task.points == 1 else 's'}"
    bar = re.sub(r'"[^"]*"', r"`\g<0>`", task.bar)  # Typographic quotes would not be Python.
    return (
        f"**Write `{task.signature}`** in `{task.module}.py` ({points})\n\n"
        f"{task.summary} {bar}".rstrip()
        + f"\n\nCheck it: `python check.py {task.name}`"
    )


def _notebook(blocks: list[_Block], assignment: str, heading: str) -> str:
    code = "\n".join(block.code for block in blocks if isinstance(block, _Cell))
    used = set(re.findall(rf"\b(plots|{plots_module(assignment)})\.", code))
    used -= set(re.findall(r"(?m)^import (\w+)$", code))
    imports = "import otter\n" + "".join(f"\nimport {module}" for module in sorted(used))
    sources = [
        ("markdown", f"# {heading}\n\nRun the next cell first. It sets up the checks."),
        ("code", f'{imports.rstrip()}\n\ngrader = otter.Notebook("{assignment}.ipynb")'),
    ]
    for block in blocks:
        if isinstance(block, _Cell):
            sources.append(("code", block.code))
        elif isinstance(block, Task):
            sources.append(("markdown", re.sub(r"(?m)^", "> ", _step(block))))
            if block.points is not None:
                sources.append(("code", f'grader.check("{block.name}")'))
        elif not block.page_only:
            sources.append(("markdown", block.text))

    nb: Any = v4  # nbformat's functions are unannotated
    new_cell = {"markdown": nb.new_markdown_cell, "code": nb.new_code_cell}
    cells = [new_cell[kind](text, id=f"cell-{i}") for i, (kind, text) in enumerate(sources)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    return f"{nb.writes(nb.new_notebook(cells=cells, metadata=metadata))}\n"


def _page(blocks: list[_Block], handout: Path, heading: str) -> str:
    parts: list[dict[str, str]] = []
    contents: list[dict[str, Any]] = []
    taken = {block.name for block in blocks if isinstance(block, Task)}
    for block in blocks:
        if isinstance(block, _Cell):
            parts.append({"kind": "cell", "code": block.code})
        elif isinstance(block, Task):
            kind = "ungraded" if block.points is None else "step"
            parts.append({"kind": kind, "id": block.name, "html": _MARKDOWN.render(_step(block))})
            if contents and block.points is not None:
                contents[-1]["questions"].append(block.name)
        else:
            tokens = _typeset(block, handout)
            part = {"kind": "preview" if block.page_only else "prose", "html": _html(tokens)}
            if tokens and tokens[0].type == "heading_open":
                part["id"] = _anchor(tokens[1].content, taken)
                taken.add(part["id"])
            if tokens and tokens[0].tag == "h2":
                contents.append({"id": part["id"], "html": _html(tokens[1:2]), "questions": []})
            parts.append(part)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("gradkit.instructor.release"),
        autoescape=True,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    page = templates.get_template("handout.html.j2")
    return page.render(heading=heading, contents=contents, parts=parts)


def _anchor(heading: str, taken: Container[str]) -> str:
    """ "Matrix products" is `matrix-products`, with a number after it if that is taken."""
    words = "-".join(re.sub(r"[^\w\s-]", "", heading).lower().split()) or "part"
    names = chain([words], (f"{words}-{number}" for number in count(2)))
    return next(name for name in names if name not in taken)


def _html(tokens: list[Token]) -> str:
    markup = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return _PUNCTUATED_MATHS.sub(r'<span class="unbroken">\g<0></span>', markup)


def _typeset(prose: _Prose, handout: Path) -> list[Token]:
    """Parse prose, with its formulas as MathML."""
    tokens = _MARKDOWN.parse(prose.text)
    for token, line in _leaves(tokens, prose.line):
        if token.type.startswith("math_"):
            try:
                token.content = to_mathml(token.content, inline=token.type == "math_inline")
            except Exception as error:  # latex2mathml's errors share no base class
                reason = str(error) or type(error).__name__
                raise UserError(f"{handout}:{line}: cannot typeset this: {reason}") from error
            token.type = "html_inline"
    return tokens
