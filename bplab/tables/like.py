"""Read a second file, such as a test set, in the way that the first was read."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from pandas.api.types import is_numeric_dtype

from bplab.language import tr
from bplab.tables.cells import FLAGS, is_gap, respell, to_numbers
from bplab.tables.columns import Column, not_a_number, to_columns
from bplab.tables.grid import find_grid
from bplab.tables.label import join_one_hot
from bplab.tables.source import load
from bplab.tables.table import Layout, Table, assemble, reading
from bplab.tables.words import fold, listing


def read_like(path: str | Path, table: Table, encoding: str | None = None) -> Table:
    """Read a file with the label, features and spellings of `table`, and any encoding it named."""
    layout = table.layout
    vocabulary = {
        name: list(series.dropna().unique())
        for name, series in table.X.items()
        if not is_numeric_dtype(series)
    }
    classes = [str(name) for name in table.y.unique()]
    known = set(classes).union(*vocabulary.values())
    with reading(path) as file:
        source = load(file, encoding or layout.encoding)
        grid = find_grid(source, ignored=len(layout.columns), known=set(map(fold, known)))
        needed = [*table.X.columns, *layout.label]
        by_name = layout.header and grid.names is not None
        found = _match(to_columns(grid, known), needed, layout, by_name)
        features = [
            _as_category(found[name], vocabulary[name])
            if name in vocabulary
            else _as_numbers(found[name])
            for name in table.X.columns
        ]
        parts = [found[name] for name in layout.label]
        target = join_one_hot([*map(_as_numbers, parts)]) if parts[1:] else parts[0]
        target = _respell(replace(target, name=str(table.y.name)), classes)
        if not target.present.size:
            raise ValueError(
                tr("The label {label} is empty. A test set needs the true classes.", label=target)
            )
        if new := [value for value in target.levels if target.word(value) not in classes]:
            raise ValueError(
                tr(
                    "Line {line} has the class '{word}', which the first table lacks. "
                    "Change it to one of {classes}, or delete the row.",
                    line=target.line_of(new[0]),
                    word=target.word(new[0]),
                    classes=listing(classes),
                )
            )
        result = assemble(features, target, grid.notes, layout)
        return replace(result, y=result.y.astype(table.y.dtype))


def _match(
    columns: list[Column], needed: list[str], layout: Layout, by_name: bool
) -> dict[str, Column]:
    """The second file's columns under the first one's names; by position if either has none."""
    if by_name:
        names = {fold(c.name): c for c in columns} | {c.name: c for c in columns}
        found = {name: c for name in needed if (c := names.get(name) or names.get(fold(name)))}
        if absent := [f"'{name}'" for name in needed if name not in found]:
            raise ValueError(
                tr(
                    "It lacks the column {absent} of the first table; it has {columns}. "
                    "Give both files the same column names.",
                    absent=listing(absent),
                    columns=listing(columns),
                )
            )
    else:
        used = [name for name in layout.columns if name in needed]
        order = layout.columns if len(columns) == len(layout.columns) else used
        if len(columns) != len(order):
            raise ValueError(
                tr(
                    "It has {n:,} columns where the first table has {first:,}. "
                    "Give both files the same columns in the same order.",
                    n=len(columns),
                    first=len(layout.columns),
                )
            )
        found = dict(zip(order, columns))
    return {name: replace(c, name=name, named=layout.header) for name, c in found.items()}


def _as_numbers(column: Column) -> Column:
    if column.words is None:
        return column
    numbers = to_numbers(FLAGS.get(word.lower(), word) for word in column.words)
    for code, word in enumerate(column.words):
        if np.isnan(numbers[code]) and not is_gap(word):
            raise ValueError(not_a_number(column, word, column.line_of(code)))
    return replace(column, values=np.append(numbers, np.nan)[column.codes], words=None)


def _as_category(column: Column, vocabulary: list[str]) -> Column:
    """A value that training never saw codes as zeros, so a whole column of them is a mistake."""
    column = _respell(column, vocabulary)
    new = sorted(set(column.words or ()).difference(vocabulary))
    fields = {"column": column, "new": listing(new), "known": listing(vocabulary)}
    if not new:
        return column
    if set(new) == set(column.words or ()):
        raise ValueError(
            tr(
                "No value in {column} matches the first table: it has {new} where that has "
                "{known}. Spell the values alike in both files, or ignore the column.",
                **fields,
            )
        )
    note = tr("In {column}, values that the first table lacks count as missing: {new}.", **fields)
    return replace(column, notes=[*column.notes, note])


def _respell(column: Column, vocabulary: list[str]) -> Column:
    """The column as text, spelt as in `vocabulary` wherever that has the word or the number."""
    return column.spelt(respell(map(column.word, column.levels), vocabulary, fold))
