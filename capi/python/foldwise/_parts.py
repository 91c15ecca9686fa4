"""The parts of a table in memory. Each can be pickled, and adds itself to a builder."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrow import ArrowColumn
from ._library import Handle, String, call

ELEMENTS = {np.dtype(name): element for element, name in enumerate(["f8", "f4", "i8", "u8", "?"])}


def address(array: NDArray[Any]) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


@lru_cache(256)
def c_names(names: tuple[str, ...]) -> Any:
    """Kept, since encoding a wide matrix's names takes longer than predicting on it."""
    return (ctypes.c_char_p * len(names))(*(name.encode() for name in names))


@dataclass
class Numbers:
    """A matrix, or one column, which the table borrows."""

    names: Sequence[str]
    values: NDArray[Any]

    def add_to(self, builder: Handle) -> None:
        values = self.values if self.values.ndim == 2 else self.values[:, np.newaxis]
        if values.dtype not in ELEMENTS:
            values = values.astype(np.int64 if values.dtype.kind in "iu" else np.float64)
        builder.lent.append(values)
        layout = (ELEMENTS[values.dtype], address(values), values.shape[1], *values.strides)
        call("fw_builder_add_matrix", builder, c_names(tuple(self.names)), *layout, True)


@dataclass
class Words:
    """Indices into `levels`, -1 where missing. Unless it is a `category`, its kind is inferred."""

    name: str
    codes: NDArray[Any]
    levels: list[str]
    category: bool

    def add_to(self, builder: Handle) -> None:
        # The library rejects a lone surrogate, but only if the column is used.
        encoded = [level.encode(errors="surrogatepass") for level in self.levels]
        text = String.of(b"".join(encoded))
        # An array of fw_string. The extra one at its end, which -1 selects, is missing.
        strings = np.zeros((len(encoded) + 1, 2), np.uintp)
        lengths = np.fromiter(map(len, encoded), np.uintp, len(encoded))
        strings[:-1, 0] = text.data + np.cumsum(lengths) - lengths
        strings[:-1, 1] = lengths
        name = self.name.encode()
        if self.category:
            codes = np.ascontiguousarray(self.codes, np.int32)
            levels = (address(strings), len(encoded))
            call("fw_builder_add_codes", builder, name, address(codes), *levels)
        else:
            cells = strings[self.codes]
            call("fw_builder_add_strings", builder, name, address(cells))


@dataclass
class Sparse:
    matrix: Any

    def add_to(self, builder: Handle) -> None:
        csr = self.matrix.tocsr()
        arrays: list[NDArray[Any]] = [
            np.ascontiguousarray(csr.indptr, np.int64),
            np.ascontiguousarray(csr.indices, np.int32),
            np.ascontiguousarray(csr.data, np.float64),
        ]
        builder.lent += arrays
        call("fw_builder_lend_csr", builder, csr.shape[1], *map(address, arrays))


class KeepSpelling:
    """The words that follow are taken as they are: "?" is not missing, and "1.0" is not "1"."""

    def add_to(self, builder: Handle) -> None:
        call("fw_builder_keep_spelling", builder)


@dataclass
class Unreadable:
    """A column that could not be converted. `message` is the error if its values are needed."""

    name: str
    message: str

    def add_to(self, builder: Handle) -> None:
        message = self.message.encode(errors="replace")
        call("fw_builder_add_unreadable", builder, self.name.encode(), message)


Part = Numbers | Words | ArrowColumn | Unreadable | Sparse | KeepSpelling
