"""Decision trees, which match while no two splits tie, and forests, which agree in distribution."""

from typing import Any

from case import Case


def model(kind: str, **params: Any) -> list[dict[str, Any]]:
    return [{"type": kind, "name": "t", "random_state": 0} | params]


def classifier(**params: Any) -> list[dict[str, Any]]:
    return model("DecisionTreeClassifier", **{"min_samples_leaf": 15, "max_depth": 3} | params)


def regressor(**params: Any) -> list[dict[str, Any]]:
    return model("DecisionTreeRegressor", **{"min_samples_leaf": 8} | params)


def forest(name: str, table: str, kind: str, weighted: bool = False, **params: Any) -> Case:
    return Case(
        name,
        table,
        model(kind, **params),
        space={"t__n_estimators": [40, 60], "t__max_depth": [5, None]},
        scoring="roc_auc" if kind.endswith("Classifier") else "r2",
        weighted=weighted,
        tolerance=None,
        score_tolerance=0.03,
    )


GAPS = {
    "type": "ColumnTransformer",
    "transformers": [{"type": "passthrough", "columns": ["x2", "gaps", "grade"]}],
}


CASES = [
    Case(
        "gini_and_entropy",
        "large_binary",
        classifier(),
        space={"t__max_depth": [1, 2, 3], "t__criterion": ["gini", "entropy"]},
        scoring="neg_brier_score",
    ),
    Case(
        "multiclass_weighted",
        "multiclass",
        classifier(class_weight="balanced"),
        space={"t__criterion": ["gini", "log_loss"]},
        weighted=True,
    ),
    Case("missing", "mixed", [GAPS, *classifier()], scoring="roc_auc", weighted=True),
    Case(
        "every_limit_from_one_tree",
        "large_regression",
        regressor(),
        space={
            "t__max_depth": [4, None],
            "t__min_samples_split": [2, 0.05],
            "t__min_impurity_decrease": [0.0, 0.03],
            "t__ccp_alpha": [0.0, 0.05],
        },
    ),
    Case(
        "best_first",
        "large_regression",
        regressor(max_leaf_nodes=12, min_weight_fraction_leaf=0.03),
        space={"t__max_depth": [4, None]},
        weighted=True,
    ),
    Case(
        "absolute_error",
        "large_regression",
        regressor(criterion="absolute_error", max_depth=3, min_samples_leaf=30),
        weighted=True,
    ),
    Case(
        "mostly_zero",
        "counts",
        regressor(max_depth=2),
        space={"t__criterion": ["squared_error", "poisson"]},
        weighted=True,
    ),
    Case(
        "forest_without_chance",
        "regression",
        model("RandomForestRegressor", n_estimators=3, bootstrap=False, min_samples_leaf=10),
    ),
    forest("forest_classifier", "large_binary", "RandomForestClassifier"),
    forest(
        "forest_balanced_samples",
        "large_binary",
        "RandomForestClassifier",
        class_weight="balanced_subsample",
        max_samples=0.5,
    ),
    forest("forest_regressor", "large_regression", "RandomForestRegressor", weighted=True),
    forest("extra_classifier", "large_binary", "ExtraTreesClassifier", max_features=4),
    forest("extra_regressor", "large_regression", "ExtraTreesRegressor"),
]
