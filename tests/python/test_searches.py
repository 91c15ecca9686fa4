"""The search classes against scikit-learn's: candidates, folds, scorers, labels and protocol."""

import inspect
import pickle
import warnings

import numpy as np
import pytest
from agreement import compare
from scipy import stats
from sklearn import metrics, model_selection
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.utils import all_estimators
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_info

import foldwise
from foldwise._library import engine, fetch_json

NEIGHBOURS = {"n_neighbors": [1, 3, 7], "weights": ["uniform", "distance"]}


@pytest.mark.parametrize(
    "name", ["GridSearchCV", "RandomizedSearchCV", "cross_val_score", "cross_validate"]
)
def test_arguments_and_defaults_are_scikit_learns(name):
    ours, theirs = (
        [(p.name, p.kind, repr(p.default)) for p in inspect.signature(f).parameters.values()]
        for f in (getattr(foldwise, name), getattr(model_selection, name))
    )
    assert ours[: len(theirs)] == theirs


def test_every_shared_class_is_native_with_its_defaults(binary):
    classes = dict(all_estimators())
    components = fetch_json("fw_engine_describe", engine(()), None)["components"]
    names = {component["name"] for component in components} & classes.keys()
    assert len(names) > 40
    X, y = np.abs(binary[0]).clip(0, 1).round(), binary[1]
    for name in names - {"Pipeline", "ColumnTransformer", "FeatureUnion", "CalibratedClassifierCV"}:
        step = classes[name]()
        model = step if hasattr(step, "predict") else make_pipeline(step, DummyClassifier())
        data = [f"word{row}" for row in y] if name.endswith("Vectorizer") else X
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            scores = foldwise.cross_val_score(model, data, y, cv=2)
        assert np.isfinite(scores).all(), name


def test_a_grid_gives_the_same_winner_as_a_real_estimator(binary):
    ours, theirs = compare(KNeighborsClassifier(), NEIGHBOURS, *binary, return_train_score=True)
    assert (ours.best_index_, ours.best_params_) == (theirs.best_index_, theirs.best_params_)
    assert type(ours.best_estimator_) is KNeighborsClassifier
    assert np.array_equal(ours.predict_proba(binary[0]), theirs.predict_proba(binary[0]))
    assert {name for name in vars(theirs) if name[0] != "_"} <= vars(ours).keys()
    assert ours.estimate_["low"] < ours.estimate_["score"] < ours.best_score_


def test_random_candidates_keep_their_repeats_and_share_the_global_generator(binary):
    def fitted(module):
        np.random.seed(3)
        space = {"n_neighbors": stats.randint(1, 4), "p": [1, 2]}
        cv = model_selection.KFold(3, shuffle=True)
        return module.RandomizedSearchCV(KNeighborsClassifier(), space, cv=cv).fit(*binary)

    ours, theirs = fitted(foldwise).cv_results_, fitted(model_selection).cv_results_
    assert ours["params"] == theirs["params"]
    np.testing.assert_allclose(ours["split1_test_score"], theirs["split1_test_score"])


def test_more_candidates_than_a_spec_has_alternatives(regression):
    alphas = np.logspace(-3, 3, 10_001)
    ours = foldwise.GridSearchCV(Ridge(), {"alpha": alphas}, cv=2).fit(*regression)
    last = model_selection.cross_val_score(Ridge(alphas[-1]), *regression, cv=2).mean()
    assert ours.cv_results_["mean_test_score"][-1] == pytest.approx(last)


def test_one_differs_from_one_point_zero(binary):
    forest = RandomForestClassifier(3, bootstrap=False, max_depth=1, random_state=0)
    search = foldwise.GridSearchCV(forest, {"max_features": [1, 1.0]}, scoring="neg_log_loss")
    one, every = search.fit(*binary).cv_results_["mean_test_score"]
    stump = clone(forest).set_params(max_features=None)
    expected = model_selection.cross_val_score(stump, *binary, scoring="neg_log_loss").mean()
    assert every == pytest.approx(expected) != one


def test_steps_are_swapped_and_skipped(binary):
    pipeline = Pipeline([("scale", None), ("model", DummyClassifier())])
    scalers = [StandardScaler(), MinMaxScaler((-1, 2)), "passthrough"]
    space = [
        {"scale": scalers, "model": [KNeighborsClassifier()], "model__n_neighbors": [1, 5]},
        {"model": [RidgeClassifier(), RidgeClassifier(fit_intercept=False)], "model__alpha": [9]},
        {},
    ]
    compare(pipeline, space, *binary)


@pytest.mark.parametrize(
    "labels",
    [[False, True], [1.0, 2.0], [-1, 1], np.array(["a", "A"], object), ["NA", "?"], ["1.0", "1e0"]],
)
def test_labels_of_any_type(binary, labels):
    X, y = binary[0], np.asarray(labels)[binary[1]]
    scoring = {
        "f1": metrics.make_scorer(metrics.f1_score, pos_label=labels[0]),
        "auc": "roc_auc",
        "macro": metrics.make_scorer(metrics.recall_score, average="macro", zero_division=0),
    }
    space = {"class_weight": [None, "balanced", {labels[0]: 1, labels[1]: 5}]}
    ours, _ = compare(RidgeClassifier(), space, X, y, scoring=scoring, refit="auc")
    assert set(ours.predict(X)) == set(y)
    assert ours.estimate_["score"] == pytest.approx(ours.best_score_, abs=0.03)


def test_the_positive_class_is_one_even_if_it_is_the_first_and_commonest(binary):
    scoring = ["precision", "average_precision"]
    compare(GaussianNB(), {}, binary[0], binary[1] + 1, scoring=scoring, refit=False)


@pytest.mark.parametrize(
    "cv",
    [
        model_selection.GroupKFold(3),
        model_selection.TimeSeriesSplit(3, gap=2, max_train_size=40),
        model_selection.ShuffleSplit(2, random_state=1),
        [(np.arange(90) < 50, np.arange(90) >= 50), ([0, 0, 1, 2, 3, 4, 5, 6], [-1, -2, -3])],
    ],
)
@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_any_splitter(regression, cv):
    pipeline = make_pipeline(SelectKBest(f_regression), Ridge())
    space = {"selectkbest__k": [2, 4], "selectkbest__score_func": [f_regression]}
    compare(pipeline, space, *regression, cv=cv, fit={"groups": np.arange(90) // 9})


@pytest.mark.parametrize(
    "cv",
    [
        7,
        model_selection.KFold(7),
        model_selection.KFold(4, shuffle=True, random_state=5),
        model_selection.StratifiedKFold(4, shuffle=True, random_state=2**32 - 1),
        model_selection.RepeatedKFold(n_splits=3, n_repeats=2, random_state=1),
        model_selection.RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=1),
    ],
)
def test_the_library_draws_the_folds_that_scikit_learn_would(binary, cv):
    y = np.array(["z", "b", "m"])[binary[1] + (np.arange(120) % 5 == 4)]
    compare(GaussianNB(), {}, binary[0], y, cv=cv, scoring="neg_log_loss")
    compare(Ridge(), {}, binary[0], binary[1], cv=cv)


def test_faults_in_the_folds_are_told_in_scikit_learns_words(binary):
    with pytest.warns(UserWarning, match="least populated class"):
        foldwise.cross_val_score(GaussianNB(), binary[0], np.arange(120) < 3)
    with pytest.raises(ValueError, match="n_splits=121 greater"):
        foldwise.cross_val_score(Ridge(), *binary, cv=121)


def test_groups_shape_the_estimate_but_not_a_steps_own_folds(binary):
    options = {"cv": model_selection.GroupKFold(3), "fit": {"groups": np.arange(120) % 30}}
    ours, _ = compare(RidgeClassifier(), {}, *binary, **options)
    assert "30 groups" in ours.estimate_["method"]
    calibrated = CalibratedClassifierCV(RidgeClassifier())
    ours, _ = compare(calibrated, {}, *binary, scoring="neg_log_loss", atol=1e-4, **options)
    assert ours.estimate_ is None


def test_weights_reach_the_fit_and_the_score(regression):
    weights = np.arange(90) % 7
    compare(Ridge(), {"alpha": [1, 50]}, *regression, fit={"sample_weight": weights})


def test_solvers_agree_at_convergence(binary):
    model = LogisticRegression(tol=1e-9, max_iter=1000)
    compare(model, {"C": [0.1, np.inf]}, *binary, scoring="neg_log_loss", atol=1e-5)
    compare(SVC(tol=1e-6), {"C": [1, 10], "gamma": ["scale", 0.5]}, *binary)


def test_without_a_random_state_draws_follow_numpy(binary):
    def score():
        return foldwise.cross_val_score(RandomForestClassifier(5), *binary, scoring="roc_auc")

    np.random.seed(0)
    first, second = score(), score()
    np.random.seed(0)
    assert list(score()) == list(first) != list(second)


def test_clone_pickle_and_nesting(binary):
    ours = foldwise.GridSearchCV(KNeighborsClassifier(), NEIGHBOURS, cv=3)
    theirs = model_selection.GridSearchCV(KNeighborsClassifier(), NEIGHBOURS, cv=3)
    expected = model_selection.cross_val_score(theirs, *binary, cv=3)
    np.testing.assert_allclose(foldwise.cross_val_score(ours, *binary, cv=3), expected)
    np.testing.assert_allclose(model_selection.cross_val_score(ours, *binary, cv=3), expected)
    copy = pickle.loads(pickle.dumps(clone(ours).fit(*binary)))
    assert copy.score(*binary) == theirs.fit(*binary).score(*binary)


def test_cross_validate(regression):
    options = {"scoring": ["r2", "neg_mean_absolute_error"], "return_train_score": True}
    theirs = model_selection.cross_validate(Ridge(), *regression, return_indices=True, **options)
    ours = foldwise.cross_validate(Ridge(), *regression, return_indices=True, **options)
    assert list(ours) == list(theirs)
    for key in list(theirs)[3:]:
        np.testing.assert_allclose(ours[key], theirs[key])
    assert np.array_equal(ours["indices"]["test"], theirs["indices"]["test"])
    estimate = foldwise.cross_validate(Ridge(), *regression, return_estimate=True)["estimate"]
    assert estimate["low"] < theirs["test_r2"].mean() < estimate["high"]


def test_bayes_reports_true_scores_for_the_users_own_values(binary):
    pipeline = Pipeline([("scale", StandardScaler()), ("model", RidgeClassifier())])
    weights = [None, {0: 1, 1: 3}]
    space = [
        {"model__alpha": stats.loguniform(0.1, 1e3), "model__class_weight": weights},
        {"model": [KNeighborsClassifier()], "scale": [None, MinMaxScaler()], "model__p": (1, 3)},
    ]
    search = foldwise.BayesSearchCV(pipeline, space, n_iter=14, cv=3, random_state=0).fit(*binary)
    results = search.cv_results_
    assert len(results["params"]) == 14
    assert {len(params) for params in results["params"]} == {2, 3}
    for params, score in zip(results["params"], results["mean_test_score"], strict=True):
        candidate = clone(pipeline).set_params(**params)
        assert model_selection.cross_val_score(candidate, *binary, cv=3).mean() == pytest.approx(
            score
        )
    assert search.estimate_["score"] <= search.best_score_
    assert repr(clone(search).fit(*binary).cv_results_["params"]) == repr(results["params"])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "search",
    [
        foldwise.GridSearchCV(LogisticRegression(), {"C": [0.1, 1.0]}, cv=2),
        foldwise.RandomizedSearchCV(Ridge(), {"alpha": [0.1, 1.0]}, cv=2, random_state=0),
        foldwise.BayesSearchCV(Ridge(), {"alpha": (0.1, 1.0)}, n_iter=2, cv=2, random_state=0),
    ],
    ids=lambda search: type(search).__name__,
)
def test_check_estimator(search):
    def failed(estimator):
        estimator = clone(estimator).set_params(error_score="raise", n_jobs=1)
        results = check_estimator(estimator, on_fail=None)
        return {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}

    ours = failed(search)
    # scikit-learn's own searches do not pass every check.
    theirs = ours and failed(model_selection.GridSearchCV(search.estimator, {}, cv=2))
    assert {name: error for name, error in ours.items() if name not in theirs} == {}


def test_the_refit_is_scikit_learns_own_whatever_threads_it_is_given():
    X = np.random.default_rng(0).normal(size=(80, 4))
    y = X[:, 0] > X[:, 1]
    forest = RandomForestClassifier(8, random_state=0)
    search = foldwise.GridSearchCV(make_pipeline(StandardScaler(), forest), {}).fit(X, y)
    assert search.best_estimator_[-1].get_params() == forest.get_params()
    expected = make_pipeline(StandardScaler(), forest).fit(X, y).predict_proba(X)
    np.testing.assert_array_equal(search.predict_proba(X), expected)
    before = threadpool_info()
    foldwise.GridSearchCV(LogisticRegression(), {"C": [1]}).fit(X, y)
    assert threadpool_info() == before
