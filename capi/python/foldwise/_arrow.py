"""Passes data to the library through the Arrow C interfaces, without importing Arrow."""

import ctypes
from collections.abc import Sequence
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int, c_int64, c_void_p
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import Error, Handle, Status, call

_Release = CFUNCTYPE(None, c_void_p)
# The library rejects a struct whose `release` is NULL, and never calls that of a lent one.
_NO_RELEASE = _Release(lambda _: None)
_get_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _Schema(ctypes.Structure):
    """struct ArrowSchema."""


class _Array(ctypes.Structure):
    """struct ArrowArray."""


_Schema._fields_ = [
    *((name, c_char_p) for name in ("format", "name", "metadata")),
    *((name, c_int64) for name in ("flags", "n_children")),
    ("children", POINTER(POINTER(_Schema))),
    ("dictionary", POINTER(_Schema)),
    ("release", _Release),
    ("private_data", c_void_p),
]
_Array._fields_ = [
    *((name, c_int64) for name in ("length", "null_count", "offset", "n_buffers", "n_children")),
    ("buffers", POINTER(c_void_p)),
    ("children", POINTER(POINTER(_Array))),
    ("dictionary", POINTER(_Array)),
    ("release", _Release),
    ("private_data", c_void_p),
]


class _Stream(ctypes.Structure):
    """struct ArrowArrayStream."""

    _fields_ = [
        ("get_schema", CFUNCTYPE(c_int, c_void_p, c_void_p)),
        ("get_next", c_void_p),
        ("get_last_error", CFUNCTYPE(c_char_p, c_void_p)),
        ("release", _Release),
        ("private_data", c_void_p),
    ]


def has_arrow_stream(data: Any) -> bool:
    """False for pandas, whose export needs pyarrow, adds the index and fails on mixed columns."""
    return hasattr(type(data), "__arrow_c_stream__") and not hasattr(data, "iloc")


def get_stream_pointer(capsule: object) -> c_void_p:
    """The ArrowArrayStream in `capsule`, which releases it when it is garbage-collected."""
    return c_void_p(_get_capsule_pointer(capsule, b"arrow_array_stream"))


class ArrowStream:
    """An object with `__arrow_c_stream__`. Some can be exported only once."""

    def __init__(self, source: Any) -> None:
        self.source = source
        #: The export whose schema was read, until its batches are.
        self._unread_capsules: list[object] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return ArrowStream, (self.source,)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        try:
            return self._unread_capsules.pop()
        except IndexError:
            return self.source.__arrow_c_stream__()

    @cached_property
    def column_names(self) -> list[str]:
        capsule = self.__arrow_c_stream__()
        self._unread_capsules.append(capsule)
        pointer, schema = get_stream_pointer(capsule), _Schema()
        stream = ctypes.cast(pointer, POINTER(_Stream)).contents
        if stream.get_schema(pointer, byref(schema)) != 0:
            cause = (stream.get_last_error(pointer) or b"").decode(errors="replace")
            raise Error(Status.IO_ERROR, f"the Arrow stream's get_schema failed: {cause}")
        names = [schema.children[i].contents.name or b"" for i in range(schema.n_children)]
        schema.release(byref(schema))
        return [name.decode(errors="replace") for name in names]


def _create_structs(
    arrow_format: str, length: int, buffers: Sequence[NDArray[Any] | None]
) -> tuple[_Schema, _Array]:
    addresses = [None if buffer is None else buffer.ctypes.data for buffer in buffers]
    array = _Array(length, -1, 0, len(buffers), release=_NO_RELEASE)
    array.buffers = (c_void_p * len(buffers))(*addresses)
    array.owners = buffers
    return _Schema(arrow_format.encode(), release=_NO_RELEASE), array


def _export_values(values: NDArray[Any], valid: NDArray[np.bool_] | None) -> tuple[_Schema, _Array]:
    """Describes booleans, numbers, datetime64 or timedelta64. NaT is null."""
    kind = values.dtype.kind
    data: NDArray[Any]
    if kind in "Mm":
        unit = np.datetime_data(values.dtype)[0]
        if unit not in ("ms", "us", "ns"):
            unit = "ns" if unit in ("ps", "fs", "as") else "s"
        data = np.ascontiguousarray(values.astype(f"{kind}8[{unit}]", copy=False))
        arrow_format = f"ts{unit[0]}:" if kind == "M" else f"tD{unit[0]}"
        valid = ~np.isnat(data) if valid is None else valid & ~np.isnat(data)
    elif kind == "b":
        arrow_format, data = "b", np.packbits(values, bitorder="little")
    else:
        float_layout = ("f", "f4") if values.dtype == np.float32 else ("g", "f8")
        arrow_format, dtype = {"i": ("l", "i8"), "u": ("L", "u8"), "f": float_layout}[kind]
        data = np.ascontiguousarray(values, dtype)
    bitmap = None if valid is None else np.packbits(valid, bitorder="little")
    return _create_structs(arrow_format, len(values), [bitmap, data])


@dataclass
class ArrowColumn:
    """Typed values that the library converts as it does any Arrow column.

    `valid` is false where a row is missing. With a `dictionary`, `values` are indices into it.
    """

    name: str
    values: NDArray[Any]
    valid: NDArray[np.bool_] | None = None
    dictionary: NDArray[Any] | None = None

    def add_to(self, builder: Handle) -> None:
        field, column = _export_values(self.values, self.valid)
        field.name = self.name.encode()
        entries = () if self.dictionary is None else _export_values(self.dictionary, None)
        if entries:
            field.dictionary, column.dictionary = map(ctypes.pointer, entries)
        schema, batch = _create_structs("+s", len(self.values), [None])
        schema.n_children = batch.n_children = 1
        schema.children = ctypes.pointer(ctypes.pointer(field))
        batch.children = ctypes.pointer(ctypes.pointer(column))
        call("fw_builder_add_arrow", builder, byref(schema), byref(batch))
