"""CalibratedClassifierCV, around classifiers of decision scores and of probabilities."""

from typing import Any

from case import Case
from cases.composition import Step, step

RIDGE = step("RidgeClassifier")
BAYES = step("GaussianNB")
SCALED_SVC = step("Pipeline", steps=[step("StandardScaler"), step("SVC", tol=1e-6)])
SETTINGS: dict[str, list[Any]] = {"c__cv": [2, None], "c__ensemble": [True, False]}


def case(name: str, table: str, inner: Step, method: str, within: float, **more: Any) -> Case:
    calibrated = step("CalibratedClassifierCV", name="c", estimator=inner, method=method)
    more = {"space": SETTINGS} | more
    return Case(
        name,
        table,
        [calibrated],
        scoring="neg_brier_score",
        tolerance=within,
        score_tolerance=within,
        **more,
    )


CASES = [
    case("sigmoid", "binary", RIDGE, "sigmoid", 1e-6),
    case("sigmoid_multiclass_weighted", "multiclass", RIDGE, "sigmoid", 1e-6, weighted=True),
    case("sigmoid_of_probabilities", "multiclass", BAYES, "sigmoid", 1e-6),
    case("isotonic_weighted", "binary", RIDGE, "isotonic", 1e-9, weighted=True),
    case("isotonic_of_probabilities", "multiclass", BAYES, "isotonic", 1e-9),
    case("svc", "binary", SCALED_SVC, "sigmoid", 1e-4, space={"c__estimator__svc__C": [0.3, 3]}),
]
