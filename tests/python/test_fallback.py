"""What the library cannot do as scikit-learn does is left to scikit-learn, with the reason told."""

import os
from contextlib import nullcontext

import joblib
import numpy as np
import pytest
from agreement import compare
from lightgbm import LGBMClassifier
from scipy import sparse, stats
from sklearn import metrics, model_selection
from sklearn.callback import FitCallback
from sklearn.exceptions import FitFailedWarning
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler, TargetEncoder
from sklearn.tree import DecisionTreeClassifier

import foldwise
from foldwise import FallbackWarning

pytestmark = pytest.mark.filterwarnings("ignore:One or more of the test scores")


def test_a_subclass_is_not_taken_for_its_parent(binary):
    class Contrary(GaussianNB):
        def predict(self, X):
            return 1 - super().predict(X)

    Contrary.__name__ = "GaussianNB"
    with pytest.warns(FallbackWarning, match="Contrary has no native counterpart") as caught:
        ours, _ = compare(Contrary(), {}, *binary)
    assert ours.best_score_ < 0.5
    assert caught[0].filename.endswith("agreement.py")


def test_only_the_foreign_candidates_leave(binary):
    pipeline = Pipeline([("first", None), ("model", GaussianNB())])
    space = [
        {"first": [StandardScaler(), FunctionTransformer(np.abs)]},
        {"model": [LGBMClassifier(n_estimators=3, verbose=-1, n_jobs=1)]},
    ]
    with pytest.warns(FallbackWarning, match="(?s)6 of 9 fits.*FunctionTransformer.*LGBM"):
        ours, _ = compare(pipeline, space, *binary)
    assert ours.estimate_ is None


def test_rows_that_are_no_table():
    X, y = [list(range(row % 5 + 1)) for row in range(30)], np.arange(30) % 5 > 2
    lengths = FunctionTransformer(lambda rows: [[len(row)] for row in rows])
    with pytest.warns(FallbackWarning):
        compare(make_pipeline(lengths, GaussianNB()), {}, X, y)


def test_a_value_that_the_library_refuses(binary):
    space = {"metric": ["euclidean", "canberra"], "weights": ["uniform", np.ones_like]}
    with pytest.warns(FallbackWarning, match="(?s)9 of 12 fits.*ones_like.*canberra"):
        compare(KNeighborsClassifier(), space, *binary)
    with pytest.warns(FallbackWarning, match="monotonic_cst"):
        compare(DecisionTreeClassifier(monotonic_cst=[1] * 6, random_state=0), {}, *binary)


@pytest.mark.parametrize(
    "scoring",
    [
        metrics.make_scorer(metrics.fbeta_score, beta=2),
        metrics.make_scorer(metrics.f1_score, greater_is_better=False),
        metrics.make_scorer(metrics.roc_auc_score),
        lambda model, X, y: {"rows": len(y)},
    ],
)
def test_a_scorer_that_the_library_lacks(binary, scoring):
    with pytest.warns(FallbackWarning, match="the scorer"):
        compare(GaussianNB(), {}, *binary, scoring=scoring, refit=False)


def test_weights_for_one_step_do_not_reach_the_others_or_the_score(regression):
    fit = {"ridge__sample_weight": np.arange(90.0)}
    with pytest.warns(FallbackWarning, match="ridge__sample_weight"):
        compare(make_pipeline(StandardScaler(), Ridge()), {}, *regression, fit=fit)
    params = {"sample_weight": np.arange(90.0)}
    with pytest.warns(FallbackWarning, match="sample_weight"):
        ours = foldwise.cross_val_score(Ridge(), *regression, params=params, n_jobs=1)
    assert list(ours) == list(model_selection.cross_val_score(Ridge(), *regression, params=params))


def test_targets_that_the_library_would_read_otherwise(regression):
    X, y = regression
    with pytest.warns(FallbackWarning, match="one value a row"):
        compare(Ridge(), {}, X, np.c_[y, y**2])
    with pytest.warns(FallbackWarning, match="TargetEncoder"):
        encoder = TargetEncoder()
        foldwise.cross_val_score(
            make_pipeline(encoder, Ridge()), X > 0, np.arange(90) % 3, n_jobs=1
        )
    with pytest.raises(ValueError, match="NaN"):
        foldwise.cross_val_score(Ridge(), X, np.where(y > 0, y, np.nan), n_jobs=1)


def test_combinations_that_scikit_learn_refuses_fail_here_too(binary):
    space = {"l1_ratio": [0, 1], "solver": ["lbfgs", "liblinear"]}
    with pytest.warns(FitFailedWarning, match="3 fits failed out of a total of 12"):
        ours, _ = compare(LogisticRegression(tol=1e-8), space, *binary, error_score=np.nan)
    assert ours.estimate_ is not None


def test_an_unseen_category_fails_by_scikit_learns_default(frame):
    X = frame[0][["kind"]].copy()
    X.iloc[0, 0] = "once"
    model = make_pipeline(OneHotEncoder(), RidgeClassifier(tol=1e-12))
    space = {"onehotencoder__handle_unknown": ["error", "ignore"]}
    with pytest.warns(UserWarning, match="(?s)Scoring failed.*unknown categories"):
        ours, _ = compare(model, space, X, frame[1])
    assert np.isnan(ours.cv_results_["split0_test_score"][0])
    with pytest.raises(ValueError, match="unknown categories"):
        foldwise.GridSearchCV(model, space, error_score="raise").fit(X, frame[1])


def test_a_winner_that_scikit_learn_cannot_refit_does_not_stand(binary):
    X, y = sparse.csr_matrix(binary[0]), binary[1]
    model = make_pipeline(StandardScaler(), KNeighborsClassifier())
    space = {"standardscaler__with_mean": [True, False]}
    with pytest.warns(FitFailedWarning), pytest.warns(FallbackWarning, match="cannot refit"):
        ours, _ = compare(model, space, X, y)
    assert ours.best_params_ == {"standardscaler__with_mean": False}


def test_an_unknown_parameter_is_scikit_learns_error(binary):
    with pytest.raises(ValueError, match="Invalid parameter 'c'"):
        foldwise.GridSearchCV(LogisticRegression(), {"c": [1]}).fit(*binary)


def test_fits_run_in_other_processes_by_default(binary):
    with pytest.warns(FallbackWarning):
        ids = foldwise.cross_val_score(GaussianNB(), *binary, scoring=lambda *_: os.getpid())
    assert os.getpid() not in ids or joblib.cpu_count() == 1


def test_bayes_guides_a_foreign_estimator(regression):
    model = make_pipeline(FunctionTransformer(), Ridge())
    space = {"ridge__alpha": stats.expon(scale=100), "ridge__fit_intercept": [True, False]}
    search = foldwise.BayesSearchCV(model, space, n_iter=12, cv=3, n_jobs=1, random_state=0)
    with pytest.warns(FallbackWarning) as caught:
        search.fit(*regression)
    assert len(caught) == 1
    assert len(search.cv_results_["params"]) == 12
    assert search.best_params_["ridge__alpha"] < 10


class CountingCallback(FitCallback):
    """Counts the fits of the estimators that it is set on."""

    def __init__(self):
        self.fit_count = 0

    def setup(self, estimator, context):
        self.fit_count += 1

    def teardown(self, estimator, context):
        pass

    def on_fit_task_begin(self, estimator, context):
        pass

    def on_fit_task_end(self, estimator, context):
        pass


def test_callbacks_on_an_inner_estimator_run_for_every_fit(binary):
    fit_counts = []
    for module in (model_selection, foldwise):
        callback = CountingCallback()
        model = make_pipeline(StandardScaler().set_callbacks(callback), GaussianNB())
        search = module.GridSearchCV(model, {"gaussiannb__var_smoothing": [0.1, 1]}, n_jobs=1)
        with pytest.warns(FallbackWarning, match="callbacks") if fit_counts else nullcontext():
            search.fit(*binary)
        fit_counts.append(callback.fit_count)
    assert fit_counts == [11, 11]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.FitFailedWarning")
def test_a_failed_fit_has_the_error_score_for_each_key_of_a_scorer(binary):
    options = {"scoring": lambda model, X, y: {"rows": len(y)}, "refit": False, "error_score": -1}
    with pytest.warns(FallbackWarning):
        compare(GaussianNB(), {"var_smoothing": [-1, 1]}, *binary, **options)
