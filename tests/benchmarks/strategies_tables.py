"""Measures the response tables behind the eight tuning tasks.

usage: strategies_tables.py DATA_FOLDER CACHE_FOLDER [TASK...]

A table holds the validation loss of a pipeline at every combination of a few knots per parameter.
"""

import itertools
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from sklearn import ensemble, metrics, preprocessing
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier
from strategies_tasks import Array, Params

Knots = dict[str, list[Any]]
SCALERS = {"standard": preprocessing.StandardScaler, "minmax": preprocessing.MinMaxScaler}


@dataclass
class Split:
    x: Array
    y: Array
    x_valid: Array
    y_valid: Array


def read(path: Path, target: str, train_rows: int) -> Split:
    frame = pd.read_csv(path).sample(frac=1, random_state=0).head(train_rows + 1200)
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = pd.factorize(frame[name], sort=True)[0]
    y = frame.pop(target).to_numpy(float)
    x = frame.fillna(0).to_numpy(float)
    return Split(x[:train_rows], y[:train_rows], x[train_rows:], y[train_rows:])


def reals(low: float, high: float, count: int) -> list[float]:
    return [float(value) for value in np.geomspace(low, high, count)]


def integers(low: int, high: int, count: int) -> list[int]:
    return sorted({round(value) for value in reals(low, high, count)})


def error(data: Split, *steps: Any) -> float:
    """One minus accuracy, or one minus R squared."""
    return float(1 - make_pipeline(*steps).fit(data.x, data.y).score(data.x_valid, data.y_valid))


def svc(data: Split, p: Params) -> float:
    class_weight = None if p.pop("class_weight") == "none" else "balanced"
    return error(data, SCALERS[p.pop("scaler")](), SVC(class_weight=class_weight, **p))


def svr(data: Split, p: Params) -> float:
    return error(data, preprocessing.StandardScaler(), SVR(max_iter=200_000, **p))


ROUNDS = integers(10, 200, 7)


def boosting(data: Split, p: Params) -> list[float]:
    """One fit gives the loss at each of ROUNDS."""
    binary = len(np.unique(data.y)) == 2
    settings = {"objective": "binary" if binary else "l2", "verbose": -1, "num_threads": 1}
    train = lightgbm.Dataset(data.x, data.y)
    model = lightgbm.train({**settings, "max_bin": 63, **p}, train, ROUNDS[-1])
    stages = [model.predict(data.x_valid, num_iteration=rounds) for rounds in ROUNDS]
    score = metrics.roc_auc_score if binary else metrics.r2_score
    return [1 - score(data.y_valid, stage) for stage in stages]


def forest(data: Split, p: Params) -> float:
    model = getattr(ensemble, p.pop("kind"))(16, bootstrap=True, random_state=0, **p)
    return error(data, model)


def classifier(p: Params) -> Any:
    models = {
        "svc": SVC,
        "neighbors": KNeighborsClassifier,
        "ridge": RidgeClassifier,
        "tree": lambda **params: DecisionTreeClassifier(random_state=0, **params),
    }
    return models[p.pop("model")](**p)


def after_pca(data: Split, p: Params) -> float:
    return error(data, SCALERS[p.pop("scaler")](), PCA(p.pop("n_components")), classifier(p))


def after_selection(data: Split, p: Params) -> float:
    return error(data, SCALERS[p.pop("scaler")](), SelectKBest(k=p.pop("k")), classifier(p))


SCALER: Knots = {"scaler": list(SCALERS)}
BOOSTING: Knots = {
    "learning_rate": reals(0.005, 1, 7),
    "num_leaves": integers(2, 64, 5),
    "min_data_in_leaf": integers(2, 128, 4),
}
FOREST: Knots = {
    "max_features": reals(0.08, 1, 5),
    "min_samples_leaf": integers(1, 32, 4),
    "max_depth": integers(3, 24, 4),
    "max_samples": reals(0.2, 1, 3),
}
MODELS: dict[str, Knots] = {
    "svc": {"C": reals(0.01, 1000, 6), "gamma": reals(1e-4, 10, 7)},
    "neighbors": {"n_neighbors": integers(1, 64, 7), "weights": ["uniform", "distance"]},
    "ridge": {"alpha": reals(1e-3, 1e4, 6)},
    "tree": {"max_depth": integers(2, 20, 5), "min_samples_leaf": integers(1, 64, 5)},
}


def alternatives(shared: Knots, *models: str) -> list[Knots]:
    return [{"model": [model], **SCALER, **shared, **MODELS[model]} for model in models]


@dataclass
class Recipe:
    file: str
    target: str
    train_rows: int
    loss: Callable[[Split, Params], float | list[float]]
    branches: list[Knots]


SVC_KNOTS: Knots = {"C": reals(0.01, 1000, 11), "gamma": reals(1e-4, 100, 13)}
SVR_KNOTS: Knots = {"C": reals(0.01, 1000, 10), "gamma": reals(1e-4, 10, 10)}
RECIPES = {
    "svc-phoneme": Recipe(
        "phoneme",
        "class",
        600,
        svc,
        [{**SCALER, "class_weight": ["none", "balanced"], **SVC_KNOTS}],
    ),
    "svr-abalone": Recipe(
        "abalone", "rings", 500, svr, [{**SVR_KNOTS, "epsilon": reals(0.01, 5, 6)}]
    ),
    "boosting-adult": Recipe(
        "adult", "income", 1200, boosting, [{**BOOSTING, "feature_fraction": reals(0.1, 1, 3)}]
    ),
    "boosting-housing": Recipe(
        "california-housing",
        "median_house_value",
        1200,
        boosting,
        [{**BOOSTING, "lambda_l2": reals(0.01, 100, 3)}],
    ),
    "forest-segment": Recipe(
        "segment",
        "class",
        700,
        forest,
        [{"kind": ["RandomForestClassifier", "ExtraTreesClassifier"], **FOREST}],
    ),
    "forest-bike": Recipe(
        "bike-sharing",
        "cnt",
        900,
        forest,
        [{"kind": ["RandomForestRegressor", "ExtraTreesRegressor"], **FOREST}],
    ),
    "mixed-digits": Recipe(
        "digits",
        "target",
        400,
        after_pca,
        alternatives({"n_components": integers(3, 50, 5)}, "svc", "neighbors", "ridge"),
    ),
    "mixed-magic": Recipe(
        "magic",
        "class",
        600,
        after_selection,
        alternatives({"k": integers(2, 10, 4)}, "svc", "neighbors", "tree"),
    ),
}


def measure(recipe: Recipe, data: Split, knots: Knots) -> tuple[Knots, Array]:
    combinations = itertools.product(*knots.values())
    losses = [recipe.loss(data, dict(zip(knots, values, strict=True))) for values in combinations]
    if recipe.loss is boosting:
        knots = {**knots, "rounds": ROUNDS}
    return knots, np.reshape(np.array(losses), [len(values) for values in knots.values()])


def main() -> None:
    folder, cache, *names = sys.argv[1:]
    for name in names or RECIPES:
        recipe = RECIPES[name]
        data = read(Path(folder, f"{recipe.file}.csv"), recipe.target, recipe.train_rows)
        tables = [measure(recipe, data, knots) for knots in recipe.branches]
        Path(cache, f"{name}.pickle").write_bytes(pickle.dumps(tables))


if __name__ == "__main__":
    main()
