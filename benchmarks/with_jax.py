"""The main recipe in JAX, with jit, scan and vmap, as a rival for `sweep`."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from bplab.arrays import in_blocks
from bplab.training import Model

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_num_cpu_devices", os.cpu_count())


def loss(params: Any, X: Any, Y: Any) -> Any:
    hidden = jax.nn.sigmoid(X @ params["W1"] + params["b1"])
    return -(Y * jax.nn.log_softmax(hidden @ params["W2"] + params["b2"])).sum(axis=1).mean()


def studies(models: list[Model], config: Any, rates: list[float]) -> dict[str, Callable]:
    """Ways to train the untrained `models` at each rate. NumPy shuffles: JAX's own way is slow."""

    def train(params: Any, X: Any, Y: Any, orders: Any, lr: Any) -> Any:
        def epoch(params: Any, order: Any) -> tuple[Any, None]:
            for rows in in_blocks(order, config.batch_size):
                grads = jax.grad(loss)(params, X[rows], Y[rows])
                params = jax.tree.map(lambda p, g: p - lr * g, params, grads)
            return params, None

        return jax.lax.scan(epoch, params, orders)[0]

    params, (X, Y) = jax.tree.map(
        lambda *parts: np.stack(parts), *[(model.params, model.training) for model in models]
    )
    one_rate = jax.vmap(train, in_axes=(0, 0, 0, 0, None))
    by_rate = (None, None, None, None, 0)
    every_rate = jax.vmap(one_rate, in_axes=by_rate)
    jitted, mapped = jax.jit(one_rate), jax.pmap(every_rate, in_axes=by_rate)
    devices = np.gcd(len(rates), jax.device_count())

    def with_jit(orders: Any) -> Any:
        return [jitted(params, X, Y, orders, lr) for lr in rates]

    def with_pmap(orders: Any) -> Any:
        return mapped(params, X, Y, orders, np.reshape(rates, (devices, -1)))

    def study(run: Callable, compiled: bool) -> Any:
        if not compiled:
            jax.clear_caches()
        draws = np.random.default_rng(0).random((len(models), config.epochs, X.shape[1]))
        return jax.block_until_ready(run(jnp.asarray(draws.argsort(), dtype="int32")))

    if np.median(jax.vmap(loss)(study(with_jit, True)[-1], X, Y)) > 0.25:
        raise RuntimeError("JAX did not learn Iris, so its time would mean nothing.")
    # Each compiled way follows the one that has just compiled it.
    return {
        f"JAX with {name}, {state}": partial(study, run, state == "compiled")
        for name, run in {"jit": with_jit, "pmap on all cores": with_pmap}.items()
        for state in ("compile time included", "compiled")
    }
