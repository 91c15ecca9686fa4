"""The scores that scikit-learn gives to fixed predictions, for tests/engine/scorer_test.cpp."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer, log_loss, make_scorer

ROWS = 40
MEASURES = ["precision", "recall", "f1", "jaccard"]
OF_LABELS = ["accuracy", "balanced_accuracy", "matthews_corrcoef"] + [
    f"{measure}_{average}" for measure in MEASURES for average in ("micro", "macro", "weighted")
]
OF_TWO_CLASSES = [*MEASURES, "roc_auc", "average_precision"]
OF_PROBABILITIES = ["neg_log_loss", "neg_log_loss_float32", "neg_brier_score"] + [
    f"roc_auc_{contest}{average}" for contest in ("ovr", "ovo") for average in ("", "_weighted")
]
OF_NUMBERS = ["r2", "explained_variance"] + [
    f"neg_{error}_error"
    for error in (
        "mean_squared root_mean_squared mean_absolute mean_absolute_percentage median_absolute "
        "mean_squared_log root_mean_squared_log"
    ).split()
]


# These three read their outputs from the features, as the stub plugins of the same names do.
class EchoValue(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    def predict(self, x: Any) -> Any:
        return x[:, 0]


class EchoProba(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def predict_proba(self, x: Any) -> Any:
        return np.hstack([1 - x, x]) if x.shape[1] == 1 else x

    def predict(self, x: Any) -> Any:
        return self.predict_proba(x).argmax(axis=1)


class EchoDecision(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def decision_function(self, x: Any) -> Any:
        return x[:, 0]

    def predict(self, x: Any) -> Any:
        return (x[:, 0] > 0).astype(int)


def compute_float32_log_loss(y: Any, probabilities: Any, sample_weight: Any = None) -> float:
    """Clips as scikit-learn does for float32 probabilities, but sums in float64."""
    epsilon = float(np.finfo(np.float32).eps)
    clipped = probabilities.clip(epsilon, 1 - epsilon)
    return float(log_loss(y, clipped, sample_weight=sample_weight))


CUSTOM_SCORERS = {
    "neg_log_loss_float32": make_scorer(
        compute_float32_log_loss, response_method="predict_proba", greater_is_better=False
    )
}


def record(model: Any, x: Any, y: Any, names: list[str], weighted: bool) -> dict[str, Any]:
    model.classes_ = np.unique(y)
    weights = np.random.default_rng(0).integers(0, 4, ROWS) if weighted else np.ones(ROWS, int)
    scores = {}
    for name in names:
        if "ovo" in name:  # It takes no weights there, so rows are repeated instead.
            scores[name] = get_scorer(name)(model, x.repeat(weights, axis=0), y.repeat(weights))
        else:
            extra = {"sample_weight": weights / 4} if weighted else {}
            scores[name] = get_scorer(CUSTOM_SCORERS.get(name, name))(model, x, y, **extra)
    frame = pd.DataFrame(x).add_prefix("p").assign(y=y, w=weights / 4)
    spec = {"target": "y", "pipeline": [type(model).__name__]}
    return {
        "spec": spec | ({"weight": "w"} if weighted else {"drop": ["w"]}),
        "csv": frame.to_csv(index=False),
        "scores": scores,
    }


def records() -> Iterator[dict[str, Any]]:
    """Predictions are coarse, so they tie, and some give the true class no chance at all."""
    rng = np.random.default_rng(1)
    two, three = rng.integers(0, 2, ROWS), rng.integers(0, 3, ROWS)
    chance = rng.binomial(8, 0.35 + 0.3 * two)[:, None] / 8
    chances = rng.multinomial(4, 0.25 + 0.25 * np.eye(3)[three]) / 4
    never_last = np.column_stack([chance, 1 - chance, np.zeros(ROWS)])
    amount = rng.gamma(2, 3, ROWS).round(1)
    guess = (amount + rng.gamma(2, 1, ROWS)).round(1)[:, None]
    cases: list[tuple[Any, Any, Any, list[str]]] = [
        (EchoProba(), chance, two, OF_LABELS + OF_TWO_CLASSES + OF_PROBABILITIES),
        (EchoProba(), chance * 0, two, OF_LABELS + OF_TWO_CLASSES),
        (EchoDecision(), 8 * chance - 4, two, OF_TWO_CLASSES),
        (EchoProba(), chances, three, OF_LABELS + OF_PROBABILITIES),
        (EchoProba(), never_last, three, OF_LABELS + OF_PROBABILITIES),
        (EchoValue(), guess, amount, OF_NUMBERS),
        (EchoValue(), guess + 1e9, amount + 1e9, OF_NUMBERS[:3]),
        (EchoValue(), guess, amount * 0, OF_NUMBERS),
    ]
    for case in cases:
        yield from (record(*case, weighted) for weighted in (False, True))
