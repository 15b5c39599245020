"""Turn a grid of cells into columns of numbers or of categories."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from bplab.language import tr
from bplab.tables.cells import MISSING, Kind, is_gap, is_numeral, kind_of, to_numbers
from bplab.tables.grid import Grid
from bplab.tables.limits import MAX_INPUTS
from bplab.tables.words import fold, listing, spell, terms, tidy

TEXT = pd.Series([""]).dtype  # `object` before pandas 3


@dataclass(eq=False)
class Column:
    """`values` are floats, NaN where missing. In a text column they are indices into `words`."""

    name: str
    named: bool  # by the file, not by us
    lines: np.ndarray
    values: np.ndarray
    words: list[str] | None = None
    problem: str | None = None  # an error only if the column is used, so that it can be ignored
    notes: list[str] = field(default_factory=list)
    parts: Sequence["Column"] = ()  # the 0/1 columns of a one-hot label

    def __str__(self) -> str:
        return f"'{self.name}'"

    @cached_property
    def present(self) -> np.ndarray:
        gaps = np.isnan(self.values)
        return self.values[~gaps] if gaps.any() else self.values

    @cached_property
    def levels(self) -> np.ndarray:
        return np.sort(pd.unique(self.present))

    @cached_property
    def discrete(self) -> bool:
        """Text or whole numbers."""
        return bool((self.present == self.present.round()).all())

    @cached_property
    def terms(self) -> list[str]:
        return terms(self.name) if self.named else []

    @property
    def codes(self) -> np.ndarray:
        """The indices into `words`, and -1 where missing."""
        return np.nan_to_num(self.values, nan=-1).astype(int)

    def spelt(self, words: list[str]) -> "Column":
        """A text column with these words for its levels."""
        values = np.where(np.isnan(self.values), np.nan, self.levels.searchsorted(self.values))
        return replace(self, values=values, words=words)

    def word(self, value: float) -> str:
        return spell(value) if self.words is None else self.words[int(value)]

    def line_of(self, value: float) -> int:
        return int(self.lines[np.argmax(self.values == value)])

    def cells(self, rows: np.ndarray) -> np.ndarray | pd.Series:
        """The chosen rows, as float64 or as text."""
        if self.problem:
            raise ValueError(self.problem)
        if self.words is None:
            return self.values if rows.all() else self.values[rows]
        return pd.Series(pd.Series([*self.words, np.nan], dtype=TEXT).array[self.codes[rows]])


def to_columns(grid: Grid, spellings: Set[str]) -> list[Column]:
    """The columns from left to right, with unique names and without empty margins."""
    # pandas calls a column without a name "Unnamed: 3", and saves it so.
    given = ["" if name.startswith("Unnamed: ") else name for name in grid.names or []]
    given += [""] * grid.cells.shape[1]
    cells = [np.asarray(series.array) for _, series in grid.cells.items()]
    used = [n for n, column in enumerate(cells) if given[n] or not pd.isna(column).all()]
    if not used:
        raise ValueError(tr("Every cell is missing. The file needs one row for each sample."))
    lines = grid.cells.index.to_numpy()
    columns: dict[str, Column] = {}
    for position, n in enumerate(range(used[0], used[-1] + 1)):
        name = given[n] or f"column {position}"
        while name in columns:
            name += f" ({position})"
        columns[name] = column = Column(name, bool(given[n]), lines, np.empty(0))
        if cells[n].dtype.kind in "iuf" and not np.isinf(cells[n]).any():
            column.values = cells[n].astype(float, copy=False)
        else:
            _fill(column, cells[n], grid.decimal, spellings)
    return list(columns.values())


def _fill(column: Column, cells: np.ndarray, decimal: str, known: Set[str]) -> None:
    """Type a column that is not plain numbers, looking at each distinct cell once."""
    codes, distinct = pd.factorize(cells)

    def spread(values: Sequence[float] | np.ndarray) -> np.ndarray:
        return np.append(values, np.nan)[codes]  # a missing cell has the code -1

    probe = [tidy(cell) for cell in distinct[:: 1 + len(distinct) // 100]]
    if len(distinct) > MAX_INPUTS and 2 * sum(map(is_numeral, probe)) < len(probe):
        # Names or free text, which can never be an input: not worth tidying.
        column.words, column.values = [*map(str, distinct)], spread(np.arange(len(distinct)))
        return

    words = [tidy(cell) for cell in distinct]
    counts = np.bincount(codes + 1)[1:]
    numbers = to_numbers(words, decimal)
    odd = np.isnan(numbers) & ~np.array([is_gap(word) for word in words])
    kind = kind_of(words, counts, numbers, odd)
    if kind is Kind.CODES and (counts[odd].max() < 3 or counts[odd].sum() < 0.05 * counts.sum()):
        kind = Kind.NUMBERS  # so rare a word is likelier a typo than a code
    if kind is Kind.NUMBERS:
        column.values = spread(numbers)
        if odd.any():
            first = int(odd.argmax())
            column.problem = not_a_number(column, words[first], column.lines[codes == first][0])
        return
    spellings = _merge_spellings(words, counts, known)
    column.words = sorted(set(spellings.values()))
    index = {word: n for n, word in enumerate(column.words)}
    column.values = spread([index[spellings[w]] if w in spellings else np.nan for w in words])
    if merged := listing(
        tr("'{old}' as '{new}'", old=old, new=new) for old, new in spellings.items() if old != new
    ):
        column.notes.append(
            tr("In {column}, spellings were merged: {merged}.", column=column, merged=merged)
        )
    if len(set(map(fold, column.words))) < len(column.words):
        column.notes.append(
            tr("In {column}, capital and small letters count as different values.", column=column)
        )


def not_a_number(column: Column, word: str, line: int) -> str:
    return tr(
        "Line {line} has '{word}' in {column}, a column of numbers. Write a plain number, with "
        "no unit or thousands separator, or leave the cell empty, or ignore the column.",
        line=line,
        word=word,
        column=column,
    )


def _merge_spellings(words: list[str], counts: np.ndarray, known: Set[str]) -> dict[str, str]:
    """Map each word to its commonest spelling. Case counts if each is common, as in AA and Aa."""
    totals: Counter[str] = Counter()
    for word, count in zip(words, counts.tolist()):
        if word not in MISSING:
            totals[word] += count
    usual: dict[str, str] = {}
    spellings = {}
    for word, count in totals.most_common():
        common = usual.setdefault(fold(word), word)
        meant = word.lower() == common.lower() and count > max(2, totals[common] / 4)
        spellings[word] = word if meant or word in known else common
    return spellings
