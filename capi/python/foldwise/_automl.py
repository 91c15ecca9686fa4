"""Automatic mode, as a scikit-learn estimator."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import ClassifierTags, RegressorTags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from ._arrow import has_arrow_stream
from ._estimator import WithExecutor
from ._library import Json
from ._search import run_job
from ._table import (
    KeepSpelling,
    MemoryTable,
    StreamTable,
    Words,
    as_array,
    frame_columns,
    matrix_names,
    memory_table,
)
from ._units import Job

# These concern the candidates, which the user did not choose. They stay in `result_`.
_REMARKS = {"close_runners_up", "edge_of_range", "failed_candidates", "not_converged"}


def _is_bare_stream(X: Any) -> bool:
    """Whether X is an Arrow stream and no frame, so that scikit-learn cannot validate it."""
    return has_arrow_stream(X) and frame_columns(X) is None


def _validate_features(X: Any, min_row_count: int = 1) -> Any:
    """A frame stays as it is, since its columns may differ in type."""
    if has_arrow_stream(X) or frame_columns(X) is not None:
        return X
    matrix = X if issparse(X) else as_array(X)
    return check_array(
        matrix,
        accept_sparse=True,
        dtype=None,
        ensure_all_finite=False,
        ensure_min_samples=min_row_count,
    )


def _validate_sample_weight(sample_weight: Any, row_count: int) -> NDArray[np.float64]:
    """Returns one weight for each row. A scalar applies to every row."""
    if np.isscalar(sample_weight):
        sample_weight = np.full(row_count, sample_weight)
    weights: NDArray[np.float64] = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if weights.shape != (row_count,):
        raise ValueError(f"sample_weight has shape {weights.shape}, expected ({row_count},)")
    if not weights.any():
        raise ValueError("sample_weight must contain at least one non-zero number")
    return weights


def _may_classify(automl: "AutoML") -> bool:
    return getattr(automl, "task_", automl.task) != "regression"


class AutoML(WithExecutor):
    """The best model that the time allows, from a frame or matrix as it is.

    Args:
        seconds, trials: the budget; the first reached ends the search. With `seconds=None` and
            `trials`, a fit is reproducible bit for bit.
        task: inferred from y if None. State it when scikit-learn must know before the fit, as it
            must to stratify the folds of `cross_val_score`.
        scoring: a scorer's name, or a list whose first ranks.
        estimators: the names to choose among, or {"include": [...], "exclude": [...]}.
        ensemble, cv: the spec's keys of these names. `cv` may be a scikit-learn splitter too.
        spec: any other keys of a spec, such as "time" or "column_types".
        n_jobs: threads; None means all cores.

    Attributes:
        estimate_: the score to expect on new rows, with its interval; or None.
        result_: the whole result, with the decisions, trials and warnings.
        model_: the `Model`, which can be saved for the command line and the C API.
    """

    def __init__(
        self,
        seconds: float | None = 60,
        *,
        trials: int | None = None,
        task: Literal["classification", "regression"] | None = None,
        scoring: str | Sequence[str] | None = None,
        estimators: Sequence[str] | Mapping[str, Sequence[str]] | None = None,
        ensemble: bool | None = None,
        cv: Any = None,
        spec: Mapping[str, Any] | None = None,
        random_state: int = 0,
        n_jobs: int | None = None,
        executor: Any = None,
    ) -> None:
        self.seconds = seconds
        self.trials = trials
        self.task = task
        self.scoring = scoring
        self.estimators = estimators
        self.ensemble = ensemble
        self.cv = cv
        self.spec = spec
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.executor = executor

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        inputs = tags.input_tags
        inputs.sparse = inputs.allow_nan = inputs.string = inputs.categorical = True
        tags.non_deterministic = self.seconds is not None
        task = str(getattr(self, "task_", self.task))
        tags.estimator_type = {"classification": "classifier", "regression": "regressor"}.get(task)
        tags.classifier_tags = None if task == "regression" else ClassifierTags()
        tags.regressor_tags = None if task == "classification" else RegressorTags()
        return tags

    def _document(self) -> Json:
        def omit_none(**keys: object) -> Json:
            return {key: value for key, value in keys.items() if value is not None}

        threads = effective_n_jobs(self.n_jobs) if self.n_jobs else None
        extra = dict(self.spec or {})
        budget = omit_none(seconds=self.seconds, trials=self.trials, threads=threads)
        return {
            **omit_none(task=self.task, scoring=self.scoring, ensemble=self.ensemble, cv=self.cv),
            **omit_none(estimators=self.estimators),
            "seed": self.random_state,
            **extra,
            "budget": {**budget, **extra.get("budget", {})},
        }

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """No split puts rows of one of `groups` on both sides."""
        X = _validate_features(X, min_row_count=2)
        validate_data(self, None if _is_bare_stream(X) else X, y, skip_check_array=True)
        self._sparse = issparse(X)
        table = memory_table(X)
        self._names = [name for name, _ in frame_columns(X) or []] or None
        if isinstance(table, StreamTable):
            self._names = table.stream.column_names
            self.n_features_in_ = len(self._names)
        labels = column_or_1d(as_array(y), warn=True)
        if self.task == "classification" and labels.dtype.kind == "f":
            check_classification_targets(labels[~np.isnan(labels)])
        if sample_weight is not None:
            sample_weight = _validate_sample_weight(sample_weight, len(labels))
        spec = self._document()
        if hasattr(self.cv, "split") and not isinstance(self.cv, str):
            spec["cv"] = list(self.cv.split(X, labels, groups))
        table.parts.append(KeepSpelling())
        spec["target"] = table.add_role(str(getattr(y, "name", None) or "target"), labels)
        words = isinstance(table.parts[-1], Words)
        for role, column in (("weight", sample_weight), ("group", groups)):
            if column is not None:
                spec[role] = table.add_role(role, as_array(column))
        result = run_job(Job(table, spec), self.executor)
        if result.model is None:
            said = [w["message"] for w in result.warnings if w["code"] == "no_model"]
            raise ValueError(*said or ['AutoML needs a model, so "refit" cannot be false'])
        self.result_, self.model_, self.task_ = result, result.model, result["task"]
        self.estimate_, self.best_score_ = result.estimate, result.best_score
        if self.task_ == "classification":
            self._keep_labels(labels, result["classes"], words)
        for warning in result.warnings:
            if warning["code"] not in _REMARKS:
                warnings.warn(warning["message"], stacklevel=2)
        return self

    def _keep_labels(self, labels: NDArray[Any], classes: list[str], words: bool) -> None:
        """The model spells classes as text; `classes_` has y's own values, in NumPy's order."""
        if words:
            own = np.array(classes, labels.dtype)
        else:
            own = np.unique(labels[~np.isnan(labels.astype(float))])
        self._order = np.argsort(own)
        self.classes_ = own[self._order]

    def _table(self, X: Any) -> MemoryTable:
        check_is_fitted(self)
        X = _validate_features(X)
        if _is_bare_stream(X):
            return memory_table(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        if issparse(X) != self._sparse:
            X = csr_array(X) if self._sparse else X.toarray()
        return memory_table(X, self._names or matrix_names(self.n_features_in_))

    def predict(self, X: Any) -> NDArray[Any]:
        table = self._table(X)
        values = self.model_.predict_values(table)
        if self.task_ == "regression":
            return values
        return np.asarray(self.classes_[np.argsort(self._order)[values.astype(np.intp)]])

    @available_if(_may_classify)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> NDArray[Any]:
        table = self._table(X)
        return self.model_.predict_proba(table)[:, self._order]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy or R², as for any scikit-learn estimator, whatever `scoring` is."""
        predicted = self.predict(X)
        measure = accuracy_score if self.task_ == "classification" else r2_score
        return float(measure(y, predicted, sample_weight=sample_weight))
