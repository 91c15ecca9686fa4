"""A search inside cross_validate gives what scikit-learn's does inside its own."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import model_selection
from sklearn.exceptions import FitFailedWarning
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import foldwise

NEIGHBOURS = {"n_neighbors": [1, 3, 5, 9], "weights": ["uniform", "distance"]}


def compare(estimator, space, X, y, kind="GridSearchCV", inner=None, **outer):
    def validate(module):
        search = getattr(module, kind)(estimator, space, **{"cv": 3, "n_jobs": 1, **(inner or {})})
        return module.cross_validate(search, X, y, **{"cv": 4, **outer})

    with warnings.catch_warnings(action="ignore"):
        theirs = validate(model_selection)
    ours = validate(foldwise)
    assert list(ours) == list(theirs)
    for key in list(theirs)[2:]:
        np.testing.assert_allclose(ours[key], theirs[key], err_msg=key)
    return ours


def native(results):
    return not results["score_time"].any() and results["fit_time"].all()


def test_each_outer_fold_scores_its_own_winner(binary):
    assert native(compare(KNeighborsClassifier(), NEIGHBOURS, *binary, return_train_score=True))


@pytest.mark.parametrize("scoring", [None, "neg_brier_score", ["f1", "roc_auc"]])
def test_the_inner_scorer_ranks_and_is_the_default_outside(binary, scoring):
    inner = {"scoring": ["accuracy", "average_precision"], "refit": "average_precision"}
    model = Pipeline([("scale", None), ("model", GaussianNB())])
    space = [
        {"model__var_smoothing": [1e-9, 1]},
        {"scale": [StandardScaler()], "model": [KNeighborsClassifier(7)]},
    ]
    assert native(compare(model, space, *binary, inner=inner, scoring=scoring))


def test_inner_folds_divide_the_outer_training_rows_in_their_order(regression):
    inner = {"cv": model_selection.KFold(3), "n_iter": 6, "random_state": 0}
    outer = {"cv": model_selection.GroupShuffleSplit(3, random_state=0), "groups": np.arange(90)}
    space = {"alpha": stats.loguniform(0.01, 10)}
    assert native(compare(Ridge(), space, *regression, "RandomizedSearchCV", inner, **outer))
    outer = {"cv": model_selection.ShuffleSplit(3, random_state=0)}
    assert native(compare(Ridge(), space, *regression, "RandomizedSearchCV", inner, **outer))


def test_a_users_splitter_is_given_the_outer_training_rows(binary):
    class BySign(model_selection.BaseCrossValidator):
        def get_n_splits(self, X=None, y=None, groups=None):
            return 2

        def _iter_test_masks(self, X, y, groups):
            return [X["a"].to_numpy() > 0, X["a"].to_numpy() <= 0]

    X = pd.DataFrame(binary[0], columns=list("abcdef"))
    assert native(compare(KNeighborsClassifier(), NEIGHBOURS, X, binary[1], inner={"cv": BySign()}))


@pytest.mark.filterwarnings("ignore:One or more of the test scores")
def test_what_the_library_cannot_do_whole_is_done_fold_by_fold(binary):
    with pytest.warns(FitFailedWarning), pytest.warns(foldwise.FallbackWarning):
        compare(RidgeClassifier(), {"alpha": [-1, 1, 100]}, *binary)
    with pytest.warns(UserWarning, match="Scoring failed"):
        compare(KNeighborsClassifier(), {"n_neighbors": [3, 70]}, *binary)
    with pytest.warns(foldwise.FallbackWarning):
        compare(make_pipeline(FunctionTransformer(), GaussianNB()), {}, *binary)
    last = {"refit": lambda results: len(results["params"]) - 1}
    assert not native(compare(KNeighborsClassifier(), NEIGHBOURS, *binary, inner=last))
