"""Spells a scikit-learn parameter's value as the library's component of the same name takes it."""

import copy
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from sklearn import feature_selection

from .._library import InputError, Json, engine, fetch_json
from .dataset import EMPTY_LEVEL, NONE_LEVEL, Dataset, Rejected, Unsupported
from .inputs import Layout, StepInput
from .rules import RULES, require_exact_cells
from .versions import find_signature_change, is_version_at_least

_SCORE_FUNCTIONS = ("f_classif", "f_regression", "chi2")
_NAME_LEVELS = {"categories", "drop", "fill_value", "missing_values"}
_MAX_FLOAT32 = float(np.finfo(np.float32).max)
# The native parameters that select the behaviour of scikit-learn 1.10, which has no such options.
_PARAMS_SINCE_1_10: dict[str, Json] = {
    "KBinsDiscretizer": {"isolate_maximum": True},
    "QuantileTransformer": {"quantile_method": "averaged_inverted_cdf"},
}


@cache
def _manifest(name: str) -> Json:
    try:
        return dict(fetch_json("fw_engine_describe", engine(()), name.encode()))
    except InputError:
        return {}


def find_manifest(estimator: object) -> Json:
    """A subclass or a namesake may behave otherwise, so only scikit-learn's classes have one."""
    kind = type(estimator)
    manifest = _manifest(kind.__name__) if kind.__module__.startswith("sklearn.") else {}
    if "agreement" not in manifest:
        raise Unsupported(f"{kind.__module__}.{kind.__qualname__} has no native counterpart")
    if change := find_signature_change(kind):
        raise Unsupported(change)
    return manifest


def _to_json_value(value: Any, level: bool) -> Any:
    """The same value as JSON. Raises TypeError if there is no such thing."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, str):
        return value or EMPTY_LEVEL if level else str(value)
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, list | tuple | range | set | frozenset):
        items = sorted(value) if isinstance(value, set | frozenset) else value
        return [_to_json_value(item, level) for item in items]
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: _to_json_value(item, level) for key, item in value.items()}
    raise TypeError


def _is_nan(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)


@dataclass
class Step:
    """One scikit-learn object in a pipeline."""

    estimator: Any
    data: Dataset
    classify: bool
    input: StepInput
    #: Whether it may be given a frame made from X.
    reads_frame: bool
    #: Set once a value leaves its random draws to NumPy's global generator.
    unseeded: bool = False
    #: Set once a value has it split its own training rows.
    splits_rows: bool = False

    @cached_property
    def manifest(self) -> Json:
        return find_manifest(self.estimator)

    @cached_property
    def written(self) -> dict[str, Any]:
        return dict(self.estimator.get_params(deep=False))

    @property
    def reads_table(self) -> bool:
        return self.input.layout == Layout.TABLE

    def component(self, without: tuple[str, ...] = ()) -> Json:
        """Every parameter that matters is stated, since a few of the library's defaults differ."""
        component = {"type": self.manifest["name"]}
        if is_version_at_least(1, 10):
            component |= _PARAMS_SINCE_1_10.get(self.manifest["name"], {})
        for name, value in self.written.items():
            declared = self.manifest["params"].get(name, {})
            if name in without or (declared.get("role") == "inert" and name != "dtype"):
                continue
            if not declared and name == "categorical_features" and self._categorical(value) is None:
                continue
            spelled = self.spell(name, value)
            if repr(spelled) != repr(declared["default"]):
                component[name] = spelled
        return component

    def spell(self, name: str, value: Any) -> Any:
        declared = self.manifest["params"].get(name)
        try:
            if declared is not None:
                return self._convert_parameter(name, value, declared)
        except TypeError:
            pass
        shown = getattr(value, "__name__", None) or f"{value!r:.40}"
        raise Unsupported(f"{self.manifest['name']}'s {name}={shown} has no native counterpart")

    def _convert_parameter(self, name: str, value: Any, declared: Json) -> Any:
        if isinstance(value, str) and value == "deprecated":
            value = declared["default"]
        if name in _NAME_LEVELS and self.input.may_be_float32:
            value = self._round_literals(name, value)
        match name:
            case "transform_input" if isinstance(value, tuple) and value == ("X_val",):
                # The default since 1.10. It concerns a fit parameter, and native fits have none.
                value = None
            case "class_weight" if isinstance(value, dict):
                value = {
                    str(self.data.get_class_index(label)): weight for label, weight in value.items()
                }
            case "constant" if self.classify and value is not None:
                value = self.data.get_class_index(value)
            case "categorical_features":
                value = self._categorical(value)
                if value is not None:
                    require_exact_cells(name, self._describe_categorical_input(value))
            case "dtype" if np.dtype(value).name in ("float64", "float32", "int64", "int32"):
                value = declared["default"]
            case "dtype":
                raise TypeError
            case "score_func":
                known = (n for n in _SCORE_FUNCTIONS if getattr(feature_selection, n) is value)
                value = next(known, value)
                if (
                    value == "f_regression"
                    and self.classify
                    and not self.data.has_equidistant_labels
                ):
                    raise Unsupported("f_regression reads class labels that are not equidistant")
            case "random_state" if isinstance(value, np.random.RandomState):
                # Each of scikit-learn's fits gets its own copy, so the generator acts as one seed.
                value = copy.deepcopy(value).randint(2**31)
            case "random_state" if value is None:
                self.unseeded |= declared.get("role") != "inert"
            case "cv":
                self.splits_rows = True
            case "early_stopping":
                self.splits_rows |= self.data.rows > 10_000 if value == "auto" else bool(value)
            case "missing_values":
                value = None if _is_nan(value) else NONE_LEVEL if value is None else value
            case "max_iter" if type(value) is int and value == -1 and declared["default"] is None:
                # An SVM keeps the library's cap on its steps, and warns if it reaches it.
                value = None
            case "target_type" if value == "auto" and not self.classify and self.data.discrete:
                raise Unsupported("TargetEncoder takes the whole numbers in y for classes")
        if _is_nan(value) and "nan" in declared.get("choices", ()):
            return "nan"
        if isinstance(value, float) and value == math.inf and "inf]" in declared.get("range", ""):
            return "inf"
        return None if value is None else _to_json_value(value, name in _NAME_LEVELS)

    def _categorical(self, value: Any) -> Any:
        if isinstance(value, str) and value == "from_dtype":
            if self.reads_frame and self.data.categorical and not self.reads_table:
                raise Unsupported("categorical columns may reach the estimator through set_output")
            return (self.data.categorical if self.reads_table else None) or None
        if value is None or not any(isinstance(item, str) for item in value):
            return value
        if not self.reads_table:
            raise Unsupported("categorical_features names the columns of a transformed frame")
        return self.data.positions(list(value))

    def _describe_categorical_input(self, selection: Any) -> StepInput:
        if not self.reads_table:
            return self.input
        return StepInput.select_columns(self.data, self.data.positions(selection), Layout.MATRIX)

    def _round_literals(self, name: str, value: Any) -> Any:
        """Rounds numbers that scikit-learn compares with cells, or stores in them, as float32."""
        if isinstance(value, list | tuple | np.ndarray):
            return [self._round_literals(name, item) for item in value]
        if not isinstance(value, int | float | np.number) or not abs(float(value)) <= _MAX_FLOAT32:
            return value
        rounded = float(np.float32(value))
        if rounded == float(value):
            return value
        # NumPy promotes a comparison with its own float64 scalars, but not with Python's numbers.
        is_cast = name != "drop" and (name != "missing_values" or type(value) in (int, float))
        if not (is_cast and self.input.is_float32):
            raise Unsupported(f"{name} contains {value}, which float32 input cannot represent")
        return rounded

    @property
    def has_rule(self) -> bool:
        return self.manifest["name"] in RULES

    def check(self, changed: Mapping[str, Any]) -> None:
        """Raises Unsupported for a combination on which scikit-learn and the library differ."""
        try:
            RULES[self.manifest["name"]]({**self.written, **changed}, self.input)
        except (ValueError, TypeError) as error:
            raise Rejected(str(error)) from error
