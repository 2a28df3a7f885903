"""Keep the edited versions of one question's code, and run them as the trusted side asks."""

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np

from gradkit.core.cases import size
from gradkit.core.inspection import Operand, Span
from gradkit.core.reply import Fault, Invocation
from gradkit.core.source import to_text
from gradkit.execution import messages
from gradkit.execution.messages import Link, Outcome, Path
from gradkit.execution.worker.loader import Loader
from gradkit.execution.worker.repair import syntax
from gradkit.execution.worker.repair.code import UNKNOWN, Code, Edit, Node
from gradkit.execution.worker.repair.definitions import (
    FILE,
    Definition,
    own_definitions,
    usable_functions,
)
from gradkit.execution.worker.repair.propose import propose
from gradkit.execution.worker.repair.summary import summary
from gradkit.execution.worker.repair.trace import Steps, Trace

_MAX_EDITS = 5000  # of one version
_MAX_STEPS = 500_000  # in all the checks of one version
_OPERATIONS = ast.BinOp | ast.Call | ast.Compare | ast.Subscript
_MAX_ENTRIES = 1_500_000  # in all the results of one request
_SKIPPED = Outcome(fault=Fault("skipped"))


@dataclass
class _Version:
    texts: list[str]  # of each definition
    edits: list[tuple[int, Edit]] = field(default_factory=list)  # each with its definition


class Versions:
    """A version is known by its path: the position of each edit among those that were proposed."""

    def __init__(
        self, link: Link, loader: Loader, call: Callable[[list[Invocation]], list[Outcome]]
    ) -> None:
        """`call` makes calls on the code that is installed."""
        self._link, self._loader, self._call = link, loader, call
        self._definitions: list[Definition] = []
        self._versions: dict[Path, _Version] = {}
        self._installed: list[str] = []
        self._first_paths: dict[tuple[str, ...], Path] = {}
        self.handlers: dict[type, Callable[..., list[Outcome] | None]] = {
            messages.Open: self._open,
            messages.Inspect: self._inspect,
            messages.Try: self._try,
            messages.Describe: self._describe,
            messages.MendSyntax: self._mend_syntax,
        }

    @property
    def is_open(self) -> bool:
        return bool(self._versions)

    def within_steps(self) -> AbstractContextManager[None]:
        """For plain calls. Once code has been edited, it may loop for ever on any input."""
        return Steps(self._loader).counting(_MAX_STEPS) if self.is_open else nullcontext()

    def _open(self, request: messages.Open) -> None:
        self._question, self._sources = request
        with suppress(AttributeError):  # Its class is missing.
            found = own_definitions(self._loader, *request)
            self._definitions = [each for each in found if _parses(each.text)]
        self._versions[()] = _Version([each.text for each in self._definitions])

    def _inspect(self, request: messages.Inspect) -> list[Outcome]:
        version = self._versions.setdefault(request.path, _Version(self._texts(request.path)))
        trace = Trace(self._loader, self._definitions, version.texts, not request.propose)
        self._installed = [""] * len(self._definitions)
        with trace.counting(request.max_steps):
            outcomes = self._call(request.calls)
        self._install(version.texts)
        failure = trace.failure() if any(outcome.fault for outcome in outcomes) else None
        if failure:
            trace.codes[failure[0]].failed = failure[1]
        if request.propose:
            version.edits = self._proposals(trace.codes)
        self._link.send(
            messages.Inspection(
                costs=np.array([edit.cost for _, edit in version.edits]),
                steps=trace.count,
                operations=sum(
                    isinstance(node, _OPERATIONS) for code in trace.codes for node in code.values
                ),
                variables=trace.variables,
                failed=self._place(trace, failure),
                operands=list(_operands(trace.codes[failure[0]], failure[1])) if failure else [],
                not_finite=self._place(trace, trace.not_finite),
                blamed=self._place(
                    trace,
                    trace.source_of(request.blamed) if request.blamed and trace.codes else None,
                ),
            )
        )
        return [outcome._replace(value=None) for outcome in outcomes]

    def _proposals(self, codes: list[Code]) -> list[tuple[int, Edit]]:
        found = []
        for position, (code, definition) in enumerate(zip(codes, self._definitions)):
            scope = definition.function.__globals__
            code.functions = usable_functions(self._loader, self._question, scope)
            modules = self._loader.module_of.items()
            code.importable = dict(takewhile(lambda each: each[0] != self._question, modules))
            edits = propose(code)
            if scope.get("np") is not np:
                edits = list(map(_without_np, edits))
            found += [(position, edit) for edit in edits]
        found.sort(key=lambda each: each[1].cost)
        distinct: dict[object, tuple[int, Edit]] = {}
        for position, edit in found:
            distinct.setdefault((position, edit.splices), (position, edit))
        return list(distinct.values())[:_MAX_EDITS]

    def _try(self, request: messages.Try) -> list[Outcome]:
        steps, counts, outcomes = Steps(self._loader), [], []
        for path in request.paths:
            texts = self._texts(path)
            own, steps.count = [_SKIPPED] * len(request.calls), 0
            if self._first_paths.setdefault(tuple(texts), path) == path and self._install(texts):
                with steps.counting(request.max_steps):
                    own = self._call(request.calls)
            counts.append(steps.count)
            is_huge = size([each.value for each in own]) > _MAX_ENTRIES / len(request.paths)
            outcomes += [_SKIPPED if is_huge else each._replace(printed="") for each in own]
        self._link.send(messages.Tried(counts))
        return outcomes

    def _describe(self, request: messages.Describe) -> None:
        path, spans = request.path, []
        made = [self._versions[path[:at]].edits[path[at]] for at in range(len(path))]
        places = [(at, (edit.start, edit.end)) for at, (_, edit) in enumerate(made)]
        places += [(at, other) for at, (_, edit) in enumerate(made) for other in edit.others]
        for at, (start, end) in places:
            position, edit = made[at]
            for earlier in reversed([each for where, each in made[:at] if where == position]):
                start, end = (
                    earlier.position_before(start, False),
                    earlier.position_before(end, True),
                )
            spans.append(self._span(position, start, end, edit.what))
        modules = {each.module: to_text(self._sources[each.module]) for each in self._definitions}
        edited = sorted(zip(self._definitions, self._texts(path)), key=lambda each: -each[0].line)
        for definition, text in edited:
            modules[definition.module] = definition.put_into(modules[definition.module], text)
        self._link.send(messages.Edited([messages.Version(modules, spans)]))

    def _mend_syntax(self, request: messages.MendSyntax) -> None:
        module, line = request.place
        versions = [
            messages.Version({module: text}, [Span(module, changed, 0, 0, "this line")])
            for text, changed in syntax.mended(to_text(self._sources[module]), line)
        ]
        self._link.send(messages.Edited(versions))

    def _texts(self, path: Path) -> list[str]:
        if path in self._versions:
            return self._versions[path].texts
        parent = self._versions[path[:-1]]
        (position, edit), texts = parent.edits[path[-1]], list(parent.texts)
        texts[position] = edit.applied_to(texts[position])
        return texts

    def _install(self, texts: list[str]) -> bool:
        for position, text in enumerate(texts):
            if text != self._installed[position]:
                self._installed[position] = ""
                try:
                    code = compile(text, FILE, "exec", dont_inherit=True)
                    self._definitions[position].install(code)
                except Exception:  # Not every edit gives a valid function.
                    return False
                self._installed[position] = text
        return True

    def _place(self, trace: Trace, found: tuple[int, Node] | None) -> Span | None:
        return found and self._span(found[0], *trace.codes[found[0]].span(found[1]), "")

    def _span(self, position: int, start: int, end: int, what: str) -> Span:
        """As far as it lies on one line."""
        definition = self._definitions[position]
        text, before = definition.text, definition.text[:start]
        column = start - before.rfind("\n") - 1
        length = len(text[start:end].partition("\n")[0])
        line = definition.first_line + before.count("\n")
        return Span(definition.module, line, column, column + length, what)


def _operands(code: Code, node: Node) -> Iterator[Operand]:
    """What the failed operation worked on."""
    parts: list[ast.AST] = list(ast.iter_child_nodes(node))
    for part in parts:
        is_method = isinstance(part, ast.Attribute) and callable(code.value(part))
        is_target = isinstance(part, ast.Subscript | ast.Attribute) and part not in code.values
        if is_method or is_target or isinstance(part, ast.keyword | ast.Starred | ast.Slice):
            parts += ast.iter_child_nodes(part)
        elif isinstance(part, ast.expr) and not isinstance(
            getattr(part, "operand", part), ast.Constant
        ):
            value = code.values.get(part, code.variables(part).get(code.source(part), UNKNOWN))
            is_called = part is getattr(node, "func", None) and callable(value)
            if value is not UNKNOWN and not is_called and type(value) is not type(np):
                yield Operand(code.source(part), summary(value))


def _without_np(edit: Edit) -> Edit:
    """For a module that has NumPy by another name, or not at all."""
    splices = [
        each._replace(new=re.sub(r"\bnp\b", "__import__('numpy')", each.new))
        for each in edit.splices
    ]
    return edit._replace(splices=tuple(splices))


def _parses(text: str) -> bool:
    try:
        ast.parse(text)
    except SyntaxError:
        return False
    return True
