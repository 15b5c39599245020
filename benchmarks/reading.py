"""How fast tables are read, and how fast oversize ones are refused."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import ROOT, Row, seconds
from bplab.tables import read_table
from bplab.tables.limits import TooLarge

REFUSAL_SECONDS = 5


def measure() -> Iterator[Row]:
    yield _reading("Iris", ROOT / "iris.csv", {})
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for work, text, options in _tables():
            path.write_bytes(text.encode())
            yield _reading(work, path, options)
        for work, text in _oversize():
            path.write_bytes(text.encode())
            [ours] = seconds(partial(_refuse, path), rounds=1)
            yield f"Refuse {work}", f"{REFUSAL_SECONDS} s", f"{ours:.2f} s", ours <= REFUSAL_SECONDS


def _reading(work: str, path: Path, options: dict[str, Any]) -> Row:
    ours, theirs = seconds(
        partial(read_table, path), partial(pd.read_csv, path, **options), rounds=3
    )
    budget = 5 * theirs + 0.2
    return f"Read {work}", f"{budget:.2f} s", f"{ours:.2f} s", ours <= budget


def _tables() -> Iterator[tuple[str, str, dict[str, Any]]]:
    european: dict[str, Any] = {"sep": ";", "decimal": ","}
    yield "7,000 x 40", _csv(7_000, 40), {}
    yield "7,000 x 40, decimal commas", _csv(7_000, 40, **european), european
    yield "200,000 x 4", _csv(200_000, 4), {}
    yield "200,000 x 70 (90 MB)", _csv(200_000, 70), {}
    yield "200 x 2,000", _csv(200, 2_000), {}
    yield "5,000 x 2,000 pixels", _csv(5_000, 2_000, kind="pixels"), {}
    yield "200,000 x 20 text", _csv(200_000, 20, kind="text"), {}
    named = (f"Person {n},{line}" for n, line in enumerate(_csv(200_000, 4).splitlines()))
    yield "200,000 x 4 with unique names", "\n".join(named), {}
    precise = pd.DataFrame(np.random.default_rng(0).normal(size=(30_000, 20))).add_prefix("x")
    gappy = precise.mask(precise > 2).assign(label=precise["x0"] > 0)
    yield "30,000 x 20, gaps typed as -", gappy.to_csv(index=False, na_rep="-"), {"na_values": "-"}


def _oversize() -> Iterator[tuple[str, str]]:
    yield "over 100 MB", _csv(200_000, 80)
    yield "200,001 rows of 90 MB", _csv(200_000, 70) + "0," * 70 + "kind 0\n"
    yield "5 million rows", _csv(5_000_000, 1)
    yield "2,001 inputs of 90 MB", _csv(7_000, 2_001)
    yield "10,000 columns", _csv(1_000, 10_000)
    yield "101 classes of 90 MB", _csv(200_000, 70, classes=101)


def _csv(rows: int, columns: int, kind: str = "numbers", classes: int = 3, **options: Any) -> str:
    """A random table. Rows repeat after the first thousand, which makes it quick to write."""
    rng = np.random.default_rng(0)
    shape = min(rows, 1_000), columns
    if kind == "numbers":
        frame = pd.DataFrame(rng.normal(size=shape).round(3))
    else:
        frame = pd.DataFrame(rng.integers(0, 90, size=shape))
    if kind == "text":
        frame = frame.map("colour {}".format)
    frame = frame.add_prefix("x").assign(label=[f"kind {n % classes}" for n in range(len(frame))])
    header, body = frame.to_csv(index=False, lineterminator="\n", **options).split("\n", 1)
    return f"{header}\n{body * (rows // len(frame))}"


def _refuse(path: Path) -> None:
    try:
        read_table(path)
    except TooLarge:
        return
    raise AssertionError("An oversize table was read.")
