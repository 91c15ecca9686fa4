"""Detects the parameter combinations and inputs on which a native component would differ.

A rule raises ValueError if scikit-learn refuses what the library would fit, and Unsupported if both
fit but their results differ.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any

from .dataset import Unsupported
from .inputs import StepInput
from .versions import is_version_at_least

Params = Mapping[str, Any]

_ELASTIC_NET_SOLVERS = ("auto", "newton-cd", "newton-cd-gram", "saga")
_SOLVERS_SINCE_1_10 = ("auto", "newton-cd", "newton-cd-gram")


def require_exact_cells(consumer: str, given: StepInput) -> None:
    """For a step that compares cells for equality instead of converting them to floating point."""
    if given.has_large_integers:
        raise Unsupported(f"{consumer} compares integers of magnitude 2**53 or more")
    if given.has_none_among_numbers:
        raise Unsupported(f"{consumer} treats None among booleans or numbers as a category")


def _check_logistic_regression(params: Params, given: StepInput) -> None:
    solver, l1_ratio = params["solver"], params["l1_ratio"]
    if "alpha" in params:
        if l1_ratio is None or (params["C"] != "deprecated" and params["alpha"] != 1):
            raise ValueError("l1_ratio is None, or both alpha and C are set")
    elif solver in _SOLVERS_SINCE_1_10:
        raise ValueError(f"solver={solver!r} requires scikit-learn 1.10")
    penalty = params.get("penalty", "deprecated")
    if penalty == "deprecated":
        penalty = {None: "l2", 0: "l2", 1: "l1"}.get(l1_ratio, "elasticnet")
        if params["C"] == math.inf or params.get("alpha") == 0:
            penalty = None
    if solver == "liblinear":
        is_supported = penalty in ("l1", "l2") and len(given.data.classes) <= 2
    else:
        is_supported = penalty in ("l2", None) or solver in _ELASTIC_NET_SOLVERS
    if not is_supported:
        raise ValueError(f"solver={solver!r} does not support penalty={penalty!r} on these classes")
    if params["dual"] not in (False, "deprecated") and (solver, penalty) != ("liblinear", "l2"):
        raise ValueError("dual=True requires solver='liblinear' and the l2 penalty")


def _check_linear_svc(params: Params, given: StepInput) -> None:
    loss, penalty, dual = params["loss"], params["penalty"], params["dual"]
    if dual == "auto":
        dual = loss == "hinge"
    if (loss == "hinge" and not dual) or (penalty == "l1" and dual):
        raise ValueError(f"LinearSVC does not support {loss=}, {penalty=} and {dual=} together")


def _check_calibration(params: Params, given: StepInput) -> None:
    """Since 1.10 the curve is fitted to `predict_proba` if there is one; a sigmoid to its logit."""
    estimator = params["estimator"]
    if not is_version_at_least(1, 10) or not hasattr(estimator, "predict_proba"):
        return
    if params["method"] != "isotonic" or hasattr(estimator, "decision_function"):
        raise Unsupported("CalibratedClassifierCV calibrates predict_proba since scikit-learn 1.10")


def _check_imputer(params: Params, given: StepInput) -> None:
    marker = params["missing_values"]
    if params["strategy"] not in ("mean", "median"):
        require_exact_cells("SimpleImputer", given)
    is_nan_marker = type(marker).__name__ == "NAType" or marker != marker
    if not is_nan_marker and given.has_nan:
        raise Unsupported(f"SimpleImputer with missing_values={marker!r} does not impute NaN")


def _check_encoder(params: Params, given: StepInput) -> None:
    require_exact_cells("an encoder", given)
    if isinstance(params["categories"], str):
        return
    for position, categories in enumerate(params["categories"]):
        has_fraction = any(isinstance(value, float) and value % 1 > 0 for value in categories)
        if has_fraction and given.select_column(position).has_integer_dtype:
            raise Unsupported("an encoder truncates its categories to the column's integer dtype")


def _check_discretizer(params: Params, given: StepInput) -> None:
    if params["strategy"] == "uniform" and given.may_be_float32:
        raise Unsupported("KBinsDiscretizer rounds uniform bin edges to float32")


def _check_quantile_transformer(params: Params, given: StepInput) -> None:
    if params["output_distribution"] == "normal" and given.may_be_sparse:
        raise Unsupported("QuantileTransformer does not transform the zeros of sparse input")


RULES: dict[str, Callable[[Params, StepInput], None]] = {
    "CalibratedClassifierCV": _check_calibration,
    "KBinsDiscretizer": _check_discretizer,
    "LinearSVC": _check_linear_svc,
    "LogisticRegression": _check_logistic_regression,
    "OneHotEncoder": _check_encoder,
    "OrdinalEncoder": _check_encoder,
    "QuantileTransformer": _check_quantile_transformer,
    "SimpleImputer": _check_imputer,
    "TargetEncoder": _check_encoder,
}
