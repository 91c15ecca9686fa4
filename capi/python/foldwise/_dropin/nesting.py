"""Cross-validates a grid or random search, with all its inner folds in one native search."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import check_cv
from sklearn.utils import _safe_indexing  # public, despite the underscore

from .._library import Error
from .._table import as_array
from .dataset import Unsupported
from .evaluation import warn_of_convergence
from .native import REFUSALS, Native
from .scores import Scores, complete, get_ranking_scores
from .searches import GridSearchCV, RandomizedSearchCV
from .sklearn_private import get_named_scorers, is_default_scorer
from .task import Task


def _repeats_its_candidates(search: Any) -> bool:
    """Whether it tries the same ones in every outer fold, and refits the one that scores best."""
    drawn_alike = type(search) is RandomizedSearchCV and type(search.random_state) is int
    return (
        (type(search) is GridSearchCV or drawn_alike)
        and bool(search.refit)
        and not callable(search.refit)
        and search._find_fallback_reason() is None
    )


def _inner_folds(task: Task) -> list[list[tuple[Any, Any]]]:
    """For each outer fold, those of a clone of the search, in the whole table's row numbers."""
    search, y = task.estimator, as_array(task.y)
    classify, numbers = is_classifier(search.estimator), np.arange(len(y))
    nested = []
    for train, _ in task.folds:
        rows = numbers[train]
        cv = check_cv(clone(search.cv, safe=False), y[rows], classifier=classify)
        # scikit-learn's own splitters only count the rows of X, and read y as an array.
        own = type(cv).__module__.startswith("sklearn.")
        given = (rows, y[rows]) if own else [_safe_indexing(v, rows) for v in (task.X, task.y)]
        nested.append([(rows[a], rows[b]) for a, b in cv.split(*given)])
    return nested


def _outer_scorer(scorer: Any, inner: Any, refit: Any) -> Any:
    """A search's own `score` is the scorer that ranks its candidates."""
    if (named := get_named_scorers(scorer)) is not None:
        resolved = {name: _outer_scorer(one, inner, refit) for name, one in named.items()}
        return check_scoring(scoring=resolved)
    if not is_default_scorer(scorer):
        return scorer
    inner_scorers = get_named_scorers(inner)
    return inner if inner_scorers is None else inner_scorers[refit]


def _require_complete(scores: Scores) -> Scores:
    if not complete(scores).all():
        raise Unsupported("a fold has no native score")
    return scores


def _score(task: Task) -> Scores:
    search = task.estimator
    search._validate_arguments()
    inner = replace(
        task,
        estimator=search.estimator,
        split_params={},
        scorer=search._create_scorer(),
        return_train_score=False,
        n_jobs=search.n_jobs or task.n_jobs,
        executor=search.executor,
        ranking=search.refit,
        estimated=False,
    )
    outer = replace(
        inner,
        scorer=_outer_scorer(task.scorer, inner.scorer, search.refit),
        return_train_score=task.return_train_score,
    )
    # What is not native shows here, before any fold is drawn from a shared generator.
    templates = Native(inner).templates
    points = [templates.point(candidate) for candidate in search._candidates()]
    if not points:
        raise Unsupported("there are no candidates")
    for each in (inner, outer):
        Native(each, templates).scorers(points[0].template)

    nested = _inner_folds(task)
    inner = replace(inner, cv=check_cv([fold for folds in nested for fold in folds]))
    tuned, result, _ = Native(inner, templates).score(points)
    ends = np.cumsum([len(folds) for folds in nested])[:-1]
    ranked = np.split(get_ranking_scores(_require_complete(tuned), search.refit), ends, axis=1)
    winners = [points[part.mean(axis=1).argmax()] for part in ranked]

    scores: Scores = {}
    results = [result]
    for winner in dict.fromkeys(winners):
        won = [fold for fold, point in enumerate(winners) if point == winner]
        outer = replace(outer, cv=check_cv([task.folds[fold] for fold in won]))
        tested, result, _ = Native(outer, templates).score([winner])
        results.append(result)
        for column, values in _require_complete(tested).items():
            scores.setdefault(column, np.empty((1, len(winners))))[:, won] = values
    scores["fit_time", None] += [part.sum() for part in np.split(tuned["fit_time", None], ends, 1)]
    warn_of_convergence(results)
    return scores


def score_nested(task: Task) -> Scores | None:
    """The outer scores; or None, unless the library can do every fit and all of them succeed.

    The caller then fits a search for each outer fold, which reports faults as scikit-learn does.
    """
    if task.fit_params or task.y is None or not _repeats_its_candidates(task.estimator):
        return None
    try:
        return _score(task)
    except Error as error:
        if error.status not in REFUSALS:
            raise
    except (Unsupported, ValueError, TypeError, IndexError):
        pass
    return None
