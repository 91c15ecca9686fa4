"""scikit-learn's cross_validate and cross_val_score, with the fits done by the library."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import get_config, model_selection
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.utils import indexable

from .._estimator import WithExecutor
from .evaluation import Evaluation, warn, worker_count
from .nesting import score_nested
from .sklearn_private import find_private_api_change
from .task import Task
from .versions import find_signature_change


class _ArgumentsAccepted(Exception):
    """scikit-learn has validated a function's arguments and requested the first fold."""


class _AbortingFolds:
    def __iter__(self) -> Iterator[Any]:
        raise _ArgumentsAccepted


def _validate(function: Any, arguments: dict[str, Any]) -> None:
    """Raises what scikit-learn's `function` does for invalid arguments, without any fit."""
    with suppress(_ArgumentsAccepted):
        function(**arguments | {"cv": _AbortingFolds()})


def cross_validate(
    estimator: Any,
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    scoring: Any = None,
    cv: Any = None,
    n_jobs: int | None = None,
    verbose: int = 0,
    params: dict[str, Any] | None = None,
    pre_dispatch: int | str = "2*n_jobs",
    return_train_score: bool = False,
    return_estimator: bool = False,
    return_indices: bool = False,
    error_score: float | str = np.nan,
    executor: Any = None,
    return_estimate: bool = False,
) -> dict[str, Any]:
    """sklearn.model_selection.cross_validate.

    `return_estimate` adds the key "estimate": the first scorer's score with a 95% interval, or None
    if scikit-learn did the fits or the estimator is itself a search.
    """
    arguments = dict(locals())
    del arguments["executor"], arguments["return_estimate"]
    _validate(model_selection.cross_validate, arguments)
    routes = get_config()["enable_metadata_routing"] and (params or groups is not None)
    # One of our own estimators uses every core by itself, so its outer folds take turns.
    nested = isinstance(estimator, WithExecutor)
    if nested and executor is not None:
        arguments["estimator"] = estimator = clone(estimator).set_params(executor=executor)

    def in_scikit_learn() -> dict[str, Any]:
        results = dict(model_selection.cross_validate(**arguments))
        return results | {"estimate": None} if return_estimate else results

    cause = (
        find_private_api_change()
        or find_signature_change(model_selection.cross_validate)
        or find_signature_change(model_selection.cross_val_score)
    )
    if routes or return_estimator:
        cause = "metadata is routed" if routes else "return_estimator asks for its objects"
    if cause:
        if not nested:
            warn(f"The fits run in scikit-learn, at its speed, since {cause}.")
            arguments["n_jobs"] = worker_count(n_jobs)
        return in_scikit_learn()

    X, y = indexable(X, y)
    task = Task(
        estimator=estimator,
        X=X,
        y=y,
        cv=model_selection.check_cv(cv, y, classifier=is_classifier(estimator)),
        split_params={"groups": groups},
        fit_params=params or {},
        score_params={},
        scorer=check_scoring(estimator, scoring=scoring, raise_exc=error_score == "raise"),
        return_train_score=return_train_score,
        error_score=error_score,
        n_jobs=n_jobs,
        pre_dispatch=pre_dispatch,
        verbose=verbose,
        executor=executor,
        estimated=return_estimate,
    )
    estimate = None
    if not nested:
        evaluation = Evaluation(task)
        evaluation.add([{}])
        scores, estimate = evaluation.finish(), evaluation.get_estimate_and_warnings()[0]
    elif (together := score_nested(task)) is not None:
        scores = together
    else:
        arguments["cv"] = task.folds
        return in_scikit_learn()

    results: dict[str, Any] = {key: scores[key, None][0] for key in ("fit_time", "score_time")}
    if return_indices:
        results["indices"] = dict(
            zip(("train", "test"), zip(*task.folds, strict=True), strict=True)
        )
    for name in (name for key, name in scores if key == "test_scores"):
        for side in ("test", "train")[: 1 + bool(return_train_score)]:
            results[f"{side}_{'score' if name is None else name}"] = scores[f"{side}_scores", name][
                0
            ]
    return results | {"estimate": estimate} if return_estimate else results


def cross_val_score(
    estimator: Any,
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    scoring: Any = None,
    cv: Any = None,
    n_jobs: int | None = None,
    verbose: int = 0,
    params: dict[str, Any] | None = None,
    pre_dispatch: int | str = "2*n_jobs",
    error_score: float | str = np.nan,
    executor: Any = None,
) -> NDArray[np.float64]:
    """sklearn.model_selection.cross_val_score."""
    arguments = dict(locals())
    del arguments["executor"]
    _validate(model_selection.cross_val_score, arguments)
    arguments["scoring"] = {"score": check_scoring(estimator, scoring=scoring)}
    return np.asarray(cross_validate(**arguments, executor=executor)["test_score"])
