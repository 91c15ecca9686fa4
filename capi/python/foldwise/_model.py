"""A fitted model of the library."""

import ctypes
import os
import re
import warnings
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrow import ArrowStream, get_stream_pointer
from ._library import (
    Handle,
    Json,
    PathLike,
    Plugins,
    String,
    call,
    engine,
    fetch_bytes,
    fetch_json,
    library,
    plugin_paths,
    to_json,
)
from ._parts import Numbers, address, c_names
from ._table import CsvTable, MemoryTable, StreamTable, Table, create_table

_VALUES, _PROBA, _DECISION = range(3)


def _parse_labels(labels: list[str]) -> NDArray[Any]:
    if set(labels) <= {"True", "False"}:
        return np.array([label == "True" for label in labels])
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", label) for label in labels):
        return np.array(labels, np.int64)
    return np.array(labels, object)


class Model:
    """Immutable, safe to use from many threads, and picklable.

    Data is a CSV path, a frame, an Arrow stream, a mapping of columns or a matrix. Columns are
    found by name.
    """

    def __init__(self, handle: Handle, plugins: Plugins) -> None:
        self._handle = handle
        self._plugins = plugins
        #: The names of the last single row, and their binding.
        self._bound: tuple[tuple[str, ...], Handle] | None = None

    @cached_property
    def _description(self) -> Json:
        """Asked for when it is needed, since for a wide model that takes longer than loading."""
        return self.describe(learned=False)

    @cached_property
    def columns(self) -> list[str]:
        return [column["name"] for column in self._description["columns"]]

    @cached_property
    def classes(self) -> NDArray[Any] | None:
        """Integers or booleans if all labels are such, else strings; None for regression."""
        return (
            _parse_labels(self._description["classes"]) if "classes" in self._description else None
        )

    @cached_property
    def _reads_numbers(self) -> bool:
        kinds = {column["type"] for column in self._description["columns"]}
        return kinds == {"number"} and "sparse_columns" not in self._description

    @classmethod
    def load(cls, path: PathLike, *, plugins: Iterable[PathLike] = ()) -> "Model":
        paths = plugin_paths(plugins)
        return cls(Handle("model", "fw_model_load", engine(paths), os.fsencode(path)), paths)

    @classmethod
    def from_bytes(cls, content: bytes, plugins: Iterable[PathLike] = ()) -> "Model":
        paths = plugin_paths(plugins)
        return cls(Handle("model", "fw_model_from_bytes", engine(paths), String.of(content)), paths)

    def save(self, path: PathLike) -> None:
        call("fw_model_save", self._handle, os.fsencode(path))

    def to_bytes(self) -> bytes:
        return fetch_bytes("fw_model_to_bytes", self._handle)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bytes, (self.to_bytes(), self._plugins)

    def describe(self, *, learned: bool = True) -> Json:
        """What `foldwise show --json` prints; without `learned`, no coefficients."""
        return dict(fetch_json("fw_model_describe", self._handle, learned))

    def predict(self, data: Any, *, csv: Mapping[str, Any] | None = None) -> NDArray[Any]:
        values = self._respond(data, csv, _VALUES, 1)[:, 0]
        return values if self.classes is None else self.classes[values.astype(np.intp)]

    def predict_values(self, data: Any, *, csv: Mapping[str, Any] | None = None) -> NDArray[Any]:
        """Numbers, or positions in `classes`."""
        return self._respond(data, csv, _VALUES, 1)[:, 0]

    def predict_proba(self, data: Any, *, csv: Mapping[str, Any] | None = None) -> NDArray[Any]:
        """One column for each of `classes`."""
        return self._respond(data, csv, _PROBA, self._class_count())

    def decision_function(self, data: Any, *, csv: Mapping[str, Any] | None = None) -> NDArray[Any]:
        """One column for each of `classes`; with two, one value, positive for the second."""
        if self._class_count() == 2:
            return self._respond(data, csv, _DECISION, 1)[:, 0]
        return self._respond(data, csv, _DECISION, self._class_count())

    def predict_file(
        self,
        input_path: PathLike,
        output_path: PathLike,
        *,
        proba: bool = False,
        keep: Iterable[str] = (),
        csv: Mapping[str, Any] | None = None,
    ) -> None:
        """Writes the CSV text of `foldwise predict` for a file of any size, in bounded memory.

        The file at `output_path` is replaced only if every row has been predicted.
        """
        options = {"proba": proba, "keep": [keep] if isinstance(keep, str) else list(keep)}
        reported = fetch_json(
            "fw_model_predict_file",
            self._handle,
            os.fsencode(input_path),
            to_json(dict(csv or {})),
            to_json(options),
            os.fsencode(output_path),
        )
        for warning in reported:
            warnings.warn(warning["message"], stacklevel=2)

    def _class_count(self) -> int:
        return 0 if self.classes is None else len(self.classes)

    def _respond(
        self, data: Any, csv: Mapping[str, Any] | None, response: int, width: int
    ) -> NDArray[np.float64]:
        source = data if isinstance(data, Table) else create_table(data, csv, self.columns)
        match source:
            case StreamTable(parts=[]):
                return self._predict_stream(source.stream, response, width)
            case MemoryTable(rows=1, parts=[Numbers() as row]) if self._reads_numbers:
                return self._respond_to_row(row, response, width)
            case MemoryTable():
                source = source.encode_strings()
        table = source.open(engine(self._plugins))
        if isinstance(source, CsvTable):
            for warning in fetch_json("fw_table_warnings", table):
                warnings.warn(warning["message"], stacklevel=3)
        out = np.empty((library().fw_table_rows(table), width))
        call("fw_model_predict", self._handle, table, response, address(out), out.size)
        return out

    def _predict_stream(
        self, stream: ArrowStream, response: int, width: int
    ) -> NDArray[np.float64]:
        """Holds one record batch at a time."""
        capsule = stream.__arrow_c_stream__()
        arguments = (self._handle, get_stream_pointer(capsule), response)
        predictor = Handle("arrow_predictor", "fw_arrow_predictor_create", *arguments)
        values, row_count = ctypes.c_void_p(), ctypes.c_size_t()
        blocks = [np.empty((0, width))]
        while True:
            call(
                "fw_arrow_predictor_next", predictor, ctypes.byref(values), ctypes.byref(row_count)
            )
            if row_count.value == 0:
                return blocks[1] if len(blocks) == 2 else np.concatenate(blocks)
            blocks.append(np.empty((row_count.value, width)))
            ctypes.memmove(address(blocks[-1]), values, blocks[-1].nbytes)

    def _respond_to_row(self, row: Numbers, response: int, width: int) -> NDArray[np.float64]:
        """Making a table of one row would take longer than the prediction."""
        names = tuple(row.names)
        bound = self._bound
        if bound is None or bound[0] != names:
            arguments = (self._handle, c_names(names), len(names))
            bound = self._bound = names, Handle("binding", "fw_binding_create", *arguments)
        # An fw_cell is a number and the two words of a string.
        cells, out = np.zeros((len(names), 3)), np.empty((1, width))
        cells[:, 0] = row.values
        call("fw_binding_predict", bound[1], address(cells), response, address(out), width)
        return out
