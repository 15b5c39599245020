"""Gradients measured by nudging each parameter, with no calculus: the yardstick for `backward`."""

from dataclasses import dataclass

import numpy as np

from bplab.arrays import Array, Forward, Loss, Params

STEP = 1e-5  # near the cube root of float64's precision, where the two kinds of error balance


@dataclass(frozen=True)
class Measured:
    """The slope of the loss along each entry of one matrix."""

    slope: Array
    doubt: Array  # how far off it may be; infinite where the nudge crossed a ReLU kink

    def matches(self, gradient: Array) -> bool:
        smooth = np.isfinite(self.doubt)
        gap, doubt, size = (
            np.linalg.norm(part[smooth]) for part in (gradient - self.slope, self.doubt, self.slope)
        )
        return bool(gap <= 1e-6 * size + doubt)

    @property
    def is_telling(self) -> bool:
        """Whether a wrong gradient would stand out from the doubt."""
        return bool(np.linalg.norm(self.slope) > 1e3 * np.linalg.norm(self.doubt))


def relative_error(a: Array, b: Array) -> float:
    """‖a − b‖ / (‖a‖ + ‖b‖): 0 when equal, 1 when opposite."""
    return float(np.linalg.norm(a - b) / (np.linalg.norm(a) + np.linalg.norm(b) or 1.0))


def measure_slopes(
    params: Params, X: Array, Y: Array, forward: Forward, loss: Loss
) -> dict[str, Measured]:
    """Central differences at two step sizes. Their disagreement estimates the error."""
    params = {name: np.array(p, dtype=float) for name, p in params.items()}
    _, cache = forward(params, X)
    layers = len(params) // 2
    kinked = [f"z{k}" for k in range(1, layers) if cache["activation"] == "relu"]
    magnitude = 1 + abs(loss(cache, Y)) + np.abs(cache[f"z{layers}"]).max()
    rounding = 4 * np.finfo(float).eps * magnitude / STEP

    def measure(p: Array, index: tuple[int, ...]) -> tuple[float, float]:
        value, losses, crossed = p[index], [], False
        for steps in (1, -1, 2, -2):
            p[index] = value + steps * STEP
            _, nudged = forward(params, X)
            losses.append(loss(nudged, Y))
            crossed |= any(((nudged[z] > 0) != (cache[z] > 0)).any() for z in kinked)
        p[index] = value
        near, far = (losses[0] - losses[1]) / (2 * STEP), (losses[2] - losses[3]) / (4 * STEP)
        return near, np.inf if crossed else 2 * abs(near - far) + rounding

    return {
        name: Measured(
            *np.transpose([measure(p, i) for i in np.ndindex(p.shape)]).reshape(2, *p.shape)
        )
        for name, p in params.items()
    }
