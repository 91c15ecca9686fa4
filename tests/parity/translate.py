"""Builds the scikit-learn objects that a Foldwise spec describes."""

from typing import Any

from sklearn import feature_selection, model_selection
from sklearn.utils import all_estimators

CLASSES = dict(all_estimators())
READS_TEXT = {"CountVectorizer", "TfidfVectorizer"}
TUPLE_PARAMS = {"ngram_range", "hidden_layer_sizes", "feature_range", "quantile_range", "degree"}
PART_LISTS = {
    "Pipeline": "steps",
    "ColumnTransformer": "transformers",
    "FeatureUnion": "transformer_list",
}


def param(key: str, value: Any) -> Any:
    leaf = key.rpartition("__")[2]
    if isinstance(value, dict) and "type" in value:
        return estimator(value)
    if isinstance(value, dict) and leaf == "class_weight":
        return {int(k) if k.lstrip("-").isdigit() else k: w for k, w in value.items()}
    if isinstance(value, list) and leaf in TUPLE_PARAMS:
        return tuple(value)
    if leaf == "score_func":
        return getattr(feature_selection, value)
    return float(value) if value == "inf" else value


def step_name(component: dict[str, Any]) -> str:
    return str(component.get("name", component["type"].lower()))


def part(component: dict[str, Any]) -> tuple[Any, ...]:
    named = (step_name(component), estimator(component))
    if "columns" not in component:
        return named
    head = component.get("steps", [component])[0]
    columns = component["columns"]
    return (*named, columns[0] if head["type"] in READS_TEXT else columns)


def estimator(component: dict[str, Any]) -> Any:
    kind = component["type"]
    if kind in ("passthrough", "drop"):
        return kind
    params = {
        key: [part(item) for item in value] if key == PART_LISTS.get(kind) else param(key, value)
        for key, value in component.items()
        if key not in ("type", "name", "columns")
    }
    return CLASSES[kind](**params)


def pipeline(steps: list[dict[str, Any]]) -> Any:
    return estimator({"type": "Pipeline", "steps": steps})


def grid(space: dict[str, list[Any]]) -> dict[str, list[Any]]:
    return {key: [param(key, value) for value in values] for key, values in space.items()}


def splitter(cv: dict[str, Any]) -> Any:
    return getattr(model_selection, cv["type"])(**{k: v for k, v in cv.items() if k != "type"})
