"""Finite differences, the gradient check, naming a slip, one chain, and marking a step."""

from bplab.gradients.agreement import Disagreement, agree
from bplab.gradients.audit import check_helpers
from bplab.gradients.marking import Mark, by_hand, mark, marks, step
from bplab.gradients.steps import EXERCISES, STEPS

__all__ = [
    "EXERCISES",
    "STEPS",
    "Disagreement",
    "Mark",
    "agree",
    "by_hand",
    "check_helpers",
    "mark",
    "marks",
    "step",
]
