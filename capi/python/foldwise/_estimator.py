"""The base of the scikit-learn estimators that take an executor."""

import copy
from typing import Any, Self

from sklearn.base import BaseEstimator


class WithExecutor(BaseEstimator):
    """An executor is a live connection, so clones share it and pickles leave it out."""

    executor: Any

    def __sklearn_clone__(self) -> Self:
        bare = copy.copy(self)  # by way of __getstate__
        twin: Self = BaseEstimator.__sklearn_clone__(bare)
        twin.executor = self.executor
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "executor": None}
