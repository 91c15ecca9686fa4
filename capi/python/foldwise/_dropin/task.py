"""A cross-validation as the user asked for it, and its folds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sklearn.model_selection import KFold, RepeatedKFold, RepeatedStratifiedKFold, StratifiedKFold

from .._library import Json
from .versions import find_signature_change


@dataclass
class Task:
    """All but the candidates."""

    estimator: Any
    X: Any
    y: Any
    cv: Any
    #: The keyword arguments of cv.split, estimator.fit and the scorer.
    split_params: dict[str, Any]
    fit_params: dict[str, Any]
    score_params: dict[str, Any]
    scorer: Any
    return_train_score: bool
    error_score: Any
    n_jobs: int | None
    pre_dispatch: Any
    verbose: int
    executor: Any
    ranking: object = None
    #: Whether anyone will read the estimate or the advice.
    estimated: bool = True

    @cached_property
    def folds(self) -> list[tuple[Any, Any]]:
        """Drawn once, and only when needed: a splitter may share a generator with a sampler."""
        return list(self.cv.split(self.X, self.y, **self.split_params))

    @cached_property
    def cv_spec(self) -> Json | None:
        """The splitter as a spec names it, if the library can draw the very same folds."""
        cv, kind = self.cv, type(self.cv)
        if any(value is not None for value in self.split_params.values()):
            return None
        if kind in (KFold, StratifiedKFold):
            keys = {"n_splits": cv.n_splits, "shuffle": cv.shuffle}
        elif kind in (RepeatedKFold, RepeatedStratifiedKFold):
            keys = {"n_splits": cv.cvargs["n_splits"], "n_repeats": cv.n_repeats}
        else:
            return None
        if find_signature_change(kind):
            return None
        if keys.get("shuffle", True):
            if type(cv.random_state) is not int:
                return None
            keys["random_state"] = cv.random_state
        return {"type": kind.__name__, **keys}

    @cached_property
    def fold_count(self) -> int:
        return int(self.cv.get_n_splits()) if self.cv_spec else len(self.folds)
