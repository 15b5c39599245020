"""Weigh the signs of a run: which of them count, and which is the likeliest cause."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bplab.arrays import Array
from bplab.experiments.diagnosis import choices, outliers, signs
from bplab.experiments.diagnosis.findings import Finding, Findings
from bplab.experiments.diagnosis.remedies import Remedies, is_narrow
from bplab.experiments.diagnosis.yardstick import Score, Yardstick
from bplab.training import Model

MOST_ROWS = 2000  # a larger table is judged on a sample
FEW_ROWS = 10


@np.errstate(all="ignore")  # a broken run's numbers may overflow
def diagnose(model: Model) -> Findings:
    """What is wrong with a run, the likeliest cause first; empty when nothing is found."""
    if wrong := signs.wrong_gradient(model):
        return Findings(wrong)  # whatever else is amiss may follow from it

    far = outliers.far_cells(model)
    rows = sample_rows(model.training[1], wanted=[cells.rows[0] for cells in far])
    run = on_a_sample(model, rows)
    outlying = np.isin(rows, [row for cells in far for row in cells.rows])
    yardstick = Yardstick.of(*run.training, outlying)
    remedies = Remedies(run, yardstick, len(model.training[0]))
    if model.diverged_at is not None:
        overflow = Finding("diverged", {"epoch": model.diverged_at})
        return Findings([*remedies.advise([overflow]), *outliers.named(model, far, poor=True)])

    score = Score.of_network(run, run.training)
    evidence = vars(score) | {"best": yardstick.skill, "rows": len(rows), "epochs": run.epochs_run}
    evidence["tiny"] = yardstick.is_tiny
    noise = yardstick.finds_noise and not signs.has_learnt(run, score)
    poor = is_poor(run, score, yardstick)
    start, swings = signs.bad_start(run), signs.unstable(run, poor)
    stuck = signs.stuck_units(run) if poor and not start else []
    # Where only the step is unusual, it is what drove the units into their flat parts.
    large_signals = choices.has_large_inputs(run) or choices.has_large_start(run)
    causes = start + (stuck + swings if large_signals else swings + stuck)

    findings = remedies.advise(causes) + outliers.named(model, far, poor)
    if noise:
        findings.append(chance(run, evidence))
    elif poor and not causes:
        slow = shortfall(run, evidence, remedies)
        if slow.confirmed or not findings:
            findings.append(slow)
    elif not poor:
        findings += signs.overfit(run, yardstick)
    return Findings(findings, scope(run, evidence))


def on_a_sample(model: Model, rows: Array) -> Model:
    """The same run, scored on few enough rows to be quick."""
    (X, Y), validation = model.training, model.validation
    if len(rows) == len(X):
        return model
    if validation:
        some = sample_rows(validation[1])
        validation = validation[0][some], validation[1][some]
    run = replace(model, training=(X[rows], Y[rows]), validation=validation)
    run.trail = model.trail
    return run


def sample_rows(Y: Array, wanted: Sequence[int] = ()) -> Array:
    """The positions of about `MOST_ROWS` rows, with one of each class and those `wanted`."""
    drawn = np.random.default_rng(0).permutation(len(Y))[:MOST_ROWS]
    return np.unique([*drawn, *Y.argmax(axis=0), *wanted])


def reached_target(run: Model) -> bool:
    target = run.config.target_loss
    if target is None or run.epochs_run == 0:
        return False
    ended_early = run.kept_epoch == run.epochs_run < run.config.epochs
    return ended_early or bool(run.loss(run.training) <= target)


def lost_patience(run: Model) -> bool:
    patience = run.config.patience
    return patience is not None and run.epochs_run - run.kept_epoch >= patience


def is_poor(run: Model, score: Score, yardstick: Yardstick) -> bool:
    if reached_target(run):
        return False
    return yardstick.dwarfs(score) if lost_patience(run) else yardstick.beats(score)


def chance(run: Model, evidence: dict) -> Finding:
    """A pattern needs rows outside the largest class to show in."""
    counts = run.training[1].sum(axis=0)
    others = int(counts.sum() - counts.max())
    return Finding("chance.rare" if others < FEW_ROWS else "chance", evidence | {"others": others})


def shortfall(run: Model, evidence: dict, remedies: Remedies) -> Finding:
    """Why a run with no other fault has learnt too little."""
    if lost_patience(run):
        return remedies.advise([Finding("stopped", evidence)])[0]
    brakes = remedies.brakes()
    slow = remedies.advise([Finding(next(iter(brakes), "slow"), evidence)])[0]
    if "hidden" in slow.change and not run.config.hidden:
        return replace(slow, code="small.plane")
    if "hidden" in slow.change and is_narrow(run.config):
        return replace(slow, code="small.narrow")
    return slow


def scope(run: Model, evidence: dict) -> list[Finding]:
    """What was looked at, for the words that stand in place of an empty list."""
    stopped = reached_target(run) or lost_patience(run)
    training = Finding("clear.stopped" if stopped else "clear", evidence)
    if not run.validation:
        return [training, Finding("clear.unvalidated")]
    validated = vars(Score.of_network(run, run.validation)) | {"rows": len(run.validation[0])}
    return [training, Finding("clear.validated", validated)]
