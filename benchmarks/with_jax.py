"""The main recipe in JAX, with jit, scan and vmap, as a rival for `sweep`."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

import helpers
from bplab.arrays import in_blocks
from bplab.training import Model

jax.config.update("jax_enable_x64", True)


def loss(params: Any, X: Any, Y: Any) -> Any:
    hidden = jax.nn.sigmoid(X @ params["W1"] + params["b1"])
    return -(Y * jax.nn.log_softmax(hidden @ params["W2"] + params["b2"])).sum(axis=1).mean()


def trainers(models: list[Model], config: helpers.Config) -> tuple[Callable, Callable]:
    """Two ways to train the untrained `models`: compiling first, and already compiled."""

    def train(params: Any, X: Any, Y: Any, key: Any) -> Any:
        def epoch(params: Any, key: Any) -> tuple[Any, None]:
            for rows in in_blocks(jax.random.permutation(key, len(X)), config.batch_size):
                grads = jax.grad(loss)(params, X[rows], Y[rows])
                params = jax.tree.map(lambda p, g: p - config.lr * g, params, grads)
            return params, None

        return jax.lax.scan(epoch, params, jax.random.split(key, config.epochs))[0]

    params, (X, Y) = jax.tree.map(
        lambda *parts: jnp.stack(parts), *[(model.params, model.training) for model in models]
    )
    keys = jax.random.split(jax.random.key(0), len(models))
    compiled = jax.jit(jax.vmap(train))

    def warm() -> Any:
        return jax.block_until_ready(compiled(params, X, Y, keys))

    def cold() -> Any:
        jax.clear_caches()
        return warm()

    if np.median(jax.vmap(loss)(warm(), X, Y)) > 0.25:
        raise RuntimeError("JAX did not learn Iris, so its time would mean nothing.")
    return cold, warm
