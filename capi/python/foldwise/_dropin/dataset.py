"""Presents X and y to the library so that it sees what scikit-learn's estimators would."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.compose import make_column_selector
from sklearn.utils.multiclass import type_of_target

from .._table import (
    KeepSpelling,
    MemoryTable,
    Numbers,
    Part,
    Sparse,
    Words,
    as_array,
    frame_block,
    frame_columns,
    is_category,
    read_column,
)

# To scikit-learn None and "" are categories, the last and the first, and only NaN is missing.
NONE_LEVEL = "\U0010ffff"
EMPTY_LEVEL = "\x01"
_CLASSES = ("binary", "multiclass")


class Unsupported(Exception):
    """Why some work is left to scikit-learn."""


class Rejected(Unsupported):
    """scikit-learn is expected to fail on it at once, and is left to say so in its own words."""


def _name(position: int) -> str:
    """The user's names could repeat, differ only in case, or not be strings at all."""
    return f"#{position}"


def _matrix(data: Any, name: str) -> Any:
    if hasattr(data, "tocsr"):
        return data
    if not isinstance(data, np.ndarray | list | tuple) and not hasattr(data, "to_numpy"):
        raise Unsupported(f"{name} is a {type(data).__name__}")
    try:
        return as_array(data)
    except ValueError as error:
        raise Unsupported(f"the rows of {name} differ in length") from error


def _resolve_columns(X: Any, column_count: int, key: Any) -> list[int]:
    """Returns the indices that a name, an index, a slice, a list of either or a mask selects."""
    is_slice = isinstance(key, slice)
    items: Any = [key.start, key.stop] if is_slice else [key] if np.isscalar(key) else list(key)
    if not any(isinstance(item, str) for item in items):
        return list(np.arange(column_count)[key if is_slice else items].tolist())
    names = list(getattr(X, "column_names" if hasattr(X, "num_rows") else "columns", ()))
    indices = {name: index for index, name in enumerate(names)}
    counts = Counter(names)
    for item in items:
        if not (isinstance(item, str) and counts[item] == 1) and not (is_slice and item is None):
            raise ValueError(f"{item!r} is not the name of exactly one column of X")
    if not is_slice:
        return [indices[name] for name in items]
    if key.step is not None:
        raise ValueError("a slice of column names has a step")
    return list(range(indices.get(key.start, 0), indices.get(key.stop, column_count - 1) + 1))


class Dataset:
    """Only the columns that some candidate uses are converted, so the others may hold anything."""

    def __init__(self, X: Any, y: Any) -> None:
        self._X, self._y = X, y
        self._block: Numbers | Sparse | None = None
        self._alike = frame_block(X)
        self._columns = (frame_columns(X) or []) if self._alike is None else []
        self.flat = False
        if self._alike is not None:
            self.rows, self.width = self._alike.shape
        elif self._columns:
            self.rows, self.width = len(self._columns[0][1]), len(self._columns)
        else:
            self._read_matrix(_matrix(X, "X"))
        self._used: set[int] = set()
        self._texts: set[int] = set()
        self._parts: dict[int, Part] = {}

    def _read_matrix(self, matrix: Any) -> None:
        sparse = hasattr(matrix, "tocsr")
        if matrix.ndim != 2 and (sparse or matrix.ndim != 1):
            raise Rejected(f"X has {matrix.ndim} dimensions")
        self.flat = matrix.ndim == 1
        self._X = matrix = matrix[:, np.newaxis] if self.flat else matrix
        self.rows, self.width = matrix.shape
        if matrix.dtype.kind in "biuf":
            self._block = Sparse(matrix) if sparse else Numbers(self._names(), matrix)
        elif sparse:
            raise Unsupported(f"X holds {matrix.dtype}")
        else:
            self._columns = [(str(i), column) for i, column in enumerate(matrix.T)]

    def _names(self) -> list[str]:
        return [_name(position) for position in range(self.width)]

    def positions(self, key: Any) -> list[int]:
        """The columns that one of ColumnTransformer's selections means."""
        if callable(key) and type(key) is not make_column_selector:
            raise Unsupported("columns are chosen by a function")
        try:
            return _resolve_columns(self._X, self.width, key(self._X) if callable(key) else key)
        except (ValueError, TypeError, IndexError) as error:
            raise Rejected(str(error)) from error

    def use(self, positions: Iterable[int] | None = None, *, text: bool = False) -> list[Any]:
        """Has these columns, or all, put in the table, and gives the spec's selector for them."""
        chosen = list(range(self.width) if positions is None else positions)
        self._used.update(chosen)
        self._texts.update(chosen if text else ())
        return chosen if self._block else list(map(_name, chosen))

    def get_columns(self, positions: Sequence[int]) -> list[Any]:
        """Returns X's own columns, or one matrix of them. A sparse matrix is returned whole."""
        if self._columns:
            return [self._columns[position][1] for position in positions]
        if not positions:
            return []
        matrix = self._X if self._alike is None else self._alike
        is_whole = positions == range(self.width) or isinstance(self._block, Sparse)
        return [matrix if is_whole else matrix[:, positions]]

    @cached_property
    def categorical(self) -> list[int]:
        return [i for i, (_, column) in enumerate(self._columns) if is_category(column)]

    @cached_property
    def _target(self) -> NDArray[Any]:
        y = _matrix(self._y, "y")
        if not isinstance(y, np.ndarray) or y.shape not in ((self.rows,), (self.rows, 1)):
            raise Unsupported("y is not one value a row")
        return y.ravel()

    @cached_property
    def discrete(self) -> bool:
        """Whether scikit-learn would take y for classes."""
        try:
            return self._target.dtype.kind in "biu" or type_of_target(self._target) in _CLASSES
        except (ValueError, TypeError) as error:
            raise Rejected(f"y cannot be read: {error}") from error

    @cached_property
    def _labels(self) -> tuple[dict[Any, int], NDArray[Any]]:
        # Sorting only the distinct labels is many times quicker when they are Python strings.
        words = self._words
        if words is None and not self.discrete:
            raise Rejected("y does not hold classes")
        labels = self._target if words is None else np.array(words.levels, object)
        classes, codes = np.unique(labels, return_inverse=True)
        ranks = {label: code for code, label in enumerate(classes.tolist())}
        return ranks, codes if words is None else codes[words.codes]

    @property
    def _words(self) -> Words | None:
        if self._target.dtype != object:
            return None
        try:
            part = read_column("y", self._target)
        except (ValueError, TypeError):
            return None
        return part if isinstance(part, Words) and part.codes.min() >= 0 else None

    @property
    def classes(self) -> dict[Any, int]:
        """The library is given each label's rank, so that no label's spelling matters."""
        return self._labels[0]

    @property
    def has_equidistant_labels(self) -> bool:
        """Whether the labels are numbers and a linear function of their ranks."""
        labels = list(self.classes)
        if not all(isinstance(label, int | float) for label in labels):
            return False
        return len({high - low for low, high in pairwise(labels)}) <= 1

    @property
    def rarest_class(self) -> int:
        """How many rows it has."""
        return int(np.bincount(self._labels[1], minlength=1).min())

    def get_class_index(self, label: Any) -> int:
        if not np.isscalar(label) or label not in self.classes:
            raise Rejected(f"{label!r} is not a class of y")
        return self.classes[label]

    def _values(self) -> NDArray[Any]:
        if self._target.dtype.kind not in "biuf" or not np.isfinite(self._target).all():
            raise Rejected("y does not hold finite numbers")
        return self._target

    def _part(self, position: int) -> Part:
        name, column = self._columns[position]
        try:
            part = read_column(name, column, NONE_LEVEL)
            if isinstance(part, Words):
                "".join(part.levels).encode()
        except (ValueError, TypeError) as error:
            raise Unsupported(str(error)) from error
        if isinstance(part, Numbers):
            return replace(part, names=[_name(position)])
        if not isinstance(part, Words):
            raise Unsupported(f'the column "{name}" holds dates')
        empty = "" if position in self._texts else EMPTY_LEVEL
        return Words(_name(position), part.codes, [s or empty for s in part.levels], category=True)

    def table(self, classify: bool) -> MemoryTable:
        """The used columns, and y under the name "target"."""
        target = Numbers(["target"], self._labels[1] if classify else self._values())
        if self._block:
            return MemoryTable(self.rows, [self._block, target])
        if self._alike is not None:
            used = sorted(self._used)
            values = self._alike if len(used) == self.width else self._alike[:, used]
            return MemoryTable(self.rows, [Numbers([*map(_name, used)], values), target])
        for position in self._used - self._parts.keys():
            self._parts[position] = self._part(position)
        features = [part for _, part in sorted(self._parts.items())]
        return MemoryTable(self.rows, [KeepSpelling(), *features, target])
