"""Runs any spec on a file or a frame."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import cache
from typing import Any

from ._library import (
    Error,
    Handle,
    Json,
    PathLike,
    Status,
    call,
    fetch_json,
    library,
    plugin_paths,
    read_spec,
)
from ._model import Model
from ._remote import TICK_SECONDS, compute_remotely
from ._table import CsvTable, MemoryTable, create_table
from ._units import Job

Progress = Callable[[Json], bool | None]


class Result(dict[str, Any]):
    """The document that `foldwise search --json` prints. Its keys are attributes too."""

    #: The refitted winner; None if the spec's "refit" is false, or time or memory ran out.
    model: Model | None = None
    best_params: Json
    best_score: float
    estimate: Json | None
    trials: list[Json]
    warnings: list[dict[str, str]]

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(f"the result has no {key!r}")
        return self[key]


@cache
def _threads() -> ThreadPoolExecutor:
    """One for each search at once. They are kept, since a small search is quicker on a warm one."""
    return ThreadPoolExecutor(sys.maxsize, "foldwise")


os.register_at_fork(after_in_child=_threads.cache_clear)


def _run_to_end(search: Handle, tick: Callable[[], object]) -> None:
    """The library blocks another thread, so that this one sees Ctrl-C and runs the callback."""
    running: list[Future[None]] = []
    try:
        running.append(_threads().submit(call, "fw_search_run", search, None))
        while not wait(running, TICK_SECONDS).done:
            tick()
    except BaseException:
        library().fw_search_cancel(search)
        wait(running)
        raise
    running[0].result()


def run_job(
    job: Job, executor: Any = None, progress: Progress | None = None, options: Json | None = None
) -> Result:
    if executor is not None:
        job = replace(job, table=job.table.portable())
    handle = job.open(options)

    def tick() -> bool:
        stop = progress is not None and bool(progress(fetch_json("fw_search_progress", handle)))
        if stop:
            library().fw_search_cancel(handle)
        return stop

    if executor is not None:
        compute_remotely(handle, job, executor, tick)
    _run_to_end(handle, tick)
    result = Result(fetch_json("fw_search_result", handle))
    try:
        result.model = Model(Handle("model", "fw_search_model", handle), job.plugins)
    except Error as error:
        if error.status != Status.BAD_ARGUMENT:
            raise
    return result


def search(
    data: Any,
    spec: Mapping[str, Any] | PathLike,
    *,
    y: Any = None,
    executor: Any = None,
    progress: Progress | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    csv: Mapping[str, Any] | None = None,
    plugins: Iterable[PathLike] = (),
) -> Result:
    """Runs a spec, given as a mapping or by its file.

    Args:
        data: a CSV path; a pandas, polars or Arrow frame; a mapping of columns; or a matrix.
        y: the target, if `data` is in memory and lacks it.
        executor: a Dask client or a process-based `concurrent.futures` executor to do the fits.
        progress: called on this thread about ten times a second. Returning True ends the search
            with the best so far.
        out: the run folder to write, or to resume from. Without one no file is written.
        csv: options for reading the file, such as {"delimiter": ";"}.
        plugins: plugin files to load beside the usual ones.
    """
    document = read_spec(spec)
    target = document.get("target")
    table = create_table(data, csv, [target] if isinstance(target, str) else [])
    match table, document:
        case CsvTable(), {"budget": {"memory_mb": int() as memory_mb}} if memory_mb >= 16:
            table.options.setdefault("memory_mb", memory_mb)
    if y is not None:
        if not isinstance(table, MemoryTable):
            raise TypeError('y= applies only to data in memory; name the file\'s "target"')
        document["target"] = table.add_role(target or "target", y)
    options = {"folder": os.fspath(out), "overwrite": overwrite} if out is not None else None
    return run_job(Job(table, document, plugin_paths(plugins)), executor, progress, options)
