"""Linear models: each solver, on tall, wide, sparse and collinear features."""

from typing import Any

from case import Case

Steps = list[dict[str, Any]]

POLYNOMIAL: Steps = [{"type": "StandardScaler"}, {"type": "PolynomialFeatures", "degree": 2}]
# 210 columns, more than the rows.
WIDE: Steps = [
    {"type": "PolynomialFeatures", "degree": 4, "include_bias": False},
    {"type": "StandardScaler"},
]
# 923 columns, so many that a fit works in the span of the rows.
VERY_WIDE: Steps = [{"type": "MinMaxScaler"}, WIDE[0] | {"degree": 6}]


def columns(*parts: dict[str, Any]) -> Steps:
    return [{"type": "ColumnTransformer", "transformers": list(parts), "sparse_threshold": 1.0}]


NUMBERS = {"type": "passthrough", "columns": ["x0", "x1"]}
ONE_HOT = columns(NUMBERS, {"type": "OneHotEncoder", "columns": ["colour", "grade"]})
TEXT = columns({"type": "TfidfVectorizer", "columns": ["text"], "ngram_range": [1, 3]})


def case(
    name: str,
    table: str,
    before: Steps,
    model: dict[str, Any],
    space: dict[str, list[Any]],
    weighted: bool = False,
    tolerance: float = 1e-6,
) -> Case:
    scoring = {"LogisticRegression": "neg_log_loss"}.get(model["type"])
    return Case(
        name,
        table,
        [*before, model | {"name": "model"}],
        {f"model__{key}": values for key, values in space.items()},
        scoring,
        weighted,
        tolerance,
        score_tolerance=tolerance,
        sharing_tolerance=tolerance if model["type"] not in DIRECT else 0.0,
    )


DIRECT = {"LinearRegression", "Ridge", "RidgeClassifier"}
TIGHT = {"tol": 1e-10, "max_iter": 200000}
ORDINARY = {"type": "LinearRegression"}
RIDGE = {"type": "Ridge", "tol": 1e-12}
RIDGE_CLASSIFIER = RIDGE | {"type": "RidgeClassifier"}
LASSO = {"type": "Lasso", "alpha": 0.1} | TIGHT
ELASTIC = LASSO | {"type": "ElasticNet"}
LOGISTIC = {"type": "LogisticRegression", "solver": "newton-cg"} | TIGHT
SAGA = LOGISTIC | {"solver": "saga", "random_state": 0}
LIBLINEAR = LOGISTIC | {"solver": "liblinear", "tol": 1e-9, "max_iter": 1000, "random_state": 0}
SVC = {"type": "LinearSVC", "random_state": 0} | TIGHT | {"tol": 1e-8}

BOTH = [True, False]
ALPHAS = {"alpha": [0.03, 1.0, 0.3]}
CS = {"C": [1.0, 0.05, 10.0]}
BALANCE = {"class_weight": [None, "balanced", {"0": 3.0}]}
FORMS = {"fit_intercept": BOTH, "positive": BOTH}

CASES = [
    case("ordinary", "regression", [], ORDINARY, FORMS, weighted=True, tolerance=1e-9),
    case("ordinary_collinear", "counts", [{"type": "PolynomialFeatures"}], ORDINARY, {}),
    case("ordinary_wide", "regression", WIDE, ORDINARY, {"fit_intercept": BOTH}, weighted=True),
    case("ridge", "regression", [], RIDGE, ALPHAS | FORMS, weighted=True, tolerance=1e-5),
    case("ridge_wide", "regression", WIDE, RIDGE, ALPHAS, weighted=True, tolerance=1e-9),
    case("ridge_classifier", "multiclass", [], RIDGE_CLASSIFIER, ALPHAS | BALANCE, weighted=True),
    case("ridge_classifier_one_hot", "mixed", ONE_HOT, RIDGE_CLASSIFIER, ALPHAS, weighted=True),
    case("ridge_classifier_text", "mixed", TEXT, RIDGE_CLASSIFIER, ALPHAS, weighted=True),
    case("lasso", "regression", POLYNOMIAL, LASSO, ALPHAS | FORMS, weighted=True),
    case("lasso_wide", "regression", WIDE, LASSO, ALPHAS, weighted=True),
    case("lasso_counts", "counts", [{"type": "PolynomialFeatures"}], LASSO, ALPHAS),
    case("elastic_net", "regression", POLYNOMIAL, ELASTIC, ALPHAS | {"l1_ratio": [0.1, 0.9]}),
    case("elastic_net_wide", "regression", WIDE, ELASTIC, ALPHAS | {"positive": BOTH}),
    case("logistic", "binary", [], LOGISTIC, {"C": [0.05, "inf", 1]} | BALANCE, weighted=True),
    case("logistic_penalty", "binary", [], SAGA, {"penalty": ["l1", "l2", None], "C": [0.1]}),
    case("logistic_multinomial", "multiclass", [], LOGISTIC, CS | {"fit_intercept": BOTH}, True),
    case("logistic_wide", "multiclass", WIDE, LOGISTIC, CS),
    case("logistic_very_wide", "binary", VERY_WIDE, LOGISTIC, CS | {"fit_intercept": BOTH}, True),
    case("logistic_very_wide_liblinear", "binary", VERY_WIDE, LIBLINEAR, CS),
    case("logistic_one_hot", "mixed", ONE_HOT, LOGISTIC, CS, weighted=True),
    case("logistic_text", "mixed", TEXT, LOGISTIC, CS),
    # Once every coefficient is zero, saga stops before its intercept has converged.
    case("logistic_text_elastic", "mixed", TEXT, SAGA | {"l1_ratio": 0.5}, {"C": [2.0, 10.0]}),
    case("logistic_elastic", "counts", [], SAGA | {"l1_ratio": 0.5}, CS | {"l1_ratio": [0.5, 1]}),
    case(
        "logistic_liblinear",
        "binary",
        [],
        LIBLINEAR | {"intercept_scaling": 0.5},
        CS | {"l1_ratio": [0, 1]},
        weighted=True,
    ),
    case("svc", "multiclass", [], SVC, CS | BALANCE, weighted=True),
    case("svc_l1", "binary", [], SVC | {"penalty": "l1"}, CS | BALANCE),
    case("svc_hinge", "binary", [], SVC | {"loss": "hinge"}, CS, weighted=True),
    case("svc_text", "mixed", TEXT, SVC, CS | {"loss": ["hinge", "squared_hinge"]}, weighted=True),
    case("svc_wide", "binary", WIDE, SVC, CS),
]
