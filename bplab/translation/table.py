"""The bundled table in another language: the same rows, under other names."""

import csv
import io

from bplab import language

NAME = "iris.csv"


def names(content: bytes) -> list[str]:
    """Those of its columns, and then of its classes."""
    cells = (cell for row in rows(content) for cell in row)
    return list(dict.fromkeys(cell for cell in cells if any(map(str.isalpha, cell))))


def translated(content: bytes) -> bytes:
    """The file in the language that is being spoken."""
    if language.current() == language.ENGLISH:
        return content
    text = io.StringIO()
    said = (map(language.translated, row) for row in rows(content))
    csv.writer(text, lineterminator="\n").writerows(said)
    return text.getvalue().encode("utf-8-sig")  # without this mark, Excel garbles the names


def rows(content: bytes) -> list[list[str]]:
    return list(csv.reader(content.decode("utf-8-sig").splitlines()))
