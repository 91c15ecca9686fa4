"""Lends a Dask cluster's workers to a search."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from distributed import WorkerPlugin, get_worker

from ._units import Job, UnitWorker, Workers

_MAX_REGISTRATION_ATTEMPTS = 4
_RETRY_DELAY_SECONDS = 0.5


class _JobPlugin(WorkerPlugin):
    """The scheduler sends a plugin to each worker once, also to one that joins or restarts."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def setup(self, worker: Any) -> None:
        self.unit_worker = UnitWorker(self.job, worker.state.nthreads)


def _compute(name: str, units: list[bytes]) -> list[bytes]:
    plugin = get_worker().plugins[name]
    assert isinstance(plugin, _JobPlugin)
    return plugin.unit_worker.compute(units)


def _register_job(client: Any, job: Job, name: str) -> None:
    """The scheduler's broadcast raises OSError if any worker dies during it, so it is retried."""
    for _ in range(_MAX_REGISTRATION_ATTEMPTS - 1):
        with suppress(OSError):
            client.register_plugin(_JobPlugin(job), name=name)
            return
        # The next broadcast omits the dead worker once the scheduler has removed it.
        time.sleep(_RETRY_DELAY_SECONDS)
    client.register_plugin(_JobPlugin(job), name=name)


@contextmanager
def dask_workers(client: Any, job: Job) -> Iterator[Workers]:
    name = f"foldwise-{uuid.uuid4()}"
    try:
        _register_job(client, job, name)
        executor = client.get_executor(pure=False)
        count = max(1, len(client.nthreads()))
        yield Workers(count, lambda units: executor.submit(_compute, name, units))
    finally:
        # The scheduler deletes its copy before it broadcasts. A worker that is dead or never had
        # the plugin then raises, which must replace neither the result nor the search's exception.
        with suppress(Exception):
            client.unregister_worker_plugin(name)
