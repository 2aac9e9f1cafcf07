"""Work in pieces, on one core or on several, with a progress bar."""

import os
import signal
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import cache
from threading import Thread
from typing import Any

from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController
from tqdm.auto import tqdm

BAR_AFTER = 2  # seconds
SMALL = 1000  # rows or columns of a matrix

Task = Callable[[], Any] | None  # None is passed over, and its result is None

_controller = cache(ThreadpoolController)


def threads_for(size: int) -> AbstractContextManager[Any]:
    """On a busy machine, threads that wait for each other make small products many times slower."""
    limited: AbstractContextManager[Any] = _controller().limit(limits=1 if size <= SMALL else None)
    return limited


def run_all(
    work: Iterable[Task],
    total: int,
    title: str,
    n_jobs: int | None,
    progress: bool | None,
    size: int = 0,
) -> Iterator[Any]:
    """Yield the results of ``total`` tasks in order.

    A task is taken from ``work`` only shortly before it runs. ``size`` is the shorter side of the
    largest matrix. With ``progress`` None, a bar shows in a terminal or a notebook once the work
    takes long.
    """
    results = Parallel(n_jobs, return_as="generator")(
        delayed(_run)(task, size, os.getpid()) for task in work
    )
    hidden = None if progress is None else not progress  # None leaves it to tqdm
    delay = 0 if progress else BAR_AFTER
    yield from tqdm(results, desc=title, total=total, leave=False, disable=hidden, delay=delay)


def _run(task: Task, size: int, caller: int) -> Any:
    if os.getppid() == caller:
        _end_with(caller)
    with threads_for(size):
        return task and task()


@cache
def _end_with(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end this worker when that is gone, however it was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()
