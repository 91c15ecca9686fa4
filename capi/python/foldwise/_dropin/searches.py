"""scikit-learn's search classes, with the fits done by the library."""

import time
from contextlib import AbstractContextManager, nullcontext
from numbers import Integral
from typing import Any, Self

import numpy as np
from joblib import parallel_config
from sklearn import get_config, model_selection
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import ParameterGrid, ParameterSampler, check_cv
from sklearn.utils import indexable

from .._estimator import WithExecutor
from .._library import Json
from .evaluation import Evaluation, warn, worker_count
from .refitting import configure_threads
from .scores import Candidate, as_row
from .sklearn_private import (
    BaseSearchCV,
    find_private_api_change,
    format_cv_results,
    get_named_scorers,
    has_callbacks,
    has_custom_search_loop,
    route_fit_params,
    validate_search_params,
)
from .task import Task
from .versions import find_signature_change, get_defaults


class NativeSearch(WithExecutor, BaseSearchCV):
    """BaseSearchCV.fit offers no place to take over the fits, so this one has its own."""

    #: What to expect of the winner on new rows, corrected for having been chosen: score, low, high.
    #: None if scikit-learn scored any contender, or if `refit` is a function.
    estimate_: Json | None
    #: What the library has to say of the search, each with a code and a message.
    warnings_: list[dict[str, str]]
    #: The scikit-learn class whose arguments this one takes.
    _counterpart: Any = model_selection.RandomizedSearchCV

    def _store(self, arguments: dict[str, Any]) -> None:
        """Keeps each of a constructor's arguments under its own name, as scikit-learn requires."""
        for name, value in arguments.items():
            if value is not self:
                setattr(self, name, value)

    def _candidates(self) -> list[Candidate]:
        raise NotImplementedError

    def _search(self, evaluation: Evaluation) -> None:
        evaluation.add(self._candidates())

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        """Runs the search. The arguments and the attributes that it sets are scikit-learn's."""
        reason = self._find_fallback_reason()
        if reason is None:
            self._validate_arguments()
            self._fit(X, y, params)
            return self
        warn(f"The search runs in scikit-learn, since {reason}.")
        # scikit-learn's `fit` reads its new parameters too, which our constructor does not set.
        for name, default in get_defaults(self._counterpart).items():
            setattr(self, name, getattr(self, name, default))
        with parallel_config(n_jobs=worker_count(self.n_jobs)):
            super().fit(X, y, **params)
        self.estimate_, self.warnings_ = None, []
        return self

    def _find_fallback_reason(self) -> str | None:
        if has_callbacks(self) or has_custom_search_loop(self):
            return "it has callbacks or its own _run_search"
        return find_signature_change(self._counterpart) or find_private_api_change()

    def _validate_arguments(self) -> None:
        if not get_config()["skip_parameter_validation"]:
            validate_search_params(self)

    def _create_scorer(self) -> Any:
        if callable(self.scoring):
            return self.scoring
        scorer = check_scoring(self.estimator, self.scoring, raise_exc=self.error_score == "raise")
        if (named_scorers := get_named_scorers(scorer)) is not None:
            self._validate_refit(named_scorers)
        return scorer

    def _validate_refit(self, named_scorers: dict[str, Any]) -> None:
        names_scorer = isinstance(self.refit, str) and self.refit in named_scorers
        if not (names_scorer or self.refit is False or callable(self.refit)):
            raise ValueError(
                "For multi-metric scoring, the parameter refit must be set to a scorer key "
                f"({', '.join(named_scorers)}), a callable or False; {self.refit!r} was passed."
            )

    def _find_best_index(self, metric: str) -> Any:
        if not callable(self.refit):
            return self.cv_results_[f"rank_test_{metric}"].argmin()
        index = self.refit(self.cv_results_)
        if not isinstance(index, Integral):
            raise TypeError("best_index_ returned is not an integer")
        if not 0 <= int(index) < len(self.cv_results_["params"]):
            raise IndexError("best_index_ index out of range")
        return index

    def _fit(self, X: Any, y: Any, params: dict[str, Any]) -> None:
        scorer = self._create_scorer()
        X, y = indexable(X, y)
        split_params, fit_params, score_params = route_fit_params(self, params)
        task = Task(
            estimator=self.estimator,
            X=X,
            y=y,
            cv=check_cv(self.cv, y, classifier=is_classifier(self.estimator)),
            split_params=split_params,
            fit_params=fit_params,
            score_params=score_params,
            scorer=scorer,
            return_train_score=self.return_train_score,
            error_score=self.error_score,
            n_jobs=self.n_jobs,
            pre_dispatch=self.pre_dispatch,
            verbose=self.verbose,
            executor=self.executor,
            ranking=self.refit,
            estimated=not callable(self.refit),
        )
        evaluation = Evaluation(task)
        self._search(evaluation)
        self._choose(evaluation)
        try:
            self._refit(evaluation)
        except Exception as error:
            # The library fits some things that scikit-learn refuses, so its ranking cannot stand.
            if not evaluation.is_native(self.best_index_):
                raise
            evaluation.redo_in_scikit_learn(f"it cannot refit the native winner: {error}")
            self._choose(evaluation)
            self._refit(evaluation)
        self.scorer_ = get_named_scorers(scorer) or scorer
        self.estimate_, self.warnings_ = (
            (None, []) if callable(self.refit) else evaluation.get_estimate_and_warnings()
        )

    def _choose(self, evaluation: Evaluation) -> None:
        row, candidates = as_row(evaluation.finish()), evaluation.candidates
        self.n_splits_ = evaluation.task.fold_count
        if self.verbose > 0:
            print(f"Fitted {self.n_splits_} folds for each of {len(candidates)} candidates")
        results = self.cv_results_ = format_cv_results(self, candidates, self.n_splits_, row)
        self.multimetric_ = isinstance(row["test_scores"], dict)
        if self.multimetric_:
            self._validate_refit(row["test_scores"])
        if self.refit or not self.multimetric_:
            metric = self.refit if self.multimetric_ else "score"
            self.best_index_ = self._find_best_index(metric)
            self.best_params_ = results["params"][self.best_index_]
            if not callable(self.refit):
                self.best_score_ = results[f"mean_test_{metric}"][self.best_index_]

    def _refit(self, evaluation: Evaluation) -> None:
        if not self.refit:
            return
        best = clone(self.estimator).set_params(**clone(self.best_params_, safe=False))
        task = evaluation.task
        threads: AbstractContextManager[None] = nullcontext()
        if evaluation.is_native(self.best_index_):
            threads = configure_threads(best, evaluation.native.cells, worker_count(task.n_jobs))
        start = time.time()
        with threads:
            best.fit(*(task.X,) if task.y is None else (task.X, task.y), **task.fit_params)
        self.best_estimator_, self.refit_time_ = best, time.time() - start
        if hasattr(best, "feature_names_in_"):
            self.feature_names_in_ = best.feature_names_in_


class GridSearchCV(NativeSearch, model_selection.GridSearchCV):
    """sklearn.model_selection.GridSearchCV, with `executor` and `estimate_`."""

    _counterpart = model_selection.GridSearchCV

    def __init__(
        self,
        estimator: Any,
        param_grid: Any,
        *,
        scoring: Any = None,
        n_jobs: int | None = None,
        refit: Any = True,
        cv: Any = None,
        verbose: int = 0,
        pre_dispatch: int | str = "2*n_jobs",
        error_score: float | str = np.nan,
        return_train_score: bool = False,
        executor: Any = None,
    ) -> None:
        self._store(locals())

    def _candidates(self) -> list[Candidate]:
        return list(ParameterGrid(self.param_grid))


class RandomizedSearchCV(NativeSearch, model_selection.RandomizedSearchCV):
    """sklearn.model_selection.RandomizedSearchCV, with `executor` and `estimate_`."""

    def __init__(
        self,
        estimator: Any,
        param_distributions: Any,
        *,
        n_iter: int = 10,
        scoring: Any = None,
        n_jobs: int | None = None,
        refit: Any = True,
        cv: Any = None,
        verbose: int = 0,
        pre_dispatch: int | str = "2*n_jobs",
        random_state: Any = None,
        error_score: float | str = np.nan,
        return_train_score: bool = False,
        executor: Any = None,
    ) -> None:
        self._store(locals())

    def _candidates(self) -> list[Candidate]:
        space, seed = self.param_distributions, self.random_state
        return list(ParameterSampler(space, self.n_iter, random_state=seed))
