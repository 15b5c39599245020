"""The errors of helpers.py, which knows no language. Its own `raise` lines give the templates."""

import ast
import re
from collections.abc import Iterator
from string import Formatter

from bplab.language import tr
from bplab.translation.code import text_of


def templates(source: str | bytes) -> Iterator[str]:
    """f"X has shape {a.shape}." gives "X has shape {a_shape}."."""
    found = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Raise)]
    for statement in sorted(found, key=lambda node: node.lineno):
        match statement.exc:
            case ast.Call(args=[ast.JoinedStr(parts)]):
                yield "".join(map(_part, parts))
            case ast.Call(args=[ast.Constant(str()) as text]):
                yield _part(text)


def translated(message: str, source: str | bytes) -> str:
    """A message that this source raises, in the language that is being spoken. Others stay."""
    for template in templates(source):
        parts = list(Formatter().parse(template))
        pattern = "".join(re.escape(text) + ("(.*)" if name else "") for text, name, *_ in parts)
        if found := re.fullmatch(pattern, message, re.DOTALL):
            values = dict(zip([name for _, name, *_ in parts if name], found.groups()))
            if (said := tr(template, **values)) != message:
                return said
    return message


def _part(node: ast.expr) -> str:
    if isinstance(node, ast.FormattedValue):
        names = re.findall(r"[A-Za-z]\w*", ast.unparse(node.value))
        return "{" + ("_".join(name for name in names if name != "self") or "value") + "}"
    return str(text_of(node)).replace("{", "{{").replace("}", "}}")
