"""The weights of every epoch of a run."""

import weakref
from tempfile import SpooledTemporaryFile

import numpy as np

from bplab.arrays import Array

IN_MEMORY = 2**26  # bytes; a longer trail moves to a temporary file that vanishes with it


class Trail:
    """Rows of `width` numbers, added one by one and read back in blocks."""

    def __init__(self, width: int) -> None:
        self.width, self.length = width, 0
        self.file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 (closed by the next line)
        weakref.finalize(self, self.file.close)

    def __len__(self) -> int:
        return self.length

    def append(self, row: Array) -> None:
        self.file.seek(8 * self.width * self.length)
        self.file.write(np.asarray(row, dtype=float).tobytes())
        self.length += 1

    def read(self, epochs: range) -> Array:
        rows = np.empty((len(epochs), self.width))
        self.file.seek(8 * self.width * epochs.start)
        self.file.readinto(rows.data)
        return rows

    def __reduce__(self) -> tuple:
        """For `pickle` and `deepcopy`, which fill the copy through `append` or `extend`."""
        return Trail, (self.width,), None, iter(self.read(range(self.length)))

    def extend(self, rows: Array) -> None:
        for row in rows:
            self.append(row)
