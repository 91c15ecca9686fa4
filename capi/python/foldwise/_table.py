"""Describes a table so that it can be pickled, and builds the library's table from that."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrow import ArrowColumn, ArrowStream, get_stream_pointer, has_arrow_stream
from ._columns import as_array, bad_data, convert_column, is_category, read_column
from ._library import Handle, Json, String, library, to_json
from ._parts import ELEMENTS, KeepSpelling, Numbers, Part, Sparse, Unreadable, Words

__all__ = [
    "CsvTable",
    "KeepSpelling",
    "MemoryTable",
    "Numbers",
    "Part",
    "Sparse",
    "StreamTable",
    "Table",
    "Words",
    "as_array",
    "frame_block",
    "frame_columns",
    "is_category",
    "matrix_names",
    "memory_table",
    "read_column",
    "create_table",
]


@lru_cache(16)
def matrix_names(width: int) -> tuple[str, ...]:
    return tuple(f"x{i}" for i in range(width))


@dataclass
class MemoryTable:
    """Every part has `rows` rows."""

    rows: int
    parts: list[Part]

    def portable(self) -> "MemoryTable":
        return self

    def encode_strings(self) -> "MemoryTable":
        """For a model, which knows each column's type: strings as codes, which need no hashing."""
        parts = [replace(p, category=True) if isinstance(p, Words) else p for p in self.parts]
        return replace(self, parts=parts)

    def add_column(self, name: str, column: Any, *, category: bool = False) -> None:
        if len(column) != self.rows:
            raise bad_data(f'the column "{name}" has {len(column)} rows, not {self.rows}')
        self.parts.append(convert_column(name, column, category=category))

    def get_names(self) -> set[str]:
        names = {p.name for p in self.parts if isinstance(p, Words | ArrowColumn | Unreadable)}
        return names.union(*(part.names for part in self.parts if isinstance(part, Numbers)))

    def add_role(self, name: str, column: Any) -> str:
        """Adds the target, weights or groups, under a name that no feature has, and gives it."""
        taken = self.get_names()
        while name in taken:
            name += "_"
        self.add_column(name, column)
        return name

    def create_builder(self) -> Handle:
        return Handle("builder", "fw_builder_create", self.rows)

    def open(self, engine: Handle) -> Handle:
        builder = self.create_builder()
        for part in self.parts:
            part.add_to(builder)
        table = Handle("table", "fw_builder_finish", builder)
        table.lent = builder.lent
        return table


@dataclass
class StreamTable(MemoryTable):
    """An Arrow stream's columns, then `parts`. `rows` is that of the parts, or 0 without any."""

    stream: ArrowStream

    def portable(self) -> "StreamTable":
        """Reads a stream that is not a frame, since it may not be picklable or readable twice."""
        if frame_columns(self.stream.source) is not None:
            return self
        try:
            import pyarrow
        except ImportError:
            raise TypeError(
                "executor= needs pyarrow to copy an Arrow stream; install it, or pass a frame"
            ) from None
        return replace(self, stream=ArrowStream(pyarrow.table(self.stream)))

    def add_column(self, name: str, column: Any, *, category: bool = False) -> None:
        self.rows = self.rows or len(column)
        super().add_column(name, column, category=category)

    def get_names(self) -> set[str]:
        return super().get_names().union(self.stream.column_names)

    def create_builder(self) -> Handle:
        capsule = self.stream.__arrow_c_stream__()
        builder = Handle("builder", "fw_builder_from_arrow_stream", get_stream_pointer(capsule))
        row_count = library().fw_builder_row_count(builder)
        if row_count != self.rows and (names := super().get_names()):
            raise bad_data(f'the column "{min(names)}" has {self.rows} rows, not {row_count}')
        return builder


@dataclass
class CsvTable:
    path: str
    options: Json = field(default_factory=dict)
    content: bytes | None = None

    def portable(self) -> "CsvTable":
        """The same table for a process that may not see the file."""
        return replace(self, content=Path(self.path).read_bytes())

    def open(self, engine: Handle) -> Handle:
        options = to_json(self.options)
        if self.content is None:
            return Handle("table", "fw_table_read_csv", engine, os.fsencode(self.path), options)
        return Handle("table", "fw_table_parse_csv", engine, String.of(self.content), options)


Table = MemoryTable | CsvTable


def frame_columns(data: Any) -> list[tuple[str, Any]] | None:
    """The columns of a pandas, polars or Arrow frame or of a mapping; None for anything else."""
    if hasattr(data, "tocsr"):
        return None
    if isinstance(data, Mapping) or (hasattr(data, "iloc") and data.ndim == 2):
        return [(str(name), column) for name, column in data.items()]
    if hasattr(data, "column_names"):
        return list(zip(data.column_names, data.columns, strict=True))
    if hasattr(data, "get_columns"):
        return [(column.name, column) for column in data.get_columns()]
    return None


def frame_block(data: Any) -> NDArray[Any] | None:
    """A short pandas frame of one type of number, as a matrix.

    Taking out a column costs about as much as copying 20,000 numbers.
    """
    if not hasattr(data, "iloc") or data.ndim != 2 or len(data) > 20_000:
        return None
    kinds = set(data.dtypes.to_numpy())
    alike = len(kinds) == 1 and kinds.pop() in ELEMENTS
    return np.asarray(data.to_numpy()) if alike else None


def memory_table(data: Any, names: Sequence[str] | None = None) -> MemoryTable:
    """A user's frame or matrix. A matrix's columns are x0, x1 and so on; `names` overrides any."""
    if hasattr(data, "tocsr"):
        return MemoryTable(data.shape[0], [Sparse(data)])
    if has_arrow_stream(data):
        stream = ArrowStream(data)
        # A frame is renamed column by column. Any other stream keeps its names.
        if names is None or list(names) == stream.column_names or frame_columns(data) is None:
            return StreamTable(0, [], stream)
    if (block := frame_block(data)) is not None:
        return MemoryTable(
            len(block), [Numbers(names or [*map(str, data.columns.tolist())], block)]
        )
    columns = frame_columns(data)
    if columns is None:
        matrix = as_array(data)
        if matrix.ndim != 2:
            raise bad_data(f"a table has two dimensions, not {matrix.ndim}. Reshape your data")
        names = names or matrix_names(matrix.shape[1])
        if matrix.dtype.kind in "biuf":
            return MemoryTable(len(matrix), [Numbers(names, matrix)])
        columns = list(zip(names, matrix.T, strict=True))
    table = MemoryTable(len(columns[0][1]) if columns else 0, [])
    for i, (name, column) in enumerate(columns):
        table.add_column(names[i] if names else name, column, category=is_category(column))
    return table


def create_table(data: Any, csv: Mapping[str, Any] | None, expected_names: list[str]) -> Table:
    if isinstance(data, str | os.PathLike):
        return CsvTable(os.fspath(data), {"expected_names": expected_names, **(csv or {})})
    if csv:
        raise TypeError("csv= applies only to a path")
    return memory_table(data)
