"""Choose the label column, or ask for it, and check that it holds classes."""

from collections import Counter
from os.path import commonprefix

import numpy as np

from bplab.language import tr
from bplab.show.display import joined
from bplab.tables.cells import FEW
from bplab.tables.columns import Column
from bplab.tables.leaks import is_grouped, same_classes
from bplab.tables.limits import MAX_CLASSES, TooLarge
from bplab.tables.words import LABEL_HINTS, LABEL_NAMES, REMARK_NAMES, listing


def question(*sentences: str) -> str:
    """The sentences, and how to answer them with a label."""
    how = tr(
        "Give the label's name or its position, counted from 0: as LABEL in the settings cell, "
        "with --label on the command line, or as label= in read_table."
    )
    return joined(*sentences, how)


def is_named_label(column: Column) -> bool:
    """`Species`, `class_id` or `target name`, but not `class size`."""
    name = [term for term in column.terms if term not in ("id", "code", "name", "no", "type")]
    return bool(name) and name[-1] in LABEL_NAMES


def choose_label(
    columns: list[Column], positions: dict[str, int], arff: bool
) -> tuple[Column, str]:
    """The label among `columns`, which include no ids, and a note on why it was chosen."""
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
            return best, tr("The label is {label}, because of its name.", label=best)
    elif hinted or (_could_be_label(last) and not _has_rival(last, first, columns, likely)):
        return last, tr("The label is {label}, because it comes last.", label=last)
    elif likely == [first] and not first.named and is_grouped(first):
        return first, tr(
            "The label is {label}, because the rows are grouped by it and no other column holds "
            "classes.",
            label=first,
        )
    if last.problem:
        raise ValueError(last.problem)

    def describe(column: Column) -> str:
        at = positions[(column.parts or [column])[0].name]
        return tr("{name} (position {at}, {n} values)", name=column, at=at, n=len(column.levels))

    candidates = [c for c in dict.fromkeys([*named, first, last, *likely]) if _could_be_label(c)]
    shown = listing(map(describe, _likeliest_first(candidates)))
    advice = tr("No column looks like classes: add one if it is missing.")
    if candidates:
        advice = tr("Candidates: {columns}.", columns=shown)
    raise ValueError(question(tr("Cannot tell which column is the label."), _flaw(last), advice))


def _likeliest_first(columns: list[Column]) -> list[Column]:
    """A label stands out by its name or its values, where features come in series: q1, q2, q3."""
    traits = {c: [("name", *c.terms), ("values", *(c.words or c.levels))] for c in columns}
    shared = Counter(trait for pair in traits.values() for trait in pair)

    def doubt(column: Column) -> tuple[bool, bool, int]:
        named = is_named_label(column) or LABEL_HINTS.intersection(column.terms[-1:])
        patchy = _is_remark(column) or len(column.present) < 0.9 * len(column.values)
        return not named, patchy, sum(shared[trait] for trait in traits[column])

    return sorted(columns, key=doubt)


def check_classes(label: Column, given: bool) -> list[str]:
    """Refuse a label that a classifier cannot be trained and tested on, or else give any notes."""
    if label.problem:
        raise ValueError(label.problem)
    lone = _lone(label)
    # Ratings and ages have a tail of rare values, and are classes if the user says so.
    tail = given and label.discrete and 10 * len(lone) <= len(label.present)
    if flaw := _flaw(label, tail):
        advice = tr(
            "A label needs 2 to {n} classes: change the file or choose another column.",
            n=MAX_CLASSES,
        )
        error = TooLarge if len(label.levels) > MAX_CLASSES else ValueError
        raise error(question(flaw, advice))
    if not lone.size:
        return []
    classes = listing(
        tr("'{word}' (line {line})", word=label.word(v), line=label.line_of(v)) for v in lone
    )
    note = tr(
        "The label {label} has a class with only one row: {classes}. "
        "Such a class cannot be both learnt and tested.",
        label=label,
        classes=classes,
    )
    if given and 2 * len(lone) <= len(label.present):
        return [note]
    advice = tr("Correct the spelling, add rows or delete the row. Or is the label another column?")
    confirm = "" if given else tr("To keep a rare class, confirm the label.")
    raise ValueError(question(note, advice, confirm))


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
            tr(
                "Line {line} needs a single 1 in the one-hot columns {columns}, and 0 elsewhere.",
                line=parts[0].lines[wrong][0],
                columns=listing(parts),
            )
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
    if _is_remark(last) or any(0.9 * len(c.present) > len(last.present) for c in others):
        return True
    if last.parts and last.parts[0].named:  # get_dummies also puts coded features last
        return bool(others)
    if last.words is None and len(last.levels) > 2 and any(c.words for c in others):
        return True
    if first not in others:
        return False
    if _alike(first, columns[1]) and not any(_alike(last, c) for c in (first, columns[-2])):
        return False  # the first is one of a series of features, and the last stands out
    simpler = len(last.levels) < len(first.levels) and (last.words or not first.words)
    return not (last.named and simpler and len(last.present) >= len(first.present))


def _is_remark(column: Column) -> bool:
    mostly_empty = 2 * len(column.present) < len(column.values)
    return mostly_empty or not REMARK_NAMES.isdisjoint(column.terms)


def _flaw(column: Column, tail: bool = False) -> str:
    """A sentence on why the column cannot be a label, if it cannot."""
    n = len(column.levels)
    if n == 0:
        return tr("The column {name} is empty.", name=column)
    if n == 1:
        word = column.word(column.levels[0])
        return tr("The column {name} has only one class, '{word}'.", name=column, word=word)
    if (
        column.words is None
        and n > FEW
        and not tail
        and (not column.discrete or _is_sparse(column))
    ):
        return tr(
            "The column {name} looks continuous, with {n:,} different numbers.", name=column, n=n
        )
    if n > MAX_CLASSES:
        return tr("The column {name} has {n:,} classes, over the limit.", name=column, n=n)
    return ""


def _could_be_label(column: Column) -> bool:
    return column.discrete and not _flaw(column)


def _is_sparse(column: Column) -> bool:
    return 4 * len(_lone(column)) > len(column.levels)


def _lone(column: Column) -> np.ndarray:
    values, counts = np.unique(column.present, return_counts=True)
    return values[counts == 1]


def _is_flag(column: Column) -> bool:
    return column.words in (None, ["False", "True"]) and np.array_equal(column.levels, (0, 1))


def _alike(one: Column, other: Column) -> bool:
    return one.words == other.words and np.array_equal(one.levels, other.levels)
