"""Finds the type of a Python column's values, whichever other rows it has.

It keeps each value exact. The library alone turns values into levels, numbers and dates.
"""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrow import ArrowColumn
from ._library import InputError, Status
from ._parts import Numbers, Part, Unreadable, Words

_MAX_EXACT_INTEGER = 2**53
_NUMBER_TYPES = (Real, Decimal, np.bool_)

#: Each row's index among the values, or -1 if it is missing.
Codes = NDArray[Any]
Values = NDArray[Any] | list[str]


def bad_data(message: str) -> InputError:
    return InputError(Status.BAD_DATA, message)


def is_category(column: Any) -> bool:
    """Whether a pandas, polars or Arrow column is declared categorical."""
    kind = str(column.dtype if hasattr(column, "dtype") else getattr(column, "type", ""))
    return kind.lower().startswith(("categor", "enum", "dictionary"))


def as_array(data: Any) -> NDArray[Any]:
    """Strings stay objects: NumPy would pad each to the longest, and spell numbers beside them."""
    if isinstance(data, list | tuple):
        cells = np.array(data, object)
        words = any(issubclass(kind, str) for kind in set(map(type, cells.flat)))
        return cells if words else np.asarray(data)
    if hasattr(data, "to_pylist"):
        try:
            # The nulls of an Arrow dictionary would come out as one of its values.
            return np.asarray(data.cast(data.type.value_type) if is_category(data) else data)
        except NotImplementedError:  # pyarrow cannot cast a dictionary of string views
            return as_array(data.to_pylist())
    return np.asarray(data.to_numpy() if hasattr(data, "to_numpy") else data)


def _is_missing(value: Any) -> bool:
    if isinstance(value, float | np.floating | Decimal | np.datetime64 | np.timedelta64):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _factorize(column: Any, none_as: str | None = None) -> tuple[Codes, list[Any]]:
    """Returns the distinct values that are not missing. Among strings, None may be `none_as`."""
    # pandas is quicker on its own types, but in an object column it cannot tell None from NaN.
    if hasattr(column, "factorize") and column.dtype != object:
        codes, found = column.factorize()
        values = found.tolist()
    else:
        cells = as_array(column).tolist()
        index = {value: code for code, value in enumerate(dict.fromkeys(cells))}
        codes, values = np.fromiter(map(index.__getitem__, cells), np.intp, len(cells)), list(index)
    present = [i for i, value in enumerate(values) if type(value) is str or not _is_missing(value)]
    if none_as is not None and present and all(isinstance(values[i], str) for i in present):
        for i in (i for i, value in enumerate(values) if value is None):
            values[i] = none_as
            present.append(i)
    renumbered = np.full(len(values) + 1, -1)
    renumbered[present] = np.arange(len(present))
    return renumbered[codes], [values[i] for i in present]


def _to_utc(value: Any) -> np.datetime64:
    value = getattr(value, "start_time", value)  # of a pandas Period
    offset = value.utcoffset() if getattr(value, "tzinfo", None) else None
    return np.datetime64(value if offset is None else value.replace(tzinfo=None) - offset, "us")


def _to_duration(value: Any) -> np.timedelta64:
    if isinstance(value, time):
        value = datetime.combine(date.min, value, tzinfo=None) - datetime.min
    return np.timedelta64(value, "us")


def _format_exactly(value: Any) -> str:
    is_integer = isinstance(value, Integral | np.bool_) or (
        isinstance(value, Decimal) and value.is_finite() and value == value.to_integral_value()
    )
    return str(int(value) if is_integer else value)


def _convert_numbers(values: list[Any], types: set[type]) -> Values:
    numbers = np.array(values)
    if numbers.dtype.kind in "biu" or all(issubclass(t, float | np.floating) for t in types):
        return numbers
    if any(abs(value) >= _MAX_EXACT_INTEGER for value in values):
        return list(map(_format_exactly, values))
    return numbers.astype(np.float64)


def _convert_objects(name: str, values: list[Any]) -> Values:
    types = set(map(type, values))

    def all_are(*bases: type, pandas_type: str = "") -> bool:
        return all(issubclass(t, bases) or t.__name__ == pandas_type for t in types)

    if not types:
        return np.empty(0)
    if all_are(str):
        return values
    if all_are(pandas_type="Interval"):
        return list(map(str, values))
    if all_are(date, np.datetime64, pandas_type="Period"):
        return np.array(list(map(_to_utc, values)))
    if all_are(time) or all_are(timedelta, np.timedelta64):
        return np.array(list(map(_to_duration, values)))
    if all_are(*_NUMBER_TYPES):
        return _convert_numbers(values, types)
    found = " and ".join(sorted(t.__name__ for t in types))
    raise bad_data(f'the column "{name}" holds {found}; make it all numbers, strings or dates')


def _to_exact_array(column: Any) -> NDArray[Any]:
    """Like as_array, but gives objects where conversion to float64 would change a value."""
    array = as_array(column)
    if array.dtype != np.float64 or isinstance(getattr(column, "dtype", None), np.dtype):
        return array
    is_list = isinstance(column, list | tuple)
    has_other_types = is_list and not set(map(type, column)) <= {int, float, np.float64}
    if not has_other_types and not (np.abs(array) >= _MAX_EXACT_INTEGER).any():
        return array
    for method in ("to_pylist", "to_list"):
        if hasattr(column, method):
            return np.array(getattr(column, method)(), object)
    return np.array(column, object)


def _check_array(name: str, array: NDArray[Any], kinds: str) -> None:
    if array.ndim != 1 or array.dtype.kind not in kinds:
        raise bad_data(f'the column "{name}" holds {array.dtype} in {array.ndim} dimensions')


def _check_shape(name: str, column: Any) -> None:
    if getattr(column, "ndim", 1) != 1:
        raise bad_data(f'the column "{name}" has the shape {column.shape}, not one value a row')


def _extract_values(name: str, column: Any) -> tuple[Codes | None, Values]:
    """Returns typed values. Without codes, there is one value for each row."""
    _check_shape(name, column)
    dtype = getattr(column, "dtype", None)
    kind = getattr(dtype, "kind", None)
    stored = getattr(column, "array", column)  # a pandas extension array
    if hasattr(stored, "categories"):
        if stored.categories.inferred_type in ("mixed", "mixed-integer"):
            return stored.codes, list(map(str, stored.categories))
        codes, values = _extract_values(name, stored.categories)
        return stored.codes if codes is None else np.append(codes, -1)[stored.codes], values
    if hasattr(stored, "to_timestamp"):
        return None, stored.to_timestamp().to_numpy()
    if getattr(dtype, "tz", None) is not None:
        return None, stored.tz_convert(None).to_numpy()
    if kind in ("b", "i", "u") and hasattr(dtype, "numpy_dtype"):
        codes = np.where(stored.isna(), -1, np.arange(len(stored)))
        return codes, stored.to_numpy(
            stored.dtype.numpy_dtype, na_value=False if kind == "b" else 0
        )
    if kind != "O":
        column = _to_exact_array(column)
        _check_array(name, column, "biufMmOUT")
        if column.dtype.kind not in "OUT":
            return None, column
    codes, objects = _factorize(column)
    return codes, _convert_objects(name, objects)


def convert_column(name: str, column: Any, *, category: bool = False) -> Part:
    """Never fails on the column's contents, since a column that is not used may hold anything."""
    try:
        codes, values = _extract_values(name, column)
    except InputError as error:
        return Unreadable(name, str(error))
    except (TypeError, ValueError, ArithmeticError, NotImplementedError) as error:
        remedy = "make it all numbers, strings or dates"
        return Unreadable(name, f'the column "{name}" cannot be read ({error}); {remedy}')
    if isinstance(values, list):
        assert codes is not None
        return Words(name, codes, values, category)
    if category:
        codes = np.arange(len(values)) if codes is None else codes
        return ArrowColumn(name, codes, codes >= 0, dictionary=values)
    valid = None
    if codes is not None:
        if values.dtype.kind == "f":
            values = np.append(values, values.dtype.type(np.nan))
        elif (codes < 0).any():
            valid = codes >= 0
        values = values[codes]
    if valid is None and values.dtype.kind in "biuf":
        return Numbers([name], values)
    return ArrowColumn(name, values, valid)


def read_column(name: str, column: Any, none_as: str | None = None) -> Numbers | Words:
    """Numbers or strings, as NumPy presents them. Among strings, None is missing or `none_as`."""
    _check_shape(name, column)
    if getattr(getattr(column, "dtype", None), "kind", None) != "O":
        column = as_array(column)
        _check_array(name, column, "biufMOUT")
        if column.dtype.kind in "biuf":
            return Numbers([name], column)
        if column.dtype.kind == "M":
            raise bad_data(f'the column "{name}" holds dates')
    codes, values = _factorize(column, none_as)
    types = set(map(type, values))
    if types and all(issubclass(t, str) for t in types):
        return Words(name, codes, values, category=False)
    if not all(issubclass(t, _NUMBER_TYPES) for t in types):
        found = " and ".join(sorted(t.__name__ for t in types))
        found = "dates" if all(issubclass(t, date) for t in types) else found
        raise bad_data(f'the column "{name}" holds {found}')
    exact = len(values) > 0 and codes.min() >= 0
    numbers = np.array(values) if exact else np.array([*values, np.nan], np.float64)
    return Numbers([name], numbers[codes])
