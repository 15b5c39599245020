"""Choose a change of settings by trying a few, the smallest first, for a moment each.

A trial is limited in steps, not in seconds, so that a slow computer gives the same advice.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from math import ceil
from typing import Any

import numpy as np

from bplab.arrays import flatten
from bplab.experiments.diagnosis import choices
from bplab.experiments.diagnosis.findings import Change, Finding
from bplab.experiments.diagnosis.yardstick import Score, Yardstick
from bplab.tables.coding import Dataset
from bplab.training import Model

ENOUGH_STEPS = 4000  # what the main recipe takes on Iris
STEP_WORK = 100_000  # a batch's rows times the parameters, at which a step takes twice as long
OVERSHOOTS = {"diverged", "unstable", "dead", "saturated"}


def is_narrow(config: Any) -> bool:
    """A wider network that fails a short trial may only need more time."""
    return min(config.hidden, default=0) <= 3


@dataclass(frozen=True)
class Remedies:
    run: Model
    yardstick: Yardstick
    rows: int  # of the whole table, of which `run` may hold a sample

    def advise(self, findings: list[Finding]) -> list[Finding]:
        """The findings, with one change for them all."""
        if not findings:
            return []
        change, confirmed = self.choose(self.undoing({finding.code for finding in findings}))
        return [replace(finding, change=change, confirmed=confirmed) for finding in findings]

    def choose(self, undo: Change) -> tuple[Change, bool | None]:
        """The first change that catches up with the yardstick, or else the nearest miss."""
        if self.yardstick.finds_noise:
            return undo, None  # no trial could show anything
        failed = []
        for change, steps in self.ladder(undo):
            score = self.trial(change, steps)
            if not self.yardstick.beats(score):
                return change, True
            failed.append((score.skill, change))
        longer = {"epochs": 5 * self.run.config.epochs}
        return max(failed, key=lambda pair: pair[0], default=(0, longer))[1], False

    def ladder(self, undo: Change) -> Iterator[tuple[Change, int]]:
        """Ever larger changes, each with the steps that its trial may take."""
        config, quicker = self.run.config, self.quicker()
        rungs = [({}, 2000), (quicker, 600)]
        if is_narrow(config):
            rungs.append((quicker | {"hidden": (16,)}, 600))
        rungs.append((quicker | self.larger(), 2500))
        for further, steps in rungs:
            merged = undo | further
            # What is undone stays, even `init` as it is: `params=` may have overruled it.
            change = {
                name: value
                for name, value in merged.items()
                if name in undo or value != getattr(config, name)
            }
            if change:
                yield change, steps

    @property
    def usual_lr(self) -> float:
        return 0.01 if choices.is_adaptive(self.run, self.run.config.optimizer) else 0.1

    def steps_an_epoch(self, config: Any) -> int:
        return ceil(self.rows / config.batch_size)

    def brakes(self) -> dict[str, Change]:
        """The settings that are known to slow a run, the worst first, and how to undo each."""
        run, config, brakes = self.run, self.run.config, dict[str, Change]()
        if config.lr < self.usual_lr:
            brakes["slow.lr"] = {"lr": self.usual_lr}
        if config.lr_decay * config.epochs > 4:
            brakes["slow.decay"] = {"lr_decay": 0.0}
        if config.l2 >= 0.003:
            brakes["slow.penalty"] = {"l2": 0.0}
        if choices.has_large_inputs(run):
            brakes["slow.inputs"] = {"scaling": choices.centring_scaling(run.math)}
        if choices.has_large_start(run) or (config.hidden and choices.has_small_start(run)):
            brakes["slow.start"] = {"init": choices.ordinary_init(run.math)}
        needed = min(1000, ENOUGH_STEPS / self.steps_an_epoch(config))
        if config.epochs < needed / 2:
            round_numbers = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
            brakes["slow.epochs"] = {"epochs": next(n for n in round_numbers if n >= needed)}
        return brakes

    def undoing(self, codes: set[str]) -> Change:
        """Back to the usual value of each setting that may be to blame."""
        config, undo = self.run.config, Change()
        for change in self.brakes().values():
            undo |= change
        if codes & {"symmetric", "dead.zeros"}:
            undo["init"] = choices.ordinary_init(self.run.math)
        if "stopped" in codes:
            undo["patience"] = None
        if codes & OVERSHOOTS:
            if config.momentum > 0.9:
                undo["momentum"] = 0.9
            if config.lr > self.usual_lr:
                undo["lr"] = self.usual_lr
            elif not undo:
                undo["lr"] = float(f"{config.lr / 10:.2g}")
        return undo

    def quicker(self) -> Change:
        """The same network, trained in the way that crosses flat stretches soonest."""
        run, config = self.run, self.run.config
        change: Change = {"scaling": choices.centring_scaling(run.math)}
        if config.batch_size < 16:
            change["batch_size"] = 32
        for name in (config.optimizer, *run.math.OPTIMIZERS):
            if choices.is_adaptive(run, name):
                return change | {"optimizer": name, "lr": 0.02}
        return change | {"lr": 0.1, "momentum": 0.9}

    def larger(self) -> Change:
        config = self.run.config
        width = max((32, *config.hidden))
        activation = choices.steep_activation(self.run.math, config.activation)
        change: Change = {"hidden": (width, width), "activation": activation}
        if choices.is_adaptive(self.run, self.quicker().get("optimizer", config.optimizer)):
            change["lr"] = 0.01
        return change

    def trial(self, change: Change, steps: int) -> Score:
        """Begin the changed run, and stop as soon as it has caught up or had its `steps`."""
        run, config = self.run, replace(self.run.config, **change)
        X, Y = run.training
        data = Dataset.of(X * run.encoder.scale + run.encoder.offset, Y.argmax(axis=1))
        model = Model.untrained(run.math, data, np.arange(len(X)), config, hold_out=False)

        own_steps = run.epochs_run * self.steps_an_epoch(run.config)
        steps *= int(np.clip(own_steps // 20_000, 1, 10))  # who waited long can wait a little more
        work = min(config.batch_size, len(X)) * flatten(model.params).size
        steps = min(steps // (1 + work // STEP_WORK), config.epochs * self.steps_an_epoch(config))
        per_epoch = ceil(len(X) / config.batch_size)
        epochs = max(1, steps // per_epoch)
        path = model.math.descend(model.params, *model.training, replace(config, epochs=epochs))
        every = min(epochs, ceil(50 / per_epoch))
        for params in islice(path, every - 1, None, every):
            score = Score.of_network(model, model.training, params)
            if not self.yardstick.beats(score):
                break
        return score
