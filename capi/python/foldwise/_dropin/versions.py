"""Compares the installed scikit-learn with the versions that the drop-ins were checked against."""

import inspect
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import sklearn

#: By version, then by class or function: each parameter's default. A version lists only
#: the signatures that no earlier one has. tests/parity/signatures.py writes the file.
SIGNATURES_PATH = Path(__file__).with_name("checked_signatures.json")

Signature = dict[str, str]


def is_version_at_least(major: int, minor: int) -> bool:
    installed = tuple(map(int, re.findall(r"\d+", sklearn.__version__)[:2]))
    return installed >= (major, minor)


def get_defaults(function: Any) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty}


def describe_signature(function: Any) -> Signature:
    """Returns each parameter's default as text that is equal in every process."""
    return {
        name: "required"
        if p.default is p.empty
        else getattr(p.default, "__name__", repr(p.default))
        for name, p in inspect.signature(function).parameters.items()
    }


@cache
def _load_checked_signatures() -> dict[str, dict[str, Signature]]:
    return dict(json.loads(SIGNATURES_PATH.read_text(encoding="utf-8")))


def find_signature_change(function: Any) -> str | None:
    """Describes how the signature of a class or function differs from the checked ones, if so."""
    name, actual = function.__name__, describe_signature(function)
    checked = [version[name] for version in _load_checked_signatures().values() if name in version]
    if actual in checked:
        return None
    changed = min(
        (sorted({key for key, _ in actual.items() ^ expected.items()}) for expected in checked),
        key=len,
        default=list(actual),
    )
    return (
        f"{name} has new, removed or changed parameters in scikit-learn {sklearn.__version__}: "
        + ", ".join(changed)
    )
