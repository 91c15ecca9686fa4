"""Builds a spec's pipeline from scikit-learn's classes, or from scikit-learn-intelex's."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from itertools import combinations
from typing import Any
from unittest.mock import patch

import joblib
import numpy as np
import translate
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import FunctionTransformer

from .job import Json
from .tables import Array

SCIKIT_LEARN = "scikit-learn"
INTELEX = "intelex"
THREADED = ("RandomForest", "ExtraTrees", "KNeighbors", "AdaptiveKernel")
#: These make many small calls of BLAS, whose threads can cost more than they give.
ITERATIVE = ("Logistic", "Lasso", "ElasticNet", "MLP", "PCA", "TruncatedSVD")


def _date_parts(frame: Any) -> Array:
    parts = []
    for _, dates in frame.items():
        at = dates.dt
        parts += [at.year, at.month, at.day, at.weekday, at.hour, dates.astype("int64")]
    return np.array(parts, np.float64).T


def _pairs(x: Array) -> Array:
    scaled = (x / x.std(axis=0)).T.copy()
    return np.array([f(a, b) for a, b in combinations(scaled, 2) for f in (np.add, np.subtract)]).T


def _tuned(machine: str, n_jobs: int | None = None) -> Any:
    """An adaptive kernel learner chooses its own penalty, so its peer searches for one."""
    return GridSearchCV(translate.CLASSES[machine](), {"C": [0.3, 3, 30]}, cv=3, n_jobs=n_jobs)


#: What a user of scikit-learn, pandas and NumPy would write for the components that they lack.
STAND_INS = {
    "AdaptiveKernelClassifier": partial(_tuned, "SVC"),
    "AdaptiveKernelRegressor": partial(_tuned, "SVR"),
    "DateParts": lambda: FunctionTransformer(_date_parts),
    "PairwiseFeatures": lambda: FunctionTransformer(_pairs),
}


@cache
def _intelex_classes() -> dict[str, Any]:
    if not find_spec("sklearnex"):
        return {}
    patches = import_module("sklearnex").get_patch_map()
    return {name.rpartition(".")[2]: entry[2] for name, entry in patches.items()}


def libraries(steps: list[Json], sparse: bool = False) -> Iterator[str]:
    if sparse and steps[-1]["type"].startswith("HistGradientBoosting"):
        return  # scikit-learn's boosting takes no sparse matrix.
    yield SCIKIT_LEARN
    kinds = [step["type"] for step in steps if not step["type"].startswith("Dummy")]
    if any(("SVC" if "Kernel" in kind else kind) in _intelex_classes() for kind in kinds):
        yield INTELEX


def classes_of(library: str) -> AbstractContextManager[Any]:
    """While it is entered, `translate` uses this library's classes."""
    own = _intelex_classes() if library == INTELEX else {}
    return patch.dict(translate.CLASSES, STAND_INS | own)


def thread_settings(steps: list[Json]) -> list[bool]:
    return [True, False] if steps[-1]["type"].startswith(THREADED) else [False]


def build(steps: list[Json], library: str = SCIKIT_LEARN, threaded: bool = False) -> Any:
    """A lone step is not wrapped in a Pipeline, which would cost the peer time."""
    if threaded:
        steps = [*steps[:-1], steps[-1] | {"n_jobs": -1}]
    with classes_of(library):
        return translate.pipeline(steps) if len(steps) > 1 else translate.estimator(steps[0])


def _load_libraries() -> None:
    warnings.simplefilter("ignore")
    _intelex_classes()


def warm_workers() -> None:
    """Starts joblib's processes if none are waiting, and has them import every class."""
    tasks = [joblib.delayed(_load_libraries)()] * (2 * joblib.effective_n_jobs(-1))
    joblib.Parallel(-1, batch_size=1)(tasks)
