"""Chapter 10's exercises, by the names that its cells call."""

from collections.abc import Callable
from functools import partial

from bplab.gradients.marking import Mark, mark

mark_slope = partial(mark, "tanh_slope")
mark_layer_gradients = partial(mark, "layer_gradients")
mark_pass_back = partial(mark, "pass_back")


def mark_backward(answer: Callable, *_: Callable) -> Mark:
    return mark("my_backward", answer)
