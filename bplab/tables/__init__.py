"""Read a classification table from a file, as people save it.

Each module is one step: `source` turns the file into delimited text, `grid` finds the table in
that text, `columns` types its cells, `label` and `leaks` give the columns their roles, and
`table` joins the steps. `split` parts the rows, and `coding` turns them into a network's inputs.
"""

from bplab.tables.like import read_like
from bplab.tables.table import Table, read_table

__all__ = ["Table", "read_like", "read_table"]
