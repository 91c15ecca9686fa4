"""The baselines."""

from case import Case

QUANTILES = {
    "dummyregressor__strategy": ["mean", "median", "quantile", "constant"],
    "dummyregressor__quantile": [0.0, 0.3, 1.0],
}
REGRESSOR = {"type": "DummyRegressor", "constant": 9.5}

CASES = [
    Case(
        "classifier_on_any_columns",
        "mixed",
        [{"type": "DummyClassifier", "constant": "yes"}],
        {"dummyclassifier__strategy": ["prior", "most_frequent", "constant"]},
        weighted=True,
    ),
    Case(
        "classifier_probabilities",
        "multiclass",
        [{"type": "DummyClassifier"}],
        {"dummyclassifier__strategy": ["prior", "uniform"]},
        "neg_log_loss",
    ),
    Case(
        "classifier_draws",
        "large_binary",
        [{"type": "DummyClassifier", "strategy": "stratified", "random_state": 0}],
        {"dummyclassifier__strategy": ["stratified", "uniform"]},
        tolerance=None,
        score_tolerance=0.08,
    ),
    Case("regressor", "regression", [REGRESSOR], QUANTILES),
    Case("regressor_weighted", "regression", [REGRESSOR], QUANTILES, weighted=True),
]
