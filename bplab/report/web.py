"""The report as one HTML file that needs no network."""

from base64 import b64encode
from pathlib import Path

from bplab.report.convert import fill
from bplab.report.document import Document
from bplab.report.formulas import is_displayed
from bplab.report.mathjax import LONG, Drawing, Formula
from bplab.report.pandoc import Node, attributes, node, raw_inline, rewrite


def write(document: Document, folder: Path) -> bytes:
    def change(item: Node) -> list[Node] | None:
        match item["t"], item.get("c", []):
            case "Math", _:
                return [raw_inline("html", _formula(item["formula"], is_displayed(item)))]
            case "Image", [looks, legend, [name, _]]:
                address = f"data:image/png;base64,{b64encode(document.files[name]).decode()}"
                return [node("Image", [looks, rewrite(legend, change), [address, ""]])]
            case "Table", parts:
                return [_div("scroll", node("Table", rewrite(parts, change)))]
        return None

    entries = [
        _div(f"level-{level}", node("Plain", [node("Link", [attributes(), text, [f"#{to}", ""]])]))
        for level, to, text in document.contents
    ]
    return fill(
        "report.html",
        "html",
        document,
        folder,
        summary=[block for passage in document.summary for block in passage.blocks],
        contents=entries,
        body=[block for passage in document.body for block in passage.blocks],
        change=change,
    )


def _formula(formula: Formula, displayed: bool) -> str:
    """MathJax's drawings, since browsers differ over MathML. Screen readers get the MathML."""
    drawings = "".join(_drawing(drawing, displayed) for drawing in formula.drawings)
    return f'<span class="formula">{formula.mathml}{drawings}</span>'


def _drawing(drawing: Drawing, displayed: bool) -> str:
    width = "min-width" if drawing.fills_line else "width"
    size = f"{width}: {drawing.width}em; height: {drawing.height}em"
    inline = "long" if drawing.width > LONG else "short"
    kind, shift = "displayed" if displayed else inline, f"vertical-align: {-drawing.depth}em"
    return f'<span class="{kind}" style="{shift}"><span style="{size}">{drawing.svg}</span></span>'


def _div(name: str, block: Node) -> Node:
    return node("Div", [attributes(name), [block]])
