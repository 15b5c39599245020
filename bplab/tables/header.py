"""Tell titles, column names and data apart in the first rows of a table."""

import re
from collections import Counter
from collections.abc import Set
from statistics import median_low
from typing import NamedTuple

from bplab.language import tr
from bplab.tables.cells import MISSING, NUMBER, is_gap, is_numeral
from bplab.tables.words import ID_NAMES, LABEL_NAMES, fold, listing


class Row(NamedTuple):
    line: int
    cells: list[str]


def filled_width(cells: list[str]) -> int:
    """The number of cells up to the last that is not empty."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1]), 0)


class Profile:
    """What the columns of a sample hold, to judge a single row by."""

    def __init__(self, sample: list[Row], width: int, known: Set[str]) -> None:
        self.known = known
        self.width = width
        even = [cells for _, cells in sample if len(cells) == width]
        self.lower = even[len(even) // 2 :]  # safely below any title
        self.filled = max(map(filled_width, self.lower))
        self.typical = median_low(sum(map(bool, cells)) for cells in self.lower)
        watched = [n for n in range(self.filled) if n < 30 or n >= self.filled - 30]
        self.seen = {n: Counter(fold(cells[n]) for cells in even) for n in watched}
        self.numeric = {n for n in watched if self._holds_numbers(n)}

    def _holds_numbers(self, position: int) -> bool:
        cells = [row[position] for row in self.lower[-30:] if not is_gap(row[position])]
        return 2 * sum(map(is_numeral, cells)) > len(cells)

    def fits(self, cells: list[str]) -> bool:
        return len(cells) == self.width or filled_width(cells) == self.filled

    def is_data(self, cells: list[str]) -> bool:
        """Data has numbers where the others have numbers, and words that come again."""
        pieces = re.split(r"[\s,;]+", " ".join(cells)) if not self.fits(cells) else []
        if cells[0][:1] != "#" and sum(map(is_numeral, pieces)) >= max(3, self.filled - 1):
            return True  # a row typed with the wrong separator is no title
        numbers = words = familiar = strange = 0
        for n, seen in self.seen.items():
            if n >= len(cells) or is_gap(cells[n]):
                continue
            cell = fold(cells[n])
            again = seen[cell] > (len(cells) == self.width) or cell in self.known
            if not again and cell in LABEL_NAMES | ID_NAMES:
                return False
            if n in self.numeric:
                numbers += is_numeral(cell)
                words += not is_numeral(cell)
            else:
                familiar += again
                strange += not again and 2 * len(seen) <= seen.total()
        if numbers or words:
            return words <= numbers + familiar and (familiar > 0 or not self._counts_up(cells))
        return familiar > 0 and 2 * familiar >= strange

    def _counts_up(self, cells: list[str]) -> bool:
        """pandas writes 0, 1, 2... above columns that have no names."""
        run = {n: cell for n, cell in enumerate(cells) if is_numeral(cell)}
        if len(run) < 2 or [*run.values()] != [str(n) for n in range(len(run))]:
            return False
        if len(run) == len(cells) == 2 or len(self.lower) < 3:
            return False
        return any(self.seen[n][cell] == 1 for n, cell in run.items() if n in self.seen)

    def has_row_names(self) -> bool:
        first = [cells[0] for cells in self.lower]
        return len(set(first)) == len(first) and all(
            cell.isdigit() or not NUMBER.fullmatch(cell) for cell in first
        )


def find_header(
    sample: list[Row], width: int, known: Set[str]
) -> tuple[list[str] | None, int, list[str]]:
    """The column names, if any, the index of the first data row, and notes."""
    profile = Profile(sample, width, known)
    if _is_count_line(sample[0].cells, profile):
        note = tr(
            "Line {line} holds counts, not column names, and was skipped: {cells}.",
            line=sample[0].line,
            cells=listing(filter(None, sample[0].cells)),
        )
        return None, 1, [note]

    def is_full_data(cells: list[str]) -> bool:
        full = sum(map(bool, cells)) >= profile.typical
        return full and profile.fits(cells) and profile.is_data(cells)

    def merit(index: int) -> tuple[bool, int, bool]:
        """Names differ from each other, unlike units and group titles, and touch the data."""
        line, cells = _uncomment(sample[index])
        touches = index + 1 < len(sample) and sample[index + 1].line == line + 1
        return profile.fits(cells) or is_short(cells), len(set(cells) - {""}), touches

    def is_short(cells: list[str]) -> bool:  # R writes no name above its row names
        return len(cells) == width - 1 == profile.filled - 1 and profile.has_row_names()

    top = next((n for n, (_, cells) in enumerate(sample) if is_full_data(cells)), len(sample) - 1)
    if not profile.numeric:
        # A row of rare words looks no different from names, so only the first full row can be them.
        filled = [sum(map(bool, cells)) >= profile.typical for _, cells in sample]
        top = min(top, filled.index(True) + 1) or int(not profile.is_data(sample[0].cells))
    other = [n for n in range(top) if not profile.is_data(sample[n].cells)]
    full = [n for n in other if 2 * sum(map(bool, sample[n].cells)) > profile.typical]
    header = max(full, key=merit, default=None)

    names = None
    if header is not None:
        line, cells = _uncomment(sample[header])
        fits, _, touches = merit(header)
        if fits:
            names = cells if profile.fits(cells) else ["", *cells]
        elif touches and not sample[header].cells[0].startswith("#"):
            raise ValueError(
                tr(
                    "Line {line} has {n} column names but the rows have {width} cells. Give each "
                    "column one name, in quotes if it contains the separator. "
                    "A decimal comma needs semicolons between the cells.",
                    line=line,
                    n=len(cells),
                    width=width,
                )
            )
    above = header + 1 if header is not None and names else 0
    first = next(n for n in range(above, top + 1) if n not in other)
    notes = [
        tr("Line {n} names the columns.", n=line) if names else tr("The columns have no names.")
    ]
    if skipped := [sample[n].line for n in range(first) if n != above - 1]:
        notes.append(tr("Skipped as titles or units: line {lines}.", lines=listing(skipped)))
    return names, first, notes


def _is_count_line(cells: list[str], profile: Profile) -> bool:
    """scikit-learn and TensorFlow start with: rows, features, and the name of each class."""
    return (
        profile.filled > 2
        and cells[0].isdigit()
        and cells[1:2] == [str(profile.filled - 1)]
        and all(cell == "" or not (cell in MISSING or is_numeral(cell)) for cell in cells[2:])
        and profile.numeric == profile.seen.keys()
    )


def _uncomment(row: Row) -> Row:
    """NumPy writes `# ` before a header."""
    first, *rest = row.cells
    return Row(row.line, [first.removeprefix("# "), *rest])
