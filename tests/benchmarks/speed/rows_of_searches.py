"""The rows that are searches or studies."""

import math
from typing import Any

from .job import Json, Kind, Row
from .searches import Search, Threads
from .specs import integers, loguniform, powers, prepared, step, text, uniform
from .tables import Table
from .tuning import Asking, Tuning

MILLION = 1_000_000
CONVERGED, DRAWN = 0.003, 0.02
Steps = Json | list[Json]


def _search(table: Table, steps: Steps, space: Json, kind: type[Search], **options: Any) -> Search:
    return kind(table, steps if isinstance(steps, list) else [steps], space, **options)


def _name(search: Search, about: str) -> str:
    count = search.trials or math.prod(map(len, search.space.values()))
    what = f"{search.strategy} {search.steps[-1]['type']}{about and ', '}{about}"
    return f"{what}, {count:,} x {search.folds}; {search.table}"


def grid(
    table: Table, steps: Steps, space: Json, tolerance: float, about: str = "", **options: Any
) -> Row:
    search = _search(table, steps, space, Search, **options)
    return Row(_name(search, about), Kind.SHARING, search, tolerance)


def drawn(
    strategy: str,
    trials: int,
    table: Table,
    steps: Steps,
    space: Json,
    tolerance: float,
    **options: Any,
) -> Row:
    kind = Search if strategy == "random" else Tuning
    search = _search(table, steps, space, kind, strategy=strategy, trials=trials, **options)
    return Row(_name(search, ""), Kind.SEARCH, search, tolerance)


def study(strategy: str, trials: int, dimensions: int, tolerance: float) -> Row:
    name = f"study by {strategy}, {trials:,} trials; {dimensions} parameters"
    return Row(name, Kind.SEARCH, Asking(strategy, trials, dimensions), tolerance)


def threads(table: Table, steps: Steps, space: Json, **options: Any) -> Row:
    search = _search(table, steps, space, Search, **options)
    return Row(f"threads: {_name(search, '')}", Kind.THREADS, Threads(search))


LOGISTIC = step("LogisticRegression", max_iter=1000)
BOOSTING = step("HistGradientBoostingClassifier", max_iter=30)
SVM_RANGES = {"C": loguniform(0.1, 100), "gamma": loguniform(0.001, 0.3)}
TREE_RANGES = {"min_samples_leaf": integers(1, 40), "max_features": uniform(0.2, 0.9)}
BOOSTING_RANGES = {
    "learning_rate": loguniform(0.05, 0.3),
    "max_leaf_nodes": integers(8, 48),
    "l2_regularization": loguniform(0.01, 10),
}
NET_RANGES = {"alpha": loguniform(1e-5, 0.1), "learning_rate_init": loguniform(1e-3, 1e-2)}
FOREST_GRID = {"n_estimators": [5, 10, 20], "max_depth": [4, 8, None]}
NEIGHBOURS_GRID = {"n_neighbors": [1, 3, 5, 9, 15, 25], "weights": ["uniform", "distance"]}
TINY_GRID = {
    "max_depth": list(range(1, 11)),
    "min_samples_leaf": list(range(1, 51)),
    "min_samples_split": list(range(2, 102)),
}

# fmt: off
SHARING = [
    grid(Table(200, 5), step("SVC"), {"C": powers(-1, 2, 6), "gamma": powers(-2, 0, 6)}, CONVERGED),
    grid(Table(1_200, 20), step("SVC"), {"C": powers(-1, 2, 4), "gamma": powers(-2, -1, 3)},
         CONVERGED),
    grid(Table(300, 5_000), step("SVC"), {"C": powers(0, 2, 3), "gamma": [1e-4, 3e-4]}, CONVERGED),
    grid(Table(700, 10, 0), step("SVR"), {"C": powers(-1, 1, 3), "epsilon": [0.05, 0.2, 0.5]},
         CONVERGED),
    grid(Table(20_000, 50), LOGISTIC, {"C": powers(-4, 2, 8)}, CONVERGED),
    grid(Table(MILLION, 5), LOGISTIC, {"C": powers(-5, 0, 3)}, CONVERGED, folds=3),
    grid(Table(500, 5_000), LOGISTIC, {"C": powers(-3, 1, 5)}, 0.01),
    grid(Table(4_000, 30, 50), LOGISTIC, {"C": powers(-3, 0, 5)}, CONVERGED),
    grid(Table(10_000, 12, 2, "mixed"), [prepared(12), LOGISTIC],
         {"prepare__numbers__simpleimputer__strategy": ["mean", "median"],
          "logisticregression__C": powers(-3, 0, 4)}, CONVERGED, "encoded"),
    grid(Table(20_000, 30), step("LinearSVC"), {"C": powers(-4, 1, 8)}, CONVERGED),
    grid(Table(1_200, 20_000, 2, "text"), [text("TfidfVectorizer"), step("LinearSVC")],
         {"text__words__ngram_range": [[1, 1], [1, 2]], "linearsvc__C": powers(-2, 1, 4)},
         CONVERGED, "tf-idf"),
    grid(Table(2_500, 20_000, 50, "text"), [text("CountVectorizer"), step("MultinomialNB")],
         {"multinomialnb__alpha": powers(-2, 1, 6)}, CONVERGED, "word counts"),
    grid(Table(50_000, 50, 0), step("Ridge"), {"alpha": powers(-1, 5, 10)}, CONVERGED),
    grid(Table(500, 5_000, 0), step("Ridge"), {"alpha": powers(0, 5, 8)}, CONVERGED),
    grid(Table(10_000, 50, 50), step("RidgeClassifier"), {"alpha": powers(-1, 5, 8)}, CONVERGED),
    grid(Table(5_000, 20_000, 2, "counts"), step("RidgeClassifier"), {"alpha": powers(0, 2, 5)},
         CONVERGED),
    grid(Table(200, 5_000, 0), step("Lasso"), {"alpha": powers(-1.3, 0, 6)}, CONVERGED),
    grid(Table(20_000, 50, 0), step("ElasticNet"),
         {"alpha": powers(-3, 0, 5), "l1_ratio": [0.2, 0.5, 0.9]}, CONVERGED),
    grid(Table(5_000, 200), [step("PCA"), LOGISTIC],
         {"pca__n_components": [5, 10, 20, 40], "logisticregression__C": [0.01, 1.0]}, CONVERGED,
         "PCA sizes"),
        grid(Table(5_000, 400), [step("PCA"), step("GaussianNB")],
         {"pca__n_components": [2, 5, 10, 20, 40, 80]}, CONVERGED, "PCA sizes"),
    grid(Table(500, 5_000), [step("SelectKBest"), step("GaussianNB")],
         {"selectkbest__k": [5, 10, 20, 50, 100, 200, 500, 1000]}, CONVERGED, "SelectKBest sizes"),
    grid(Table(5_000, 30), step("KNeighborsClassifier"), NEIGHBOURS_GRID, CONVERGED),
    grid(Table(600, 5_000), step("KNeighborsClassifier"), {"n_neighbors": [1, 3, 5, 9, 15]},
         CONVERGED),
    grid(Table(8_000, 5, 0), step("KNeighborsRegressor"), NEIGHBOURS_GRID, CONVERGED),
    grid(Table(3_000, 20), step("DecisionTreeClassifier"),
         {"max_depth": [2, 4, 6, 9, None], "min_samples_split": [2, 20]}, DRAWN),
    grid(Table(1_000, 20), step("RandomForestClassifier"), FOREST_GRID, DRAWN),
    grid(Table(3_000, 10, 0), step("ExtraTreesRegressor"), FOREST_GRID, DRAWN),
    grid(Table(10_000, 20), BOOSTING, {"max_iter": [10, 20, 30, 40], "learning_rate": [0.1, 0.3]},
         0.005, folds=4),
    grid(Table(200, 5), step("DecisionTreeClassifier"), TINY_GRID, DRAWN, "tiny", folds=3,
         stride=499),
    grid(Table(200, 5, 0), step("Ridge"), {"alpha": powers(-3, 3, 20_000)}, CONVERGED,
         "with the report and files", folds=3, stride=200, written=True),
    grid(Table(50_000, 5), step("GaussianNB"), {"var_smoothing": powers(-9, 0, 20)}, CONVERGED,
         "the estimate of average precision", scoring="average_precision"),
    grid(Table(50_000, 5, 0), step("Ridge"), {"alpha": powers(-1, 4, 30)}, CONVERGED,
         "the estimate of the median error", scoring="neg_median_absolute_error"),
]

OTHERS = [
    drawn("random", 8, Table(1_200, 20), step("SVC"), SVM_RANGES, CONVERGED),
    drawn("random", 8, Table(700, 10, 0), step("SVR"),
          {"C": loguniform(0.1, 10), "gamma": loguniform(0.01, 0.3), "epsilon": uniform(0.05, 0.5)},
          CONVERGED),
    drawn("random", 4, Table(3_000, 5_000, 2, "counts"), LOGISTIC, {"C": loguniform(0.01, 10)},
          CONVERGED),
    drawn("random", 12, Table(5_000, 200, 0), step("ElasticNet"),
          {"alpha": loguniform(1e-3, 1), "l1_ratio": uniform(0.1, 1)}, CONVERGED),
    drawn("random", 10, Table(5_000, 20, 0), step("DecisionTreeRegressor"), TREE_RANGES, DRAWN),
    drawn("random", 4, Table(3_000, 20, 0), step("RandomForestRegressor", n_estimators=10),
          TREE_RANGES, DRAWN),
    drawn("random", 4, Table(3_000, 20, 50), step("ExtraTreesClassifier", n_estimators=15),
          TREE_RANGES, DRAWN),
    drawn("random", 4, Table(30_000, 28), BOOSTING, BOOSTING_RANGES, 0.005, folds=4),
    drawn("random", 10, Table(200, 5, 0), step("HistGradientBoostingRegressor", max_iter=50),
          BOOSTING_RANGES, DRAWN, folds=4),
    drawn("random", 3, Table(3_000, 20_000, 2, "counts"), BOOSTING | {"max_iter": 20},
          BOOSTING_RANGES, DRAWN, folds=3),
    drawn("random", 4, Table(3_000, 20), step("MLPClassifier", max_iter=15), NET_RANGES, DRAWN),
    drawn("random", 10_000, Table(200, 5, 0), step("ElasticNet"),
          {"alpha": loguniform(1e-3, 1), "l1_ratio": uniform(0.1, 1)}, CONVERGED, folds=3,
          stride=100),
    drawn("bayes", 15, Table(600, 10), step("SVC"), SVM_RANGES, 0.01),
    drawn("frugal", 15, Table(3_000, 10), step("DecisionTreeClassifier"), TREE_RANGES, DRAWN),
    drawn("halving", 27, Table(1_200, 10), step("SVC"), SVM_RANGES, DRAWN),
    drawn("hyperband", 15, Table(5_000, 10), step("DecisionTreeClassifier"), TREE_RANGES, DRAWN),
    study("random", 2_000, 6, 0.01),
    study("tpe", 300, 6, 0.002),
    study("gp", 100, 6, 0.002),
    study("bayes", 100, 20, 0.002),
]

THREADS = [
    threads(Table(25_000, 20, 0), step("RandomForestRegressor", n_estimators=20),
            {"max_depth": [8, None], "min_samples_leaf": [1, 5]}),
    threads(Table(100_000, 28), BOOSTING | {"max_iter": 60}, BOOSTING_RANGES, strategy="random",
            trials=5),
    threads(Table(9_000, 20), step("SVC"), SVM_RANGES, strategy="bayes", trials=28),
]
# fmt: on

ROWS = SHARING + OTHERS + THREADS
