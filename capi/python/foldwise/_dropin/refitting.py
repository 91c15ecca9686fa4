"""Gives scikit-learn's refit of a native winner the threads that suit it.

The refit can take longer than the whole search. No setting here changes what is fitted.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from sklearn.pipeline import Pipeline
from threadpoolctl import ThreadpoolController

# With fewer cells than this, boosting's OpenMP threads spend more time meeting than working.
FEWEST_CELLS_FOR_OPENMP = 20_000


@cache
def _pools() -> Any:
    return ThreadpoolController()


@contextmanager
def configure_threads(estimator: Any, cells: int, n_jobs: int) -> Iterator[None]:
    """While it is entered, `estimator` may be fitted on so many cells with `n_jobs` threads."""
    while isinstance(estimator, Pipeline):
        estimator = estimator[-1]
    kind = type(estimator).__name__
    with ExitStack() as stack:
        if kind.startswith(("RandomForest", "ExtraTrees")) and estimator.n_jobs is None:
            stack.callback(setattr, estimator, "n_jobs", None)
            estimator.n_jobs = n_jobs
        elif kind.startswith("HistGradientBoosting") and cells < FEWEST_CELLS_FOR_OPENMP:
            stack.enter_context(_pools().limit(limits=1, user_api="openmp"))
        elif getattr(estimator, "solver", None) == "lbfgs":
            # NumPy's and SciPy's wheels each bring a BLAS. L-BFGS calls them by turns, and the
            # idle threads of one spin while the other's work. SciPy's part is the small one.
            paths = [pool["filepath"] for pool in _pools().info()]
            scipys = _pools().select(filepath=[path for path in paths if "scipy.libs" in path])
            stack.enter_context(scipys.limit(limits=1))
        yield
