"""Choose what the report shows of each cell, and turn it into blocks."""

from urllib.parse import quote

from nbformat import NotebookNode

from bplab.notebooks import work
from bplab.notebooks.files import outputs, tags
from bplab.report import markup, tables
from bplab.report.pandoc import Node, attributes, code, node, paragraph, words

PICTURES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")


def is_own(cell: NotebookNode) -> bool:
    """Whether it is the student's work. Their settings are not: the report sums those up."""
    return work.is_students(cell) and "parameters" not in tags(cell)


def is_reported(cell: NotebookNode, full: bool) -> bool:
    left_out = {"solution", "screen-only"} if full else {"solution", "screen-only", "aside"}
    return not _hiding_tags(cell) & left_out


def source_blocks(cell: NotebookNode, full: bool) -> list[Node]:
    if cell.cell_type == "markdown":
        return [markup.markdown(cell.source)]
    hidden = _hiding_tags(cell) & {"hide-code", "title", "summary"} and not full
    if hidden or not cell.source.strip():
        return []
    return [code(cell.source, "python" if cell.cell_type == "code" else "text")]


def output_blocks(cell: NotebookNode) -> list[Node]:
    return [block for output in outputs(cell) for block in _blocks(output)]


def attachments(cell: NotebookNode) -> dict[str, str]:
    """The pictures pasted into a cell, by the address that its Markdown has for them."""
    return {
        f"attachment:{name}": _address(kind, data)
        for name, bundle in cell.get("attachments", {}).items()
        for kind, data in bundle.items()
    }


def _hiding_tags(cell: NotebookNode) -> set[str]:
    """Only the student can leave their work out."""
    return work.own_tags(cell) if is_own(cell) else tags(cell)


def _blocks(output: NotebookNode) -> list[Node]:
    if output.output_type == "stream":
        return [code(output.text, "output")]
    if output.output_type == "error":  # from a cell that is tagged as meant to fail
        return [code(f"{output.ename}: {output.evalue}", "output")]
    data, about = output.data, output.metadata.get("bplab", {})
    if about.get("kind") == "caption":  # for the screen: the figure above it carries its own
        return []
    if about.get("kind") == "text":
        return [paragraph(line) for line in data["text/plain"].splitlines() if line.strip()]
    if about.get("kind") == "table":
        return [tables.from_text(about["header"], about["rows"], about["caption"])]
    for kind in PICTURES:
        if kind in data:
            size = attributes(width=str(output.metadata.get(kind, {}).get("width", "")))
            legend, address = words(about.get("caption", "")), _address(kind, data[kind])
            return [node("Para", [node("Image", [size, legend, [address, ""]])])]
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return [markup.markdown(data[kind])]
    # A page that needs a script, such as scikit-learn's diagram, reads better as plain text.
    if "text/html" in data and "<script" not in data["text/html"]:
        return [markup.html(data["text/html"])]
    return [code(data["text/plain"], "output")] if data.get("text/plain") else []


def _address(kind: str, data: str) -> str:
    return (
        f"data:{kind},{quote(data)}" if data.lstrip()[:1] == "<" else f"data:{kind};base64,{data}"
    )
