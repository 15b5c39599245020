"""Know the choices in the student's tables by what they do, since any may be new or renamed."""

import numpy as np

from bplab.arrays import Array
from bplab.training import Math, Model

FLAT = 0.08  # of the steepest slope: a sigmoid is this flat within 2% of its ends
ORDINARY_Z = np.linspace(-2, 2, 40)
FAR_Z = np.array([-50.0, 50.0])


def steepness(math: Math, activation: str) -> float:
    function, slope = math.ACTIVATIONS[activation]
    return float(np.max(np.abs(slope(function(ORDINARY_Z)))))


def is_flat(math: Math, activation: str, z: Array) -> Array:
    """For each z, whether the activation passes next to no gradient there."""
    function, slope = math.ACTIVATIONS[activation]
    flat = np.abs(slope(function(z))) <= FLAT * steepness(math, activation)
    return np.broadcast_to(flat, z.shape)


def steep_activation(math: Math, own: str) -> str:
    """One that bends, and passes errors back undiminished: `own` if it does."""
    suitable = (
        name
        for name in (own, *math.ACTIVATIONS)
        if steepness(math, name) > 0.9 and is_flat(math, name, FAR_Z).any()
    )
    return next(suitable, own)


def relative_size(W: Array) -> float:
    """1 for weights that keep signals and errors about as large from layer to layer."""
    return float(np.sqrt(np.mean(W**2) * sum(W.shape) / 2))


def has_small_start(model: Model) -> bool:
    return relative_size(model.params_at(0)["W1"]) < 0.2


def has_large_start(model: Model) -> bool:
    """Whether the first layer's starting weights magnify their inputs five times or more."""
    return bool(np.linalg.norm(model.params_at(0)["W1"], axis=0).mean() > 5)


def has_large_inputs(model: Model) -> bool:
    return bool((model.training[0] ** 2).mean(axis=0).max() > 4)


def ordinary_init(math: Math) -> str:
    def oddness(name: str) -> float:
        W = math.INITS[name](np.random.default_rng(0), (30, 60))
        return abs(np.log(relative_size(W - W.mean())))

    return min(math.INITS, key=oddness)


def centring_scaling(math: Math) -> str:
    """The one that comes nearest to a mean of 0 and a deviation of 1."""
    column = np.linspace(100, 200, 21)[:, None]

    def oddness(name: str) -> float:
        offset, scale = math.SCALINGS[name](column)
        scaled = (column - offset) / scale
        return abs(scaled.mean()) + abs(scaled.std() - 1)

    return min(math.SCALINGS, key=oddness)


def is_adaptive(model: Model, optimizer: str) -> bool:
    """Whether it steps by about `lr` however small the gradient is, as Adam does."""
    grads = {name: np.full(p.shape, 1e-4) for name, p in model.params.items()}
    zeros = {name: np.zeros(p.shape) for name, p in model.params.items()}
    stepped = model.math.OPTIMIZERS[optimizer](zeros, grads, 1.0, model.config, {})
    return bool(np.abs(stepped["W1"]).max() > 0.05)
