"""Read a file as features and labels, and a second file in the same way."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from bplab.tables.columns import Column, not_a_number, to_columns, to_number
from bplab.tables.grid import split
from bplab.tables.label import (
    HOW,
    check_classes,
    choose_label,
    is_named_label,
    join_one_hot,
    one_hot_around,
    one_hot_ends,
)
from bplab.tables.leaks import copies_of, gives_away, is_remark, why_not_data
from bplab.tables.limits import MAX_INPUTS
from bplab.tables.source import load
from bplab.tables.words import NO_NUMBER, counted, fold, listing

Key = str | int


@dataclass(frozen=True)
class Layout:
    """Where a table stood in its file."""

    columns: tuple[str, ...] = ()
    label: tuple[str, ...] = ()  # several if the label is one-hot
    header: bool = True


@dataclass(frozen=True, eq=False)
class Table:
    """Features, labels, and sentences on what the reader decided."""

    X: pd.DataFrame
    y: pd.Series
    notes: list[str]
    layout: Layout = field(default=Layout(), repr=False)


def read_table(
    path: str | Path, label: Key | None = None, ignore: Key | Iterable[Key] | None = ()
) -> Table:
    """Read a CSV, text, Excel or ARFF file that has one row for each sample.

    `label` and `ignore` are names or 0-based positions of the file's columns. Row numbers, ids and
    copies of the label are left out of `X`. Bad input raises ValueError with cause and remedy.
    """
    keys = [ignore] if isinstance(ignore, str | int | np.integer) else ignore
    keys = [] if keys is None else list(keys)
    with _reading(path) as file:
        source = load(file)
        grid = split(source, ignored=len(keys))
        columns, header = to_columns(grid), grid.names is not None
        reasons = {c: why_not_data(c, c is columns[0], header) for c in columns}
        ignored = {_find(key, columns): "asked" for key in keys}
        wanted = [column for column in columns if column not in ignored]
        left_out = {column: why for column, why in reasons.items() if why} | ignored

        if label is not None:
            target, reason = _given_label(label, columns, wanted), "as given"
        elif options := [c for c in wanted if c not in left_out or is_named_label(c)]:
            positions = {column.name: n for n, column in enumerate(columns)}
            target, reason = choose_label(options, positions, arff=source.origin == "ARFF")
        else:
            raise ValueError(_no_features(left_out))
        check_classes(target)

        parts = target.parts or [target]
        features = [c for c in wanted if c not in left_out and c not in parts]
        left_out |= dict.fromkeys(copies_of(target, features), "a copy of the label")
        left_out |= dict.fromkeys(filter(is_remark, features), "the same word in every row")
        left_out = {c: left_out[c] for c in columns if c in left_out and c not in parts}
        features = [column for column in features if column not in left_out]
        if not features:
            raise ValueError(_no_features(left_out))
        _check_inputs(features)
        suspects = listing(column for column in features if gives_away(column, target))
        if suspects and label is None:
            raise ValueError(
                f"The class in {target} can be looked up from {suspects} alone, which may be a "
                f"second label. If it is, ignore it. To keep it, confirm the label. {HOW}"
            )

        notes = [*grid.notes, f"The label is {target}, {reason}."]
        if suspects:
            notes.append(f"The class can be looked up from {suspects} alone.")
        if target.parts:
            notes.append(f"The label was joined from the one-hot columns {listing(parts)}.")
        for why in dict.fromkeys(left_out.values()):
            notes.append(
                f"Left out as {why}: {listing(c for c in left_out if left_out[c] == why)}."
            )
        layout = Layout(tuple(c.name for c in columns), tuple(c.name for c in parts), header)
        return _assemble(features, target, notes, layout)


def read_like(path: str | Path, table: Table) -> Table:
    """Read a second file, such as a test set, with the label, features and spellings of `table`."""
    layout = table.layout
    vocabulary = {
        name: list(series.dropna().unique())
        for name, series in table.X.items()
        if series.dtype == "str"
    }
    classes = [str(name) for name in table.y.unique()]
    known = {fold(word) for words in [classes, *vocabulary.values()] for word in words}
    with _reading(path) as file:
        grid = split(load(file), ignored=len(layout.columns), known=known)
        needed = [*table.X.columns, *layout.label]
        found = _match(to_columns(grid), needed, layout, layout.header and grid.names is not None)
        features = [
            _as_text(found[name], vocabulary[name])
            if name in vocabulary
            else _as_numbers(found[name])
            for name in table.X.columns
        ]
        parts = [found[name] for name in layout.label]
        target = join_one_hot([*map(_as_numbers, parts)]) if parts[1:] else parts[0]
        target = _as_text(replace(target, name=str(table.y.name)), classes)
        if not target.present.size:
            raise ValueError(f"The label {target} is empty. A test set needs the true classes.")
        if new := [value for value in target.levels if target.word(value) not in classes]:
            raise ValueError(
                f"Line {target.line_of(new[0])} has the class '{target.word(new[0])}', which the "
                f"first table lacks. Change it to one of {listing(classes)}, or delete the row."
            )
        result = _assemble(features, target, grid.notes, layout)
        return replace(result, y=result.y.astype(table.y.dtype))


@contextmanager
def _reading(path: str | Path) -> Iterator[Path]:
    """Put the file's name before any message, since two files may be in use."""
    file = Path(path)
    try:
        yield file
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None


def _find(key: Key, columns: list[Column], joined: Iterable[Column] = ()) -> Column:
    """A name comes before a position, so `"2"` finds a column called 2 if there is one."""
    if isinstance(key, str):
        exact = [column for column in columns if column.name == key]
        if matches := exact or [
            c for c in [*columns, *joined] if fold(c.name) == fold(key.strip())
        ]:
            return matches[0]
    if re.fullmatch(r"-?\d+", str(key).strip()) and -len(columns) <= int(key) < len(columns):
        return columns[int(key)]
    raise ValueError(
        f"There is no column {key!r}. Give a position from 0 to {len(columns) - 1} "
        f"or one of the names {listing(columns, 30)}."
    )


def _given_label(key: Key, columns: list[Column], wanted: list[Column]) -> Column:
    """One column of a one-hot label stands for them all, or the rest would give it away."""
    label = _find(key, columns, one_hot_ends(wanted))
    if label.parts:
        return label
    if label not in wanted:
        raise ValueError(f"{label} is both the label and ignored. Choose one of the two.")
    block = one_hot_around(label, wanted)
    return block if block and len(block.parts) > 2 else label


def _no_features(left_out: dict[Column, str]) -> str:
    reasons = listing(f"{column} as {why}" for column, why in left_out.items()) or "none"
    return f"No feature is left. Columns left out: {reasons}. Add a column of measurements."


def _check_inputs(features: list[Column]) -> None:
    inputs = sum(len(column.levels) if column.words else 1 for column in features)
    if inputs > MAX_INPUTS:
        widest = max(features, key=lambda column: len(column.words or ()))
        detail = f" Each value of a text column is an input; {widest} has {len(widest.levels):,}."
        raise ValueError(
            f"The table needs {inputs:,} inputs; the limit is {MAX_INPUTS:,}."
            f"{detail if widest.words else ''} Ignore or delete some columns."
        )


def _assemble(features: list[Column], label: Column, notes: list[str], layout: Layout) -> Table:
    rows = ~np.isnan(label.values)
    X = pd.DataFrame({column.name: column.cells(rows) for column in features})
    if label.words is None and label.discrete and np.abs(label.levels).max() < 2**63:
        y = pd.Series(label.values[rows].astype(np.int64), name=label.name)
    else:
        y = pd.Series(_as_text(label, []).cells(rows), name=label.name)

    notes = notes + [note for column in [label, *features] for note in column.notes]
    if unlabelled := label.lines[~rows].tolist():
        count = counted(len(unlabelled), "row")
        notes.append(f"Left out {count} with no label: line {listing(unlabelled)}.")
    if text := [column for column in features if column.words]:
        notes.append(f"Read as categories: {listing(text)}.")
    gaps = {column: int((np.isnan(column.values) & rows).sum()) for column in features}
    if missing := sum(gaps.values()):
        notes.append(
            f"Found {counted(missing, 'missing cell')}, in {listing(c for c in gaps if gaps[c])}."
        )
    return Table(X, y, notes, layout)


def _match(
    columns: list[Column], needed: list[str], layout: Layout, by_name: bool
) -> dict[str, Column]:
    """The second file's columns under the first one's names; by position if either has none."""
    if by_name:
        names = {fold(c.name): c for c in columns} | {c.name: c for c in columns}
        found = {name: c for name in needed if (c := names.get(name) or names.get(fold(name)))}
        if absent := [f"'{name}'" for name in needed if name not in found]:
            raise ValueError(
                f"It lacks the column {listing(absent)} of the first table; it has "
                f"{listing(columns)}. Give both files the same column names."
            )
    else:
        used = [name for name in layout.columns if name in needed]
        order = layout.columns if len(columns) == len(layout.columns) else used
        if len(columns) != len(order):
            raise ValueError(
                f"It has {counted(len(columns), 'column')} where the first table has "
                f"{len(layout.columns)}. Give both files the same columns in the same order."
            )
        found = dict(zip(order, columns))
    return {name: replace(c, name=name, named=layout.header) for name, c in found.items()}


def _as_numbers(column: Column) -> Column:
    if column.words is None:
        return column
    flags = {"False": 0.0, "True": 1.0}  # as pandas writes one-hot columns
    numbers = [flags.get(word, to_number(word)) for word in column.words]
    for code, word in enumerate(column.words):
        if np.isnan(numbers[code]) and word.lower() not in NO_NUMBER:
            raise ValueError(not_a_number(column, word, column.line_of(code)))
    codes = np.nan_to_num(column.values, nan=-1).astype(int)
    return replace(column, values=np.append(numbers, np.nan)[codes], words=None)


def _as_text(column: Column, vocabulary: list[str]) -> Column:
    """The column as text, spelt as in `vocabulary` wherever that has the word."""
    usual = {fold(word): word for word in vocabulary} | {word: word for word in vocabulary}
    words = [
        usual.get(word, usual.get(fold(word), word)) for word in map(column.word, column.levels)
    ]
    values = np.where(np.isnan(column.values), np.nan, column.levels.searchsorted(column.values))
    return replace(column, values=values, words=words)
