"""Share a sweep's jobs among the cores, when that is worth it."""

import os
import sys
from itertools import pairwise
from math import ceil

import joblib

from bplab.training.jobs import Job, Run, Tick
from bplab.training.student import Math

WORTH_SHARING = 0.35  # estimated seconds; the workers take about that long to start
MOST_WORKERS = 16  # each holds about 100 MB


def workers() -> int:
    # joblib cannot start a Python whose path is not in UTF-8, as in a Chinese folder under GBK.
    if os.fsencode(sys.executable) != sys.executable.encode(errors="replace"):
        return 1
    return min(joblib.cpu_count(), MOST_WORKERS)


def seconds(job: Job) -> float:
    """A rough guess at a job's time: so much for each call of NumPy, so much for each number."""
    rows, inputs = job.data.numbers.shape
    sizes = (inputs, *job.settings["hidden"], len(job.data.classes))
    steps = ceil(rows / job.settings["batch_size"]) * (1 if job.stacked else len(job.folds))
    per_row = sum(3e-9 * n_out + 1e-10 * n_in * n_out for n_in, n_out in pairwise(sizes))
    per_epoch = steps * 1.5e-5 * (len(sizes) - 1) + len(job.folds) * rows * per_row
    return job.settings["epochs"] * per_epoch * (1.4 if job.history else 1)


def run_all(math: Math, jobs: list[Job], tick: Tick) -> list[list[Run]]:
    """Each job's runs. An interrupt stops the workers too."""
    is_worth_it = min(workers(), len(jobs)) > 1 and sum(map(seconds, jobs)) > WORTH_SHARING
    packed = math.packed() if is_worth_it else None
    if packed is None:
        return [job.run(math, tick) for job in jobs]

    longest_first = sorted(enumerate(jobs), key=lambda pair: -seconds(pair[1]))
    pool = joblib.Parallel(
        workers(), "loky", return_as="generator_unordered", batch_size=1, max_nbytes=None
    )
    finished = {}
    results = pool(joblib.delayed(work)(n, job, packed) for n, job in longest_first)
    try:
        for n, runs in results:
            finished[n] = runs
            tick(jobs[n].epochs)
    except KeyboardInterrupt as interrupt:
        results.throw(interrupt)  # joblib has not seen one that came between two results
    return [finished[n] for n in range(len(jobs))]


def work(n: int, job: Job, packed: bytes) -> tuple[int, list[Run]]:
    return n, job.run(Math.unpacked(packed))
