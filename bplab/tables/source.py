"""Turn a file of any supported format into delimited text, keeping its line numbers."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes
from python_calamine import CalamineError, CalamineWorkbook

from bplab.tables.limits import MAX_BYTES, MAX_ROWS, TOO_MANY_ROWS
from bplab.tables.words import spell, tidy

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_LINES = 1_100_000  # Excel can pad a small table with empty rows to the bottom of the sheet
NOT_A_TABLE = "The file is not a readable table. Save it again as CSV (UTF-8) or as .xlsx."
ATTRIBUTE = re.compile(r"""^\s*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)""", re.I | re.M)


@dataclass(frozen=True)
class Source:
    """Lines of delimited text, with whatever the format itself says about them."""

    lines: list[str]
    origin: str
    separator: str | None = None
    names: list[str] | None = None
    quote: str = '"'
    escape: str | None = None


def load(path: Path) -> Source:
    """Read a workbook, an ARFF file or plain text. The content decides which, not the name."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(
                f"The file is over the limit of {MAX_BYTES // 10**6} MB. Save a sample of its rows."
            )
        data = path.read_bytes()
    except OSError as error:
        raise ValueError(
            f"Cannot open '{path}' ({error.strerror}). Check the name and the folder, "
            "and close the file in any program that has it open."
        ) from None
    if data.startswith(WORKBOOK_SIGNATURES):
        return _from_workbook(data)

    # Tables are not prose, and letter statistics mislead on them. With next to no text to weigh,
    # the library takes the first encoding that decodes the whole file.
    decoded = from_bytes(data, cp_isolation=ENCODINGS, steps=1, chunk_size=1).best()
    if decoded is None:
        raise ValueError(NOT_A_TABLE)
    text = unicodedata.normalize("NFC", str(decoded)).replace("\0", "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise ValueError(TOO_MANY_ROWS)
    lines = text.split("\n")
    if re.match(r"(\s*+%.*+)*+\s*@relation", text, re.I):
        return _from_arff(lines)
    origin = f"{decoded.encoding.upper().replace('_', '-')} text"
    if declared := re.fullmatch(r'"?sep=([\t -~])"?[,; ]*', lines[0], re.I):
        return Source(["", *lines[1:]], origin, declared[1])
    return Source(lines, origin)


def _from_workbook(data: bytes) -> Source:
    """The sheet with the most cells; the others tend to hold notes and charts."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        ]
    except CalamineError:
        raise ValueError(NOT_A_TABLE) from None
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    if sheet.height > MAX_ROWS + 100:  # room for titles; the rows are counted exactly later
        raise ValueError(TOO_MANY_ROWS)
    rows = [
        [spell(cell) if isinstance(cell, float) else tidy(cell) for cell in row]
        for row in sheet.to_python(skip_empty_area=False)
    ]
    origin = f"the sheet '{sheet.name}'" + (f", the largest of {len(sheets)}" * (len(sheets) > 1))
    if sheet.width == 1:  # a CSV file that Excel opened without splitting it
        return Source([row[-1] for row in rows], origin)
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return Source(text.getvalue().split("\n"), origin, "\t")


def _from_arff(lines: list[str]) -> Source:
    """Below its declarations ARFF is CSV, so it gets the same checks and the same messages."""
    marks = (n for n, line in enumerate(lines, 1) if line.strip().lower().startswith("@data"))
    start = next(marks, len(lines))
    names = [name.strip("'\"") for name in ATTRIBUTE.findall("\n".join(lines[:start]))]
    rows = ["" if line.lstrip().startswith("%") else line for line in lines[start:]]
    text = "\n".join(rows).lstrip()
    if text.startswith("{"):
        raise ValueError("This is a sparse ARFF file. Save it from Weka as CSV.")
    quote = max("'\"", key=text.count)
    return Source([""] * start + rows, "ARFF", None, names, quote, "\\")
