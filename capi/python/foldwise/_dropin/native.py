"""Scores candidates in the library, on scikit-learn's folds."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.model_selection import TimeSeriesSplit
from sklearn.pipeline import Pipeline

from .._library import InputError, Json, Status
from .._search import Result, run_job
from .._table import Numbers
from .._units import Job
from .dataset import Dataset, Unsupported
from .parameters import find_manifest
from .pipelines import PipelineTemplate, PipelineTemplates, Point
from .scorers import FLOAT32_LOG_LOSS, LOG_LOSS, Scorers
from .scores import Scores
from .spaces import make_point_list_spec
from .task import Task
from .versions import find_signature_change

# Failures that scikit-learn may not share, or else will report in its own way.
REFUSALS = (Status.BAD_SPEC, Status.BAD_DATA, Status.FIT_FAILED)
# Clipping probabilities near 1 changes the log loss by up to float32's epsilon.
_CLIPPING_TOLERANCE = 1e-6


def _read_scores(trials: Sequence[Json], scorer_name: str, side: str) -> NDArray[np.float64]:
    records = [trial["scores"][scorer_name] if "scores" in trial else trial for trial in trials]
    return np.array([record[side] for record in records], float)


class Native:
    def __init__(self, task: Task, templates: PipelineTemplates | None = None) -> None:
        """Tasks with one estimator and one table can share `templates`."""
        find_manifest(task.estimator)
        self._task = task
        self.templates = templates or PipelineTemplates(task.estimator, Dataset(task.X, task.y))
        self._data = self.templates.data
        self._weights = self._read_weights()
        self.cells = self._data.rows * self._data.width

    def _read_weights(self) -> Any:
        """The library's weights reach every step that takes them, and the score."""
        task = self._task
        fit, score = (
            {name: value for name, value in params.items() if value is not None}
            for params in (task.fit_params, task.score_params)
        )
        if not fit and not score:
            return None
        parts = task.estimator.get_params().values()
        nested = isinstance(task.estimator, Pipeline) or any(hasattr(p, "fit") for p in parts)
        if (
            nested
            or get_config()["enable_metadata_routing"]
            or not fit.keys() == score.keys() == {"sample_weight"}
        ):
            raise Unsupported(
                f"{', '.join(fit | score)} is passed on; only a lone estimator's sample_weight, "
                "given to a search, is native"
            )
        weights = np.asarray(fit["sample_weight"])
        if weights.shape != (self._data.rows,) or weights.dtype.kind not in "biuf":
            raise Unsupported("sample_weight is not one number a row")
        return weights

    @cached_property
    def _folds(self) -> list[list[Any]]:
        rows = np.arange(self._data.rows)
        try:
            return [[rows[train], rows[test]] for train, test in self._task.folds]
        except IndexError as error:
            raise Unsupported(f"a fold does not index the rows: {error}") from error

    @cached_property
    def _groups(self) -> Any:
        """Groups that the folds keep whole, so that the estimate resamples them and not rows."""
        groups = np.asarray(self._task.split_params.get("groups"))
        if groups.shape != (self._data.rows,) or isinstance(self._task.cv, TimeSeriesSplit):
            return None
        codes = np.unique(groups.astype(str), return_inverse=True)[1]
        straddle = any(np.isin(codes[test], codes[train]).any() for train, test in self._folds)
        return None if straddle else codes

    def _cv(self, classify: bool) -> Any:
        cv, named = self._task.cv, self._task.cv_spec
        # Drawing and listing the folds of a long table can take longer than its search. But only
        # scikit-learn stratifies numbers, and it has its own words for a class that is too rare.
        if named and (
            "Stratified" not in named["type"]
            or (classify and self._data.rarest_class >= named["n_splits"])
        ):
            return named
        if type(cv) is not TimeSeriesSplit or find_signature_change(TimeSeriesSplit):
            return self._folds
        # By name, so that the estimate resamples whole periods.
        keys = ("n_splits", "max_train_size", "test_size", "gap")
        return {"type": "TimeSeriesSplit", **{key: getattr(cv, key) for key in keys}}

    def scorers(self, template: PipelineTemplate) -> Scorers:
        return Scorers.of(self._task.scorer, self._data, template.classify)

    def _job(self, templates: Sequence[PipelineTemplate], keys: Json, groups: Any = None) -> Job:
        template = templates[0]
        task, scorers = self._task, self.scorers(template)
        scoring = scorers.get_scoring_list(task.ranking)
        if LOG_LOSS in scoring and any(one.may_predict_float32 for one in set(templates)):
            scoring.append(FLOAT32_LOG_LOSS)
        table = self._data.table(template.classify)
        spec = {
            "target": "target",
            "task": "classification" if template.classify else "regression",
            "scoring": scoring,
            "positive_class": scorers.positive_class,
            "return_train_score": bool(task.return_train_score),
            "refit": False,
            "estimate": task.estimated,
            **keys,
        }
        if task.n_jobs is not None and task.executor is None:
            spec["budget"] = {**spec["budget"], "threads": effective_n_jobs(task.n_jobs)}
        for role, column in (("weight", self._weights), ("group", groups)):
            if column is not None:
                table.parts.append(Numbers([role], column))
                spec[role] = role
        return Job(table, spec)

    def run(self, templates: Sequence[PipelineTemplate], keys: Json) -> Result:
        """Runs the spec that has these keys beside those that the task settles."""
        keys = {"cv": self._cv(templates[0].classify), **keys}
        steps = [step for template in templates for step in template.steps]
        if "seed" not in keys and any(step.unseeded for step in steps):
            keys["seed"] = np.random.randint(2**31)
        # The library would keep groups whole in a step's own splits too, and scikit-learn does not.
        # Without them the scores agree, but the interval would be too narrow.
        withheld = self._groups is not None and any(step.splits_rows for step in steps)
        job = self._job(templates, keys, None if withheld else self._groups)
        result = run_job(job, self._task.executor)
        if withheld:
            result["estimate"] = None
            result["warnings"] = [w for w in result.warnings if w["code"] == "not_converged"]
        return result

    def score(self, points: Sequence[Point]) -> tuple[Scores, Result, list[int]]:
        """Each point's scores, the search, and each point's trial. A repeat is fitted once."""
        trial_of = {point: trial for trial, point in enumerate(dict.fromkeys(points))}
        result = self.run(
            [point.template for point in trial_of], make_point_list_spec(list(trial_of))
        )
        if len(result.trials) != len(trial_of):
            raise Unsupported(f"the native search ended early, for want of {result['ended']}")
        trials = [trial_of[point] for point in points]
        return self.scores(result, trials, [point.template for point in points]), result, trials

    def scores(
        self, result: Result, trials: Sequence[int], templates: Sequence[PipelineTemplate]
    ) -> Scores:
        """Those of some trials, each of which has one of `templates`; NaN where there is none."""
        all_trials = result.trials
        chosen = [all_trials[trial] for trial in trials]
        times = np.array([trial["mean_fit_time"] for trial in chosen], float)
        spread = np.repeat(times[:, np.newaxis], result["folds"], axis=1)
        scores: Scores = {("fit_time", None): spread, ("score_time", None): np.zeros_like(spread)}
        names = self.scorers(templates[0]).names
        for side in ("test_scores", "train_scores")[: 1 + bool(self._task.return_train_score)]:
            for key, name in names.items():
                values = scores[side, key] = _read_scores(chosen, name, side)
                if name == LOG_LOSS and any(
                    mask := [template.may_predict_float32 for template in templates]
                ):
                    # scikit-learn clips at the epsilon of the probabilities' dtype, so it scores
                    # the folds on which that dtype matters.
                    clipped = _read_scores(chosen, FLOAT32_LOG_LOSS, side)
                    values[(abs(values - clipped) > _CLIPPING_TOLERANCE) & np.c_[mask]] = np.nan
        return scores

    def find_rejected_points(self, points: Sequence[Point]) -> Iterator[tuple[Point, str]]:
        """Finds those of these distinct points whose spec the library refuses, by halving."""
        keys = {**make_point_list_spec(points), "cv": [self._folds[0]]}
        try:
            self._job([points[0].template], keys).open()
        except InputError as error:
            if error.status != Status.BAD_SPEC:
                return
            if len(points) == 1:
                yield points[0], explain(error)
            else:
                yield from self.find_rejected_points(points[: len(points) // 2])
                yield from self.find_rejected_points(points[len(points) // 2 :])


def explain(error: Exception) -> str:
    """The library's message, without the path into a spec that the user never saw."""
    text = str(error)
    path, _, rest = text.partition(": ")
    return rest if path.startswith(("pipeline", "space", "strategy")) and rest else text
