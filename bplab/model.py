"""What the bench needs of a trained network. The student's `helpers.Model` provides it."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
import pandas as pd

Array = np.ndarray
Params = dict[str, Array]
Cache = dict[str, Any]
Forward = Callable[[Params, Array], tuple[Array, Cache]]
Loss = Callable[[Cache, Array], Any]


class Model(Protocol):
    config: Any  # a frozen dataclass with the fields of `helpers.Config`
    classes: Array
    encoder: Any  # called on raw rows, it scales them; has `inputs`, `names`, `offset`, `scale`
    params: Params
    training: tuple[Array, Array]  # scaled inputs and one-hot targets
    kept_epoch: int
    diverged_at: int | None

    @property
    def history(self) -> pd.DataFrame: ...

    def params_at(self, epoch: int) -> Params: ...

    def run(self, scaled: Array, params: Params | None = None) -> tuple[Array, Cache]: ...

    def predict(self, X: Any) -> Array: ...

    def predict_proba(self, X: Any) -> Array: ...


def layer_sizes(params: Params) -> list[int]:
    """Such as [4, 8, 3]."""
    weights = [params[f"W{k + 1}"] for k in range(len(params) // 2)]
    return [len(weights[0]), *(W.shape[1] for W in weights)]


def milestones(model: Model, count: int) -> list[int]:
    """About `count` round epochs after 0, and the last one: every 50th of 1,000 for 20."""
    last = len(model.history) - 1
    steps = (unit * 10**power for power in range(9) for unit in (1, 2, 5))
    return [*range(0, last, next(step for step in steps if step * count >= last)), last]
