"""The only module that uses scikit-learn's private names.

Each is resolved when it is called, so importing the package does not depend on any. Callers first
check `find_private_api_change`, and delegate to scikit-learn's public API if it reports one.
"""

import inspect
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from sklearn.dummy import DummyClassifier
from sklearn.metrics import check_scoring, get_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import StandardScaler

#: The abstract search class, which has no public name.
BaseSearchCV: Any = GridSearchCV.__base__

_FIT_AND_SCORE_KEYWORDS = (
    "scorer train test parameters fit_params score_params return_train_score return_times "
    "error_score verbose split_progress candidate_progress"
).split()


def get_fit_and_score() -> Any:
    """Returns the function that fits and scores one candidate on one fold."""
    return import_module("sklearn.model_selection._validation")._fit_and_score


def report_fit_failures(rows: list[dict[str, Any]], error_score: Any) -> None:
    """Warns if some of `rows` have a "fit_error", and raises ValueError if all do."""
    module = import_module("sklearn.model_selection._validation")
    module._warn_or_raise_about_fit_failures(rows, error_score)


def validate_search_params(search: Any) -> None:
    search._validate_params()


def route_fit_params(search: Any, params: dict[str, Any]) -> tuple[Any, Any, Any]:
    """Divides `params` into the keyword arguments of cv.split, estimator.fit and the scorer."""
    routed = search._get_routed_params_for_fit(params)
    return routed.splitter.split, routed.estimator.fit, routed.scorer.score


def format_cv_results(search: Any, candidates: Any, fold_count: int, row: Any) -> dict[str, Any]:
    return dict(search._format_results(candidates, fold_count, [row]))


class SearchLoop:
    """A mixin that overrides the hook through which scikit-learn's `fit` requests candidates."""

    def _run_search(self, evaluate_candidates: Callable[..., dict[str, Any]]) -> None:
        self._submit_candidates(evaluate_candidates)

    def _submit_candidates(self, evaluate_candidates: Callable[..., dict[str, Any]]) -> None:
        raise NotImplementedError


def has_custom_search_loop(search: Any) -> bool:
    hook = getattr(type(search), "_run_search", None)
    return hook is not None and not hook.__module__.startswith(("sklearn.", "foldwise."))


def has_callbacks(estimator: Any) -> bool:
    """Matches the suffix of `_skl_callbacks`, so that a changed prefix disables no callback."""
    return any(name.endswith("callbacks") and value for name, value in vars(estimator).items())


def has_frame_output(estimator: Any) -> bool:
    """Whether `set_output` has requested data frames."""
    config = getattr(estimator, "_sklearn_output_config", {})
    return bool(config.get("transform", "default") != "default")


class ScorerDefinition(NamedTuple):
    metric: Callable[..., Any]
    arguments: dict[str, Any]
    sign: int
    response_method: Any


def get_scorer_definition(scorer: Any) -> ScorerDefinition | None:
    """Returns the arguments of `make_scorer`, or None if that did not create `scorer`."""
    if type(scorer) is not _get_scorer_types()[0]:
        return None
    return ScorerDefinition(
        scorer._score_func, scorer._kwargs, scorer._sign, scorer._response_method
    )


def is_default_scorer(scorer: Any) -> bool:
    """Whether `scorer` calls the estimator's `score` method."""
    return type(scorer) is _get_scorer_types()[1]


def get_named_scorers(scorer: Any) -> dict[Any, Any] | None:
    """Returns the members of a multimetric scorer, or None for a single scorer."""
    return dict(scorer._scorers) if type(scorer) is _get_scorer_types()[2] else None


@cache
def _get_scorer_types() -> list[Any]:
    scorings = ("accuracy", None, ["accuracy"])
    return [type(check_scoring(DummyClassifier(), scoring)) for scoring in scorings]


@cache
def find_private_api_change() -> str | None:
    """Exercises the names above, and describes the first that is missing or incompatible."""
    try:
        keywords = dict.fromkeys(_FIT_AND_SCORE_KEYWORDS)
        inspect.signature(get_fit_and_score()).bind(None, None, None, **keywords)
        report_fit_failures([{"fit_error": None}], 0)
        search = GridSearchCV(DummyClassifier(), {})
        validate_search_params(search)
        route_fit_params(search, {})
        row = {key: [[0.0]] for key in ("fit_time", "score_time", "test_scores")}
        format_cv_results(search, [{}], 1, row)["rank_test_score"]
        get_scorer_definition(get_scorer("accuracy"))
        get_named_scorers(check_scoring(search.estimator, ["accuracy"]))
        if not has_frame_output(StandardScaler().set_output(transform="pandas")):
            raise AttributeError("set_output does not set _sklearn_output_config")
    except (ImportError, AttributeError, TypeError, ValueError, LookupError) as error:
        return f"scikit-learn's private API has changed ({error})"
    return None
