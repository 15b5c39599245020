"""What cells hold: numbers, gaps, dates or text. The reader and `fit` both type columns here."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import Any

import numpy as np

FEW = 10  # more different numbers than this are measurements, not codes

# Matched exactly, because "Na" and "None" are real categories.
MISSING = {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "NULL", "null", "<NA>", "#N/A"}
MISSING |= {"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "缺失", "？"}
# Gaps among numbers only.
NO_NUMBER = {"-", "--", "–", "—", "——", ".", "/", "na", "n.a.", "none", "missing", "unknown"}
NO_NUMBER |= {"无", "暂无", "空", "未知", "不详", "未测"}
FLAGS = {"false": "0", "true": "1"}

NUMBER = re.compile(r"[-+−]?(\d+([.,]\d+|\.)?|[.,]\d+)([eE][-+]?\d+)?")
MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
GROUPED = {  # by the decimal mark
    ".": re.compile(r"[-+−]?[1-9]\d{0,2}([,' ]\d{3})+(\.\d+)?"),
    ",": re.compile(r"[-+−]?[1-9]\d{0,2}([.' ]\d{3})+(,\d+)?"),
}
QUANTITY = re.compile(r"[-+<>~$€£¥]?\s?\d+([.,'\s]\d+)*\s?[^\d\s]{0,6}")  # 5 cm, $3, 1,250.5

YEAR, MONTH, DAY = r"(19|20)\d\d", r"(0?[1-9]|1[0-2])", r"(0?[1-9]|[12]\d|3[01])"
MONTH_NAME = r"(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
TIME = r"\d\d?:\d\d[-+:.\d ]*([ap]m|z|utc)?"
DATES = [
    rf"({YEAR}|\d\d) ?[-./年] ?{MONTH} ?[-./月] ?{DAY}[.日号]?",
    rf"{DAY}[-./] ?{DAY}[-./] ?({YEAR}|\d\d)",
    rf"{YEAR}([-/]{MONTH}|年{MONTH}月)|{MONTH}([-/]{YEAR}|月{DAY}[日号])",
    rf"{YEAR}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])",
    rf"([a-z]+,? )?\d+(st|nd|rd|th)?[-./ ]*{MONTH_NAME}[-./, ]*\d*",
    rf"([a-z]+,? )?{MONTH_NAME}[-./ ]+\d+(st|nd|rd|th)?[-./, ]*\d*",
]
DATE = re.compile(rf"({'|'.join(DATES)})([T, ]+{TIME})?|{TIME}", re.I)


class Kind(Enum):
    NUMBERS = "numbers"  # any word among them is a mistake
    CODES = "codes"  # a few whole numbers beside a word: 2, 4, more
    TEXT = "text"


def kind_of(words: list[str], counts: np.ndarray, numbers: np.ndarray, odd: np.ndarray) -> Kind:
    """Type a column by its distinct `words`. Those that are `odd` are neither numbers nor gaps."""
    valid = ~np.isnan(numbers)
    if not odd.any():
        return Kind.NUMBERS if valid.any() else Kind.TEXT
    if are_dates(words):
        return Kind.TEXT
    quantities = [words[n] for n in np.flatnonzero(odd) if QUANTITY.fullmatch(words[n])]
    if 2 * len(quantities) > odd.sum() and (
        len(quantities) > FEW or all("." in word or "," in word for word in quantities)
    ):
        return Kind.NUMBERS  # 5.1 cm
    share = counts[odd].sum() / counts[odd | valid].sum()
    if share > 0.5 and valid.sum() <= max(odd.sum(), FEW):
        return Kind.TEXT
    if (numbers[valid] % 1).any():
        return Kind.NUMBERS
    if valid.sum() <= FEW:
        return Kind.CODES
    return Kind.TEXT if share >= 0.1 and odd.sum() > 2 * FEW else Kind.NUMBERS  # 17463, PC 17599


def is_gap(word: str) -> bool:
    """Whether the word, among numbers, says that there is none."""
    return word in MISSING or word.lower() in NO_NUMBER


def is_numeral(word: str) -> bool:
    """A number, perhaps with a unit."""
    return bool(NUMBER.fullmatch(word) or QUANTITY.fullmatch(word))


def are_dates(values: Sequence | np.ndarray, word: Callable[[Any], str] = str) -> bool:
    """Judged by some thirty of a column's distinct values."""
    words = map(word, values[:: 1 + len(values) // 30])
    matches = [bool(DATE.fullmatch(each)) for each in words if not is_gap(each)]
    return sum(matches) > 0.8 * len(matches)


def decimal_mark(word: str) -> str | None:
    """The decimal mark that a number shows or implies. `1,234` could have either."""
    word = word.rstrip(" %")
    marks = [m for m in ".," if GROUPED[m].fullmatch(word) or m in word and NUMBER.fullmatch(word)]
    return marks[0] if len(marks) == 1 else None


def to_numbers(words: Iterable[str], decimal: str = ".") -> np.ndarray:
    """A column's words as numbers: NaN unless one is finite, with no doubt about its marks."""
    plain = [unicodedata.normalize("NFKC", word) for word in words]
    if all(word.endswith("%") for word in plain if NUMBER.match(word) and word != "0"):
        plain = [word.rstrip(" %") for word in plain]
    # 1,234 is a thousand and more only beside such a number as 2,832.2.
    doubtful = [word for word in plain if not NUMBER.fullmatch(word)]
    if any(form.fullmatch(word) for word in doubtful for form in GROUPED.values()):
        shown = set(filter(None, map(decimal_mark, plain))) or {decimal}
        if len(shown) == 1:
            decimal = shown.pop()
            marks = re.compile(rf"[^-+−\d{decimal}]")
            plain = [marks.sub("", w) if GROUPED[decimal].fullmatch(w) else w for w in plain]
    numbers = np.full(len(plain), np.nan)
    for n, word in enumerate(plain):
        if NUMBER.fullmatch(word) and (decimal in word or not MAYBE_THOUSANDS.fullmatch(word)):
            numbers[n] = float(word.replace(",", ".").replace("−", "-"))
    return np.where(np.isinf(numbers), np.nan, numbers)


def respell(words: Iterable[str], vocabulary: Iterable[str], key: Callable = str) -> list[str]:
    """Each word as `vocabulary` has it. Failing that, numbers match by value: 1, 01 and 1.0."""

    def meaning(word: str) -> str | float:
        word = FLAGS.get(word.lower(), key(word))
        return float(word) if re.fullmatch(r"[-+]?\d{1,15}(\.\d*)?", word) else word

    exact = dict.fromkeys(vocabulary)
    usual = {meaning(word): word for word in exact}
    return [word if word in exact else usual.get(meaning(word), word) for word in words]
