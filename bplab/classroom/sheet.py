"""Write the marks so that a spreadsheet shows them as they are, and so that none are lost."""

import csv
import io
import re
import shutil
import tempfile
from pathlib import Path

from bplab.classroom.rows import Row
from bplab.errors import WorkbookError
from bplab.language import tr

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet takes for a formula, a number, a date or a truth value.
NOT_TEXT = re.compile(
    rf"[=+\-@＝＋－＠].*|true|false|(?=.*\d)(?:[\d\s.,:/%$¥€£()+\-e年月日]|[ap]m|{MONTH})+",
    re.IGNORECASE | re.DOTALL,
)
SHOWN_AS_TYPED = re.compile(r"[1-9][0-9]{0,10}")  # Excel shows twelve digits as 2.02301E+11


def require_writable(path: Path) -> None:
    """Find out now what would otherwise come out after the whole class has been run."""
    if path.with_name(f".~lock.{path.name}#").exists():  # all that LibreOffice does to lock it
        raise _unwritable(path, tr("It is open in LibreOffice."))
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
        if path.exists():
            path.open("r+b").close()
    except OSError as error:
        raise _unwritable(path, error.strerror) from error


def save(rows: list[Row], path: Path) -> Path:
    """Write to `path` or, if that has become impossible, to a new file. Returns which."""
    content = _content(rows)
    try:
        require_writable(path)
        if path.is_file() and path.read_bytes() not in (b"", content):
            shutil.copyfile(path, _unused(path, "old"))  # the instructor may have typed in it
        path.write_bytes(content)
    except (OSError, WorkbookError):
        return save_beside(rows, path, "new")
    return path


def save_beside(rows: list[Row], path: Path, label: str) -> Path:
    try:
        other = _unused(path, label)
        other.write_bytes(_content(rows))
    except OSError:
        other = Path(tempfile.mkdtemp(prefix="bplab-"), path.name)
        other.write_bytes(_content(rows))
    return other


def _unused(path: Path, label: str) -> Path:
    number = 1
    while (other := path.with_stem(f"{path.stem}-{label}-{number}")).exists():
        number += 1
    return other


def _content(rows: list[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(rows[0])
    writer.writerows(map(_as_text, row.values()) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")  # Excel needs the signature


def _as_text(value: object) -> object:
    """A leading tab keeps it text in a spreadsheet, and a program needs only `strip`."""
    if isinstance(value, str) and NOT_TEXT.fullmatch(value) and not SHOWN_AS_TYPED.fullmatch(value):
        return f"\t{value}"
    return value


def _unwritable(path: Path, cause: str | None) -> WorkbookError:
    message = tr(
        "{file} cannot be written: {cause}\nClose it if it is open, or name another file.",
        file=path,
        cause=cause,
    )
    return WorkbookError(message, "unwritable")
