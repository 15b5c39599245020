"""Typeset a report's formulas once, for all of its formats."""

from bplab.language import tr
from bplab.report import mathjax
from bplab.report.pandoc import Node, attributes, descendants, node, rewrite, words


def math(tex: str, displayed: bool) -> Node:
    return node("Math", [node("DisplayMath" if displayed else "InlineMath"), tex])


def is_displayed(item: Node) -> bool:
    return item["c"][0]["t"] == "DisplayMath"


def typeset(cells: list[list[Node]]) -> list[list[Node]]:
    """Give each Math node its "formula". One that fails becomes its source and a note."""
    found = [item for item in descendants(cells) if item["t"] == "Math"]
    results = iter(mathjax.typeset([(item["c"][1], is_displayed(item)) for item in found]))
    return rewrite(cells, lambda item: _shown(item, next(results)) if item["t"] == "Math" else None)


def notes(blocks: list[Node], origin: str) -> list[str]:
    """A sentence for each formula of one cell that could not be typeset."""
    return [
        tr(
            "{cell} has a formula that cannot be typeset, so the report shows its source: {reason}",
            cell=origin,
            reason=item["problem"],
        )
        for item in descendants(blocks)
        if "problem" in item
    ]


def _shown(item: Node, result: list[mathjax.Formula] | mathjax.Problem) -> list[Node]:
    tex = item["c"][1]
    if isinstance(result, mathjax.Problem):
        source = [[node("Code", [attributes(), line])] for line in tex.strip().splitlines()]
        note = tr("[This formula cannot be typeset: {reason}]", reason=result.reason)
        shown = node("Emph", words(note)) | {"problem": result.reason}
        return [*_broken(source), *words(" "), shown]
    return _broken([_drawn(item, formula) for formula in result])


def _drawn(item: Node, formula: mathjax.Formula) -> list[Node]:
    if formula.is_empty:
        return []
    has_tag = any(drawing.fills_line for drawing in formula.drawings)
    return [math(item["c"][1], is_displayed(item) or has_tag) | {"formula": formula}]


def _broken(lines: list[list[Node]]) -> list[Node]:
    return [inline for line in lines for inline in (node("LineBreak"), *line)][1:]
