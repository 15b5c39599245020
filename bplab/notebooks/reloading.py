"""Bring a saved edit of a module into force."""

import importlib.util
import sys
from pathlib import Path
from typing import Any

from IPython.extensions.autoreload import superreload


class Watcher:
    """Goes by the file's bytes, for two saves may share their size and their second."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.loaded: bytes | None = None
        self.earlier_objects: dict[Any, Any] = {}

    def notice_import(self) -> None:
        if self.loaded is None and self.name in sys.modules:
            self.loaded = self._saved()

    def refresh(self) -> None:
        """Reload if need be. Raises what the module raises, until it is mended."""
        if self.loaded is None or (saved := self._saved()) == self.loaded:
            return
        module = sys.modules[self.name]
        # Python trusts its compiled copy by size and second too.
        Path(importlib.util.cache_from_source(str(module.__file__))).unlink(missing_ok=True)
        # This also updates the functions and instances that the notebook already holds.
        superreload(module, importlib.reload, self.earlier_objects)
        self.loaded = saved

    def _saved(self) -> bytes:
        return Path(str(sys.modules[self.name].__file__)).read_bytes()
