"""Whose work is the same as whose. Only what two honest students would not share is evidence."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations
from typing import TypeVar

from nbformat import NotebookNode

from bplab.classroom import prose
from bplab.classroom.prose import Phrase
from bplab.gradients.marking import EVERY_STEP
from bplab.language import ENGLISH, language_of
from bplab.notebooks import work

T = TypeVar("T")

PHRASE = 2.5  # three words or four Chinese characters: most outlast a few changed words
CODE_PHRASE = 6
# Each kind of evidence: how much must be shared, and what share of the shorter side that must be.
WRITING = 18, 0.35
OWN_CODE = 60, 0.7
COINED_NAMES = 8, 0.7
# What nearly all of a class have, and at least so many, was handed out to them.
HANDED_OUT = 10, 0.8
COMMENT = re.compile(r"#(.*)")
SHAPE = re.compile(r"\([^()]*,[^()]*\)")
ASSIGNED = re.compile(r"^\s*([\w, ]+)=(?!=)", re.MULTILINE)
ANSWER = re.compile(rf"\bdef\s+({'|'.join(EVERY_STEP)})\b")


@dataclass(frozen=True)
class Work:
    """What is compared of one student."""

    passages: list[list[str]] = field(default_factory=list)  # their own words, cell by cell
    code: set[Phrase] = field(default_factory=set)  # of cells that answer no step
    names: set[str] = field(default_factory=set)  # of variables, where the book has no such word
    whole: str = ""  # a digest of it all, if it is signed and there is more than the settings
    typed: tuple[float | None, ...] = ()  # the results worked by hand
    fitting: bool = False  # whether one of those is right
    seed: int | None = None
    own_seed: int | None = None  # the one that follows from their number, if they gave one

    @classmethod
    def of(cls, notebook: NotebookNode, signed: bool) -> "Work":
        book = "\n".join([*prose.book(ENGLISH), *prose.book(language_of(notebook))])
        ours, passages, code, names = prose.ours(notebook), [], set(), set()
        cells = [cell for cell in notebook.cells if "parameters" not in work.lesson_tags(cell)]
        for cell in filter(work.is_students, cells):
            text = work.own_text(cell)
            if cell.cell_type == "code":
                bare = COMMENT.sub("", text)
                comments = [each for each in COMMENT.findall(text) if each not in book]
                text = SHAPE.sub("", "\n".join(comments))
                names.update(re.findall(r"\w+", " ".join(ASSIGNED.findall(bare))))
                if not ANSWER.search(cell.source):
                    code |= _code_phrases(bare)
            passages.append(prose.without(prose.tokens(text), ours))
        known_code, known_words = _known(book)
        whole = work.digest("\n".join(map(work.own_text, notebook.cells)))
        coined = {name for name in names if name.casefold() not in known_words}
        return cls(passages, code - known_code, coined, whole if signed and passages else "")


def handed_out(class_: list[Work]) -> set[Phrase]:
    """Text that the instructor added to the workbook, such as a question of their own."""
    texts = [map(" ".join, each.passages) for each in class_]
    return _common([prose.quotations(text) for text in texts])


def alike(class_: list[Work]) -> list[dict[int, list[str]]]:
    """For each student, the places of those with the same work, and in what it is the same."""
    text = handed_out(class_)
    code, names = _common([w.code for w in class_]), _common([w.names for w in class_])
    class_ = [replace(w, code=w.code - code, names=w.names - names) for w in class_]
    writings = [_Writing([prose.without(words, text) for words in w.passages]) for w in class_]
    found: list[dict[int, list[str]]] = [{} for _ in class_]
    for (i, a), (j, b) in combinations(enumerate(class_), 2):
        evidence = {
            "everything": bool(a.whole) and a.whole == b.whole,
            "writing": writings[i].is_in(writings[j]) or writings[j].is_in(writings[i]),
            "code": _overlap(a.code, b.code, *OWN_CODE)
            or _overlap(a.names, b.names, *COINED_NAMES),
            "numbers": _has_numbers_of(a, b) or _has_numbers_of(b, a),
        }
        if kinds := [kind for kind, holds in evidence.items() if holds]:
            found[i][j] = found[j][i] = kinds
    return found


class _Writing:
    """One copied answer counts, and so do many short ones."""

    def __init__(self, passages: list[list[str]]) -> None:
        cells = [set(prose.phrases(words, PHRASE)) for words in passages]
        self.whole: set[Phrase] = set().union(*cells)
        self.parts = [self.whole, *cells]

    def is_in(self, other: "_Writing") -> bool:
        least, share = WRITING
        for part in self.parts:
            shared = part & other.whole
            if len(shared) >= share * len(part) and prose.length(p[0] for p in shared) >= least:
                return True
        return False


def _overlap(a: set[T], b: set[T], least: int, share: float) -> bool:
    return len(a & b) >= max(least, share * min(len(a), len(b)))


def _has_numbers_of(copy: Work, source: Work) -> bool:
    """Another's seed, or results worked by hand that fit the other's seed and not their own."""
    if source.own_seed is not None and copy.seed == source.own_seed != copy.own_seed:
        return True
    same = copy.typed == source.typed and None not in copy.typed
    return same and source.fitting and copy.seed != source.seed


def _common(sets: list[set[T]]) -> set[T]:
    least, share = HANDED_OUT
    counts = Counter(item for each in sets for item in each)
    return {item for item, count in counts.items() if count >= max(least, share * len(sets))}


def _code_phrases(code: str) -> set[Phrase]:
    return set(prose.phrases(re.findall(r"\w+|\S", code), CODE_PHRASE))


@cache
def _known(book: str) -> tuple[set[Phrase], set[str]]:
    """The book's code, and every word in it."""
    return _code_phrases(COMMENT.sub("", book)), set(re.findall(r"\w+", book.casefold()))
