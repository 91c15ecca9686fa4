"""Pieces of specs that the rows are written in."""

from typing import Any

import numpy as np

from .job import Json
from .tables import names


def step(kind: str, **params: Any) -> Json:
    """Whatever draws at random gets a seed, so that a peer's remembered answer is its answer."""
    seeded = kind.startswith(("Decision", "Random", "Extra", "MLP", "Hist", "Target", "Trunc"))
    fixed: Json = {"early_stopping": False} if kind.startswith("Hist") else {}
    return {"type": kind, **({"random_state": 0} if seeded else {}), **fixed, **params}


def text(kind: str, **params: Any) -> Json:
    """A vectorizer of the one text column. Its parameters are `text__words__...`."""
    words = step(kind, name="words", columns=["x0"], **params)
    return step("ColumnTransformer", name="text", transformers=[words])


def prepared(columns: int) -> Json:
    """Imputes and scales the numbers of a mixed table, and one-hot encodes its categories."""
    half = columns // 2
    numbers = [step("SimpleImputer"), step("StandardScaler")]
    branches = [
        step("Pipeline", name="numbers", steps=numbers, columns=names(half)),
        step("OneHotEncoder", handle_unknown="ignore", columns=names(columns, half)),
    ]
    return step("ColumnTransformer", name="prepare", transformers=branches, remainder="drop")


def powers(first: float, last: float, count: int) -> list[float]:
    """From ten to the `first` to ten to the `last`."""
    return [float(f"{value:.6g}") for value in np.logspace(first, last, count)]


def loguniform(low: float, high: float) -> Json:
    return {"distribution": "loguniform", "low": low, "high": high}


def uniform(low: float, high: float) -> Json:
    return {"distribution": "uniform", "low": low, "high": high}


def integers(low: int, high: int) -> Json:
    return {"distribution": "int", "low": low, "high": high}
