"""Turns a scikit-learn estimator, and each candidate's changes to it, into a spec's components."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sklearn import get_config
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import FeatureUnion, Pipeline

from .._library import Json
from .dataset import Dataset, Rejected, Unsupported
from .inputs import Layout, StepInput
from .parameters import Step, find_manifest
from .sklearn_private import has_callbacks, has_frame_output

# The one step of every spec, which holds the user's estimator.
ROOT = "model"
_COMPOSITES = (Pipeline, ColumnTransformer, FeatureUnion, CalibratedClassifierCV)
_READ_TEXT = ("CountVectorizer", "TfidfVectorizer")
# A value of one of these determines a later step's input, or has no native parameter to be set on.
_STRUCTURAL_PARAMETERS = ("categorical_features", "dtype", "encode", "sparse_output")
# Their probabilities have the dtype of their input. The other classifiers' are float64.
_DTYPE_PRESERVING_CLASSIFIERS = {
    "CalibratedClassifierCV",
    "GaussianNB",
    "LogisticRegression",
    "MLPClassifier",
    "MultinomialNB",
}


@dataclass(eq=False, slots=True)
class Setting:
    """A key of the spec's space and its value. A template interns them, so == is identity."""

    key: str
    value: Any


class PipelineTemplate:
    """An estimator with a fixed structure. Its candidates differ only in their settings."""

    def __init__(self, estimator: Any, data: Dataset) -> None:
        self.estimator = estimator
        self._data = data
        self._steps: dict[str, Step] = {}
        # By key and the value's id; the value is kept so that the id stays its own.
        self._spelled: dict[tuple[str, int], tuple[Setting, Any]] = {}
        self._settings: dict[tuple[str, str], Setting] = {}
        self._frames = get_config()["transform_output"] != "default"

    @cached_property
    def classify(self) -> bool:
        last = self.estimator
        while isinstance(last, Pipeline) and last.steps:
            last = last.steps[-1][1]
        return bool(find_manifest(last)["kind"] == "classifier")

    @property
    def steps(self) -> list[Step]:
        return list(self._steps.values())

    @cached_property
    def settings(self) -> set[str]:
        """The keys that set a parameter of a single component."""
        parts = {"": self.estimator, **self.estimator.get_params(deep=True)}
        owners = {key: parts.get(key.rpartition("__")[0]) for key in parts if key}
        return {
            key
            for key, owner in owners.items()
            if not isinstance(owner, _COMPOSITES)
            and key.rpartition("__")[2] not in _STRUCTURAL_PARAMETERS
        }

    @cached_property
    def component(self) -> Json:
        if self._data.flat:
            self._data.use(text=True)
        layout = Layout.SERIES if self._data.flat else Layout.TABLE
        given = StepInput.select_columns(self._data, range(self._data.width), layout)
        return self._visit(self.estimator, "", given)[0]

    @cached_property
    def may_predict_float32(self) -> bool:
        """Whether scikit-learn's `predict_proba` may return float32."""
        return any(
            step.input.may_be_float32 and step.manifest["name"] in _DTYPE_PRESERVING_CLASSIFIERS
            for step in (self.steps if self.component else ())
        )

    @cached_property
    def _constrained_steps(self) -> list[tuple[str, Step]]:
        steps = self._steps.items() if self.component else ()
        return [(path and f"{path}__", step) for path, step in steps if step.has_rule]

    def find_step(self, key: str) -> tuple[Step, str]:
        """The step that a setting's key addresses, and the parameter's name there."""
        path, _, name = key.rpartition("__")
        if not self.component or path not in self._steps:
            raise Unsupported(f"{key} is set on a step that is not used")
        return self._steps[path], name

    def _setting(self, key: str, value: Any) -> tuple[Setting, Any]:
        step, name = self.find_step(key)
        spelled = step.spell(name, value)
        setting = self._settings.setdefault(
            (key, repr(spelled)), Setting(f"{ROOT}__{key}", spelled)
        )
        self._spelled[key, id(value)] = setting, value
        return setting, value

    def spell(self, settings: Mapping[str, Any]) -> tuple[Setting, ...]:
        """A candidate's settings, in the order of their keys."""
        spelled = [
            (self._spelled.get((key, id(value))) or self._setting(key, value))[0]
            for key, value in sorted(settings.items())
        ]
        for prefix, step in self._constrained_steps:
            own = (key for key in settings if key.startswith(prefix))
            step.check({key.removeprefix(prefix): settings[key] for key in own})
        return tuple(spelled)

    def _visit(self, estimator: Any, path: str, given: StepInput) -> tuple[Json, StepInput]:
        """Returns the spec's component for `estimator`, and a description of its output."""
        if estimator is None or isinstance(estimator, str):
            if estimator not in (None, "passthrough", "drop"):
                raise Rejected(f"{estimator!r} is not a step")
            output = given.concatenate([]) if estimator == "drop" else given
            return {"type": estimator or "passthrough"}, output
        name = find_manifest(estimator)["name"]
        if has_callbacks(estimator):
            raise Unsupported(f"{name} has callbacks")
        step = Step(estimator, self._data, self.classify, given, self._frames)
        self._steps[path] = step
        self._frames |= has_frame_output(estimator)
        outputs: list[StepInput] = []

        def part(name: str, child: Any, given: StepInput) -> Json:
            component, output = self._visit(child, f"{path}__{name}" if path else name, given)
            outputs.append(output)
            return {**component, "name": name}

        if isinstance(estimator, Pipeline):
            outputs.append(given)
            steps = [part(name, child, outputs[-1]) for name, child in estimator.steps]
            return {**step.component(("steps",)), "steps": steps}, outputs[-1]
        if isinstance(estimator, ColumnTransformer):
            return self._visit_branches(step, part), given.concatenate(outputs)
        if given.layout == Layout.TABLE:
            self._data.use()
        if isinstance(estimator, FeatureUnion):
            parts = [part(name, child, given) for name, child in estimator.transformer_list]
            own = step.component(("transformer_list",))
            return {**own, "transformer_list": parts}, given.concatenate(outputs)
        if isinstance(estimator, CalibratedClassifierCV):
            if estimator.estimator is None:
                raise Unsupported("CalibratedClassifierCV has no estimator")
            inner = part("estimator", estimator.estimator, given)
            return {**step.component(("estimator",)), "estimator": inner}, given
        if (name in _READ_TEXT) != (given.layout == Layout.SERIES):
            raise Rejected(f"{name} is given the wrong number of dimensions")
        if np.float16 in given.float_types:
            raise Unsupported(f"{name} is given float16 columns")
        return step.component(), given.describe_output(name, step.written)

    def _visit_branches(self, step: Step, part: Callable[[str, Any, StepInput], Json]) -> Json:
        """Returns the component for a ColumnTransformer. `part` visits one branch."""
        given = step.input
        if given.layout == Layout.SERIES:
            raise Rejected("ColumnTransformer is given one dimension")
        reads_table = given.layout == Layout.TABLE

        def describe_branch_input(positions: list[int], layout: Layout) -> StepInput:
            if reads_table:
                return StepInput.select_columns(self._data, positions, layout)
            return replace(given, layout=layout, is_untransformed=False)

        branches = []
        remaining = set(range(self._data.width))
        for name, child, key in step.estimator.transformers:
            flat = np.isscalar(key)
            positions = self._data.positions(key) if reads_table else _parse_positions(key)
            columns = self._data.use(positions, text=flat) if reads_table else positions
            remaining.difference_update(positions)
            branch_input = describe_branch_input(
                positions, Layout.SERIES if flat else Layout.MATRIX
            )
            branch = part(name, child if columns else "drop", branch_input)
            branches.append({**branch, "columns": columns})
        remainder = step.estimator.remainder
        if isinstance(remainder, str) and remainder == "drop":
            remaining.clear()
        elif reads_table:
            self._data.use()
        remainder_input = describe_branch_input(sorted(remaining), Layout.MATRIX)
        own = step.component(("transformers", "remainder"))
        remainder = part("remainder", remainder, remainder_input)
        return {**own, "transformers": branches, "remainder": remainder}


def _parse_positions(key: Any) -> list[int]:
    positions = np.atleast_1d(key)
    if positions.size > 0 and positions.dtype.kind not in "iu":
        raise Unsupported("a ColumnTransformer after another step selects not by position")
    return list(positions.tolist())


class Point(NamedTuple):
    """A candidate in the library's terms. Candidates that it cannot tell apart are equal."""

    template: PipelineTemplate
    settings: tuple[Setting, ...]


class PipelineTemplates:
    """The templates that candidates give an estimator, each made once."""

    def __init__(self, estimator: Any, data: Dataset) -> None:
        self._estimator = estimator
        self.data = data
        # The values are kept so that their ids stay theirs.
        self._made: dict[object, tuple[PipelineTemplate, list[Any]]] = {
            (): (PipelineTemplate(estimator, data), [])
        }

    def _get_template(self, structure: Mapping[str, Any]) -> PipelineTemplate:
        key = tuple((name, id(value)) for name, value in structure.items())
        if key not in self._made:
            try:
                changed = clone(self._estimator).set_params(**clone(dict(structure), safe=False))
            except (ValueError, TypeError, AttributeError) as error:
                raise Rejected(str(error)) from error
            self._made[key] = PipelineTemplate(changed, self.data), list(structure.values())
        return self._made[key][0]

    def split_candidate(
        self, candidate: Mapping[str, Any]
    ) -> tuple[PipelineTemplate, Mapping[str, Any]]:
        """The candidate's template, and the settings that remain."""
        template, structure = self._made[()][0], {}
        if candidate.keys() <= template.settings:
            return template, candidate
        for key in sorted(candidate):
            if key not in template.settings:
                structure[key] = candidate[key]
                template = self._get_template(structure)
        return template, {key: value for key, value in candidate.items() if key not in structure}

    def point(self, candidate: Mapping[str, Any]) -> Point:
        template, settings = self.split_candidate(candidate)
        return Point(template, template.spell(settings))
