"""The bench around the math: tables, figures, checks, the playground and the report."""

from bplab.experiments.diagnosis import diagnose
from bplab.gradients.check import check_gradients
from bplab.seeds import seed_from
from bplab.tables import read_table

__all__ = ["check_gradients", "diagnose", "read_table", "seed_from"]
