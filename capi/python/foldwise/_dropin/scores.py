"""The scores of candidates on folds, as arrays with a row for each candidate."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Candidate = Mapping[str, Any]
#: What scikit-learn gives for one candidate on one fold.
Row = dict[str, Any]
#: A key of a Row, and the user's name for a scorer, or None for a time or a lone scorer.
Column = tuple[str, str | None]
Scores = dict[Column, NDArray[np.float64]]


def _flatten_row(row: Row) -> dict[Column, Any]:
    cells: dict[Column, Any] = {(key, None): row[key] for key in ("fit_time", "score_time")}
    for side in ("test_scores", "train_scores"):
        if side in row:
            named = row[side] if isinstance(row[side], dict) else {None: row[side]}
            cells.update({(side, name): score for name, score in named.items()})
    return cells


def is_scored(row: Row) -> bool:
    scores = [score for (key, _), score in _flatten_row(row).items() if key == "test_scores"]
    return row["fit_error"] is None and not np.isnan(scores).all()


def broadcast_error_scores(rows: Sequence[Row]) -> None:
    """If the scorer is a function that returns a dict, gives failed fits a score for each key."""
    names = next((row["test_scores"] for row in rows if isinstance(row["test_scores"], dict)), None)
    for row in rows if names is not None else ():
        for side in row.keys() & {"test_scores", "train_scores"}:
            if not isinstance(row[side], dict):
                row[side] = dict.fromkeys(names or (), row[side])


def get_ranking_scores(scores: Scores, name: object) -> NDArray[np.float64]:
    """The test scores of the scorer of this name, or else of the first."""
    tested = {column[1]: values for column, values in scores.items() if column[0] == "test_scores"}
    return next((values for key, values in tested.items() if key == name), [*tested.values()][0])


def as_row(scores: Scores) -> Row:
    """One row whose cells are whole arrays, which scikit-learn formats as it would all the rows."""
    row: Row = {}
    for (key, name), values in scores.items():
        row[key] = values if name is None else {**row.get(key, {}), name: values}
    return row


def concatenate_scores(parts: Sequence[Scores]) -> Scores:
    """The candidates of all the parts, in order."""
    return {column: np.concatenate([part[column] for part in parts]) for column in parts[0]}


def complete(scores: Scores) -> NDArray[np.bool_]:
    """Whether each candidate has every score on each fold."""
    return np.asarray(~np.isnan(np.stack(list(scores.values()))).any(axis=0))


class Batch:
    """Candidates that were added together. Each fit is the library's or scikit-learn's."""

    def __init__(self, first: int, count: int, folds: int) -> None:
        #: The number of its first candidate, among those of all batches.
        self.first = first
        self.native = np.zeros((count, folds), bool)
        #: scikit-learn's fits, by the candidate's place here and the fold.
        self.rows: dict[tuple[int, int], Row] = {}
        self._native_scores: Scores = {}

    def _create_empty_scores(self) -> NDArray[np.float64]:
        return np.full(self.native.shape, np.nan)

    def take(self, indices: Sequence[int], scores: Scores) -> None:
        """Enters the library's scores for the candidates at these places."""
        chosen = np.array(indices)
        self.native[chosen] = complete(scores)
        for column, values in scores.items():
            self._native_scores.setdefault(column, self._create_empty_scores())[chosen] = values

    def scores(self) -> Scores:
        scores = defaultdict(
            self._create_empty_scores, {c: v.copy() for c, v in self._native_scores.items()}
        )
        for fit, row in self.rows.items():
            for column, value in _flatten_row(row).items():
                scores[column][fit] = value
        return dict(scores)

    def has_fallback_competitor(self) -> bool:
        """Whether a candidate owes scores to scikit-learn and has one on every fold."""
        failed = {index for (index, _), row in self.rows.items() if not is_scored(row)}
        return any(index not in failed for index, _ in self.rows)
