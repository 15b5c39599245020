"""Bring a saved edit of a module into force.

IPython's autoreload is not used: that of IPython 7, as in Colab, cannot be imported on Python 3.12.
"""

import gc
import importlib.util
import sys
from contextlib import suppress
from pathlib import Path
from types import FunctionType


class Watcher:
    """Goes by the file's bytes, for two saves may share their size and their second."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.loaded: bytes | None = None
        self.earlier: list[tuple[str, object]] = []  # what the notebook may still hold

    def notice_import(self) -> None:
        if self.loaded is None and self.name in sys.modules:
            self.loaded = self._saved()

    def refresh(self) -> None:
        """Reload if need be. Raises what the module raises, until it is mended."""
        if self.loaded is None or (saved := self._saved()) == self.loaded:
            return
        module = sys.modules[self.name]
        self.loaded = b""  # so that undoing an edit which fails is an edit too
        for name in [name for name in vars(module) if not name.startswith("__")]:
            value = vars(module).pop(name)  # a name deleted from the file must not live on
            if getattr(value, "__module__", None) == self.name:
                self.earlier.append((name, value))
        # Python trusts its compiled copy by size and second too.
        Path(importlib.util.cache_from_source(str(module.__file__))).unlink(missing_ok=True)
        importlib.reload(module)
        for name, value in self.earlier:
            _update(value, getattr(module, name, None))
        self.loaded = saved

    def _saved(self) -> bytes:
        return Path(str(sys.modules[self.name].__file__)).read_bytes()


def _update(old: object, new: object) -> None:
    """Make an earlier function, or an earlier class and its instances, behave as the new one."""
    if isinstance(old, FunctionType) and isinstance(new, FunctionType):
        if not old.__closure__ and not new.__closure__:
            for part in ("__code__", "__defaults__", "__kwdefaults__"):
                setattr(old, part, getattr(new, part))
    elif isinstance(old, type) and isinstance(new, type):
        for name in vars(new).keys() - {"__dict__", "__weakref__"}:
            with suppress(AttributeError):  # an Enum's members are fixed
                setattr(old, name, vars(new)[name])
        for instance in gc.get_referrers(old):
            if type(instance) is old:
                with suppress(TypeError):  # one with other slots cannot change its class
                    object.__setattr__(instance, "__class__", new)
