"""Write a student's settings into a settings cell whose text has changed."""

import ast
import io
import tokenize
from collections import defaultdict

from nbformat import NotebookNode

from bplab.notebooks import work
from bplab.notebooks.carry.code import line_start, parse, span, spliced

FIRST_RELEASE_SEED = "42"


def merged(cell: NotebookNode, new: str) -> str:
    """Every value is carried, changed or not, so that the same numbers come out."""
    return _Merge(cell, new).result()


class _Merge:
    def __init__(self, cell: NotebookNode, new: str) -> None:
        self.old, self.new = cell.source.replace("\r\n", "\n"), new + "\n"
        self.statements, self.slots = parse(self.old).body, values(parse(new).body)
        lesson = set(work.lesson_lines(cell))
        self.own_lines = {
            number
            for number, line in enumerate(self.old.split("\n"), 1)
            if not lesson.issuperset(work.line_marks(line))
        }
        self.comments = {n: text for n, text in _comments(self.old).items() if n in self.own_lines}
        self.changes: dict[tuple[int, int], str] = defaultdict(str)

    def result(self) -> str:
        theirs = values(self.statements)
        below = 0  # the end of the setting that the student's own lines followed
        for statement in self.statements:
            self._add_comments(below, before=statement.lineno)
            name = _name(statement)
            if name in self.slots and theirs[name] is getattr(statement, "value", None):
                self._setting(theirs[name], self.slots[name])
                below = line_start(self.new, _last_line(self.slots[name]) + 1)
            elif self._is_own(statement):
                self.changes[below, below] += f"{self._take(statement)}\n"
        self._add_comments(below, before=len(self.old))
        return spliced(self.new, self.changes).rstrip()

    def _setting(self, value: ast.expr, slot: ast.expr) -> None:
        if isinstance(value, ast.Call) and isinstance(slot, ast.Call) and _alike(value, slot):
            self._fields(value, slot)
            return
        self.changes[span(self.new, slot)] = self._take(value)
        if comment := self.comments.pop(_last_line(value), None):
            end = line_start(self.new, _last_line(slot) + 1) - 1
            replaced = _comments(self.new).get(_last_line(slot), "")
            self.changes[end - len(replaced.encode()), end] += (
                comment if replaced else f"  {comment}"
            )

    def _fields(self, call: ast.Call, slot: ast.Call) -> None:
        fields = {keyword.arg: keyword.value for keyword in call.keywords}
        slots = {keyword.arg: keyword.value for keyword in slot.keywords}
        number = values(self.statements).get("STUDENT_NUMBER", ast.Constant(""))
        if "seed" in slots and "seed" not in fields:
            self.changes[span(self.new, slots["seed"])] = FIRST_RELEASE_SEED
        elif "seed" in slots and not self._is_own(fields["seed"]) and ast.unparse(number) == "''":
            del fields["seed"]  # the new way gives the same seed, until a number is filled in
        opening = line_start(self.new, slot.lineno + 1)
        for name, value in fields.items():
            if name in slots:
                self._setting(value, slots[name])
            elif self._is_own(value):
                self.changes[opening, opening] += f"    {name}={self._take(value)},\n"

    def _add_comments(self, at: int, before: int) -> None:
        for number in [number for number in self.comments if number < before]:
            self.changes[at, at] += f"{self.comments.pop(number)}\n"

    def _take(self, node: ast.stmt | ast.expr) -> str:
        """The node as it was typed, which includes the comments inside it."""
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        for number in range(first, _last_line(node)):
            self.comments.pop(number, None)
        if isinstance(node, ast.Pass):  # stands for a % or ! line
            return self.old.split("\n")[first - 1]
        start, stop = span(self.old, node)
        if first < node.lineno:
            start = line_start(self.old, first)
        text = self.old.encode()[start:stop].decode()
        needs_brackets = isinstance(node, ast.expr) and "\n" in text and text[-1] not in ")]}"
        return f"({text})" if needs_brackets else text

    def _is_own(self, node: ast.stmt | ast.expr) -> bool:
        return not self.own_lines.isdisjoint(range(node.lineno, _last_line(node) + 1))


def values(statements: list[ast.stmt]) -> dict[str | None, ast.expr]:
    """The first value given to each name."""
    named = [node for node in statements if isinstance(node, ast.Assign) and _name(node)]
    return {_name(node): node.value for node in reversed(named)}


def _name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign([ast.Name(name)]):
            return name
    return None


def _alike(call: ast.Call, slot: ast.Call) -> bool:
    """Whether both call one function by keywords alone, the new one with a line for each."""
    by_keyword = not call.args and all(keyword.arg for keyword in call.keywords)
    same = ast.unparse(call.func) == ast.unparse(slot.func)
    return same and by_keyword and _last_line(slot) > slot.lineno


def _last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def _comments(source: str) -> dict[int, str]:
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    return {token.start[0]: token.string for token in tokens if token.type == tokenize.COMMENT}
