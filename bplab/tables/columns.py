"""Turn a grid of cells into columns of numbers or of categories."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from bplab.tables.grid import Grid
from bplab.tables.limits import MAX_INPUTS
from bplab.tables.words import (
    MAYBE_THOUSANDS,
    MISSING,
    NO_NUMBER,
    NUMBER,
    QUANTITY,
    fold,
    listing,
    spell,
    terms,
    tidy,
)

FEW = 10  # more different numbers than this are measurements, not codes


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

    def word(self, value: float) -> str:
        return spell(value) if self.words is None else self.words[int(value)]

    def line_of(self, value: float) -> int:
        return int(self.lines[np.argmax(self.values == value)])

    def cells(self, rows: np.ndarray) -> np.ndarray | pd.api.extensions.ExtensionArray:
        """The chosen rows, as float64 or as text."""
        if self.problem:
            raise ValueError(self.problem)
        if self.words is None:
            return self.values if rows.all() else self.values[rows]
        codes = np.nan_to_num(self.values[rows], nan=-1).astype(int)
        return pd.array(self.words, dtype="str").take(codes, allow_fill=True)


def to_columns(grid: Grid) -> list[Column]:
    """The columns from left to right, with unique names and without empty margins."""
    # pandas calls a column without a name "Unnamed: 3", and saves it so.
    given = ["" if name.startswith("Unnamed: ") else name for name in grid.names or []]
    given += [""] * grid.cells.shape[1]
    cells = [np.asarray(series.array) for _, series in grid.cells.items()]
    used = [n for n, column in enumerate(cells) if given[n] or not pd.isna(column).all()]
    if not used:
        raise ValueError("Every cell is missing. The file needs one row for each sample.")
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
            _fill(column, cells[n], grid.decimal)
    return list(columns.values())


def _fill(column: Column, cells: np.ndarray, decimal: str) -> None:
    """Type a column that is not plain numbers, looking at each distinct cell once."""
    codes, distinct = pd.factorize(cells)

    def spread(values: Sequence[float] | np.ndarray) -> np.ndarray:
        return np.append(values, np.nan)[codes]  # a missing cell has the code -1

    if len(distinct) > MAX_INPUTS:
        probe = distinct[:: len(distinct) // 100]
        if 2 * sum(
            bool(QUANTITY.fullmatch(tidy(cell)) or NUMBER.fullmatch(tidy(cell))) for cell in probe
        ) < len(probe):
            # Names or free text, which can never be an input: not worth tidying.
            column.words, column.values = list(distinct), spread(np.arange(len(distinct)))
            return

    words = [tidy(cell) for cell in distinct]
    counts = np.bincount(codes + 1)[1:]
    numbers = np.array([to_number(word, decimal) for word in words])
    gaps = np.array([word in MISSING or word.lower() in NO_NUMBER for word in words])
    odd = np.isnan(numbers) & ~gaps
    if _are_categories(words, counts, numbers, odd):
        spellings = _merge_spellings(words, counts)
        column.words = sorted(set(spellings.values()))
        index = {word: n for n, word in enumerate(column.words)}
        column.values = spread([index[spellings[w]] if w in spellings else np.nan for w in words])
        column.notes = _spelling_notes(column, spellings)
        return
    column.values = spread(numbers)
    if odd.any():
        first = int(odd.argmax())
        column.problem = not_a_number(column, words[first], column.lines[codes == first][0])


def to_number(word: str, decimal: str = ".") -> float:
    """NaN unless the word is one finite number, with no doubt about what its mark means."""
    word = unicodedata.normalize("NFKC", word)
    if not NUMBER.fullmatch(word) or (decimal not in word and MAYBE_THOUSANDS.fullmatch(word)):
        return np.nan
    number = float(word.replace(",", ".").replace("−", "-"))
    return number if abs(number) < np.inf else np.nan


def not_a_number(column: Column, word: str, line: int) -> str:
    return (
        f"Line {line} has '{word}' in {column}, a column of numbers. Write a plain number, with "
        "no unit or thousands separator, or leave the cell empty, or ignore the column."
    )


def _are_categories(
    words: list[str], counts: np.ndarray, numbers: np.ndarray, odd: np.ndarray
) -> bool:
    """Whether the `odd` cells, which are not numbers, are meant as text or are mistakes."""
    valid = ~np.isnan(numbers)
    if not odd.any():
        return not valid.any()
    quantities = [words[n] for n in np.flatnonzero(odd) if QUANTITY.fullmatch(words[n])]
    if 2 * len(quantities) > odd.sum() and (
        len(quantities) > FEW or all("." in word or "," in word for word in quantities)
    ):
        return False  # 5.1 cm
    share = counts[odd].sum() / counts[odd | valid].sum()
    if share > 0.5 and valid.sum() <= max(odd.sum(), FEW):
        return True
    if (numbers[valid] % 1).any():
        return False
    if valid.sum() <= FEW:
        return bool(share >= 0.05 and counts[odd].max() >= 3)  # 2, 4, more
    return bool(share >= 0.1 and odd.sum() > 2 * FEW)  # tickets: 17463, PC 17599


def _merge_spellings(words: list[str], counts: np.ndarray) -> dict[str, str]:
    """Map each word to its commonest spelling."""
    totals: Counter[str] = Counter()
    for word, count in zip(words, counts.tolist()):
        if word not in MISSING:
            totals[word] += count
    # In short codes, such as letters or the genotypes AA and Aa, case is meant unless it is rare.
    codes = all(len(word) <= 2 for word in totals)
    usual: dict[str, str] = {}
    spellings = {}
    for word, count in totals.most_common():
        common = usual.setdefault(fold(word), word)
        spellings[word] = word if codes and count > max(2, totals[common] / 4) else common
    return spellings


def _spelling_notes(column: Column, spellings: dict[str, str]) -> list[str]:
    notes = []
    if merged := [f"'{old}' as '{new}'" for old, new in spellings.items() if old != new]:
        notes.append(f"In {column}, spellings were merged: {listing(merged)}.")
    kept = set(spellings.values())
    if len(set(map(fold, kept))) < len(kept):
        notes.append(f"In {column}, capital and small letters count as different values.")
    return notes
