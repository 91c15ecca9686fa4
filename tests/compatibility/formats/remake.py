#!/usr/bin/env python3
"""Adds to format1/ the stored files that it lacks, and lists the components that none holds.

A file that a release has shipped with is never remade: it stands for those on users' disks.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

STORED = Path(__file__).parent / "format1"
ROWS = STORED / "rows.csv"
COLUMNS = ROWS.read_text(encoding="utf-8").partition("\n")[0].split(",")
Spec = dict[str, Any]


def step(kind: str, **params: Any) -> Spec:
    return {"type": kind, **params}


def spec(target: str, columns: str, *pipeline: Spec, **more: Any) -> Spec:
    unused = [name for name in COLUMNS if name not in [target, *columns.split()]]
    return {"target": target, "drop": unused, "pipeline": pipeline, "space": {}, "cv": 2, **more}


def classify(kind: str, columns: str = "a b c", **params: Any) -> Spec:
    return spec("label", columns, step(kind, **params))


def regress(kind: str, columns: str = "a b c", **params: Any) -> Spec:
    return spec("amount", columns, step(kind, **params))


def transform(kind: str, columns: str = "a b c", **params: Any) -> Spec:
    return spec("amount", columns, step(kind, **params), step("Ridge"))


def vectorise(*steps: Spec) -> Spec:
    branch = step("Pipeline", steps=steps, columns="text")
    return spec(
        "label", "text", step("ColumnTransformer", transformers=[branch]), step("MultinomialNB")
    )


FOREST: Spec = {"columns": "a b gaps", "n_estimators": 2, "max_depth": 3}
BOOSTING: Spec = {
    "columns": "a gaps colour",
    "max_iter": 2,
    "min_samples_leaf": 4,
    "max_leaf_nodes": 4,
}
BRANCHES = [
    step("StandardScaler", columns=["a"]),
    step("OneHotEncoder", columns=["colour"]),
    step("drop", columns=["c"]),
]
ALONE = [
    classify("DummyClassifier"),
    classify("LogisticRegression"),
    classify("LinearSVC"),
    classify("RidgeClassifier"),
    classify("GaussianNB"),
    classify("MultinomialNB"),
    classify("KNeighborsClassifier", weights="distance"),
    classify("SVC"),
    classify(
        "MLPClassifier",
        hidden_layer_sizes=[3],
        max_iter=9,
        standardize=True,
        embedding_frequencies=1,
    ),
    classify("DecisionTreeClassifier", "a b gaps", max_depth=3),
    classify("RandomForestClassifier", **FOREST),
    classify("ExtraTreesClassifier", **FOREST),
    classify("HistGradientBoostingClassifier", **BOOSTING),
    regress("DummyRegressor"),
    regress("LinearRegression"),
    regress("Ridge"),
    regress("Lasso", alpha=0.1),
    regress("ElasticNet", alpha=0.1),
    regress("KNeighborsRegressor", p=1),
    regress("SVR", kernel="poly"),
    regress("MLPRegressor", hidden_layer_sizes=[3], max_iter=9),
    classify("AdaptiveKernelClassifier", patch_rows=32),
    regress("AdaptiveKernelRegressor", kernel="laplacian", shrinkage=1),
    regress("DecisionTreeRegressor", "a b gaps", max_depth=3),
    regress("RandomForestRegressor", **FOREST),
    regress("ExtraTreesRegressor", **FOREST),
    regress("HistGradientBoostingRegressor", **BOOSTING),
    transform("passthrough"),
    transform("StandardScaler"),
    transform("MinMaxScaler"),
    transform("MaxAbsScaler"),
    transform("RobustScaler"),
    transform("Normalizer"),
    transform("QuantileTransformer", n_quantiles=5, output_distribution="normal"),
    transform("KBinsDiscretizer", n_bins=3),
    transform("PolynomialFeatures"),
    transform("PairwiseFeatures"),
    transform("SimpleImputer", "a gaps", add_indicator=True),
    transform("OneHotEncoder", "c colour", min_frequency=2),
    transform("OrdinalEncoder", "c colour"),
    transform("TargetEncoder", "c colour"),
    transform("RareCategoryGrouper", "a c"),
    transform("DateParts", "a day"),
    transform("PCA", n_components=2, whiten=True),
    transform("TruncatedSVD"),
    transform("VarianceThreshold", threshold=1.5),
    transform("FeatureUnion", transformer_list=[step("PCA"), step("passthrough")]),
    transform("ColumnTransformer", "a b c colour", transformers=BRANCHES, remainder="passthrough"),
]
MODELS = {one["pipeline"][0]["type"]: one for one in ALONE} | {
    "SelectKBest": spec("label", "a b c", step("SelectKBest", k=2), step("GaussianNB")),
    "CountVectorizer": vectorise(step("CountVectorizer"), step("TfidfTransformer")),
    "TfidfVectorizer": vectorise(
        step("TfidfVectorizer", token_pattern="[a-m]+", ngram_range=[1, 2], max_features=9)
    ),
    "sparse_SVC": spec("flag", "c colour", step("OneHotEncoder"), step("SVC", kernel="linear")),
    "sparse_neighbors": spec(
        "flag", "c colour", step("OneHotEncoder"), step("KNeighborsClassifier", n_neighbors=3)
    ),
    "sigmoid": classify("CalibratedClassifierCV", estimator=step("LinearSVC"), cv=2),
    "isotonic": classify(
        "CalibratedClassifierCV", estimator=step("GaussianNB"), cv=2, method="isotonic"
    ),
    "habits": {
        "target": "amount",
        "pipeline": [
            step(
                "ColumnTransformer",
                transformers=[
                    step("DateParts", columns=["day"]),
                    step("OneHotEncoder", columns=["colour"]),
                ],
                remainder="passthrough",
            ),
            step("SimpleImputer"),
            step("Ridge"),
        ],
        "space": {},
        "cv": 2,
    },
    "threshold": spec("flag", "a b", step("LogisticRegression"), threshold=0.3),
    "ensemble": spec(
        "label",
        "a b c",
        step("StandardScaler"),
        step("KNeighborsClassifier"),
        space={"n_neighbors": [1, 4, 9]},
        ensemble=True,
        scoring="neg_log_loss",
    ),
}
# The table of a model that is not fitted on ROWS, and the options for reading it.
TABLES: dict[str, list[str | Path]] = {"habits": [STORED / "saved.csv", "--missing", "-200"]}
JOURNAL = spec(
    "flag",
    "a b c",
    step("StandardScaler"),
    step("LogisticRegression"),
    space={"C": [0.01, 1, 100], "fit_intercept": [True, False]},
    scoring=["roc_auc", "accuracy"],
    return_train_score=True,
)


def ask(foldwise: str, *arguments: str | Path) -> str:
    done = subprocess.run([foldwise, *arguments], capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return done.stdout


def store(foldwise: str, wanted: Spec, name: str, destination: Path) -> Any:
    """Runs the search, keeps one file of its folder, and gives its result."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "spec.json")
        path.write_text(json.dumps(wanted))
        table = TABLES.get(destination.stem, [ROWS])
        result = ask(foldwise, "search", *table, "--spec", path, "--out", folder, "--json")
        shutil.copy(Path(folder, name), destination)
        return json.loads(result)


def first_predictions(foldwise: str, model: Path) -> dict[str, list[str]]:
    """The first lines that `predict` prints, by its options."""
    about = json.loads(ask(foldwise, "show", model, "--json"))
    return {
        option: ask(foldwise, "predict", model, ROWS, *option.split()).splitlines()[:9]
        for option in (["", "--proba"] if about["proba"] else [""])
    }


def remake(foldwise: str) -> None:
    listing = STORED / "predictions.json"
    expected = json.loads(listing.read_text()) if listing.exists() else {}
    (STORED / "models").mkdir(exist_ok=True)
    for name, wanted in MODELS.items():
        model = STORED / "models" / f"{name}.fw"
        if not model.exists() or name not in expected:
            store(foldwise, wanted, "model.fw", model)
            expected[name] = first_predictions(foldwise, model)
    lines = [f"{json.dumps(name)}: {json.dumps(one)}" for name, one in expected.items()]
    listing.write_text("{\n" + ",\n".join(lines) + "\n}\n")

    if not (STORED / "journal.sqlite").exists():
        trials = store(foldwise, JOURNAL, "journal.sqlite", STORED)["trials"]
        scores = [trial["test_scores"] for trial in trials]
        (STORED / "journal.json").write_text(json.dumps({"spec": JOURNAL, "scores": scores}) + "\n")

    for one in json.loads(ask(foldwise, "plugins", "--json"))["components"]:
        fitted = one["kind"] in ("classifier", "regressor", "transformer")
        if fitted and f'"type": "{one["name"]}"' not in json.dumps(MODELS):
            print(f"no stored model holds {one['name']}; add one to MODELS")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("foldwise", nargs="?", default="foldwise", help="the command's path")
    parser.add_argument("--specs", type=Path, help="only write seeds for the spec fuzzer here")
    arguments = parser.parse_args()
    if arguments.specs is None:
        remake(arguments.foldwise)
        return
    space = {"C": {"distribution": "loguniform", "low": 0.1, "high": 10}, "max_iter": [5, 50]}
    searches = {
        kind: JOURNAL
        | {"space": space, "strategy": {"type": kind, "racing": True}, "budget": {"trials": 4}}
        for kind in ("random", "gp", "tpe", "halving", "hyperband", "frugal")
    }
    searches["nested"] = JOURNAL | {
        "outer_cv": {"type": "ShuffleSplit", "n_splits": 2},
        "holdout": 0.2,
        "threshold": "tune",
    }
    searches["timed"] = JOURNAL | {"time": "day", "weight": "amount", "drop": ["text"], "cv": 2}
    searches["automatic"] = {"target": "flag", "budget": {"trials": 2}}
    for name, wanted in (MODELS | searches).items():
        (arguments.specs / name).write_text(json.dumps(wanted))


if __name__ == "__main__":
    main()
