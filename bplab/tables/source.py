"""Turn a file of any supported format into delimited text, keeping its line numbers."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from bplab.language import later, tr
from bplab.tables.limits import MAX_BYTES, MAX_ROWS, TooLarge, too_many_rows
from bplab.tables.words import spell, tidy

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_LINES = 1_100_000  # Excel can pad a small table with empty rows to the bottom of the sheet
NOT_A_TABLE = later(
    "The file is not a readable table. Save it again as CSV (UTF-8) or as .xlsx, "
    "or name its encoding as ENCODING in the settings cell or encoding= in read_table."
)
ATTRIBUTE = re.compile(r"""^\s*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)""", re.I | re.M)


@dataclass(frozen=True)
class Source:
    """Lines of delimited text, with whatever the format itself says about them."""

    lines: list[str]
    note: str
    separator: str | None = None
    names: list[str] | None = None  # only ARFF declares names, and spellings
    spellings: Set[str] = frozenset()
    quote: str = '"'
    escape: str | None = None


def load(path: Path, encoding: str | None) -> Source:
    """Read a workbook, an ARFF file or plain text. The content decides which, not the name."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TooLarge(
                tr("The file is over {n} MB, the limit. Save fewer rows.", n=MAX_BYTES // 10**6)
            )
        data = path.read_bytes()
        # The library drops a byte order mark by itself, and knows no "-sig".
        encodings = [codecs.lookup(encoding).name.removesuffix("-sig")] if encoding else ENCODINGS
    except OSError as error:
        raise ValueError(
            tr(
                "Cannot open '{path}' ({cause}). Check the name and the folder, "
                "and close the file in any program that has it open.",
                path=path,
                cause=error.strerror,
            )
        ) from None
    except (LookupError, TypeError):
        raise ValueError(
            tr("There is no encoding {name!r}. Give one such as 'big5' or 'cp1252'.", name=encoding)
        ) from None
    if data.startswith(WORKBOOK_SIGNATURES):
        return _from_workbook(data)

    # Tables are not prose, so no encoding is ruled out for looking messy.
    decoded = from_bytes(data, cp_isolation=encodings, threshold=1.0).best()
    if decoded is None:
        raise ValueError(tr(NOT_A_TABLE))
    text = unicodedata.normalize("NFC", str(decoded)).replace("\0", "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise too_many_rows()
    lines = text.split("\n")
    name = decoded.encoding.upper().replace("_", "-")
    note = tr("Read {encoding} text.", encoding=name)
    if not encoding and not name.startswith("UTF"):
        note = tr("Read {encoding} text. If names look garbled, set ENCODING.", encoding=name)
    if re.match(r"(\s*+%.*+)*+\s*@relation", text, re.I):
        return _from_arff(lines, note)
    if declared := re.fullmatch(r'"?sep=([\t -~])"?[,; ]*', lines[0], re.I):
        return Source(["", *lines[1:]], note, declared[1])
    return Source(lines, note)


def _from_workbook(data: bytes) -> Source:
    """The visible sheet with the most cells; the others tend to hold notes and charts."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    except (CalamineError, ValueError):
        raise ValueError(tr(NOT_A_TABLE)) from None
    if sheet.height > MAX_ROWS + 100:  # room for titles; the rows are counted exactly later
        raise too_many_rows()
    rows = [
        [spell(cell) if isinstance(cell, float) else tidy(cell) for cell in row]
        for row in sheet.to_python(skip_empty_area=False)
    ]
    note = tr("Read the sheet '{name}'.", name=sheet.name)
    if len(sheets) > 1:
        note = tr("Read the sheet '{name}', the largest of {n}.", name=sheet.name, n=len(sheets))
    if sheet.width == 1:  # a CSV file that Excel opened without splitting it
        return Source([row[-1] for row in rows], note)
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return Source(text.getvalue().split("\n"), note, "\t")


def _from_arff(lines: list[str], note: str) -> Source:
    """Below its declarations ARFF is CSV, so it gets the same checks and the same messages."""
    marks = (n for n, line in enumerate(lines, 1) if line.strip().lower().startswith("@data"))
    start = next(marks, len(lines))
    head = "\n".join(lines[:start])
    names = [name.strip("'\"") for name in ATTRIBUTE.findall(head)]
    spellings = {word.strip(" \t'\"") for word in re.findall(r"[{,]([^{},\n]+)(?=[,}])", head)}
    rows = ["" if line.lstrip().startswith("%") else line for line in lines[start:]]
    text = "\n".join(rows).lstrip()
    if text.startswith("{"):
        raise ValueError(tr("This is a sparse ARFF file. Save it from Weka as CSV."))
    quote = max("'\"", key=text.count)
    return Source([""] * start + rows, note, None, names, spellings, quote, "\\")
