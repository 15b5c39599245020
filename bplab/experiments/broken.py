"""Break a recipe on purpose, diagnose each run, and follow the advice to see whether it holds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from bplab.experiments.diagnosis import Finding, Findings, diagnose
from bplab.experiments.diagnosis.findings import KINDS, Change
from bplab.language import tr, trn
from bplab.show.display import Table, joined, settings, tabulate
from bplab.tables.split import hold_out
from bplab.training import Model

ROUNDS = 3


@dataclass(frozen=True)
class Case:
    model: Model  # the broken run
    found: Findings
    followed: list[Finding]  # the finding whose advice was taken, round by round
    left: Findings  # what the last run still has

    @property
    def is_mended(self) -> bool:
        return bool(self.found) and not self.left


@dataclass(frozen=True)
class BrokenRuns:
    cases: dict[str, Case]

    @property
    def models(self) -> dict[str, Model]:
        return {title: case.model for title, case in self.cases.items()}

    def table(self) -> Table:
        """Verdicts only: a chaotic run's digits differ from one processor to the next."""
        rows = [
            (title, verdict(case.found), advice(case.followed), afterwards(case))
            for title, case in self.cases.items()
        ]
        header = [tr("run"), tr("diagnosis"), tr("advice followed"), tr("afterwards")]
        return tabulate(pd.DataFrame(rows, columns=header), self.caption())

    def caption(self) -> str:
        found = sum(bool(case.found) for case in self.cases.values())
        mended = sum(case.is_mended for case in self.cases.values())
        count = trn(
            "The diagnosis finds a fault in {found} of {n} run.",
            "The diagnosis finds a fault in {found} of {n} runs.",
            len(self.cases),
            found=found,
        )
        if not found:
            return count
        outcome = tr(
            "Its advice leaves no fault in {mended} of {found}.", mended=mended, found=found
        )
        return joined(count, outcome)


def break_and_mend(
    fit: Callable, X: pd.DataFrame, y: pd.Series, config: Any, faults: dict[str, Change]
) -> BrokenRuns:
    """Train `config` with each fault's changes, and again with each change that is advised.

    Beside the settings, a fault may give "shuffled": the share of the labels to shuffle.
    """

    @cache  # most advice leads back to the same recipe
    def examine(config: Any, shuffled: float) -> tuple[Model, Findings]:
        rows, labels, validation = X, with_shuffled(y, shuffled, config.seed), None
        if 0 < shuffled < 1 and y.value_counts().max() >= 5:
            # Only rows that are held out can show that wrong labels are being learnt by heart.
            rows, labels, *validation = hold_out(X, labels, 0.2, config.seed)
        model = fit(rows, labels, config, validation)
        return model, diagnose(model)

    def follow(fault: Change) -> Case:
        changes = dict(fault)
        shuffled, followed = changes.pop("shuffled", 0), []
        current = replace(config, **changes)
        model, found = examine(current, shuffled)
        left = found
        for _ in range(ROUNDS):
            usable = (each for each in left if each.change or (each.kind == "chance" and shuffled))
            if (finding := next(usable, None)) is None:
                break
            if finding.kind == "chance":
                shuffled = 0
            followed.append(finding)
            current = replace(current, **finding.change)
            _, left = examine(current, shuffled)
        return Case(model, found, followed, left)

    return BrokenRuns({title: follow(fault) for title, fault in faults.items()})


def with_shuffled(y: pd.Series, share: float, seed: int) -> pd.Series:
    if not 0 <= share <= 1:
        raise ValueError(tr("shuffled is {share!r}. Give a share from 0 to 1.", share=share))
    rng = np.random.default_rng([seed, 3])  # the seed itself chose the rows to hold out
    order = np.arange(len(y))
    rows = rng.permutation(len(y))[: round(share * len(y))]
    order[rows] = rng.permutation(rows)
    return y.iloc[order].set_axis(y.index)


def verdict(findings: Findings) -> str:
    return tr(KINDS[findings[0].kind]) if findings else tr("no fault found")


def afterwards(case: Case) -> str:
    return verdict(case.left) if case.followed else "–"


def advice(followed: list[Finding]) -> str:
    steps = [settings(each.change) or tr("restore the labels") for each in followed]
    return " → ".join(steps) or "–"
