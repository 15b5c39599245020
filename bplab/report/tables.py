"""Lay a table out so that it stays on the page: first by wrapping, then by splitting it."""

import re
from typing import Any
from unicodedata import east_asian_width

from bplab.language import tr
from bplab.report.pandoc import Node, attributes, caption, descendants, node, plain_text, words
from bplab.report.pictures import TEXT_WIDTH
from bplab.report.typography import after_label

Cell = list[Node]
Rows = list[list[Cell]]

# Widths are counted in digits of the table's type.
LINE = 104
PADDING = 3
PICTURE = 30
LONGEST_WORD = 18  # a longer one may break anywhere; templates/report.typ has the same number
NUMBER = re.compile(r"[-+−±–\d\s.,%×e/()]*|nan|NaN|inf")


def from_text(header: list[str], rows: list[list[str]], title: str) -> Node:
    head, *body = [[[node("Plain", words(text))] for text in row] for row in [header, *rows]]
    return _table([head], body, words(title), [("AlignDefault", 1.0)] * len(header))


def unpack(table: Node) -> tuple[Rows, Rows, list[Node]]:
    """A table's header rows and other rows, all equally long, and its caption."""
    _, (_, legend), columns, (_, head), bodies, (_, foot) = table["c"]
    body = [row for _, _, top, rest in bodies for row in top + rest] + foot
    title = [inline for block in legend if block["t"] in ("Plain", "Para") for inline in block["c"]]
    return _grid(head, len(columns)), _grid(body, len(columns)), title


def lay_out(head: Rows, body: Rows, number: int, title: list[Node]) -> list[Node]:
    """One table, or several that each start with the first column."""
    columns = list(zip(*head, *body))
    texts = [[plain_text(cell) for cell in column] for column in columns]
    pictured = [any(item["t"] == "Image" for item in descendants(list(c))) for c in columns]
    floors = [PICTURE if has_picture else 0 for has_picture in pictured]
    most = [max(floor, *map(_width, t)) + PADDING for floor, t in zip(floors, texts)]
    least = [max(floor, *map(_word_width, t)) + PADDING for floor, t in zip(floors, texts)]
    if sum(most) > LINE:  # a header wraps before the rows under it do
        most = [
            max([w, *(_width(x) + PADDING for x in t[len(head) :])]) for w, t in zip(least, texts)
        ]
    numeric = [all(NUMBER.fullmatch(text) for text in column[len(head) :]) for column in texts]

    parts = [[0]]
    for column in range(1, len(columns)):
        if sum(least[c] for c in parts[-1]) + least[column] > LINE:
            parts.append([0])
        parts[-1].append(column)

    tables: list[Node] = []
    for part in parts:
        widths = _shares([least[c] for c in part], [most[c] for c in part])
        specs = [("AlignRight" if numeric[c] else "AlignLeft", w) for c, w in zip(part, widths)]
        top, rest = ([[row[c] for c in part] for row in rows] for rows in (head, body))
        if tables:
            legend = words(tr("Table {number}, continued.", number=number))
        else:
            legend = words(tr("Table {number}.", number=number) + after_label()) + title
        tables.append(_table(top, rest, legend, specs))
    return tables


def _shares(least: list[float], most: list[float]) -> list[float]:
    """Each column's share of the line. Spare room goes first to those that need little of it."""
    widths, spare = list(least), LINE - sum(least)
    order = sorted(range(len(least)), key=lambda c: most[c] - least[c])
    for done, column in enumerate(order):
        extra = min(most[column] - least[column], spare / (len(order) - done))
        widths[column] += extra
        spare -= extra
    return [width / LINE for width in widths]


def _width(text: str) -> float:
    text = re.sub(r"\\[A-Za-z]+", "xx", text)  # a LaTeX command is about one sign
    return sum(map(_sign_width, text))


def _sign_width(sign: str) -> float:
    if east_asian_width(sign) in "WF" or sign in "MW%@":
        return 2
    if sign.isupper() or sign in "mw":
        return 1.5
    return 0.85 if sign.islower() or sign in " .," else 1


def _word_width(text: str) -> float:
    pieces = re.findall(rf"[^\s\u2e80-\u9fff]{{1,{LONGEST_WORD}}}|[\u2e80-\u9fff]{{1,4}}", text)
    return max(map(_width, pieces), default=0)


def _grid(rows: list[Any], width: int) -> Rows:
    """Undo merged cells, as in a frame with two levels of labels, so that columns can part."""
    grid: list[dict[int, Cell]] = [{} for _ in rows]
    for r, (_, cells) in enumerate(rows):
        for _, _, height, span, blocks in cells:
            first = min(set(range(width + 1)) - set(grid[r]))
            for covered in grid[r : r + height]:
                covered.update({c: [] for c in range(first, first + span)})
            grid[r][first] = blocks
    return [[row.get(c, []) for c in range(width)] for row in grid]


def _table(head: Rows, body: Rows, title: list[Node], specs: list[tuple[str, float]]) -> Node:
    def cell(blocks: Cell, share: float) -> list[Any]:
        room = round((share - PADDING / LINE) * TEXT_WIDTH)
        for picture in (item for item in descendants(blocks) if item["t"] == "Image"):
            width = int(dict(picture["c"][0][2])["width"])
            picture["c"][0] = attributes(width=str(min(width, room)))
        return [attributes(), node("AlignDefault"), 1, 1, blocks]

    def rows(grid: Rows) -> list[Any]:
        return [[attributes(), [cell(c, s) for c, (_, s) in zip(row, specs)]] for row in grid]

    columns = [[node(align), node("ColWidth", share)] for align, share in specs]
    sections = [attributes(), rows(head)], [[attributes(), 0, [], rows(body)]], [attributes(), []]
    return node("Table", [attributes(), caption(title), columns, *sections])
