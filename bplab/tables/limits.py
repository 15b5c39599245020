"""The largest table that the workbook takes."""

MAX_BYTES = 100_000_000
MAX_ROWS = 200_000
MAX_INPUTS = 2_000
MAX_CLASSES = 100

TOO_MANY_ROWS = f"The table has more than the limit of {MAX_ROWS:,} rows. Save a sample of them."
