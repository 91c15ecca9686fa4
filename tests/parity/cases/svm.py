"""SVC and SVR. A tight `tol` brings both solvers close to the one optimum."""

from typing import Any

from case import Case

SVC = {"type": "SVC", "tol": 1e-6}
SVR = {"type": "SVR", "tol": 1e-6}
PATH = [0.01, 1, 30]
WORDS = {
    "type": "ColumnTransformer",
    "transformers": [
        {"type": "passthrough", "columns": ["x0", "x1"]},
        {"type": "CountVectorizer", "columns": ["text"], "ngram_range": [1, 2]},
    ],
}


def converged(
    name: str, table: str, steps: list[dict[str, Any]], space: dict[str, Any], **more: Any
) -> Case:
    limits: dict[str, Any] = {"tolerance": 1e-4, "score_tolerance": 1e-5, "sharing_tolerance": 1e-5}
    return Case(name, table, steps, space, **(limits | more))


CASES = [
    converged("rbf", "binary", [SVC], {"svc__C": PATH, "svc__gamma": ["scale", "auto", 0.01]}),
    converged("ranking", "binary", [SVC], {"svc__gamma": [0.1, 1]}, scoring="roc_auc"),
    converged(
        "linear", "binary", [SVC | {"kernel": "linear"}], {"svc__C": [0.01, 1]}, tolerance=1e-3
    ),
    converged(
        "poly",
        "binary",
        [SVC | {"kernel": "poly", "coef0": 1}],
        {"svc__degree": [1, 2, 3], "svc__C": [0.1, 1]},
    ),
    converged(
        "sigmoid", "binary", [SVC | {"kernel": "sigmoid", "gamma": 0.005}], {"svc__C": [1, 5]}
    ),
    converged(
        "multiclass", "multiclass", [SVC], {"svc__C": PATH, "svc__break_ties": [False, True]}
    ),
    converged(
        "weights",
        "multiclass",
        [SVC | {"class_weight": "balanced"}],
        {"svc__class_weight": [None, "balanced", {"0": 0.5, "2": 3}]},
        weighted=True,
    ),
    converged(
        "sparse", "mixed", [WORDS, SVC], {"svc__C": PATH, "svc__kernel": ["rbf", "linear", "poly"]}
    ),
    converged("counts", "counts", [SVC], {"svc__C": PATH, "svc__gamma": [0.02, 0.3]}),
    converged("many_rounds", "large_binary", [SVC | {"C": 10}], {"svc__C": PATH}),
    converged("svr", "regression", [SVR], {"svr__C": PATH, "svr__epsilon": [0, 0.1, 2]}),
    converged(
        "svr_weights",
        "regression",
        [SVR | {"kernel": "poly", "degree": 2, "coef0": 1}],
        {"svr__kernel": ["linear", "poly"]},
        weighted=True,
    ),
    converged("svr_many_rounds", "large_regression", [SVR | {"C": 10}], {"svr__C": [1, 10]}),
]
