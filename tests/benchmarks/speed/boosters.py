"""LightGBM and XGBoost through their native interfaces, set up as a spec's boosting step is."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from .job import Json
from .tables import Array

CORES = len(os.sched_getaffinity(0))
DEFAULTS: Json = {
    "learning_rate": 0.1,
    "max_iter": 100,
    "max_leaf_nodes": 31,
    "min_samples_leaf": 20,
    "l2_regularization": 0.0,
}


@dataclass
class Boosted:
    booster: Any
    classes: int
    threads: int

    def predict(self, x: Array) -> Array:
        if hasattr(self.booster, "inplace_predict"):
            raw = self.booster.inplace_predict(x, validate_features=False)
        else:
            raw = self.booster.predict(x, num_threads=self.threads)
        if self.classes == 2:
            return np.asarray(raw > 0.5, np.intp)
        return np.asarray(raw.argmax(axis=1) if self.classes else raw)


#: Bins the rows once, and gives what fits a step's parameters on them.
Binner = Callable[[Array, Array, int, int], Callable[[Json], Boosted]]


def _objective(classes: int, regression: str, binary: str, multiclass: str) -> Json:
    if classes > 2:
        return {"objective": multiclass, "num_class": classes}
    return {"objective": binary if classes else regression}


def _lightgbm(x: Array, y: Array, classes: int, threads: int) -> Callable[[Json], Boosted]:
    lightgbm = import_module("lightgbm")
    shared = _objective(classes, "regression", "binary", "multiclass")
    shared |= {"num_threads": threads, "verbose": -1, "feature_pre_filter": False}
    binned = lightgbm.Dataset(x, y, params=shared).construct()

    def fit(step: Json) -> Boosted:
        step = DEFAULTS | step
        own = {
            "learning_rate": step["learning_rate"],
            "num_leaves": step["max_leaf_nodes"],
            "min_data_in_leaf": step["min_samples_leaf"],
            "lambda_l2": step["l2_regularization"],
        }
        return Boosted(lightgbm.train(shared | own, binned, step["max_iter"]), classes, threads)

    return fit


def _xgboost(x: Array, y: Array, classes: int, threads: int) -> Callable[[Json], Boosted]:
    xgboost = import_module("xgboost")
    shared = _objective(classes, "reg:squarederror", "binary:logistic", "multi:softprob")
    shared |= {"nthread": threads, "grow_policy": "lossguide", "max_depth": 0}
    binned = xgboost.QuantileDMatrix(x, y, nthread=threads)

    def fit(step: Json) -> Boosted:
        step = DEFAULTS | step
        own = {
            "eta": step["learning_rate"],
            "max_leaves": step["max_leaf_nodes"],
            "lambda": step["l2_regularization"],
        }
        return Boosted(xgboost.train(shared | own, binned, step["max_iter"]), classes, threads)

    return fit


def binners(steps: list[Json]) -> dict[str, Binner]:
    """None unless the pipeline is one boosting step."""
    if len(steps) > 1 or not steps[0]["type"].startswith("HistGradientBoosting"):
        return {}
    for name in ("lightgbm", "xgboost"):
        import_module(name)
    return {"LightGBM": _lightgbm, "XGBoost": _xgboost}
