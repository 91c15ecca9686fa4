"""Seeded synthetic tables, in memory and as CSV files."""

import hashlib
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv
from numpy.typing import NDArray
from scipy import sparse

Array = NDArray[Any]
Content = Literal["numbers", "gaps", "categories", "mixed", "dates", "text", "counts"]

TARGET = "y"
INFORMATIVE = 20
FACTORS = 8
WORDS_PER_ROW = 30
NEW_ROWS = 2_000


@dataclass(frozen=True)
class Table:
    """`classes` is 0 for regression. For text and counts, `columns` is the vocabulary's size."""

    rows: int
    columns: int
    classes: int = 2
    content: Content = "numbers"
    seed: int = 0

    def __str__(self) -> str:
        content = "" if self.content == "numbers" else f" {self.content}"
        shape = f"{self.rows:,} x {self.columns:,}{content}"
        if self.content == "text":
            shape = f"{self.rows:,} texts"
        return shape + (f", {self.classes} classes" if self.classes > 2 else "")

    def new(self, rows: int = NEW_ROWS) -> "Table":
        """Other rows from the same source."""
        return replace(self, rows=rows, seed=self.seed + 1)

    def load(self) -> tuple[Any, Array]:
        """A matrix of numbers, a sparse matrix of counts, or else a frame; and the target."""
        return _generate(self)

    def csv(self, folder: Path) -> Path:
        """The file is kept for as long as this module and the table's description are the same."""
        digest = hashlib.sha256(Path(__file__).read_bytes() + repr(self).encode()).hexdigest()
        path = folder / f"{digest[:16]}.csv"
        if not path.exists():
            x, y = self.load()
            frame = pd.DataFrame(x, columns=names(self.columns)) if type(x) is np.ndarray else x
            cells = pyarrow.Table.from_pandas(frame.assign(**{TARGET: y}), preserve_index=False)
            options = pyarrow.csv.WriteOptions(quoting_style="none")
            pyarrow.csv.write_csv(cells, path.with_suffix(".part"), options)
            path.with_suffix(".part").rename(path)
        return path


def names(stop: int, start: int = 0) -> list[str]:
    return [f"x{j}" for j in range(start, stop)]


@lru_cache(maxsize=6)
def _generate(table: Table) -> tuple[Any, Array]:
    # The source is the same for every seed, so that a model carries over to new rows.
    source = np.random.default_rng([table.columns, table.classes])
    draws = np.random.default_rng(table.seed)
    if table.content in ("text", "counts"):
        return _documents(table, source, draws)
    x = _correlated(table, source, draws)
    y = _target(table, x, source, draws)
    if table.content in ("gaps", "mixed"):
        x[draws.random(x.shape) < 0.05] = np.nan
    if table.content in ("numbers", "gaps"):
        return x, y
    frame = pd.DataFrame(x, columns=names(table.columns))
    if table.content == "dates":
        seconds = (x * 3e7 + 1.6e9).astype(np.int64).astype("datetime64[s]")
        return pd.DataFrame(seconds, columns=frame.columns), y
    first = table.columns // 2 if table.content == "mixed" else 0
    for j in range(first, table.columns):
        frame[f"x{j}"] = _categories(x[:, j], (4, 12, 40, 200)[j % 4])
    return frame, y


def _correlated(table: Table, source: np.random.Generator, draws: np.random.Generator) -> Array:
    """Columns of variance 1, half of which is due to a few shared factors of falling weight."""
    loadings = source.standard_normal((FACTORS, table.columns)) / np.arange(1, FACTORS + 1)[:, None]
    loadings /= np.linalg.norm(loadings, axis=0)
    x = draws.standard_normal((table.rows, table.columns))
    x += draws.standard_normal((table.rows, FACTORS)) @ loadings
    return np.asarray(np.round(x * np.sqrt(0.5), 5))


def _target(
    table: Table, x: Array, source: np.random.Generator, draws: np.random.Generator
) -> Array:
    x = x[:, :INFORMATIVE]
    terms = np.column_stack([x, x[:, 0] * x[:, 1], np.sin(2 * x[:, 2]), np.abs(x[:, 3]) - 0.8])
    weights = source.standard_normal((terms.shape[1], max(1, table.classes)))
    signal = terms @ (weights / np.linalg.norm(weights, axis=0))
    signal += 0.4 * draws.standard_normal(signal.shape)
    # Positive, for the scorers that take logarithms.
    return np.asarray(signal.argmax(axis=1) if table.classes else np.round(20 + signal[:, 0], 5))


def _categories(values: Array, count: int) -> Any:
    levels = pd.array([f"level{k}" for k in range(count)], dtype="str")
    # Bounded by the sine, so that even the outer levels occur in every fold.
    return levels.take(((np.sin(np.nan_to_num(values)) + 1) * 0.4999 * count).astype(np.intp))


def _documents(
    table: Table, source: np.random.Generator, draws: np.random.Generator
) -> tuple[Any, Array]:
    """Words follow Zipf's law, and one in ten is shifted along the vocabulary by the class."""
    y = draws.integers(table.classes, size=table.rows)
    shape = (table.rows, WORDS_PER_ROW)
    ranks = (table.columns ** draws.random(shape)).astype(np.int64)
    words = (ranks + (draws.random(shape) < 0.1) * (y[:, None] + 1) * 97) % table.columns
    if table.content == "counts":
        rows = np.repeat(np.arange(table.rows), WORDS_PER_ROW)
        cells = (np.ones(words.size), (rows, words.ravel()))
        return sparse.csr_matrix(cells, shape=(table.rows, table.columns)), y
    letters = source.integers(ord("a"), ord("z") + 1, (table.columns, 9), dtype=np.uint8)
    letters[np.arange(9) >= source.integers(3, 10, (table.columns, 1))] = 0
    vocabulary = letters.view("S9")[:, 0].astype(str).astype(object)
    return pd.DataFrame({"x0": [" ".join(row) for row in vocabulary[words].tolist()]}), y
