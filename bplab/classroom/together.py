"""Work through many folders, one on each core."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import joblib

from bplab.notebooks.watchdog import interrupted

T = TypeVar("T")

CORE_LIMITS = (
    "LOKY_MAX_CPU_COUNT",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def each(job: Callable[[Path], T], folders: list[Path], done: Callable[[Path, T], None]) -> None:
    """Call `done` as each job ends. Threads will do, since the work is in other processes."""
    cores = joblib.cpu_count()
    workers = min(cores, len(folders))
    interrupted.clear()
    with _limited(cores // workers):
        pool = ThreadPoolExecutor(workers)
        try:
            running = {pool.submit(job, folder): folder for folder in folders}
            while running:
                # On Windows, Ctrl+C is not heard during a wait.
                for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
                    done(running.pop(future), future.result())
        finally:
            interrupted.set()
            pool.shutdown(cancel_futures=True)
            interrupted.clear()


@contextmanager
def _limited(cores: int) -> Iterator[None]:
    """Keep each process that is started meanwhile to so many cores."""
    before = {name: os.environ[name] for name in CORE_LIMITS if name in os.environ}
    os.environ.update(dict.fromkeys(CORE_LIMITS, str(cores)))
    try:
        yield
    finally:
        for name in CORE_LIMITS:
            del os.environ[name]
        os.environ.update(before)
