"""Cross-validate many settings on the same folds."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import product
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bplab.arrays import Array, in_blocks
from bplab.language import listed, tr
from bplab.tables.coding import Dataset
from bplab.tables.folds import deal_folds
from bplab.training import cores
from bplab.training.jobs import Job
from bplab.training.stacks import CACHED, takes_stacks
from bplab.training.student import Math

NUMBERS_IN_A_JOB = 2**22  # 32 MB of rows


@dataclass(frozen=True)
class Trial:
    """A setting to cross-validate. `history` keeps each network's loss curve."""

    data: Dataset
    config: Any
    history: bool = False


def sweep(
    math: Math,
    X: ArrayLike,
    y: ArrayLike,
    config: Any,
    folds: int = 5,
    repeats: int = 10,
    history: bool = False,
    progress: Callable | None = None,
    **choices: Iterable,
) -> pd.DataFrame:
    """Cross-validate every combination of `choices`, such as lr=[0.01, 0.1]: one row a network.

    Every combination gets the same folds and seeds, so their differences are paired.
    `history=True` adds each network's training loss by epoch. `progress` is a class like tqdm.
    """
    data, settings = Dataset.of(X, y), combinations(math.renewed(config), choices)
    for name, count, least in (("repeats", repeats, 1), ("folds", folds, 2)):
        if not isinstance(count, int | np.integer) or count < least:
            raise ValueError(
                tr(
                    "{name} is {value!r}. Give a whole number of at least {least}.",
                    name=name,
                    value=count,
                    least=least,
                )
            )
    tests = deal_folds(data, folds, repeats, config.seed)
    scores = cross_validate(math, [Trial(data, s, history) for s in settings], tests, progress)
    runs = pd.DataFrame(product(range(repeats), range(folds)), columns=["repeat", "fold"])
    swept = pd.DataFrame([vars(each) for each in settings], columns=[*choices], dtype=object)
    swept = swept.apply(lambda column: column if column.hasnans else column.infer_objects())
    return swept.merge(runs, how="cross").join(pd.concat(scores, ignore_index=True))


def combinations(config: Any, choices: dict[str, Iterable]) -> list:
    lists = {}
    for name, values in choices.items():
        if name not in vars(config):
            raise ValueError(
                tr(
                    "Unknown setting {name!r}. The settings are {names}.",
                    name=name,
                    names=listed(vars(config)),
                )
            )
        lists[name] = [] if isinstance(values, str) or not np.iterable(values) else list(values)
        if not lists[name]:
            raise ValueError(
                tr(
                    "{name} is {values!r}. Give a list of the values to try.",
                    name=name,
                    values=values,
                )
            )
    return [replace(config, **dict(zip(lists, one))) for one in product(*lists.values())]


def cross_validate(
    math: Math, trials: Sequence[Trial], tests: list[Array], progress: Callable | None = None
) -> list[pd.DataFrame]:
    """For each trial, a row for each set of test rows. Many trials keep more cores busy."""
    whole = [as_job(math, trial, tests) for trial in trials]
    total = sum(map(cores.seconds, whole))
    share = max(total / cores.workers(), cores.WORTH_SHARING / 2)
    shares = [divided(job, share if total > cores.WORTH_SHARING else np.inf) for job in whole]
    jobs = [job for parts in shares for job in parts]
    with progress(total=sum(job.epochs for job in jobs)) if progress else nullcontext() as bar:
        done = iter(cores.run_all(math, jobs, (lambda _: None) if bar is None else bar.update))
    return [pd.DataFrame([run for _ in parts for run in next(done)]) for parts in shares]


def as_job(math: Math, trial: Trial, tests: list[Array]) -> Job:
    config = math.renewed(trial.config)
    seeds = np.random.SeedSequence(config.seed).generate_state(len(tests)).tolist()
    folds = list(zip(tests, seeds))
    return Job(trial.data, vars(config), folds, trial.history, takes_stacks(math, config))


def divided(job: Job, share: float) -> list[Job]:
    """Into equal parts that fit the cache, the memory and one core's `share` of the seconds."""
    data, settings = job.data, job.settings
    widest = max((len(data.classes), *settings["hidden"]))
    layer = min(settings["batch_size"], len(data.codes)) * widest
    most = max(1, min(CACHED // layer, NUMBERS_IN_A_JOB // data.numbers.size))
    parts = max(ceil(len(job.folds) / most), round(cores.seconds(job) / share))
    return [replace(job, folds=some) for some in in_blocks(job.folds, ceil(len(job.folds) / parts))]
