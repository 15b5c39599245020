"""Results as sentences and tables. Every number, and every word that rests on one, is computed."""

from bplab.show.display import settings
from bplab.show.tell.advice import costs, verdicts
from bplab.show.tell.conclusion import findings
from bplab.show.tell.cross_validating import (
    candidates,
    choice,
    cross_validation,
    folds,
    referee,
    scale,
    spread,
)
from bplab.show.tell.data import class_counts, first_rows, task, units, weighted_sum
from bplab.show.tell.front import cover, record, versions
from bplab.show.tell.studies import strongest_features, study
from bplab.show.tell.testing import by_class, mistakes, scores, test_result
from bplab.show.tell.training import early_stop, log, plateau, recipe

__all__ = [
    "by_class", "candidates", "choice", "class_counts", "costs", "cover", "cross_validation",
    "early_stop", "findings", "first_rows", "folds", "log", "mistakes", "plateau", "recipe",
    "record", "referee", "scale", "scores", "settings", "spread", "strongest_features", "study",
    "task", "test_result", "units", "verdicts", "versions", "weighted_sum",
]  # fmt: skip
