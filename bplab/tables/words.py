"""What column names mean, and how words are spelt."""

import re
import unicodedata
from collections.abc import Iterable

from bplab.language import tr

LABEL_NAMES = {"class", "classes", "label", "labels", "target", "species", "variety", "outcome"}
LABEL_NAMES |= {"diagnosis", "survived", "类别", "标签", "种类", "品种", "分类"}
# These name a label in some tables and a feature in others.
LABEL_HINTS = {"y", "type", "category", "group", "result", "quality", "类型", "结果"}
ID_NAMES = {"id", "uuid", "rowid", "rownames", "编号", "序号", "学号"}
ID_HINTS = {"no", "nr", "num", "number", "index", "idx", "row", "obs", "code", "sample", "case"}
DATE_NAMES = {"date", "datetime", "timestamp", "日期"}
REMARK_NAMES = {"remark", "remarks", "note", "notes", "comment", "comments", "备注", "说明"}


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
    name = re.sub("(编号|序号|类别|标签|种类|品种|日期)", r" \1", name)  # Chinese has no spaces
    return re.findall(r"[^\W\d_]+", fold(name))


def listing(items: Iterable[object], most: int = 8) -> str:
    """The first few items, for a sentence."""
    shown = [str(item) for item in items]
    first = tr(", ").join(shown[:most])
    return tr("{first} and {n:,} more", first=first, n=len(shown) - most) if shown[most:] else first
