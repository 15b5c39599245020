"""Cells that lie far from the rest of their column, such as -999 typed for "unknown"."""

from dataclasses import dataclass

import numpy as np

from bplab.arrays import Array
from bplab.experiments.diagnosis.findings import Finding
from bplab.training import Model

FAR = 8  # times as far from the median as any other value: enough to explain a poor run
ABSURD = 50  # enough to mention even when the run went well
FEWEST = 8  # among fewer values, such a gap is no surprise


@dataclass(frozen=True)
class FarCells:
    column: int
    rows: Array  # the farthest first
    times: float  # as far from the median as any other value
    ordinary: tuple[float, float]  # the range of the others, scaled


def far_cells(model: Model) -> list[FarCells]:
    """For each column that has some, the worst column first. A long tail has no such gap."""
    found, blanks = [], model.encoder.rescale(model.encoder.fill)
    for column, values in enumerate(model.training[0].T):
        rows = np.flatnonzero(values != blanks[column])  # an outlier drags the filled cells along
        if len(rows) < FEWEST:
            continue
        distances = np.abs(values[rows] - np.median(values[rows]))
        # The median's own value, such as 0 in a column that is mostly 0, shows no spread.
        spread = np.sort(distances[distances > 0])[::-1]
        most = min(len(rows) // 4, len(spread) // 2)
        gaps = spread[:most] / spread[1 : most + 1]
        if len(spread) >= FEWEST and gaps.max() > FAR:
            far, near = np.split(rows[np.argsort(-distances, kind="stable")], [gaps.argmax() + 1])
            ordinary = values[near].min(), values[near].max()
            found.append(FarCells(column, far, float(gaps.max()), ordinary))
    return sorted(found, key=lambda cells: -cells.times)


def named(model: Model, far: list[FarCells], poor: bool) -> list[Finding]:
    """The worst cell, as the table has it, and how many there are."""
    far = [cells for cells in far if poor or cells.times > ABSURD]
    if not far:
        return []
    column, row, encoder = far[0].column, int(far[0].rows[0]), model.encoder
    scaled = np.array([model.training[0][row, column], *far[0].ordinary])
    raw = (scaled[:, None] * encoder.scale + encoder.offset)[:, column]
    # Undoing the scaling leaves a rounding error in proportion to the largest value.
    value, low, high = raw.round(13 - int(np.log10(np.abs(raw).max()))).tolist()
    evidence = {"column": encoder.names[column], "row": model.index[row], "value": value}
    evidence |= {"low": low, "high": high, "cells": sum(len(cells.rows) for cells in far)}
    return [Finding("outlier.line" if model.index.name == "line" else "outlier", evidence)]
