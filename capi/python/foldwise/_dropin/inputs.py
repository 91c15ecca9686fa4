"""Tracks the properties of each step's input that change what scikit-learn computes.

The library converts every number to float64 and has one kind of missing value. scikit-learn keeps
float32, compares integers exactly, distinguishes None from NaN, and skips a sparse matrix's zeros.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._table import as_array
from .dataset import Dataset

_MAX_EXACT_INTEGER = 2**53
# NumPy's, pandas', Arrow's and polars' names. Only in polars is a "categorical" always strings.
_STRING_DTYPE_PREFIXES = ("<u", "str", "large_str", "enum", "categorical")
_SPARSE_PRODUCERS = {"CountVectorizer", "TfidfTransformer", "TfidfVectorizer"}
_DENSE_PRODUCERS = {"PCA", "TruncatedSVD"}
# These can copy cells to their output without a conversion to floating point.
_CELL_PRESERVING = {"SelectKBest", "SimpleImputer", "VarianceThreshold"}


class Layout(Enum):
    TABLE = auto()  # X itself
    SERIES = auto()  # one column, in one dimension
    MATRIX = auto()  # anything else


def _get_dtype_name(column: Any) -> str:
    return str(column.dtype if hasattr(column, "dtype") else getattr(column, "type", "")).lower()


def _get_values(column: Any) -> NDArray[Any]:
    """Returns the stored cells of a column or matrix."""
    if not hasattr(column, "tocsr"):
        return as_array(column)
    return np.asarray((column if column.format == "csc" else column.tocsr()).data)


def _is_float32(column: Any) -> bool:
    """Whether it is float32 and not nullable, so that scikit-learn's validation keeps it so."""
    return isinstance(getattr(column, "dtype", None), np.dtype) and column.dtype == np.float32


@dataclass(frozen=True)
class StepInput:
    layout: Layout
    data: Dataset
    #: The columns of X whose cells may be in the input without a conversion to floating point.
    sources: Sequence[int]
    #: Whether the input is exactly these columns.
    is_untransformed: bool
    may_be_sparse: bool
    #: Whether an earlier step may have returned float32.
    has_float32_output: bool

    @classmethod
    def select_columns(cls, data: Dataset, positions: Sequence[int], layout: Layout) -> Self:
        """Describes columns of X itself."""
        columns = data.get_columns(positions)
        sparse = any(
            hasattr(column, "tocsr") or _get_dtype_name(column).startswith("sparse")
            for column in columns
        )
        return cls(layout, data, positions, True, sparse, False)

    def select_column(self, position: int) -> Self:
        """Describes one column of the input, or all if its source is unknown."""
        is_known = self.is_untransformed and position < len(self.sources)
        return replace(self, sources=[self.sources[position]]) if is_known else self

    def describe_output(self, name: str, params: dict[str, Any]) -> Self:
        """Describes what the transformer of this class name and parameters returns."""
        is_sparse = self.may_be_sparse and name not in _DENSE_PRODUCERS
        if name == "OneHotEncoder":
            is_sparse = bool(params["sparse_output"])
        is_float32 = self.may_be_float32 and name != "TargetEncoder"
        if params.get("dtype") is not None:
            is_float32 = np.dtype(params["dtype"]) == np.float32
        return replace(
            self,
            layout=Layout.MATRIX,
            sources=self.sources if name in _CELL_PRESERVING else (),
            is_untransformed=False,
            may_be_sparse=is_sparse
            or name in _SPARSE_PRODUCERS
            or params.get("encode") == "onehot",
            has_float32_output=is_float32,
        )

    def concatenate(self, outputs: Sequence[Self]) -> Self:
        """Describes the concatenated outputs of branches that were given this input."""
        return replace(
            self,
            layout=Layout.MATRIX,
            sources=sorted({position for output in outputs for position in output.sources}),
            is_untransformed=False,
            may_be_sparse=any(output.may_be_sparse for output in outputs),
            has_float32_output=any(output.may_be_float32 for output in outputs),
        )

    def _iterate_non_string_values(self) -> Iterator[NDArray[Any]]:
        for column in self.data.get_columns(self.sources):
            if _get_dtype_name(column).startswith(_STRING_DTYPE_PREFIXES):
                continue
            values = _get_values(column)
            if values.dtype != object or not isinstance(next(iter(values), None), str):
                yield values

    @cached_property
    def float_types(self) -> set[type]:
        """The scalar types of the floating-point sources."""
        dtypes = (values.dtype for values in self._iterate_non_string_values())
        return {dtype.type for dtype in dtypes if dtype.kind == "f"}

    @property
    def may_be_float32(self) -> bool:
        return self.has_float32_output or np.float32 in self.float_types

    @cached_property
    def is_float32(self) -> bool:
        return self.is_untransformed and all(map(_is_float32, self.data.get_columns(self.sources)))

    @cached_property
    def has_integer_dtype(self) -> bool:
        return any(values.dtype.kind in "biu" for values in self._iterate_non_string_values())

    @cached_property
    def has_large_integers(self) -> bool:
        """Whether a source has an integer that float64 may merge with its neighbour."""
        for values in self._iterate_non_string_values():
            if values.dtype == object:
                integers = [int(cell) for cell in values.flat if isinstance(cell, Integral)]
            elif values.dtype.kind in "iu" and values.size:
                integers = [int(values.min()), int(values.max())]
            else:
                continue
            if any(abs(integer) >= _MAX_EXACT_INTEGER for integer in integers):
                return True
        return False

    @cached_property
    def has_none_among_numbers(self) -> bool:
        """Whether a source has None, and booleans or numbers instead of strings."""
        objects = (values for values in self._iterate_non_string_values() if values.dtype == object)
        cell_types = (set(map(type, values.flat)) for values in objects)
        return any(type(None) in types and str not in types for types in cell_types)

    @cached_property
    def has_nan(self) -> bool:
        """Whether a source has NaN or pandas.NA."""
        for values in map(_get_values, self.data.get_columns(self.sources)):
            if values.dtype.kind == "f" and np.isnan(values).any():
                return True
            if values.dtype == object and any(map(_is_nan_cell, values.flat)):
                return True
        return False


def _is_nan_cell(cell: Any) -> bool:
    return type(cell).__name__ == "NAType" or (
        isinstance(cell, float | np.floating) and cell != cell
    )
