"""The words in Python code: comments, docstrings and the templates given to `tr`."""

import ast
import io
import json
import re
import tokenize
from collections.abc import Callable, Iterator

from bplab.notebooks.carry.code import line_start, parse, span, spliced

# Given a text and what kind of text it is, returns what is to stand in its place.
Words = Callable[[str, str], str]

TEMPLATES = {"tr": 1, "trn": 2, "later": 1}  # how many each function takes
COMMENT = re.compile(r"#+ *(?! |fmt:|noqa|type:)(?P<text>.*[^\W\d_].*?) *")


def reworded(source: str, words: Words) -> str:
    """The same program. `words` is asked from top to bottom."""
    changes = {}
    for where, text, kind, write in sorted(_places(source), key=lambda place: place[0]):
        if (new := words(text, kind)) != text:
            changes[where] = write(new)
    return spliced(source, changes)


def calls(source: str) -> list[list[ast.expr]]:
    """The templates of each call of `tr`, `trn` or `later`, from top to bottom."""
    found = [node for node in ast.walk(parse(source)) if isinstance(node, ast.Call)]
    found.sort(key=lambda call: (call.lineno, call.col_offset))
    return [call.args[: TEMPLATES[name]] for call in found if (name := called(call)) in TEMPLATES]


def called(call: ast.Call) -> str:
    """The function's own name, without its module's."""
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def text_of(node: ast.AST) -> str | None:
    """What a string literal says."""
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _places(source: str) -> Iterator[tuple[tuple[int, int], str, str, Callable[[str], str]]]:
    """Where each text stands, the text, its kind, and how another is written there."""
    for node in ast.walk(parse(source)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and (text := ast.get_docstring(node)):
            yield span(source, node.body[0]), text, "docstring", _docstring(node.body[0].col_offset)
    for templates in calls(source):
        if len(templates) == 1 and (text := text_of(templates[0])):
            yield span(source, templates[0]), text, "template", literal
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT and (comment := COMMENT.fullmatch(token.string)):
            number, column = token.start
            before = token.line[: column + comment.start("text")]
            start = line_start(source, number) + len(before.encode())
            text = comment["text"].rstrip()
            yield (start, start + len(text.encode())), text, "comment", str


def _docstring(indent: int) -> Callable[[str], str]:
    def write(text: str) -> str:
        text = re.sub(r'\\|"(?=""|\Z)', r"\\\g<0>", text)
        if "\n" in text:
            text = re.sub(r"\n(?!\n)", "\n" + " " * indent, text + "\n")
        return f'"""{text}"""'

    return write
