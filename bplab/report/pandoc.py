"""Pandoc's document tree, as the JSON that it reads and writes, and the call that runs it."""

import json
import subprocess
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import pypandoc

from bplab.errors import WorkbookError
from bplab.language import tr

Node = dict[str, Any]

TEMPLATES = Path(__file__).parent / "templates"
PANDOC = Path(pypandoc.__file__).parent / "files" / "pandoc"  # the pinned one, not one on PATH
API_VERSION = [1, 23, 1]


def call(*arguments: str, given: object, folder: Path) -> bytes:
    """Run pandoc in `folder` on a JSON value. The user's own pandoc settings play no part."""
    done = subprocess.run(
        [PANDOC, "--data-dir=.", "--eol=lf", *arguments],
        input=json.dumps(given).encode(),
        capture_output=True,
        cwd=folder,
    )
    if done.returncode:
        reason = done.stderr.decode(errors="replace")
        raise WorkbookError(tr("Pandoc failed: {reason}", reason=reason))
    return done.stdout


def node(kind: str, content: Any = None) -> Node:
    return {"t": kind} if content is None else {"t": kind, "c": content}


def attributes(*classes: str, identifier: str = "", **pairs: str) -> list[Any]:
    return [identifier, list(classes), [list(pair) for pair in pairs.items()]]


def words(text: str) -> list[Node]:
    """Text that no writer reads as markup."""
    return [node("Str", text)] if text else []


def paragraph(text: str) -> Node:
    return node("Para", words(text))


def heading(level: int, text: str) -> Node:
    return node("Header", [level, attributes(), words(text)])


def code(text: str, language: str) -> Node:
    return node("CodeBlock", [attributes(language), text.strip("\n")])


def raw(language: str, text: str) -> Node:
    return node("RawBlock", [language, text])


def raw_inline(language: str, text: str) -> Node:
    return node("RawInline", [language, text])


def caption(inlines: list[Node]) -> list[Any]:
    return [None, [node("Plain", inlines)] if inlines else []]


def rewrite(tree: Any, change: Callable[[Node], list[Node] | None]) -> Any:
    """A copy of the tree, top down. `change` gives what replaces a node, or None to go into it."""
    if isinstance(tree, dict):
        return {key: rewrite(value, change) for key, value in tree.items()}
    if not isinstance(tree, list):
        return tree
    copied: list[Any] = []
    for item in tree:
        replacement = change(item) if isinstance(item, dict) else None
        copied += [rewrite(item, change)] if replacement is None else replacement
    return copied


def descendants(tree: Any) -> Iterator[Node]:
    if isinstance(tree, dict):
        yield tree
        yield from descendants(tree.get("c"))
    elif isinstance(tree, list):
        for item in tree:
            yield from descendants(item)


def plain_text(tree: Iterable[Any]) -> str:
    spelled = {
        "Str": lambda content: content,
        "Code": lambda content: content[1],
        "CodeBlock": lambda content: content[1],
        "Math": lambda content: content[1],
        "LineBreak": lambda _: " ",
    }
    found = (item for item in descendants(tree) if item["t"] in spelled)
    return "".join(spelled[item["t"]](item.get("c")) for item in found)
