"""One comparison with scikit-learn. Each module in cases/ lists some as CASES."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Case:
    """A pipeline on a table from tables.py, fitted on all rows but the last 12.

    If it ends in a transformer, its column names, its first training rows and those 12 rows are
    compared. Otherwise its predictions for the 12 are, and so is each score of a three-fold search
    of `space`, which must also match fitting each candidate alone. Every case is saved and
    reloaded, and is run on one thread and on four. A tolerance is relative to max(1, |expected|).
    """

    name: str
    table: str
    pipeline: list[dict[str, Any]]
    space: dict[str, list[Any]] = field(default_factory=dict)  # keys are step__param
    scoring: str | None = None
    weighted: bool = False  # use the table's "weight" column, in the fit and in the score
    tolerance: float | None = 1e-9  # of outputs; None where they agree only in distribution
    score_tolerance: float = 1e-9
    sharing_tolerance: float = 0.0  # of scores; above 0 only along a warm-start path
