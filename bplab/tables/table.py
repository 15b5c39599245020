"""Read a file as features and labels."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from bplab.language import tr, trn
from bplab.show.display import joined
from bplab.tables.columns import Column, to_columns
from bplab.tables.grid import find_grid
from bplab.tables.label import (
    check_classes,
    choose_label,
    is_named_label,
    one_hot_around,
    one_hot_ends,
    question,
)
from bplab.tables.leaks import Reason, copies_of, gives_away, is_one_word, why_not_data
from bplab.tables.limits import MAX_INPUTS, TooLarge
from bplab.tables.source import load
from bplab.tables.words import fold, listing

Key = str | int
Keys = Key | Iterable[Key] | None


@dataclass(frozen=True)
class Layout:
    """Where a table stood in its file."""

    columns: tuple[str, ...]
    label: tuple[str, ...]  # several if the label is one-hot
    header: bool
    encoding: str | None  # if the user named one


@dataclass(frozen=True, eq=False)
class Table:
    """Features, labels, and sentences on what the reader decided."""

    X: pd.DataFrame
    y: pd.Series
    notes: list[str]
    lines: np.ndarray = field(repr=False)  # where each row stands in the file
    unlabelled: np.ndarray = field(repr=False)  # the lines of the rows that were left out
    layout: Layout = field(repr=False)

    def by_line(self) -> tuple[pd.DataFrame, pd.Series]:
        """X and y, indexed by each row's line in the file."""
        index = pd.Index(self.lines, name="line")
        return self.X.set_axis(index), self.y.set_axis(index)


def read_table(
    path: str | Path,
    label: Key | None = None,
    ignore: Keys = (),
    encoding: str | None = None,
    keep: Keys = (),
) -> Table:
    """Read a CSV, text, Excel or ARFF file that has one row for each sample.

    `label`, `ignore` and `keep` are names or 0-based positions of the file's columns. Row numbers,
    ids, dates and copies of the label are left out of `X`, unless they are in `keep`. Bad input
    raises ValueError with cause and remedy.
    """
    ignore, keep = _as_list(ignore), _as_list(keep)
    with reading(path) as file:
        source = load(file, encoding)
        grid = find_grid(source, ignored=len(ignore))
        columns, header = to_columns(grid, source.spellings), grid.names is not None
        kept = {_find(key, columns) for key in keep}
        ignored = {_find(key, columns): Reason.ASKED for key in ignore}
        wanted = [column for column in columns if column not in ignored]
        reasons = {c: why_not_data(c, c is columns[0], header) for c in wanted if c not in kept}
        left_out = {column: why for column, why in reasons.items() if why} | ignored

        if label is not None:
            target = _given_label(label, columns, wanted)
            choice = tr("The label is {label}, as given.", label=target)
        elif options := [c for c in wanted if c not in left_out or is_named_label(c)]:
            positions = {column.name: n for n, column in enumerate(columns)}
            target, choice = choose_label(options, positions, arff=source.names is not None)
        else:
            raise _no_features(left_out)
        notes = [*grid.notes, choice, *check_classes(target, given=label is not None)]

        parts = target.parts or [target]
        doubted = [c for c in wanted if c not in left_out and c not in parts and c not in kept]
        left_out |= dict.fromkeys(copies_of(target, doubted), Reason.LABEL_COPY)
        left_out |= dict.fromkeys(filter(is_one_word, doubted), Reason.ONE_WORD)
        left_out = {c: left_out[c] for c in columns if c in left_out and c not in parts}
        features = [c for c in wanted if c not in left_out and c not in parts]
        if not features:
            raise _no_features(left_out)
        _check_inputs(features)
        if suspects := listing(c for c in features if c not in kept and gives_away(c, target)):
            notes.append(
                tr(
                    "The class in {label} can be looked up from {columns} alone.",
                    label=target,
                    columns=suspects,
                )
            )
            if label is None:
                advice = tr("Ignore a second label or an id. To keep a feature, confirm the label.")
                raise ValueError(question(notes[-1], advice))
        if target.parts:
            notes.append(
                tr("The label was joined from the one-hot columns {names}.", names=listing(parts))
            )
        names, label_names = tuple(c.name for c in columns), tuple(c.name for c in parts)
        layout = Layout(names, label_names, header, encoding)
        return assemble(features, target, notes + _explain(left_out), layout)


@contextmanager
def reading(path: str | Path) -> Iterator[Path]:
    """Put the file's name before any message, since two files may be in use."""
    file = Path(path)
    try:
        yield file
    except ValueError as error:
        kind = TooLarge if isinstance(error, TooLarge) else ValueError
        raise kind(tr("{file}: {message}", file=file.name, message=error)) from None


def _as_list(keys: Keys) -> list[Key]:
    if keys is None:
        return []
    return [keys] if isinstance(keys, str) or not isinstance(keys, Iterable) else list(keys)


def _find(key: Key, columns: list[Column], merged: Iterable[Column] = ()) -> Column:
    """A name comes before a position, so `"2"` finds a column called 2 if there is one."""
    if isinstance(key, str):
        exact = [column for column in columns if column.name == key]
        if matches := exact or [
            c for c in [*columns, *merged] if fold(c.name) == fold(key.strip())
        ]:
            return matches[0]
    if re.fullmatch(r"-?\d+", str(key).strip()) and -len(columns) <= int(key) < len(columns):
        return columns[int(key)]
    raise ValueError(
        tr(
            "There is no column {key!r}. Give a position from 0 to {n} or a name: {names}.",
            key=key,
            n=len(columns) - 1,
            names=listing(columns, 30),
        )
    )


def _given_label(key: Key, columns: list[Column], wanted: list[Column]) -> Column:
    """One column of a one-hot label stands for them all, or the rest would give it away."""
    label = _find(key, columns, one_hot_ends(wanted))
    if label.parts:
        return label
    if label not in wanted:
        raise ValueError(tr("{name} is both the label and ignored. Choose one.", name=label))
    block = one_hot_around(label, wanted)
    return block if block and len(block.parts) > 2 else label


def _explain(left_out: dict[Column, Reason]) -> list[str]:
    return [
        tr(why.value, columns=listing(column for column in left_out if left_out[column] is why))
        for why in dict.fromkeys(left_out.values())
    ]


def _no_features(left_out: dict[Column, Reason]) -> ValueError:
    problem = tr("No feature is left. Add a column of measurements, or name one in KEEP.")
    return ValueError(joined(problem, *_explain(left_out)))


def _check_inputs(features: list[Column]) -> None:
    inputs = {column: len(column.levels) if column.words else 1 for column in features}
    if sum(inputs.values()) > MAX_INPUTS:
        widest = max(inputs, key=inputs.__getitem__)
        raise TooLarge(
            tr(
                "The table needs {n:,} inputs; the limit is {limit:,}. A column of text has one "
                "for each value, and {name} has {most:,}. Ignore or delete some columns.",
                n=sum(inputs.values()),
                limit=MAX_INPUTS,
                name=widest,
                most=inputs[widest],
            )
        )


def assemble(features: list[Column], label: Column, notes: list[str], layout: Layout) -> Table:
    rows = ~np.isnan(label.values)
    X = pd.DataFrame({column.name: column.cells(rows) for column in features})
    if label.words is None and label.discrete and np.abs(label.levels).max() < 2**63:
        classes = label.values[rows].astype(np.int64)
    else:
        classes = label.spelt([label.word(level) for level in label.levels]).cells(rows)

    notes = notes + [note for column in [label, *features] for note in column.notes]
    if unlabelled := label.lines[~rows].tolist():
        notes.append(
            trn(
                "Left out {n:,} row with no label: line {lines}.",
                "Left out {n:,} rows with no label: lines {lines}.",
                len(unlabelled),
                lines=listing(unlabelled),
            )
        )
    if text := [column for column in features if column.words]:
        notes.append(tr("Read as categories: {columns}.", columns=listing(text)))
    gaps = {column: int((np.isnan(column.values) & rows).sum()) for column in features}
    if missing := sum(gaps.values()):
        notes.append(
            trn(
                "Found {n:,} missing cell, in {columns}.",
                "Found {n:,} missing cells, in {columns}.",
                missing,
                columns=listing(column for column in gaps if gaps[column]),
            )
        )
    y = pd.Series(classes, name=label.name)
    return Table(X, y, notes, label.lines[rows], label.lines[~rows], layout)
