"""Histogram gradient boosting. Without sampling it builds scikit-learn's very trees."""

from typing import Any

from case import Case


def boost(kind: str, **params: Any) -> dict[str, Any]:
    defaults = {"max_iter": 12, "max_leaf_nodes": 8}
    return {"type": f"HistGradientBoosting{kind}", "name": "b"} | defaults | params


def close(name: str, table: str, pipeline: list[dict[str, Any]], **options: Any) -> Case:
    classifies = pipeline[-1]["type"].endswith("Classifier")
    options.setdefault("scoring", "neg_log_loss" if classifies else "r2")
    return Case(name, table, pipeline, tolerance=1e-5, score_tolerance=1e-5, **options)


def select(*parts: dict[str, Any]) -> dict[str, Any]:
    return {"type": "ColumnTransformer", "transformers": list(parts)}


NUMBERS = {"type": "passthrough", "columns": ["x0", "x1", "gaps", "grade"]}
ONE_HOT = {
    "type": "OneHotEncoder",
    "columns": ["colour", "town", "grade"],
    "handle_unknown": "ignore",
    "sparse_output": False,
}
STAGES = {"b__max_iter": [1, 5, 12]}

CASES = [
    close("binary", "large_binary", [boost("Classifier")], space=STAGES),
    close(
        "multiclass",
        "multiclass",
        [boost("Classifier", l2_regularization=1.0)],
        space=STAGES,
        weighted=True,
    ),
    close("weighted", "large_binary", [boost("Classifier")], weighted=True),
    close(
        "class_weight",
        "binary",
        [boost("Classifier", class_weight="balanced", max_leaf_nodes=3)],
        weighted=True,
    ),
    close(
        "squared_error",
        "large_regression",
        [boost("Regressor", max_leaf_nodes=None, min_samples_leaf=30)],
        space={"b__max_depth": [2, None], "b__max_bins": [16, 255]},
    ),
    close("weighted_regression", "large_regression", [boost("Regressor")], weighted=True),
    close(
        "absolute_error",
        "regression",
        [boost("Regressor", loss="absolute_error", max_leaf_nodes=3)],
    ),
    close(
        "quantile",
        "large_regression",
        [boost("Regressor", loss="quantile", quantile=0.75, max_leaf_nodes=4)],
        weighted=True,
    ),
    close("poisson", "counts", [boost("Regressor", loss="poisson")]),
    close(
        "monotonic",
        "large_regression",
        [boost("Regressor", monotonic_cst={"x0": 1, "x1": -1, "x2": 1})],
    ),
    close(
        "stops_on_training_loss",
        "regression",
        [boost("Regressor", max_iter=80, early_stopping=True, validation_fraction=None, tol=1.0)],
        space={"b__max_iter": [5, 80], "b__n_iter_no_change": [3, 10]},
    ),
    close("missing", "mixed", [select(NUMBERS), boost("Classifier", min_samples_leaf=10)]),
    close(
        "categories",
        "mixed",
        [
            select(NUMBERS, {"type": "OrdinalEncoder", "columns": ["colour", "town"]}),
            boost("Classifier", categorical_features=[3, 4, 5]),
        ],
    ),
    close("bundled_one_hot", "mixed", [select(ONE_HOT), boost("Classifier", min_samples_leaf=10)]),
    Case(
        "sampled_with_validation",
        "large_regression",
        [
            boost(
                "Regressor",
                max_iter=150,
                early_stopping=True,
                n_iter_no_change=30,
                max_features=0.5,
                random_state=0,
            )
        ],
        space={"b__max_iter": [40, 150]},
        tolerance=None,
        score_tolerance=0.03,
    ),
]
