"""A search in the library, and the work units by which other processes share in it."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace

from ._library import Handle, Json, Plugins, String, call, engine, library, to_json
from ._table import Table


@dataclass(frozen=True)
class Job:
    """All that a process needs to make the same search as another."""

    table: Table
    spec: Json
    plugins: Plugins = ()

    def open(self, options: Json | None = None) -> Handle:
        owner = engine(self.plugins)
        table = self.table.open(owner)
        spec = to_json(self.spec)
        return Handle("search", "fw_search_create", owner, table, spec, to_json(options or {}))


@dataclass(frozen=True)
class Workers:
    """Other processes that compute a search's units."""

    count: int
    submit: Callable[[list[bytes]], Future[list[bytes]]]


def _contents(units: Handle) -> list[bytes]:
    count = library().fw_units_count(units)
    return [library().fw_units_bytes(units, i).read() for i in range(count)]


def take_pending_units(search: Handle) -> dict[bytes, int]:
    """Each unit that has no result yet, with its affinity."""
    units = Handle("units", "fw_search_take_units", search)
    return {unit: library().fw_units_affinity(units, i) for i, unit in enumerate(_contents(units))}


def submit_unit(search: Handle, unit: bytes, result: bytes) -> None:
    call("fw_search_submit_unit", search, String.of(unit), String.of(result))


class UnitWorker:
    """A worker's copy of a search. It keeps transformed folds from one call to the next."""

    def __init__(self, job: Job, threads: int) -> None:
        budget = {"threads": threads, **(job.spec.get("budget") or {})}
        self._job = replace(job, spec={**job.spec, "budget": budget})
        self._search: Handle | None = None
        self._turn = threading.Lock()

    def compute(self, units: Sequence[bytes]) -> list[bytes]:
        strings = [String.of(unit) for unit in units]
        array = (String * len(strings))(*strings)
        with self._turn:
            self._search = self._search or self._job.open()
            results = Handle("units", "fw_search_compute_units", self._search, array, len(units))
        return _contents(results)
