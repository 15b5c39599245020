"""Choose the label column, or ask for it, and check that it holds classes."""

from os.path import commonprefix

import numpy as np

from bplab.tables.columns import FEW, Column
from bplab.tables.leaks import same_classes
from bplab.tables.limits import MAX_CLASSES
from bplab.tables.words import LABEL_HINTS, LABEL_NAMES, listing

HOW = (
    "Give the label's name or its position, counted from 0: as LABEL in the settings cell, "
    "with --label on the command line, or as label= in read_table."
)


def is_named_label(column: Column) -> bool:
    """`Species`, `class_id` or `target name`, but not `class size`."""
    name = [term for term in column.terms if term not in ("id", "code", "name", "no", "type")]
    return bool(name) and name[-1] in LABEL_NAMES


def choose_label(
    columns: list[Column], positions: dict[str, int], arff: bool
) -> tuple[Column, str]:
    """The label among `columns`, which include no ids, and the reason for choosing it."""
    for block in one_hot_ends(columns):
        columns = list(dict.fromkeys(block if c in block.parts else c for c in columns))
    first, last = columns[0], columns[-1]
    likely = [column for column in columns if _could_be_label(column) and not _lone(column).size]
    # Weka takes the last attribute as the class.
    hinted = _could_be_label(last) and bool(arff or LABEL_HINTS.intersection(last.terms[-1:]))

    if named := [column for column in columns if is_named_label(column)]:
        if any(map(_could_be_label, named)):
            named = [c for c in named if c is last or _could_be_label(c)]
        best = max(named, key=lambda column: column.words is not None)  # names read better
        agreed = all(column is best or same_classes(best, column) for column in named)
        # Elsewhere, a column called "class" may be a feature, as on a ticket.
        placed = last in named or not _could_be_label(last) or (first in named and not hinted)
        if agreed and (placed or same_classes(best, last)):
            return best, "because of its name"
    elif hinted or (_could_be_label(last) and not _has_rival(last, first, columns, likely)):
        return last, "because it comes last"
    elif likely == [first] and not first.named and _is_grouped(first):
        return first, "because the rows are grouped by it and no other column holds classes"

    def describe(column: Column) -> str:
        position = positions[(column.parts or [column])[0].name]
        return f"{column} (position {position}, {len(column.levels)} values)"

    order = [*named, first, last, *likely]
    candidates = dict.fromkeys(column for column in order if _could_be_label(column))
    if last.problem:
        raise ValueError(last.problem)
    flaw = _flaw(last)
    raise ValueError(
        "Cannot tell which column is the label. "
        + (f"The last column, {last}, {flaw}. " if flaw else "")
        + (f"Candidates: {listing(map(describe, candidates))}. " if candidates else "")
        + ("" if candidates else "No column looks like classes: add one if it is missing. ")
        + HOW
    )


def check_classes(label: Column) -> None:
    """Refuse a label that a classifier cannot be trained and tested on."""
    if label.problem:
        raise ValueError(label.problem)
    if flaw := _flaw(label):
        raise ValueError(
            f"The label {label} {flaw}. A label needs 2 to {MAX_CLASSES} classes: "
            f"change the file or choose another column. {HOW}"
        )
    if lone := [f"'{label.word(value)}' (line {label.line_of(value)})" for value in _lone(label)]:
        raise ValueError(
            f"The label {label} has a class with only one row: {listing(lone)}. A class needs two, "
            "to train and to test. Correct the spelling, add rows or delete the row. "
            f"Or is the label another column? {HOW}"
        )


def one_hot_ends(columns: list[Column]) -> list[Column]:
    """The one-hot labels that the columns end or start with."""
    blocks = (one_hot_around(end, columns) for end in columns[-1:] + columns[:1])
    return [block for block in blocks if block]


def one_hot_around(column: Column, columns: list[Column]) -> Column | None:
    """`column` and its neighbours as one label, if each row has a single 1 among them."""
    if not _is_flag(column):
        return None
    index, total, members = columns.index(column), column.values, {column}
    for side in (columns[:index][::-1], columns[index + 1 :]):
        for other in side:
            if not _is_flag(other) or (total + other.values > 1).any():
                break
            total = total + other.values
            members.add(other)
    return join_one_hot([c for c in columns if c in members]) if (total == 1).all() else None


def join_one_hot(parts: list[Column]) -> Column:
    """`kind_cat` and `kind_dog` become `kind`, with the classes `cat` and `dog`."""
    flags = np.column_stack([part.values for part in parts])
    wrong = ~np.isin(flags, (0, 1)).all(axis=1) | (flags.sum(axis=1) != 1)
    if wrong.any():
        raise ValueError(
            f"Line {parts[0].lines[wrong][0]} needs a single 1 in the one-hot columns "
            f"{listing(parts)}, and 0 in the others."
        )
    names = [part.name for part in parts]
    prefix = commonprefix(names)
    prefix = prefix[: max(map(prefix.rfind, "_ .=")) + 1]
    name = prefix[:-1] if parts[0].named else ""
    words = [name.removeprefix(prefix) for name in names] if parts[0].named else None
    values = flags.argmax(axis=1).astype(float)
    if words and all(word.isdecimal() for word in words):
        values, words = np.array(words, dtype=float)[values.astype(int)], None
    return Column(name or "label", bool(name), parts[0].lines, values, words, parts=parts)


def _has_rival(last: Column, first: Column, columns: list[Column], likely: list[Column]) -> bool:
    """Whether another column looks as much like the label as the last one does."""
    others = [column for column in likely if column is not last and not same_classes(last, column)]
    if last.parts and last.parts[0].named:  # get_dummies also puts coded features last
        return bool(others)
    if last.words is None and len(last.levels) > 2 and any(c.words for c in others):
        return True
    if first not in others:
        return False
    if _alike(first, columns[1]) and not _alike(last, columns[-2]):
        return False  # the first is one of a series of features, and the last stands out
    simpler = len(last.levels) < len(first.levels) and (last.words or not first.words)
    return not (last.named and simpler and len(last.present) >= len(first.present))


def _flaw(column: Column) -> str | None:
    count = len(column.levels)
    if count < 2:
        return f"has only one class, '{column.word(column.levels[0])}'" if count else "is empty"
    if column.words is None and count > FEW and (not column.discrete or _is_sparse(column)):
        return f"looks continuous, with {count:,} different numbers"
    if count > MAX_CLASSES:
        return f"has {count:,} classes, over the limit of {MAX_CLASSES}"
    return None


def _could_be_label(column: Column) -> bool:
    return column.discrete and not _flaw(column)


def _is_sparse(column: Column) -> bool:
    return 4 * len(_lone(column)) > len(column.levels)


def _lone(column: Column) -> np.ndarray:
    values, counts = np.unique(column.present, return_counts=True)
    return values[counts == 1]


def _is_flag(column: Column) -> bool:
    return column.words in (None, ["False", "True"]) and np.array_equal(column.levels, (0, 1))


def _is_grouped(column: Column) -> bool:
    return int(np.count_nonzero(np.diff(column.present))) < len(column.levels)


def _alike(one: Column, other: Column) -> bool:
    return one.words == other.words and np.array_equal(one.levels, other.levels)
