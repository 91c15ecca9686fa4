"""Records the installed scikit-learn's signatures as checked, so that the drop-ins run natively.

python tests/parity/signatures.py

First compare the source of each changed component with the native one, and afterwards run
tests/python. FOLDWISE_LIBRARY must name a build's library.
"""

import json
from typing import Any

import sklearn
from sklearn import metrics, model_selection
from sklearn.utils import all_estimators

from foldwise._dropin.sklearn_private import get_scorer_definition
from foldwise._dropin.versions import SIGNATURES_PATH, describe_signature
from foldwise._library import engine, fetch_json

MODEL_SELECTION_NAMES = (
    "GridSearchCV RandomizedSearchCV cross_validate cross_val_score "
    "KFold StratifiedKFold RepeatedKFold RepeatedStratifiedKFold TimeSeriesSplit"
).split()


def list_reimplemented_callables() -> list[Any]:
    """Returns scikit-learn's classes and functions that have a native counterpart."""
    description = fetch_json("fw_engine_describe", engine(()), None)
    components = {component["name"] for component in description["components"]}
    scorers = sorted(set(description["scorers"]) & set(metrics.get_scorer_names()))
    definitions = [get_scorer_definition(metrics.get_scorer(name)) for name in scorers]
    return [
        *(kind for name, kind in all_estimators() if name in components),
        *(definition.metric for definition in definitions if definition),
        *(getattr(model_selection, name) for name in MODEL_SELECTION_NAMES),
    ]


def main() -> None:
    versions = json.loads(SIGNATURES_PATH.read_text(encoding="utf-8"))
    installed = versions.setdefault(".".join(sklearn.__version__.split(".")[:2]), {})
    for function in list_reimplemented_callables():
        name, signature = function.__name__, describe_signature(function)
        if all(version.get(name) != signature for version in versions.values()):
            installed[name] = signature
    sections = [
        f'"{version}": {{\n'
        + ",\n".join(f'  "{name}": {json.dumps(value)}' for name, value in signatures.items())
        + "\n}"
        for version, signatures in versions.items()
    ]
    SIGNATURES_PATH.write_text("{\n" + ",\n".join(sections) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
