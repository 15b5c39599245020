"""Cross-validate many settings on the same folds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import islice, product
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bplab.arrays import Array, flatten, in_blocks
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
    """A setting to cross-validate."""

    data: Dataset
    config: Any
    history: bool = False  # keep each network's loss curve
    sorted_rows: bool = False  # sort the rows by class, and never shuffle them
    watch: str = "loss"  # or "accuracy": what patience waits for, on the validation rows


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
    check_count("repeats", repeats, 1)
    check_count("folds", folds, 2)
    tests = deal_folds(data, folds, repeats, config.seed)
    scores = cross_validate(math, [Trial(data, s, history) for s in settings], tests, progress)
    runs = pd.DataFrame(product(range(repeats), range(folds)), columns=["repeat", "fold"])
    swept = pd.DataFrame([vars(each) for each in settings], columns=[*choices], dtype=object)
    swept = swept.apply(lambda column: column if column.hasnans else column.infer_objects())
    return swept.merge(runs, how="cross").join(pd.concat(scores, ignore_index=True))


def check_count(name: str, count: object, least: int) -> None:
    if not isinstance(count, int | np.integer) or count < least:
        raise ValueError(
            tr(
                "{name} is {value!r}. Give a whole number of at least {least}.",
                name=name,
                value=count,
                least=least,
            )
        )


def check_names(config: Any, names: Iterable[str]) -> None:
    for name in names:
        if name not in vars(config):
            raise ValueError(
                tr(
                    "Unknown setting {name!r}. The settings are {names}.",
                    name=name,
                    names=listed(vars(config)),
                )
            )


def values_to_try(name: str, values: Iterable) -> list:
    if not isinstance(values, str) and np.iterable(values) and (tried := list(values)):
        return tried
    raise ValueError(
        tr("{name} is {values!r}. Give a list of the values to try.", name=name, values=values)
    )


def combinations(config: Any, choices: dict[str, Iterable]) -> list:
    check_names(config, choices)
    lists = [values_to_try(name, values) for name, values in choices.items()]
    return [replace(config, **dict(zip(choices, one))) for one in product(*lists)]


def cross_validate(
    math: Math, trials: Sequence[Trial], tests: list[Array], progress: Callable | None = None
) -> list[pd.DataFrame]:
    """For each trial, a row for each set of test rows. Many trials keep more cores busy."""
    trials = [replace(trial, config=math.renewed(trial.config)) for trial in trials]
    families = sharing_a_training(math, trials)
    whole = [as_job(math, [trials[n] for n in family], tests) for family in families]
    total = sum(map(cores.seconds, whole))
    share = max(total / cores.workers(), cores.WORTH_SHARING / 2)
    shares = [divided(job, share if total > cores.WORTH_SHARING else np.inf) for job in whole]
    jobs = [job for parts in shares for job in parts]
    with progress(total=sum(job.epochs for job in jobs)) if progress else nullcontext() as bar:
        done = iter(cores.run_all(math, jobs, (lambda _: None) if bar is None else bar.update))
    tables: dict[int, pd.DataFrame] = {}
    for family, parts in zip(families, shares):
        runs = [run for _ in parts for run in next(done)]
        tables |= {n: pd.DataFrame(runs[place :: len(family)]) for place, n in enumerate(family)}
    return [tables[n] for n in range(len(trials))]


def sharing_a_training(math: Math, trials: Sequence[Trial]) -> list[list[int]]:
    """The trials' numbers, in families that differ in their epochs alone, the longest last."""
    families = defaultdict(list)
    for n, trial in sorted(enumerate(trials), key=lambda pair: pair[1].config.epochs):
        runs_to_the_end = trial.config.patience is None and trial.config.target_loss is None
        rest = id(trial.data), trial.sorted_rows, repr(replace(trial.config, epochs=0))
        families[rest if runs_to_the_end else n].append(n)
    shared = []
    for family in families.values():
        if len(family) == 1 or ignores_its_length(math, trials[family[0]].config):
            shared.append(family)
        else:
            shared += [[n] for n in family]
    return shared


@np.errstate(all="ignore")
def ignores_its_length(math: Math, config: Any) -> bool:
    """Whether a short run is the start of a long one. A schedule may look at `config.epochs`."""
    rng = np.random.default_rng(0)
    start = math.init_params((3, *config.hidden, 2), config.init, rng)
    rows = rng.random((3, 3)), np.eye(2)[[0, 1, 1]]
    short, long = (
        [*islice(math.descend(deepcopy(start), *rows, replace(config, epochs=epochs)), 4)][-1]
        for epochs in (4, 10**6)
    )
    return np.array_equal(flatten(short), flatten(long))


def as_job(math: Math, family: list[Trial], tests: list[Array]) -> Job:
    *shorter, longest = family
    config = longest.config
    seeds = np.random.SeedSequence(config.seed).generate_state(len(tests)).tolist()
    return Job(
        longest.data,
        vars(config),
        folds=list(zip(tests, seeds)),
        history=any(trial.history for trial in family),
        stacked=takes_stacks(math, config),
        sorted_rows=longest.sorted_rows,
        watch=longest.watch,
        shorter=tuple(trial.config.epochs for trial in shorter),
    )


def divided(job: Job, share: float) -> list[Job]:
    """Into equal parts that fit the cache, the memory and one core's `share` of the seconds."""
    data, settings = job.data, job.settings
    widest = max((len(data.classes), *settings["hidden"]))
    layer = min(settings["batch_size"], len(data.codes)) * widest
    most = max(1, min(CACHED // layer, NUMBERS_IN_A_JOB // data.numbers.size))
    parts = max(ceil(len(job.folds) / most), round(cores.seconds(job) / share))
    return [replace(job, folds=some) for some in in_blocks(job.folds, ceil(len(job.folds) / parts))]
