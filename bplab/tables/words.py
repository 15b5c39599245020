"""What cells and column names mean: numbers, gaps, spellings, and the usual names of a label."""

import re
import unicodedata
from collections.abc import Iterable

# Matched exactly, because "Na" and "None" are real categories.
MISSING = {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "NULL", "null", "<NA>", "#N/A"}
MISSING |= {"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
NO_NUMBER = {"-", "--", "–", "—", ".", "na", "n.a.", "none", "missing"}  # gaps among numbers only

NUMBER = re.compile(r"[-+−]?(\d+([.,]\d+|\.)?|[.,]\d+)([eE][-+]?\d+)?")
MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
QUANTITY = re.compile(r"[-+<>~$€£¥]?\s?\d+([.,'\s]\d+)*\s?[^\d\s]{0,6}")  # 5 cm, $3, 1,250.5

LABEL_NAMES = {"class", "classes", "label", "labels", "target", "species", "variety", "outcome"}
LABEL_NAMES |= {"diagnosis", "survived", "类别", "标签", "种类", "品种", "分类"}
# These name a label in some tables and a feature in others.
LABEL_HINTS = {"y", "type", "category", "group", "result", "quality", "类型", "结果"}
ID_NAMES = {"id", "uuid", "rowid", "rownames", "编号", "序号", "学号"}
ID_HINTS = {"no", "nr", "num", "number", "index", "idx", "row", "obs", "code", "sample", "case"}


def tidy(cell: object) -> str:
    """A cell's text without padding or the single quotes that Weka puts round it."""
    text = " ".join(str(cell).split())
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == "'" else text


def fold(text: str) -> str:
    """What the spellings of one word share: `Setosa`, `setosa.` and `ｓｅｔｏｓａ` fold alike."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".。")


def spell(number: float) -> str:
    """A number as it would be typed: 2, not 2.0."""
    return str(number).removesuffix(".0")


def terms(name: str) -> list[str]:
    """The words in a column name: `PassengerId` holds `passenger` and `id`."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    name = re.sub("(编号|序号|类别|标签|种类|品种)", r" \1", name)  # Chinese has no spaces
    return re.findall(r"[^\W\d_]+", fold(name))


def listing(items: Iterable[object], most: int = 8) -> str:
    """The first few items, for a sentence."""
    shown = [str(item) for item in items]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if shown[most:] else "")


def counted(number: int, noun: str) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
