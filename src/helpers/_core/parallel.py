"""Threads inside one computation, and processes across many."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from typing import Any, TypeVar

import joblib
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

Task = TypeVar("Task")
Result = TypeVar("Result")


@cache
def native_pools() -> ThreadpoolController:
    """The thread pools of BLAS and OpenMP. Finding them takes milliseconds, so it is done once."""
    import sklearn.cluster  # noqa: F401  (loads both libraries)

    return ThreadpoolController()


@cache
def _cores() -> int:
    return joblib.cpu_count()


def thread_count() -> int:
    """Threads for one computation. joblib and Dask set OMP_NUM_THREADS in their workers."""
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(allowed)) if allowed.isdigit() else _cores()


def spans(start: int, stop: int, size: int) -> list[tuple[int, int]]:
    """Cut a range into consecutive (start, stop) pieces of at most ``size``."""
    return [(first, min(first + size, stop)) for first in range(start, stop, size)]


def in_threads(
    work: Callable[[Task], Result], tasks: Sequence[Task], *, worthwhile: bool = True
) -> Iterator[Result]:
    """Yield ``work(task)`` in order, so that sums do not depend on the number of threads."""
    if len(tasks) < 2 or not worthwhile or (threads := min(thread_count(), len(tasks))) < 2:
        yield from map(work, tasks)
        return
    with ThreadPoolExecutor(threads) as pool:
        # A short queue bounds the memory of unread results, and lets Ctrl-C act at once.
        running: deque[Future[Result]] = deque()
        for task in tasks:
            running.append(pool.submit(work, task))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def sweep(
    work: Callable[..., Result],
    tasks: Iterable[tuple[Any, ...]],
    *,
    n_jobs: int = 1,
    scheduler: str | None = None,
    progress: str | None = None,
) -> list[Result]:
    """Return ``work(*task)`` for each task, in order.

    ``n_jobs`` processes share the work (-1 for one a core), or the Dask cluster at the address
    ``scheduler`` does. ``progress`` is the caption of a progress bar; None shows no bar.
    """
    calls = [joblib.delayed(work)(*task) for task in tasks]
    with ExitStack() as stack:
        if scheduler is None:
            # A lone task runs here, where it starts at once and has every core.
            jobs_at_once = n_jobs if len(calls) > 1 else 1
            results = joblib.Parallel(n_jobs=jobs_at_once, return_as="generator")(calls)
        else:
            # Not joblib's Dask backend: it runs everything here if the cluster has one thread.
            from dask import delayed
            from distributed import Client

            client = stack.enter_context(Client(scheduler, set_as_default=False))
            # A table that many tasks share is sent once.
            sent = {id(x): delayed(x, traverse=False) for _, task, _ in calls for x in task}
            jobs = [delayed(work)(*[sent[id(x)] for x in task]) for _, task, _ in calls]
            results = (future.result() for future in client.compute(jobs))
        # A kernel's own stderr is the terminal that started it: the bar stays out of the notebook.
        terminal = sys.__stderr__ if os.environ.get("ENMF_PROGRESS") == "terminal" else sys.stderr
        return list(tqdm(results, progress, len(calls), file=terminal, disable=progress is None))
