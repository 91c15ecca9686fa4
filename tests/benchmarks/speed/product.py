"""Reaches Foldwise through the C API, by way of the Python package's ctypes, and the command."""

import ctypes
import os
import subprocess
import weakref
from pathlib import Path

from foldwise import Model
from foldwise._library import Handle, call, engine, fetch_bytes, fetch_json, library, to_json
from foldwise._table import memory_table

from .job import Json
from .tables import TARGET, Table


def listed() -> set[str]:
    """Every estimator, transformer, strategy and scorer that is loaded."""
    loaded = fetch_json("fw_engine_describe", engine(()), None)
    components = {c["name"] for c in loaded["components"] if c["kind"] != "recipe"}
    return components | set(loaded["scorers"])


def open_table(table: Table) -> Handle:
    x, y = table.load()
    columns = memory_table(x)
    columns.add_column(TARGET, y)
    return columns.open(engine(()))


def search(table: Table, spec: Json, options: Json | None = None) -> bytes:
    """The result document of a whole search, with its estimate and refit."""
    arguments = (engine(()), open_table(table), to_json(spec), to_json(options or {}))
    handle = Handle("search", "fw_search_create", *arguments)
    call("fw_search_run", handle, None)
    return fetch_bytes("fw_search_result", handle)


class _Fitted(Handle):
    """fw_model_fit has an argument after the handle that it makes."""

    def __init__(self, table: Table, spec: Json) -> None:
        self._as_parameter_ = ctypes.c_void_p()
        made = ctypes.byref(self._as_parameter_)
        call("fw_model_fit", engine(()), open_table(table), to_json(spec), made, None)
        weakref.finalize(self, library().fw_model_release, self._as_parameter_)


def fit(table: Table, steps: list[Json]) -> Handle:
    return _Fitted(table, {"target": TARGET, "pipeline": steps})


def judge(function: str, model: Handle, table: Table, options: bytes) -> bytes:
    """What fw_model_score or fw_model_explain gives; each has an argument after its result."""
    made = ctypes.c_void_p()
    call(function, model, open_table(table), options, ctypes.byref(made), None)
    text = ctypes.string_at(library().fw_buffer_data(made))
    library().fw_buffer_release(made)
    return text


def model_of(handle: Handle) -> Model:
    return Model(handle, ())


def saved(handle: Handle, folder: Path) -> Path:
    path = folder / "model.fw"
    call("fw_model_save", handle, os.fsencode(path))
    return path


def spec_file(spec: Json, folder: Path) -> Path:
    path = folder / "spec.json"
    path.write_bytes(to_json(spec))
    return path


def command(*arguments: str | Path) -> bytes:
    """The standard output of the `foldwise` that belongs to the library."""
    program = Path(os.environ["FOLDWISE_LIBRARY"]).parents[1] / "bin" / "foldwise"
    done = subprocess.run([program, *arguments], capture_output=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr.decode().strip())
    return done.stdout
