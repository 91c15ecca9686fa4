"""Runs random searches through the command and through scikit-learn, and compares every score.

python tests/parity/random_specs.py FIRST [LAST]     the seeds to run; $FOLDWISE names the command

Each seed gives a small table, a pipeline, a grid, a splitter and scorers. Scores must agree in the
way that the estimator states: exactly, at convergence or in distribution. Where ties move
scikit-learn's own score when rows and columns are reordered, ours must lie in that range. It prints
the spec of each search that disagrees, and then exits 1.
"""

import json
import os
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scorers
import tables
import translate
from generate import features
from sklearn.base import clone
from sklearn.metrics import get_scorer
from sklearn.model_selection import ParameterGrid

Spec = dict[str, Any]
Choices = dict[str, list[Any]]

FLAG = [True, False]
NUMBERS = ["x0", "x1", "x2", "x3", "x4", "x5", "gaps"]
SMOOTH_STEPS: dict[str, Choices] = {
    "StandardScaler": {"with_mean": FLAG},
    "MinMaxScaler": {"feature_range": [[-1, 1], [0, 3]]},
    "MaxAbsScaler": {},
    "RobustScaler": {"quantile_range": [[10, 90]], "unit_variance": FLAG},
    "PCA": {"n_components": [2, 3, 0.9], "whiten": FLAG},
    "TruncatedSVD": {"algorithm": ["arpack"]},
    "VarianceThreshold": {"threshold": [0.0, 0.4]},
}
# These can make neighbours equally near, a tie that scikit-learn leaves to chance.
COARSE_STEPS: dict[str, Choices] = {
    "QuantileTransformer": {"n_quantiles": [10, 30], "output_distribution": ["normal"]},
    "KBinsDiscretizer": {
        "n_bins": [3, 4],
        "quantile_method": ["linear"],
        "strategy": ["uniform"],
    },
    "Normalizer": {"norm": ["l1", "max"]},
}
ENCODERS: dict[str, Choices] = {
    "OneHotEncoder": {"drop": ["first"], "min_frequency": [8], "max_categories": [4]},
    "OrdinalEncoder": {"min_frequency": [8]},
}
TARGET_ENCODER: dict[str, Choices] = {"TargetEncoder": {"smooth": [0.5, 10.0], "cv": [3]}}
WORDS: Choices = {"lowercase": FLAG, "min_df": [5, 0.1], "binary": FLAG, "stop_words": ["english"]}
VECTORIZERS = {"CountVectorizer": WORDS, "TfidfVectorizer": WORDS | {"sublinear_tf": FLAG}}
# Always set: where a default of ours differs, or scikit-learn's would stop short or draw at random.
FIXED: dict[str, Spec] = {
    "OneHotEncoder": {"handle_unknown": "infrequent_if_exist"},
    "OrdinalEncoder": {
        "handle_unknown": "use_encoded_value",
        "unknown_value": -1,
        "encoded_missing_value": -2,
    },
    "TargetEncoder": {"random_state": 0},
    "KBinsDiscretizer": {"encode": "onehot-dense"},
    "TruncatedSVD": {"algorithm": "arpack"},
    "LogisticRegression": {"tol": 1e-9, "max_iter": 3000},
    **{name: {"tol": 1e-9, "max_iter": 100_000} for name in ("Lasso", "ElasticNet", "LinearSVC")},
    **{name: {"tol": 1e-10} for name in ("Ridge", "RidgeClassifier")},
    **{name: {"tol": 1e-6, "max_iter": 1_000_000} for name in ("SVC", "SVR")},
}

BALANCE: Choices = {"class_weight": [None, "balanced"]}
LINEAR: Choices = {"fit_intercept": FLAG}
ALPHA: Choices = LINEAR | {"alpha": [0.01, 0.1, 1, 10]}
COST: Choices = {"C": [0.03, 0.3, 3]}
KERNEL: Choices = COST | {"kernel": ["rbf", "linear", "poly"], "gamma": ["scale", "auto", 0.03]}
NEIGHBOURS: Choices = {
    "n_neighbors": [1, 4, 9],
    "weights": ["uniform", "distance"],
    "p": [2, 3],
    "metric": ["minkowski", "cosine"],
}
TREE: Choices = {
    "max_depth": [2, 4, None],
    "min_samples_leaf": [3, 0.1],
    "min_samples_split": [2, 20],
    "max_features": ["sqrt", 0.6, None],
    "max_leaf_nodes": [5, None],
    "ccp_alpha": [0.0, 0.02],
}
FOREST: Choices = TREE | {"bootstrap": FLAG}
BOOSTING: Choices = {
    "learning_rate": [0.05, 0.3],
    "max_depth": [2, None],
    "max_leaf_nodes": [3, 8],
    "min_samples_leaf": [15, 25],
    "l2_regularization": [0.0, 3.0],
    "max_bins": [8, 255],
}
NETWORK: Choices = {
    "activation": ["relu", "tanh"],
    "alpha": [1e-4, 1.0],
    "batch_size": [32, "auto"],
    "solver": ["adam", "sgd"],
}
CLASSIFIERS: dict[str, Choices] = {
    "DummyClassifier": {"strategy": ["prior", "most_frequent"]},
    "GaussianNB": {"var_smoothing": [1e-3, 0.1]},
    "KNeighborsClassifier": NEIGHBOURS,
    "LogisticRegression": LINEAR | COST | BALANCE,
    "RidgeClassifier": ALPHA | BALANCE,
    "LinearSVC": LINEAR | COST | BALANCE | {"loss": ["hinge", "squared_hinge"]},
    "SVC": KERNEL | BALANCE,
    "HistGradientBoostingClassifier": BOOSTING,
    "DecisionTreeClassifier": TREE | BALANCE | {"criterion": ["gini", "entropy"]},
    "RandomForestClassifier": FOREST | BALANCE,
    "ExtraTreesClassifier": FOREST,
    "MLPClassifier": NETWORK,
}
REGRESSORS: dict[str, Choices] = {
    "DummyRegressor": {"strategy": ["mean", "median"]},
    "KNeighborsRegressor": NEIGHBOURS,
    "LinearRegression": LINEAR,
    "Ridge": ALPHA,
    "Lasso": ALPHA | {"positive": FLAG},
    "ElasticNet": ALPHA | {"l1_ratio": [0.1, 0.9]},
    "SVR": KERNEL | {"epsilon": [0.01, 1.0]},
    "HistGradientBoostingRegressor": BOOSTING,
    "DecisionTreeRegressor": TREE,
    "RandomForestRegressor": FOREST,
    "ExtraTreesRegressor": FOREST,
    "MLPRegressor": NETWORK,
}
SMALL: dict[str, Spec] = {
    "Forest": {"n_estimators": 8},
    "ExtraTrees": {"n_estimators": 8},
    "Boosting": {"max_iter": 8},
    "MLP": {"hidden_layer_sizes": [16], "max_iter": 25, "learning_rate_init": 0.01},
}
REPEATS_IN_DISTRIBUTION = 5
ORDERS_FOR_TIES = 20


def foldwise(*arguments: str | Path) -> Any:
    command = [os.environ.get("FOLDWISE", "foldwise"), *arguments, "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    return json.loads(done.stdout) if done.returncode == 0 else done.stderr


def component(rng: Random, offered: dict[str, Choices], **more: Any) -> Spec:
    name = rng.choice(list(offered))
    params = {
        key: rng.choice(values) for key, values in offered[name].items() if rng.random() < 0.5
    }
    small = next((sizes for part, sizes in SMALL.items() if part in name), {})
    return {"type": name} | params | FIXED.get(name, {}) | small | more


def preparation(rng: Random, coarse: bool, grouped: bool) -> Spec:
    numbers = [
        component(rng, {"SimpleImputer": {"strategy": ["median"], "add_indicator": FLAG}}),
        component(rng, SMOOTH_STEPS | (COARSE_STEPS if coarse else {})),
    ]
    if rng.random() < 0.2:
        numbers.append({"type": "PolynomialFeatures", "include_bias": False})
    numbers.append({"type": "StandardScaler", "name": "last"})
    columns = ["x0", "x1", *rng.sample(NUMBERS[2:], rng.randint(1, 4))]
    branches = [{"type": "Pipeline", "name": "numbers", "columns": columns, "steps": numbers}]
    if rng.random() < 0.5:
        # Our TargetEncoder's own folds honour groups, and scikit-learn's do not.
        encoders = ENCODERS if grouped else ENCODERS | TARGET_ENCODER
        branches.append(
            component(rng, encoders, columns=rng.sample(["colour", "town", "grade"], 2))
        )
    if rng.random() < 0.3:
        branches.append(component(rng, VECTORIZERS, columns=["text"]))
    return {"type": "ColumnTransformer", "name": "prep", "transformers": branches}


def splitter(rng: Random, classes: int, grouped: bool) -> Spec:
    seeded = {"random_state": rng.randrange(1000)}
    kind = "Stratified" if classes and rng.random() < 0.6 else ""
    if grouped:
        shuffled = rng.choice([{}, {"shuffle": True} | seeded])
        return {"type": kind + "GroupKFold", "n_splits": 3} | shuffled
    splitters: list[Spec] = [
        {"type": kind + "KFold", "n_splits": 3},
        {"type": kind + "KFold", "n_splits": 2, "shuffle": True} | seeded,
        {"type": f"Repeated{kind}KFold", "n_splits": 2, "n_repeats": 2} | seeded,
        {"type": kind + "ShuffleSplit", "n_splits": 2, "test_size": 0.3} | seeded,
        {"type": "TimeSeriesSplit", "n_splits": 2, "gap": rng.randrange(3)},
    ]
    return rng.choice(splitters)


def scoring(rng: Random, classes: int, manifest: Spec) -> list[str]:
    """Where outputs agree only nearly, scorers that one row can move far are left out."""
    proba = "proba" in manifest["abilities"]
    if manifest["agreement"] != "exactly":
        of_decisions = "roc_auc" if classes == 2 else "accuracy"
        return ["r2" if classes == 0 else "neg_brier_score" if proba else of_decisions]
    if classes == 0:
        return rng.sample([name for name in scorers.OF_NUMBERS if "log" not in name], 3)
    of_two = scorers.MEASURES if classes == 2 else []
    return [*rng.sample(scorers.OF_LABELS + of_two, 2), rng.choice(scorers.OF_PROBABILITIES[:2])]


@dataclass
class Search:
    table: pd.DataFrame
    spec: Spec
    agreement: str


class Fold(NamedTuple):
    x: Any
    train: pd.DataFrame
    x_test: Any
    test: pd.DataFrame


def random_search(seed: int, manifests: dict[str, Spec]) -> Search:
    rng = Random(seed)
    rows, classes, grouped = rng.randint(150, 240), rng.choice([0, 0, 2, 3]), rng.random() < 0.2
    others = tables.mixed(rows, seed + 1)[["gaps", "grade", "colour", "town", "text"]]
    table = tables.numeric(rows, classes, seed).join(others)
    table["group"] = [rng.randrange(20) for _ in range(rows)]

    estimators = CLASSIFIERS if classes else REGRESSORS
    estimator = component(rng, estimators)
    name = estimator["type"]
    manifest = manifests[name]
    steps = [preparation(rng, coarse="Neighbors" not in name, grouped=grouped), estimator]
    if "sparse" not in manifest["abilities"] or "Boosting" in name or "Neighbors" in name:
        steps[0]["sparse_threshold"] = 0
    if rng.random() < 0.2:
        test = "f_classif" if classes else "f_regression"
        steps.insert(1, {"type": "SelectKBest", "k": 2, "score_func": test})
    most = 1 if manifest["agreement"] == "in distribution" else 2
    searched = rng.sample(list(estimators[name]), min(most, len(estimators[name])))
    spec = {
        "target": "target",
        "pipeline": steps,
        "space": {key: estimators[name][key][-2:] for key in searched},
        "strategy": "grid",
        "cv": splitter(rng, classes, grouped),
        "scoring": scoring(rng, classes, manifest),
        "refit": False,
    }
    spec |= {"group": "group"} if grouped else {}
    spec |= (
        {"weight": "weight"} if "weights" in manifest["abilities"] and rng.random() < 0.3 else {}
    )
    return Search(table, spec, manifest["agreement"])


def their_folds(search: Search, order: int | None = None) -> list[Fold]:
    """Only the estimator is searched, so the steps before it are fitted once for all.

    `order` seeds a shuffle of the prepared rows and columns, which can only change how ties fall.
    """
    table, folds = search.table, []
    splits = translate.splitter(search.spec["cv"]).split(table, table["target"], table["group"])
    for train, test in ((table.iloc[train], table.iloc[test]) for train, test in splits):
        x, x_test = features(train), features(test)
        for number, step in enumerate(map(translate.estimator, search.spec["pipeline"][:-1])):
            x, x_test = step.fit_transform(x, train["target"]), step.transform(x_test)
            if order is not None and number == 0:
                rows, columns = map(np.random.default_rng(order).permutation, x.shape)
                x, train, x_test = x[rows][:, columns], train.iloc[rows], x_test[:, columns]
        folds.append(Fold(x, train, x_test, test))
    return folds


def their_scores(spec: Spec, folds: list[Fold], model: Any) -> Any:
    """By scorer, then fold."""

    def weights(rows: pd.DataFrame) -> dict[str, Any]:
        return {"sample_weight": rows["weight"].to_numpy()} if "weight" in spec else {}

    scores = []
    for x, train, x_test, test in folds:
        fitted = clone(model).fit(x, train["target"], **weights(train))
        judges = [get_scorer(name) for name in spec["scoring"]]
        scores.append([judge(fitted, x_test, test["target"], **weights(test)) for judge in judges])
    return np.array(scores).T


def disagreement(search: Search, trial: Spec, folds: list[Fold], model: Any) -> str | None:
    if trial["error"]:
        return f"failed: {trial['error']}"
    names = search.spec["scoring"]
    by_scorer = trial.get("scores", {names[0]: trial})
    ours = np.array([by_scorer[name]["test_scores"] for name in names], float)
    if search.agreement == "in distribution":
        means = [
            their_scores(search.spec, folds, model.set_params(random_state=seed)).mean()
            for seed in range(REPEATS_IN_DISTRIBUTION)
        ]
        ours, theirs, allowed = ours.mean(), np.mean(means), 0.02 + 6 * np.std(means, ddof=1)
    else:
        theirs = their_scores(search.spec, folds, model)
        # An accuracy may differ by one tested row that lies on the boundary.
        nearly = 0.03 if names == ["accuracy"] else 0.003
        allowed = (1e-8 if search.agreement == "exactly" else nearly) * np.maximum(1, abs(theirs))
        if np.any(abs(ours - theirs) > allowed):
            orders = range(ORDERS_FOR_TIES)
            tied = [their_scores(search.spec, their_folds(search, i), model) for i in orders]
            theirs = np.clip(ours, np.min(tied, axis=0), np.max(tied, axis=0))
    return None if np.all(abs(ours - theirs) <= allowed) else f"ours {ours}, theirs {theirs}"


def compare(search: Search, folder: Path) -> list[str]:
    search.table.to_csv(folder / "data.csv", index=False)
    (folder / "spec.json").write_text(json.dumps(search.spec))
    result = foldwise("search", folder / "data.csv", "--spec", folder / "spec.json")
    if isinstance(result, str):
        return [result]
    model, folds = translate.estimator(search.spec["pipeline"][-1]), their_folds(search)
    candidates = ParameterGrid(search.spec["space"])
    return [
        f"{params}: {found}"
        for params, trial in zip(candidates, result["trials"], strict=True)
        if (found := disagreement(search, trial, folds, clone(model).set_params(**params)))
    ]


def main(folder: Path) -> bool:
    warnings.simplefilter("ignore")
    manifests = {entry["name"]: entry for entry in foldwise("plugins")["components"]}
    tally: Counter[str] = Counter()
    for seed in range(int(sys.argv[1]), int(sys.argv[-1]) + 1):
        search = random_search(seed, manifests)
        found = compare(search, folder)
        tally["disagree" if found else f"agree {search.agreement}"] += 1
        if found:
            print(f"seed {seed}: {json.dumps(search.spec)}", *found, sep="\n  ", flush=True)
    print(dict(tally))
    return "disagree" not in tally


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if main(Path(scratch)) else 1)
