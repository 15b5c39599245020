"""Say what went wrong in a training run, with the evidence and a change that mends it."""

from bplab.experiments.diagnosis.findings import Finding, Findings
from bplab.experiments.diagnosis.verdict import diagnose

__all__ = ["Finding", "Findings", "diagnose"]
