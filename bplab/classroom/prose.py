"""A student's own words, in a language that puts spaces between them or in one that does not."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from unicodedata import normalize

from nbformat import NotebookNode

from bplab.language import language_of, speaking
from bplab.notebooks import editions, work
from bplab.notebooks.files import NOTEBOOK, read
from bplab.translation.notebook import translated

Phrase = tuple[str, ...]

CHINESE = "\u3040-\u30ff\u3400-\u9fff"  # with Japanese syllables, which have no spaces either
TOKEN = re.compile(rf"[{CHINESE}]|[^\W{CHINESE}]+(?:['’.][^\W{CHINESE}]+)*")
NO_WORDS = re.compile(r"!\[[^\]]*\]\([^)]*\)|</?[a-z][^<>]*>|<!--.*?-->|^\s*\d+[.)]\s", re.M | re.S)
# A Chinese word averages about 1.6 characters.
CHARACTER = 1 / 1.6
QUOTATION = 8  # so many words in a row are not the lesson's by chance


def tokens(text: str) -> list[str]:
    """Words, and single Chinese characters."""
    return TOKEN.findall(NO_WORDS.sub(" ", normalize("NFKC", text).casefold()))


def length(words: Iterable[str]) -> float:
    return sum(CHARACTER if _is_character(word) else 1 for word in words)


def phrases(words: Sequence[str], size: float) -> list[Phrase]:
    """The run of `size` words that starts at each token, as far as there is one."""
    found, stop, held = [], 0, 0.0
    for start in range(len(words)):
        while held < size and stop < len(words):
            held += length([words[stop]])
            stop += 1
        if held >= size:
            found.append(tuple(words[start:stop]))
        held -= length([words[start]])
    return found


def without(words: Sequence[str], quotable: set[Phrase]) -> list[str]:
    quoted: set[int] = set()
    for start, phrase in enumerate(phrases(words, QUOTATION)):
        if phrase in quotable:
            quoted.update(range(start, start + len(phrase)))
    return [word for place, word in enumerate(words) if place not in quoted]


def quotations(texts: Iterable[str]) -> set[Phrase]:
    return {phrase for text in texts for phrase in phrases(tokens(text), QUOTATION)}


def ours(notebook: NotebookNode) -> set[Phrase]:
    """What can be pasted from the lesson: the book, this edition's text, and what it prints."""
    texts = []
    for cell in notebook.cells:
        if not work.is_students(cell):
            texts.append(cell.source)
            texts += [o.get("data", {}).get("text/plain", "") for o in cell.get("outputs", [])]
    return _book_quotations(language_of(notebook)) | quotations(texts)


@cache
def book(language: str) -> list[str]:
    """The text of each cell of the installed book."""
    with speaking(language):
        edition = translated(read(editions.SHIPPED / NOTEBOOK))
    return [cell.source for cell in edition.cells]


@cache
def _book_quotations(language: str) -> set[Phrase]:
    return quotations(book(language))


def _is_character(word: str) -> bool:
    return "\u3040" <= word <= "\u9fff"
