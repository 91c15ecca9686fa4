"""The drop-ins agree with each checked scikit-learn, and fall back on what a later one changes."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sklearn
from agreement import compare
from sklearn import metrics, model_selection
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import foldwise
from foldwise import FallbackWarning
from foldwise._dropin.sklearn_private import find_private_api_change
from foldwise._dropin.versions import is_version_at_least

requires_1_10 = pytest.mark.skipif(not is_version_at_least(1, 10), reason="needs scikit-learn 1.10")


@pytest.fixture
def future_version(monkeypatch):
    """Simulates a later release, whose behaviour is otherwise the installed version's."""
    if is_version_at_least(1, 10):
        monkeypatch.setattr(sklearn, "__version__", "1.99.0")
    find_private_api_change.cache_clear()
    yield monkeypatch
    find_private_api_change.cache_clear()


def add_parameter(monkeypatch, function, name, default):
    signature = inspect.signature(function)
    added = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
    extended = signature.replace(parameters=[*signature.parameters.values(), added])
    monkeypatch.setattr(function, "__signature__", extended, raising=False)


@requires_1_10
def test_logistic_regression_takes_alpha_and_the_new_solvers(binary):
    model = LogisticRegression(tol=1e-10, max_iter=1000)
    space = [
        {"alpha": [0, 0.1, 1, 10]},
        {"alpha": [0.5, 5], "l1_ratio": [0.5, 1], "solver": ["auto", "newton-cd"]},
    ]
    compare(model, space, *binary, scoring="neg_log_loss", atol=1e-5)
    search = foldwise.BayesSearchCV(model, {"alpha": (0.01, 100.0, "log-uniform")}, n_iter=4)
    assert search.fit(*binary).estimate_ is not None


@requires_1_10
@pytest.mark.filterwarnings("ignore:One or more of the test scores", "ignore::FutureWarning")
def test_alpha_beside_c_fails_as_in_scikit_learn(binary):
    with pytest.warns(sklearn.exceptions.FitFailedWarning, match="not both"):
        compare(LogisticRegression(C=2, tol=1e-8), {"alpha": [1, 3]}, *binary)


@requires_1_10
def test_a_tree_falls_back_only_if_it_has_categorical_features(regression):
    X, y = regression[0].round(), regression[1]
    model = DecisionTreeRegressor(max_depth=1)
    compare(model, {"categorical_features": [None, "from_dtype"]}, X, y)
    with pytest.warns(FallbackWarning, match="categorical_features"):
        compare(model, {"categorical_features": [[0]]}, X, y)


def test_a_changed_default_makes_only_that_component_fall_back(future_version, regression):
    future_version.setitem(MinMaxScaler.__init__.__kwdefaults__, "clip", True)
    model = Pipeline([("scale", None), ("model", Ridge())])
    with pytest.warns(FallbackWarning, match="(?s)3 of 6 fits.*MinMaxScaler.*: clip"):
        compare(model, {"scale": [StandardScaler(), MinMaxScaler()]}, *regression)


def test_a_new_parameter_makes_the_component_fall_back(future_version, regression):
    add_parameter(future_version, StandardScaler.__init__, "ddof", 1)
    original = StandardScaler.__init__

    def initialize(self, *, ddof=1, **params):
        original(self, **params)
        self.ddof = ddof

    initialize.__signature__ = original.__signature__
    future_version.setattr(StandardScaler, "__init__", initialize)
    with pytest.warns(FallbackWarning, match="StandardScaler.*: ddof"):
        compare(make_pipeline(StandardScaler(), Ridge()), {}, *regression)


def test_a_changed_metric_makes_the_scorer_fall_back(future_version, binary):
    defaults = inspect.unwrap(metrics.balanced_accuracy_score).__kwdefaults__
    future_version.setitem(defaults, "adjusted", True)
    with pytest.warns(FallbackWarning, match="balanced_accuracy_score.*: adjusted"):
        compare(GaussianNB(), {}, *binary, scoring="balanced_accuracy")


def test_a_new_search_parameter_makes_the_search_fall_back(future_version, binary):
    add_parameter(future_version, model_selection.GridSearchCV.__init__, "timeout", 3)
    with pytest.warns(FallbackWarning, match="GridSearchCV.*: timeout"):
        search = foldwise.GridSearchCV(GaussianNB(), {}, n_jobs=1).fit(*binary)
    assert search.estimate_ is None


def test_a_removed_private_name_makes_the_search_fall_back(future_version, binary):
    future_version.delattr("sklearn.model_selection._validation._fit_and_score")
    with pytest.warns(FallbackWarning, match="private API.*_fit_and_score"):
        compare(GaussianNB(), {"var_smoothing": [1e-9, 1]}, *binary)


def test_the_package_imports_without_the_private_names():
    program = """
from sklearn.model_selection import _search, _validation
del _validation._fit_and_score, _validation._warn_or_raise_about_fit_failures
del _search.BaseSearchCV._format_results, _search.BaseSearchCV
from foldwise import *
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_no_module_imports_a_private_name_of_scikit_learn():
    imported = {
        f"{node.module}.{alias.name}"
        for path in Path(foldwise.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith("sklearn")
        for alias in node.names
    }
    # scikit-learn documents _safe_indexing as public.
    assert {name for name in imported if "._" in name} == {"sklearn.utils._safe_indexing"}


def test_invalid_arguments_raise_scikit_learns_errors(binary):
    with pytest.raises(ValueError, match="'error_score' parameter of cross_val_score"):
        foldwise.cross_val_score(GaussianNB(), *binary, error_score="skip")
    with pytest.raises(ValueError, match="'n_jobs' parameter of GridSearchCV"):
        foldwise.GridSearchCV(GaussianNB(), {}, n_jobs="all").fit(*binary)
    with pytest.raises(ValueError, match="refit must be set to a scorer key"):
        foldwise.GridSearchCV(GaussianNB(), {}, scoring=["f1", "recall"]).fit(*binary)
    with pytest.raises(IndexError, match="out of range"):
        foldwise.GridSearchCV(GaussianNB(), {}, refit=lambda results: np.int64(1)).fit(*binary)
    with pytest.raises(ValueError, match="n_iter"):
        foldwise.BayesSearchCV(Ridge(), {"alpha": [1]}, n_iter=0).fit(*binary)
