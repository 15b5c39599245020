"""Read a student's code, and make the few changes that a new edition needs of it."""

import ast
import pkgutil
import re
from collections.abc import Iterable
from contextlib import suppress

from bplab.language import tr

MAGIC = re.compile(r"^([ \t]*)[%!](?!=).*", re.MULTILINE)
FIRST_RELEASE_MARKING = re.compile(r"\bexercises\.mark_|\bmy_mark\b")


class CannotRun(Exception):
    """This code would not work in the new edition. The message says why."""


def parse(source: str) -> ast.Module:
    """With every line in its place, IPython's % and ! lines included."""
    try:
        return ast.parse(source)
    except SyntaxError:
        return ast.parse(MAGIC.sub(r"\1pass", source))


def defined(sources: Iterable[str]) -> set[str]:
    names = set()
    for node in nodes(sources):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
    return names


def needed(source: str) -> set[str]:
    """The names that this code takes from other cells."""
    parts = nodes([source])
    parameters = {node.arg for node in parts if isinstance(node, ast.arg)}
    used = {node.id for node in parts if isinstance(node, ast.Name)}
    return used - parameters - defined([source])


def imports(sources: Iterable[str]) -> dict[str, str]:
    """The module from which this code imports each name."""
    found = [node for node in nodes(sources) if isinstance(node, ast.ImportFrom)]
    return {alias.name: node.module for node in found for alias in node.names if node.module}


def with_imports(source: str, homes: dict[str, str]) -> str:
    """Import what has moved within bplab from where the lesson now imports it."""
    changes = {}
    for node in ast.walk(parse(source)):
        if isinstance(node, ast.Import):
            for alias in node.names:
                _require(alias.name)
        elif isinstance(node, ast.ImportFrom):
            lines, moved = [], False
            for alias in node.names:
                module = node.module
                if alias.name in homes and _is_gone(f"{module}.{alias.name}"):
                    module, moved = homes[alias.name], True
                _require(f"{module}.{alias.name}".removesuffix(".*"))
                lines.append(f"from {module} import {ast.unparse(alias)}")
            if moved:
                changes[span(source, node)] = "; ".join(lines)
    return spliced(source, changes)


def without_marking(source: str) -> str:
    marking = [
        node
        for node in parse(source).body
        if isinstance(node, ast.Expr | ast.Assign | ast.Assert)
        and FIRST_RELEASE_MARKING.search(ast.unparse(node))
    ]
    if not marking:
        return source
    return spliced(source, {span(source, node): "" for node in marking}).strip()


def as_answer(source: str, blank: str) -> str:
    """Give the student's functions the decorators that they have in the blank exercise."""
    changes, statements = {}, parse(source).body
    for asked in parse(blank).body:
        if not isinstance(asked, ast.FunctionDef):
            continue
        answers = [node for node in statements if _function_name(node) == asked.name]
        if not answers:
            raise CannotRun(tr("It defines no function {name}.", name=asked.name))
        answer = answers[-1]
        present = list(map(ast.unparse, getattr(answer, "decorator_list", [])))
        wanted = map(ast.unparse, asked.decorator_list)
        marks = "".join(f"@{decorator}\n" for decorator in wanted if decorator not in present)
        start, stop = span(source, answer)
        if isinstance(answer, ast.Assign) and isinstance(answer.value, ast.Lambda):
            arguments, result = ast.unparse(answer.value.args), ast.unparse(answer.value.body)
            changes[start, stop] = f"{marks}def {asked.name}({arguments}):\n    return {result}"
        else:
            changes[start, start] = marks
    return spliced(source, changes)


def span(source: str, node: ast.stmt | ast.expr) -> tuple[int, int]:
    """Where a node starts and stops, in bytes, as the parser counts."""
    start = line_start(source, node.lineno) + node.col_offset
    return start, line_start(source, node.end_lineno or 0) + (node.end_col_offset or 0)


def line_start(source: str, number: int) -> int:
    return sum(map(len, source.encode().splitlines(keepends=True)[: number - 1]))


def spliced(source: str, changes: dict[tuple[int, int], str]) -> str:
    content = source.encode()
    for (start, stop), text in sorted(changes.items(), reverse=True):
        content = content[:start] + text.encode() + content[stop:]
    return content.decode()


def nodes(sources: Iterable[str]) -> list[ast.AST]:
    found: list[ast.AST] = []
    for source in sources:
        with suppress(SyntaxError):
            found += ast.walk(parse(source))
    return found


def _function_name(node: ast.stmt) -> str | None:
    match node:
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
            return name
    return None


def _require(name: str) -> None:
    if _is_gone(name):
        raise CannotRun(tr("It imports {name}, which has moved or gone.", name=name))


def _is_gone(name: str) -> bool:
    if not name.startswith("bplab."):  # nothing else is imported, for that would run it
        return False
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return True
    return False
