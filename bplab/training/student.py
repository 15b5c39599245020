"""The student's own functions, as the bench holds them."""

import pickle
import sys
from collections.abc import Callable
from typing import Any

import cloudpickle

IN_A_WORKER = ["Config", "SCALINGS", "init_params", "forward", "mean_loss", "backward", "descend"]


class Math:
    """The names of a helpers.py as they stand now: `Math(vars(helpers)).forward`."""

    def __init__(self, names: dict[str, Any]) -> None:
        vars(self).update({name: names[name] for name in names if not name.startswith("__")})

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"helpers.py has no {name}")

    def __reduce__(self) -> tuple:
        """A pickled model names the student's file, as it would name any other."""
        return beside, (self.fit,)

    def renewed(self, config: Any) -> Any:
        """A Config made before the file was last saved gets the file's new fields and checks."""
        return config if type(config) is self.Config else self.Config(**vars(config))

    def packed(self) -> bytes | None:
        """The code itself, not its name, so that no worker runs an older helpers.py.

        None if it holds something that cannot be pickled.
        """
        module = sys.modules.get(self.fit.__module__)
        if module is not None:
            cloudpickle.register_pickle_by_value(module)
        try:
            return cloudpickle.dumps({name: getattr(self, name) for name in IN_A_WORKER})
        except (pickle.PicklingError, TypeError):
            return None
        finally:
            if module is not None:
                cloudpickle.unregister_pickle_by_value(module)

    @classmethod
    def unpacked(cls, packed: bytes) -> "Math":
        return cls(pickle.loads(packed))


def beside(function: Callable) -> Math:
    """The math of the file that `function` was written in."""
    return Math(function.__globals__)
