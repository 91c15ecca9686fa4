"""Finds the library's scorers that equal scikit-learn's, however those were made."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from sklearn.metrics import get_scorer, get_scorer_names

from .._library import engine, fetch_json
from .dataset import Dataset, Unsupported
from .sklearn_private import (
    ScorerDefinition,
    get_named_scorers,
    get_scorer_definition,
    is_default_scorer,
)
from .versions import find_signature_change, get_defaults

_NEED_POSITIVE = {"precision", "recall", "f1", "jaccard", "average_precision"}
LOG_LOSS = "neg_log_loss"
FLOAT32_LOG_LOSS = "neg_log_loss_float32"


def _get_arguments(definition: ScorerDefinition) -> dict[str, Any]:
    return {**get_defaults(definition.metric), **definition.arguments}


def _create_key(definition: ScorerDefinition) -> str:
    """Equal for scorers of one metric that agree, given the same positive class."""
    arguments = _get_arguments(definition)
    arguments.pop("pos_label", None)
    if arguments.get("zero_division") in ("warn", 0):
        del arguments["zero_division"]
    return repr((definition.sign, definition.response_method, sorted(arguments.items())))


@cache
def _get_native_definitions() -> dict[str, ScorerDefinition]:
    native_names = fetch_json("fw_engine_describe", engine(()), None)["scorers"]
    shared_names = sorted(set(native_names) & set(get_scorer_names()))
    definitions = {name: get_scorer_definition(get_scorer(name)) for name in shared_names}
    return {name: definition for name, definition in definitions.items() if definition}


def _native_name(scorer: Any, classify: bool) -> str:
    definitions = _get_native_definitions()
    names = []
    if is_default_scorer(scorer):
        names = ["accuracy" if classify else "r2"]
    elif definition := get_scorer_definition(scorer):
        names = [
            name
            for name, native in definitions.items()
            if native.metric is definition.metric and _create_key(native) == _create_key(definition)
        ]
    if not names:
        shown = getattr(scorer, "__name__", scorer)
        raise Unsupported(f"the scorer {shown} has no native counterpart")
    if change := find_signature_change(definitions[names[0]].metric):
        raise Unsupported(change)
    return names[0]


@dataclass
class Scorers:
    #: From the user's name for each, or None for a lone scorer, to the library's.
    names: dict[str | None, str]
    positive_class: int | None

    @classmethod
    def of(cls, scorer: Any, data: Dataset, classify: bool) -> "Scorers":
        given = get_named_scorers(scorer) or {None: scorer}
        names = {key: _native_name(one, classify) for key, one in given.items()}
        positives = {
            data.get_class_index(_get_arguments(definition)["pos_label"])
            for key, name in names.items()
            if name in _NEED_POSITIVE and (definition := get_scorer_definition(given[key]))
        }
        if len(positives) > 1:
            raise Unsupported("the scorers differ in pos_label")
        return cls(names, positives.pop() if positives else None)

    def get_scoring_list(self, ranking: object) -> list[str]:
        """The spec's "scoring", with the scorer that the user calls `ranking` first."""
        keys = sorted(self.names, key=lambda key: key != ranking)
        return list(dict.fromkeys(self.names[key] for key in keys))
