"""The largest table that the workbook takes."""

from bplab.language import tr

MAX_BYTES = 100_000_000
MAX_ROWS = 200_000
MAX_INPUTS = 2_000
MAX_CLASSES = 100
MAX_NUMBERS = 40_000_000  # rows times inputs: 320 MB, of which training holds a few copies


class TooLarge(ValueError):
    """The table is over one of the limits."""


def too_many_rows() -> TooLarge:
    return TooLarge(
        tr("The table has more than the limit of {n:,} rows. Save a sample of them.", n=MAX_ROWS)
    )
