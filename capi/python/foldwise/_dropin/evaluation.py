"""Scores each candidate on each fold: in the library where it can, and else in scikit-learn."""

import sys
import warnings
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from joblib.parallel import get_active_backend
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.parallel import Parallel, delayed

from .._library import Error, Json, Status
from .._search import Result
from .dataset import Rejected, Unsupported
from .native import REFUSALS, Native, explain
from .pipelines import ROOT, Point
from .scores import Batch, Candidate, Scores, broadcast_error_scores, concatenate_scores, is_scored
from .sklearn_private import get_fit_and_score, report_fit_failures
from .task import Task

#: Why candidates are left to scikit-learn, by their places in a batch.
FallbackReasons = dict[int, Unsupported]

# The library's other warnings name columns and classes as the user never wrote them.
_ADVICE = {
    "close_runners_up",
    "edge_of_range",
    "no_better_than_constant",
    "no_estimate",
    "not_converged",
    "too_many_candidates",
}


class FallbackWarning(UserWarning):
    """Some fits run in scikit-learn, at its speed, for the reasons given."""


def warn(message: str, category: type[Warning] = FallbackWarning) -> None:
    """Attributes the warning to the first caller outside this package and scikit-learn."""
    own = (str(Path(__file__).parents[1]), str(Path(sklearn.__file__).parent))
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(own):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def warn_of_convergence(results: Sequence[Result]) -> None:
    unconverged = (w for result in results for w in result.warnings if w["code"] == "not_converged")
    if first := next(unconverged, None):
        warn(first["message"], ConvergenceWarning)


def worker_count(n_jobs: int | None) -> int:
    """Like the library, scikit-learn gets all cores unless n_jobs or a joblib context says not."""
    return int(n_jobs or get_active_backend()[1] or -1)


class Evaluation:
    """The scores of cv_results_, gathered over one or more calls."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.candidates: list[Candidate] = []
        self._batches: list[Batch] = []
        #: The library's searches, each with whether it scored its winner on every fold.
        self._results: list[tuple[Result, bool]] = []
        self._told: set[str] = set()
        self._barred: str | None = None

    @cached_property
    def _native(self) -> Native:
        return Native(self.task)

    @property
    def native(self) -> Native:
        if self._barred is not None:
            raise Unsupported(self._barred)
        return self._native

    def is_native(self, number: int) -> bool:
        """Whether the candidate has any score from the library."""
        return bool(np.concatenate([batch.native for batch in self._batches])[number].any())

    def add(self, candidates: Sequence[Candidate]) -> Batch:
        batch = self._open_batch(candidates)
        points, fallback_reasons = self._points(candidates)
        self._score_natively(batch, points, fallback_reasons)
        self._score_in_scikit_learn(batch, fallback_reasons)
        return batch

    def add_searched(self, candidates: Sequence[Candidate], result: Result) -> None:
        """Adds the candidates that one of the library's strategies chose, one for each trial."""
        batch = self._open_batch(candidates)
        points, fallback_reasons = self._points(candidates)
        if indices := list(points):
            scores = self.native.scores(
                result, indices, [point.template for point in points.values()]
            )
            self._store_native_scores(batch, indices, (scores, result, indices), fallback_reasons)
        self._score_in_scikit_learn(batch, fallback_reasons)

    def redo_in_scikit_learn(self, reason: str) -> None:
        self._barred = reason
        self._results.clear()
        for batch in self._batches:
            indices = np.flatnonzero(batch.native.any(axis=1)).tolist()
            batch.native[:] = False
            self._score_in_scikit_learn(batch, dict.fromkeys(indices, Unsupported(reason)))

    def _open_batch(self, candidates: Sequence[Candidate]) -> Batch:
        if not candidates or not self.task.fold_count:
            raise ValueError("No fits were performed, as there are no candidates or no folds.")
        self._batches.append(Batch(len(self.candidates), len(candidates), self.task.fold_count))
        self.candidates += candidates
        return self._batches[-1]

    def _points(self, candidates: Sequence[Candidate]) -> tuple[dict[int, Point], FallbackReasons]:
        points: dict[int, Point] = {}
        fallback_reasons: FallbackReasons = {}
        for position, candidate in enumerate(candidates):
            try:
                points[position] = self.native.templates.point(candidate)
            except Unsupported as reason:
                fallback_reasons[position] = reason
        return points, fallback_reasons

    def _score_natively(
        self,
        batch: Batch,
        points: dict[int, Point],
        fallback_reasons: FallbackReasons,
        sifted: bool = False,
    ) -> None:
        if not points:
            return
        try:
            scored = self.native.score(list(points.values()))
        except Unsupported as reason:
            return fallback_reasons.update(dict.fromkeys(points, reason))
        except Error as error:
            if error.status not in REFUSALS:
                raise
            rejected: dict[Point, str] = {}
            if error.status == Status.BAD_SPEC and not sifted:
                rejected.update(
                    self.native.find_rejected_points(list(dict.fromkeys(points.values())))
                )
            if not rejected:
                kind = Unsupported if error.status == Status.BAD_SPEC else Rejected
                return fallback_reasons.update(dict.fromkeys(points, kind(explain(error))))
            fallback_reasons.update(
                {at: Unsupported(rejected[p]) for at, p in points.items() if p in rejected}
            )
            kept = {
                position: point
                for position, point in points.items()
                if position not in fallback_reasons
            }
            return self._score_natively(batch, kept, fallback_reasons, sifted=True)
        self._store_native_scores(batch, list(points), scored, fallback_reasons)

    def _store_native_scores(
        self,
        batch: Batch,
        indices: list[int],
        scored: tuple[Scores, Result, list[int]],
        fallback_reasons: FallbackReasons,
    ) -> None:
        scores, result, trials = scored
        batch.take(indices, scores)
        whole = np.asarray(batch.native[indices].all(axis=1))
        best = result["best_index"]
        self._results.append((result, best in trials and bool(whole[trials.index(best)])))
        for at in np.flatnonzero(~whole):
            error = result.trials[trials[at]]["error"]
            fallback_reasons[indices[at]] = Rejected(
                error or "a native score is undefined or depends on float32 rounding"
            )

    def _fit(self, number: int, fold: int) -> Any:
        task = self.task
        train, test = task.folds[fold]
        return delayed(get_fit_and_score())(
            clone(task.estimator),
            task.X,
            task.y,
            scorer=task.scorer,
            train=train,
            test=test,
            parameters=self.candidates[number],
            fit_params=task.fit_params,
            score_params=task.score_params,
            return_train_score=task.return_train_score,
            return_times=True,
            error_score=task.error_score,
            verbose=task.verbose,
            split_progress=(fold, len(task.folds)),
            candidate_progress=(number, len(self.candidates)),
        )

    def _score_in_scikit_learn(self, batch: Batch, fallback_reasons: FallbackReasons) -> None:
        """Fits that are expected to fail run here, so that workers are not started for nothing."""
        fits = []
        reasons: Counter[str] = Counter()
        for position, reason in sorted(fallback_reasons.items()):
            for fold in np.flatnonzero(~batch.native[position]).tolist():
                if isinstance(reason, Rejected) and str(reason) not in reasons:
                    (row,) = Parallel(n_jobs=1)([self._fit(batch.first + position, fold)])
                    batch.rows[position, fold] = row
                    if not is_scored(row):
                        continue
                else:
                    fits.append((position, fold))
                reasons[str(reason)] += 1
        self._tell(reasons)
        if fits:
            parallel = Parallel(worker_count(self.task.n_jobs), pre_dispatch=self.task.pre_dispatch)
            rows = parallel(self._fit(batch.first + position, fold) for position, fold in fits)
            batch.rows.update(zip(fits, rows, strict=True))

    def _tell(self, reasons: Counter[str]) -> None:
        if reasons.keys() <= self._told:
            return
        self._told.update(reasons)
        reason_lines = "".join(
            f"\n  {reason} ({count})" for reason, count in reasons.most_common(5)
        )
        total = len(self.candidates) * self.task.fold_count
        warn(f"{reasons.total()} of {total} fits run in scikit-learn, at its speed:{reason_lines}")

    def finish(self) -> Scores:
        """Those of all candidates. It warns of failures, or raises, as scikit-learn does."""
        rows = [row for batch in self._batches for row in batch.rows.values()]
        if rows:
            native = len(self.candidates) * self.task.fold_count - len(rows)
            all_fits = rows + [{"fit_error": None}] * native
            report_fit_failures(all_fits, self.task.error_score)
            broadcast_error_scores(rows)
        warn_of_convergence([result for result, _ in self._results])
        return concatenate_scores([batch.scores() for batch in self._batches])

    def get_estimate_and_warnings(self) -> tuple[Json | None, list[dict[str, str]]]:
        """The estimate and the advice, which hold only if one native search saw every contender."""
        if len(self._results) != 1 or any(
            batch.has_fallback_competitor() for batch in self._batches
        ):
            return None, []
        ((result, stands),) = self._results
        if not stands:
            return None, []
        advice = [
            {**warning, "message": warning["message"].replace(f"{ROOT}__", "", 1)}
            for warning in result.warnings
            if warning["code"] in _ADVICE
        ]
        return result.estimate, advice
