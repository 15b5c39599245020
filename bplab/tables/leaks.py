"""Find the columns that would give a false score: row numbers, ids and copies of the label."""

from enum import Enum

import numpy as np

from bplab.language import later
from bplab.tables.cells import are_dates
from bplab.tables.columns import Column
from bplab.tables.limits import MAX_CLASSES
from bplab.tables.words import DATE_NAMES, ID_HINTS, ID_NAMES, LABEL_HINTS, LABEL_NAMES, terms


class Reason(Enum):
    """Why a column is left out, and the sentence that says so."""

    ASKED = later("Left out as asked: {columns}.")
    ID = later("Left out as an id: {columns}.")
    EMPTY = later("Left out as empty: {columns}.")
    SIDE_NOTE = later("Left out as a side note: {columns}.")
    DATES = later("Left out as dates or times: {columns}.")
    ROW_NAMES = later("Left out as row names: {columns}.")
    FREE_TEXT = later("Left out as names, ids or free text: {columns}.")
    ROW_NUMBERS = later("Left out as row numbers: {columns}.")
    LABEL_COPY = later("Left out as a copy of the label: {columns}.")
    ONE_WORD = later("Left out as the same word in every row: {columns}.")


def why_not_data(column: Column, first: bool, header: bool) -> Reason | None:
    """What the column is instead of a feature, or None. `first`: it is the leftmost."""
    rows = len(column.present)
    if ID_NAMES.intersection(column.terms[-1:] + column.terms[:1]):
        return Reason.ID
    if rows == 0:
        return None if column.problem else Reason.EMPTY
    if header and not column.named and 2 * rows < len(column.values):
        return Reason.SIDE_NOTE
    if DATE_NAMES.intersection(column.terms) and column.levels[0] > 10_000:
        return Reason.DATES  # counted in days, as Excel does, or in seconds
    if not column.discrete:
        return None
    distinct = len(column.levels)
    if are_dates(column.levels, column.word):
        return Reason.DATES
    if header and not column.named and (distinct == rows or (first and 2 * distinct > rows)):
        return Reason.ROW_NAMES
    if column.words is not None:
        unique = distinct == rows >= 5 or (distinct > 20 and 2 * distinct > rows)
        return Reason.FREE_TEXT if unique else None
    if distinct > 2 and _is_counter(column, first):
        return Reason.ROW_NUMBERS
    hinted = ID_HINTS.intersection(column.terms[-1:]) or column.name == "#"
    long_number = first and not header and np.median(column.present) >= 100_000
    return Reason.ID if distinct >= 0.9 * rows and (hinted or long_number) else None


def is_one_word(column: Column) -> bool:
    """The same text in every row. Constant numbers stay: they may be the corners of an image."""
    return len(column.words or ()) == 1 and len(column.present) == len(column.values)


def _is_counter(column: Column, first: bool) -> bool:
    rows, levels = len(column.present), column.levels
    if rows < 5 or len(levels) < min(rows, 10 if first else 20):
        return False
    steps = np.diff(column.present)
    if (steps > 0).mean() > 0.9:  # it may start again, and skip rows that were deleted
        by_one = (steps == 1).mean()
        return bool(by_one > 0.9 or (by_one > 0.5 and levels[0] <= 3))
    # Measurements from so narrow a range would have repeated about this often; ids never do.
    repeats = rows**2 / 2 / (levels[-1] - levels[0])
    return bool(len(levels) == rows and repeats > (4 if first else 7))


def copies_of(label: Column, columns: list[Column]) -> list[Column]:
    """The columns that restate the label. Predicting it well is not enough to be one of them."""
    own = {term for term in label.terms if len(term) > 2} | LABEL_NAMES | (LABEL_HINTS - {"y"})
    classes = [set(terms(word)) for word in label.words or [] if len(word) > 2]
    copies, flags = [], []
    for column in columns:
        name = set(column.terms)
        related = bool(name & own) or any(words and words <= name for words in classes)
        # The first rows rule most columns out, and far sooner than all of them would.
        if not related and len(np.unique(column.present[:1000])) > len(label.levels) + 3:  # typos
            continue
        forward, backward = _agreement(label, column)
        if min(forward, backward) == 1 or (related and max(forward, backward) >= 0.98):
            copies.append(column)
        elif len(column.levels) == 2 and forward == 1:
            flags.append(column)
    # One flag for a class is a real feature (milk, for mammals); one for each is the label again.
    marks = {column: _class_marked(label, column) for column in flags}
    if set(marks.values()) >= set(label.levels):
        copies += [column for column in flags if marks[column] is not None]
    return copies


def gives_away(column: Column, label: Column) -> bool:
    """Whether the column alone gives the class: a superb feature, or a finer label or an id."""
    if column.words:
        enough = len(column.present) >= max(50, 5 * len(column.levels))
        return enough and _agreement(column, label)[0] == 1
    rising = column.discrete and len(column.present) >= 8 and (np.diff(column.present) > 0).all()
    return bool(rising) and is_grouped(label)


def is_grouped(column: Column) -> bool:
    return int(np.count_nonzero(np.diff(column.present))) < len(column.levels)


def same_classes(one: Column, other: Column) -> bool:
    """Whether two columns sort the rows into the same groups."""
    return _agreement(one, other) == (1, 1)


def _agreement(one: Column, other: Column) -> tuple[float, float]:
    """How well `one` tells `other`, and the reverse: 0 is no better than a guess, 1 is always."""
    both = ~np.isnan(one.values + other.values)
    most = min(MAX_CLASSES, both.sum() // 2)  # values that never repeat tell anything
    if 2 * both.sum() < len(one.present) or max(len(one.levels), len(other.levels)) > most:
        return 0, 0
    rows, columns = (np.searchsorted(c.levels, c.values[both]) for c in (one, other))
    shape = len(one.levels), len(other.levels)
    pairs = np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)
    pairs = pairs[:, pairs.sum(axis=0) > 1]  # a typo does not disguise a copy

    def tells(pairs: np.ndarray) -> float:
        guess = pairs.sum(axis=0).max(initial=0)
        return (pairs.max(axis=1, initial=0).sum() - guess) / max(pairs.sum() - guess, 1)

    return tells(pairs), tells(pairs.T)


def _class_marked(label: Column, flag: Column) -> float | None:
    marked = label.values[flag.values == flag.levels[1]]
    classes = np.unique(marked[~np.isnan(marked)])
    return classes[0] if len(classes) == 1 else None
