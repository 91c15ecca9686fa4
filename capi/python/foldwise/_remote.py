"""Runs a search's work units on a Dask cluster or in a pool of processes."""

import os
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, wait
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from ._library import Handle
from ._units import Job, UnitWorker, Workers, submit_unit, take_pending_units

TICK_SECONDS = 0.1
# Enough that the workers end a round together, and few enough that each task shares much work.
_TASKS_PER_WORKER = 16


@lru_cache(maxsize=1)
def _get_unit_worker(path: str, workers: int) -> UnitWorker:
    threads = max(1, len(os.sched_getaffinity(0)) // workers)
    return UnitWorker(pickle.loads(Path(path).read_bytes()), threads)


def _compute(path: str, workers: int, units: list[bytes]) -> list[bytes]:
    return _get_unit_worker(path, workers).compute(units)


@contextmanager
def _pool_workers(executor: Executor, job: Job) -> Iterator[Workers]:
    """An executor cannot address its workers, so each reads the job from a private file, once."""
    count = getattr(executor, "_max_workers", None) or os.cpu_count() or 1
    with tempfile.NamedTemporaryFile(prefix="foldwise-") as file:
        pickle.dump(job, file, pickle.HIGHEST_PROTOCOL)
        file.flush()
        yield Workers(count, lambda units: executor.submit(_compute, file.name, count, units))


def _workers(executor: Any, job: Job) -> AbstractContextManager[Workers]:
    if isinstance(executor, Executor):
        return _pool_workers(executor, job)
    if hasattr(executor, "register_plugin"):
        from ._dask import dask_workers

        return dask_workers(executor, job)
    raise TypeError(f"executor is a Dask client or a concurrent.futures.Executor, not {executor!r}")


def _tasks(units: dict[bytes, int], workers: int) -> list[list[bytes]]:
    """Units of one affinity go together, in pieces if they are a large part of the round."""
    groups = defaultdict(list)
    for unit, affinity in units.items():
        groups[affinity].append(unit)
    size = -(-len(units) // (workers * _TASKS_PER_WORKER))
    return [group[at : at + size] for group in groups.values() for at in range(0, len(group), size)]


def compute_remotely(search: Handle, job: Job, executor: Any, tick: Callable[[], bool]) -> None:
    """Returns when no unit is waiting. `tick` is called often, and says if it has cancelled."""
    timed = (job.spec.get("budget") or {}).get("seconds") is not None or "pipeline" not in job.spec
    with _workers(executor, job) as workers:
        while units := take_pending_units(search):
            running: dict[Future[list[bytes]], list[bytes]] = {}
            try:
                for task in _tasks(units, workers.count):
                    running[workers.submit(task)] = task
                while running:
                    for future in wait(running, TICK_SECONDS).done:
                        for unit, result in zip(running.pop(future), future.result(), strict=True):
                            submit_unit(search, unit, result)
                    # A cancel or the end of the budget closes the round early.
                    if (
                        (tick() or timed)
                        and running
                        and units.keys().isdisjoint(take_pending_units(search))
                    ):
                        break
            finally:
                for future in running:
                    future.cancel()
