"""Around the student's loop: checks, stopping, history, stacks and cores."""

from bplab.training.fitting import adopt, fit
from bplab.training.model import Model
from bplab.training.student import Math
from bplab.training.sweeping import Trial, cross_validate, sweep

__all__ = ["Math", "Model", "Trial", "adopt", "cross_validate", "fit", "sweep"]
