"""The folds and holdouts that scikit-learn makes, for tests/engine/splitter_test.cpp."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import translate
from sklearn.model_selection import check_cv, train_test_split

SEEDED = {"shuffle": True, "random_state": 7}
FOR_ANY_TARGET: list[Any] = [
    3,
    {"type": "KFold", "n_splits": 4},
    {"type": "KFold", **SEEDED},
    {"type": "RepeatedKFold", "n_splits": 2, "n_repeats": 3, "random_state": 1},
    {"type": "ShuffleSplit", "n_splits": 2, "random_state": 4294967295},
    {"type": "ShuffleSplit", "n_splits": 2, "train_size": 0.5, "test_size": 7, "random_state": 2},
    {"type": "TimeSeriesSplit"},
    {"type": "TimeSeriesSplit", "n_splits": 3, "gap": 2, "test_size": 4, "max_train_size": 9},
]
FOR_CLASSES: list[Any] = [
    4,
    {"type": "StratifiedKFold"},
    {"type": "StratifiedKFold", "n_splits": 3, **SEEDED},
    {"type": "RepeatedStratifiedKFold", "n_splits": 2, "n_repeats": 2, "random_state": 3},
    {"type": "StratifiedShuffleSplit", "n_splits": 3, "test_size": 0.3, "random_state": 4},
    {"type": "StratifiedShuffleSplit", "n_splits": 3, "train_size": 10, "random_state": 5},
]
FOR_GROUPS: list[Any] = [
    {"type": "GroupKFold", "n_splits": 3},
    {"type": "GroupKFold", "n_splits": 4, **SEEDED},
    {"type": "StratifiedGroupKFold", "n_splits": 3},
    {"type": "StratifiedGroupKFold", "n_splits": 4, **SEEDED},
    {"type": "GroupShuffleSplit", "n_splits": 2, "random_state": 6},
    {"type": "LeaveOneGroupOut"},
]
HOLDOUTS: list[dict[str, Any]] = [
    {"random_state": 0, "stratify": True},
    {"test_size": 0.3, "random_state": 42, "stratify": False},
    {"train_size": 20, "test_size": 6, "random_state": 1, "stratify": True},
    {"train_size": 0.7, "shuffle": False, "stratify": False},
]


def table(rows: int, classes: bool, seed: int) -> pd.DataFrame:
    """The one feature is the row's number. Groups are numbers that sort otherwise as text."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.resize(list("cabcacb"), rows))
    target = labels if classes else rng.normal(size=rows).round(2)
    return pd.DataFrame({"row": range(rows), "y": target, "g": 3 * rng.integers(0, 9, rows)})


def record(frame: pd.DataFrame, **options: Any) -> dict[str, Any]:
    """Every split of a search, as row numbers: those of "cv", then the holdout."""
    classes = not pd.api.types.is_float_dtype(frame["y"])
    rest, last = frame, []
    if holdout := options.get("holdout"):
        strata = frame["y"] if holdout["stratify"] else None
        rest, held = train_test_split(frame, **holdout | {"stratify": strata})
        last = [(rest, held)]
    cv = options["cv"]
    splitter = translate.splitter(cv) if isinstance(cv, dict) else cv
    folds = check_cv(splitter, rest["y"], classifier=classes).split(rest, rest["y"], rest["g"])
    splits = [(rest.iloc[train], rest.iloc[test]) for train, test in folds] + last
    pipeline = ["ProbeClassifier" if classes else "ProbeRegressor"]
    return {
        "spec": {"target": "y", "pipeline": pipeline, "space": {}, "drop": ["g"], **options},
        "csv": frame.to_csv(index=False),
        "splits": [[side["row"].tolist() for side in split] for split in splits],
    }


def records() -> Iterator[dict[str, Any]]:
    yield record(table(7, True, 0), cv={"type": "LeaveOneOut"})
    yield from (record(table(23, False, 1), cv=cv) for cv in FOR_ANY_TARGET)
    yield from (record(table(30, True, 2), cv=cv) for cv in FOR_CLASSES)
    yield from (record(table(30, True, 3), cv=2, holdout=holdout) for holdout in HOLDOUTS)
    numbered = table(34, True, 4)
    for frame in (numbered, numbered.assign(g="g" + numbered["g"].astype(str))):
        yield from (record(frame, cv=cv, group="g") for cv in FOR_GROUPS)
