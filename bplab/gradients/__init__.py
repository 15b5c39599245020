"""Finite differences, the gradient check, naming a slip, one chain, and marking a step."""

from importlib import import_module
from typing import Any

# Imported on first use: they need SciPy and scikit-learn, which would slow every worker's start.
HOMES = {
    "Disagreement": "agreement",
    "agree": "agreement",
    "check_helpers": "audit",
    "check_math": "audit",
    "Mark": "marking",
    "by_hand": "marking",
    "mark": "marking",
    "marks": "marking",
    "step": "marking",
    "EXERCISES": "steps",
    "STEPS": "steps",
}
__all__ = [*HOMES]


def __getattr__(name: str) -> Any:
    if name not in HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{HOMES[name]}"), name)
