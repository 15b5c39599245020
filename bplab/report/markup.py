"""Read Markdown and HTML as JupyterLab shows them, and keep only what belongs on paper."""

import json
import re
from collections.abc import Sequence

from bplab.report import formulas
from bplab.report.pandoc import (
    TEMPLATES,
    Node,
    attributes,
    call,
    code,
    descendants,
    node,
    rewrite,
    words,
)

# As in JupyterLab, formulas are set aside first, so that their _ * | and line starts are safe.
FORMULA = re.compile(
    r"""
      ^[ ]*(?P<fence>```+|~~~+)[^`\n]*\n .*? (?:^[ ]*(?P=fence)|\Z)     # code is no formula,
    | (?P<ticks>`+) (?:(?!\n\n).)+? (?P=ticks) | \\\$                   # and nor is \$
    | \$\$ (?P<display>.+?) \$\$
    | \\\\\[ (?P<bracketed>.+?) \\\\\]
    | (?P<environment> \\begin\{(?P<name>\w+\*?)\} .+? \\end\{(?P=name)\} )
    | \$ (?P<inline> (?:\\.|(?!\n[ ]*\n)[^$\\])+ ) \$
    | \\\\\( (?P<parenthesised>.+?) \\\\\)
    | (?P<reference> \\(?:eq)?ref\{[^}]*\} )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# In HTML, such as a frame's headers, a formula lies within one stretch of text.
FORMULA_IN_HTML = re.compile(
    r"""
      \\\$ | \$\$ (?P<display>.+?) \$\$ | \\\[ (?P<bracketed>.+?) \\\]
    | \$ (?P<inline> (?:\\.|[^$\\])+ ) \$ | \\\( (?P<parenthesised>.+?) \\\)
    """,
    re.VERBOSE,
)
DISPLAYED = {"display", "bracketed", "environment"}
PLACEHOLDER = re.compile("\ue000([0-9]+)\ue001")


def markdown(text: str) -> Node:
    """A stand-in that `parse` replaces."""
    return node("Unread", ["markdown", text])


def html(text: str) -> Node:
    return node("Unread", ["html", text])


def parse(cells: list[list[Node]], unseen: Sequence[str] = ()) -> list[list[Node]]:
    """Replace the stand-ins among each cell's blocks, with one run of pandoc for them all.

    `unseen` is the Markdown that the report leaves out. Its macros and labels still count.
    """
    cells = [[markdown(text) for text in unseen], *cells]
    set_aside: list[re.Match[str]] = []

    def placeholder(match: re.Match[str]) -> str:
        if match.lastgroup in (None, "fence", "ticks"):
            return match[0]
        set_aside.append(match)
        return f"\ue000{len(set_aside) - 1}\ue001"

    unread = [block["c"] for blocks in cells for block in blocks if block["t"] == "Unread"]
    fragments = [
        [kind, FORMULA.sub(placeholder, text) if kind == "markdown" else text]
        for kind, text in unread
    ]
    tree = call("--from=reader.lua", "--to=json", given=fragments, folder=TEMPLATES)
    divs = json.loads(tree)["blocks"]
    for (kind, _), div in zip(unread, divs):
        for item in descendants(div):
            if kind == "html" and item["t"] == "Str":
                item["c"] = FORMULA_IN_HTML.sub(placeholder, item["c"])
    parsed = (_cleaned(div["c"][1], set_aside) for div in divs)
    read = rewrite(cells, lambda block: next(parsed) if block["t"] == "Unread" else [block])
    return formulas.typeset(read)[1:]


def _cleaned(tree: list[Node], set_aside: list[re.Match[str]]) -> list[Node]:
    """Put the formulas back. Drop raw markup, styling, and links that lead nowhere on paper."""

    def as_typed(text: str) -> str:
        return PLACEHOLDER.sub(lambda found: set_aside[int(found[1])][0], text)

    def change(item: Node) -> list[Node] | None:
        match item["t"], item.get("c", []):
            case "Str", text:
                pieces = enumerate(PLACEHOLDER.split(text))
                return [_math(set_aside[int(p)]) if n % 2 else words(p)[0] for n, p in pieces if p]
            case "Code", [_, text]:
                return [node("Code", [attributes(), as_typed(text)])]
            case "CodeBlock", [[_, classes, _], text]:
                return [code(as_typed(text), "python" if "python" in classes else "text")]
            case "Link", [_, inner, [address, _]] if re.match("https?://|mailto:", address):
                return [node("Link", [attributes(), rewrite(inner, change), [address, ""]])]
            case "Div" | "Span" | "Link", [_, inner, *_]:
                return rewrite(inner, change)
            case "Figure", [_, [_, legend], inner]:
                return rewrite(inner + legend, change)
            case "RawBlock" | "RawInline", _:
                return []
        return None

    # Bare text would run on into the next cell's.
    return [node("Para", b["c"]) if b["t"] == "Plain" else b for b in rewrite(tree, change)]


def _math(match: re.Match[str]) -> Node:
    return formulas.math(match[match.lastgroup or 0], match.lastgroup in DISPLAYED)
