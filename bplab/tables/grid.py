"""Split delimited text into a grid of cells. A sample decides how; pandas reads the rest."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Set
from dataclasses import dataclass
from itertools import islice
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from bplab.language import later, tr, trn
from bplab.tables.cells import MISSING, NO_NUMBER, NUMBER, decimal_mark
from bplab.tables.header import Row, filled_width, find_header
from bplab.tables.limits import MAX_CLASSES, MAX_INPUTS, MAX_ROWS, TooLarge, too_many_rows
from bplab.tables.source import Source
from bplab.tables.words import tidy

SEPARATORS = {
    "\t": later("tabs"),
    ";": later("semicolons"),
    ",": later("commas"),
    "|": later("bars"),
    "，": later("full-width commas"),
    " ": later("spaces"),
}
FILLER = "".join(SEPARATORS) + '"\xa0\u3000\x1a'  # a line of these alone is an empty row
UNSPLIT = re.compile(r"[\t;|]|[,，](?! \D)")  # a comma before a space and a word is prose
SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Grid:
    """The data rows, indexed by their line in the file. `names` is None without a header."""

    cells: pd.DataFrame
    names: list[str] | None
    decimal: str
    notes: list[str]


def find_grid(source: Source, ignored: int = 0, known: Set[str] = frozenset()) -> Grid:
    """Find the table. `ignored` columns do not count to the limit; `known` words are data."""
    lines = [line if line.strip(FILLER) and line[:3] != "```" else "" for line in source.lines]
    if not any(lines):
        raise ValueError(tr("The file is empty. It needs one row for each sample."))
    size = _sample_size(lines)
    separator = source.separator or _find_separator(lines, size, source)
    separators = tr(SEPARATORS[separator]) if separator in SEPARATORS else separator
    lines, dialect = _prepare(lines, separator, source)
    starts, widths = _measure(lines, dialect)

    def row(index: int) -> Row:
        line = int(starts[index])
        cells = next(csv.reader((lines[n] for n in range(line - 1, len(lines))), **dialect))
        return Row(line, [cell.strip() for cell in cells])

    width = mode(widths[:size][::-1].tolist())  # reversed, so that data wins a tie with titles
    if width - ignored > MAX_INPUTS + 2 * MAX_CLASSES:  # room for ids and a one-hot label
        raise TooLarge(
            tr(
                "The table has {n:,} columns; the limit is {limit:,} inputs. Keep fewer.",
                n=width,
                limit=MAX_INPUTS,
            )
        )
    sample = [row(index) for index in range(min(size, len(starts)))]
    names, first, notes = (
        (source.names, 0, []) if source.names else find_header(sample, width, known)
    )
    width = len(source.names) if source.names else width
    if first == len(starts):
        raise ValueError(tr("The file has no rows of data. It needs one row for each sample."))
    if len(starts) - first > MAX_ROWS:
        raise too_many_rows()

    # pandas would pad a short row in silence. A separator at the end of a row is harmless.
    even = [cells for _, cells in sample[first:] if len(cells) == width]
    filled = max(map(filled_width, [names or [], *even]))
    for line, cells in map(row, (np.flatnonzero(widths[first:] != width) + first).tolist()):
        if filled_width(cells) != filled:
            raise ValueError(
                trn(
                    "Line {line} has {n} cell where the table has {width}. Cells are separated "
                    "by {separators}: look for a missing one, or delete the line.",
                    "Line {line} has {n} cells where the table has {width}. Cells are separated "
                    "by {separators}: look for a missing or an extra one, or delete the line.",
                    len(cells),
                    line=line,
                    width=width,
                    separators=separators,
                )
            )

    marks = Counter(map(decimal_mark, {c for cells in even for c in cells[:50] + cells[-50:]}))
    decimal = max(".,", key=marks.__getitem__)
    width = min(width, widths[first:].max())
    data = "\n".join(lines[starts[first] - 1 :]).encode()
    # Skipping spaces slows pandas by half. Rare ones outside quotes are tidied later anyway.
    padded = dialect["delimiter"].encode() + b" " in data[:100_000]
    dialect = dialect | {"skipinitialspace": padded or source.quote.encode() in data}
    try:
        body = _parse(data, width, decimal=decimal, na_values=_find_gaps(even), **dialect)
    except pd.errors.ParserError:
        raise _open_quote(starts[-1]) from None
    body.index = starts[first:]
    if decimal == ",":
        notes.insert(0, tr("Numbers have decimal commas."))
    if not source.separator:
        notes.insert(0, tr("Values are separated by {separators}.", separators=separators))
    return Grid(body, names and [*map(tidy, names)], decimal, [source.note, *notes])


def _sample_size(lines: list[str]) -> int:
    """Fewer rows of a wide table, which would otherwise take longer to sample than to read."""
    longest = max(map(len, islice(filter(None, lines), SAMPLE_ROWS)))
    return min(SAMPLE_ROWS, max(20, 100_000 // longest))


def _prepare(lines: list[str], separator: str, source: Source) -> tuple[list[str], dict[str, Any]]:
    """The lines and the options with which `csv` and pandas split them alike."""
    if separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    elif separator == "，":  # pandas wants one byte; those who type this comma mix both kinds
        lines, separator = [line.replace("，", ",") for line in lines], ","
    return lines, {
        "delimiter": separator,
        "quotechar": source.quote,
        "escapechar": source.escape,
        "skipinitialspace": True,
    }


def _find_separator(lines: list[str], size: int, source: Source) -> str:
    """The separator that splits most lines evenly and leaves the fewest cells unsplit."""
    quoted = re.compile(f"{source.quote}[^{source.quote}]*{source.quote}")
    sample = [quoted.sub("q", line) for line in islice(filter(None, lines), size)]

    def score(separator: str) -> tuple[float, int]:
        rows = [line.split(None if separator == " " else separator) for line in sample]
        widths = [len(row) for row in reversed(rows) if len(row) > 1]
        if 2 * len(widths) < len(rows):
            return -1, 0
        width = mode(widths)
        even = [row for row in rows if len(row) == width]
        cells = [cell.strip() for row in even[len(even) // 2 :] for cell in row[:50]]
        unsplit = [c for c in cells if UNSPLIT.search(c) and not _is_number(c)]
        if separator == ",":  # it may have cut numbers in half: 5,1 3,5
            unsplit += [cell for cell in cells if re.fullmatch(r"\d+\s+\S+", cell)]
        # Text is full of spaces, so they count only when they explain everything.
        return (0 if separator == " " and unsplit else 1 - len(unsplit) / len(cells)), len(even)

    scores = {separator: score(separator) for separator in SEPARATORS}
    if max(scores.values())[0] < 0:
        raise ValueError(
            tr(
                "The file has only one column. It needs features and a label, "
                "separated by commas, semicolons, tabs or spaces."
            )
        )
    return max(scores, key=scores.__getitem__)


def _measure(lines: list[str], dialect: dict[str, Any]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's first line and its number of cells. A quoted cell may span several lines."""
    if not any(dialect["quotechar"] in line or "\\" in line for line in lines):  # much quicker
        counts = np.array([line.count(dialect["delimiter"]) + bool(line) for line in lines])
        return np.flatnonzero(counts) + 1, counts[counts > 0]
    reader = csv.reader(lines, **dialect)
    ends, widths = [0], []
    try:
        for cells in reader:
            ends.append(reader.line_num)
            widths.append(len(cells))
    except csv.Error:
        raise _open_quote(ends[-1] + 1) from None
    rows = np.flatnonzero(widths)
    return np.array(ends)[rows] + 1, np.array(widths)[rows]


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or decimal_mark(cell))


def _find_gaps(rows: list[list[str]]) -> Set[str] | dict[int, Set[str]]:
    """The marks of a missing cell. pandas is quicker than `columns` at a dash among numbers."""
    marks = {cell for cell in set().union(*rows) if cell.lower() in NO_NUMBER}
    if not marks:
        return MISSING
    rests = (set(column) - marks - MISSING for column in zip(*rows))
    return {
        n: MISSING | marks if rest and all(map(NUMBER.fullmatch, rest)) else MISSING
        for n, rest in enumerate(rests)
    }


def _parse(data: bytes, width: int, **options: Any) -> pd.DataFrame:
    """Reading in chunks is twice as fast, but will not do if they disagree on a column's type."""
    options |= {"names": range(width), "usecols": range(width), "keep_default_na": False}
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.DtypeWarning):
            return pd.read_csv(io.BytesIO(data), **options)
    except pd.errors.DtypeWarning:
        return pd.read_csv(io.BytesIO(data), low_memory=False, **options)


def _open_quote(line: int) -> ValueError:
    return ValueError(
        tr("Line {line} has a quotation mark that is never closed. Close or remove it.", line=line)
    )
