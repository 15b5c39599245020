"""End a process that runs a student's code, before it costs the other students anything."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

MOST_MEMORY = min(4 * 2**30, psutil.virtual_memory().total // 2)
# Only the main thread hears Ctrl+C. It sets this to end what the other threads have started.
interrupted = threading.Event()


@contextmanager
def watched(process: psutil.Process) -> Iterator[None]:
    finished = threading.Event()

    def watch() -> None:
        with suppress(psutil.Error):
            while not finished.wait(0.2):
                if interrupted.is_set() or process.memory_info().rss > MOST_MEMORY:
                    process.kill()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
