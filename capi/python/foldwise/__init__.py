"""Foldwise for Python: a typed client of the C library, and drop-ins for scikit-learn."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._automl import AutoML as AutoML
    from ._dropin.bayes import BayesSearchCV as BayesSearchCV
    from ._dropin.evaluation import FallbackWarning as FallbackWarning
    from ._dropin.searches import GridSearchCV as GridSearchCV
    from ._dropin.searches import RandomizedSearchCV as RandomizedSearchCV
    from ._dropin.validation import cross_val_score as cross_val_score
    from ._dropin.validation import cross_validate as cross_validate
    from ._library import Error as Error
    from ._library import InputError as InputError
    from ._library import Status as Status
    from ._model import Model as Model
    from ._search import Result as Result
    from ._search import search as search
    from ._study import Study as Study
    from ._study import Trial as Trial

# Names are imported on first use, so that the command and remote workers never load scikit-learn.
_HOMES = {
    "AutoML": "_automl",
    "BayesSearchCV": "_dropin.bayes",
    "FallbackWarning": "_dropin.evaluation",
    "GridSearchCV": "_dropin.searches",
    "RandomizedSearchCV": "_dropin.searches",
    "cross_val_score": "_dropin.validation",
    "cross_validate": "_dropin.validation",
    "Error": "_library",
    "InputError": "_library",
    "Status": "_library",
    "Model": "_model",
    "Result": "_search",
    "search": "_search",
    "Study": "_study",
    "Trial": "_study",
}
__version__: str

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("._library", __name__).library().fw_version().decode()
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return [*globals(), *_HOMES]
