"""Inputs on which scikit-learn's result depends on the dtype, sparsity or label values."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from agreement import compare
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, QuantileTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from foldwise import FallbackWarning


def test_a_missing_value_marker_is_rounded_to_float32(regression):
    X, y = regression[0].astype(np.float32), regression[1]
    X[::5, 0] = -999.9
    model = make_pipeline(SimpleImputer(), Ridge())
    compare(model, {"simpleimputer__missing_values": [-999.9]}, X, y, atol=1e-5)
    with pytest.warns(FallbackWarning, match="float32"):
        compare(model, {"simpleimputer__missing_values": [np.float64(-999.9)]}, X, y)


def test_log_loss_falls_back_only_where_float32_clipping_matters(binary):
    X, y = binary[0].astype(np.float32), binary[1]
    options = {"scoring": "neg_log_loss", "atol": 1e-5}
    compare(GaussianNB(), {}, X, y, **options)
    compare(DecisionTreeClassifier(max_depth=1, class_weight={0: 0, 1: 1}), {}, X, y, **options)
    separated = X + np.float32(30) * y[:, np.newaxis].astype(np.float32)
    mislabelled = np.where(np.arange(len(y)) == 0, 1 - y, y)
    with pytest.warns(FallbackWarning, match="float32"):
        compare(GaussianNB(), {}, separated, mislabelled, **options)


@pytest.mark.parametrize(
    "convert",
    [
        np.asarray,
        pl.DataFrame,
        lambda X: X.astype(object),
        lambda X: X.astype(np.uint64),
        lambda X: pd.DataFrame(X).astype("category"),
    ],
)
def test_integer_categories_above_2_to_the_53_stay_distinct(convert):
    y = np.arange(60) % 2
    X = convert(2**60 + y[:, np.newaxis])
    for model in (
        make_pipeline(OneHotEncoder(), RidgeClassifier()),
        make_pipeline(make_column_transformer((OneHotEncoder(), [0])), RidgeClassifier()),
        HistGradientBoostingClassifier(categorical_features=[0], max_iter=2, min_samples_leaf=2),
    ):
        with pytest.warns(FallbackWarning, match=r"2\*\*53"):
            ours, _ = compare(model, {}, X, y)
        assert ours.best_score_ == 1


def test_large_integers_that_are_not_encoded_stay_native(binary):
    X = pd.DataFrame({"time": (binary[0][:, 0] * 2**58).astype(np.int64), "code": binary[1]})
    branches = make_column_transformer((StandardScaler(), ["time"]), (OneHotEncoder(), ["code"]))
    compare(make_pipeline(branches, RidgeClassifier()), {}, X, binary[1])
    boosting = HistGradientBoostingClassifier(max_iter=2, max_depth=1)
    compare(boosting, {}, X.astype({"code": "category"}), binary[1])


def test_listed_categories_are_cast_to_an_integer_columns_dtype(binary):
    model = make_pipeline(OneHotEncoder(categories=[[0.5]], handle_unknown="ignore"), Ridge())
    with pytest.warns(FallbackWarning, match="truncates"):
        ours, _ = compare(model, {}, binary[1][:, np.newaxis], binary[1])
    assert ours.best_score_ > 0.9


def test_none_among_booleans_is_a_category():
    flags = [True, True, False, None] * 15
    model = make_pipeline(SimpleImputer(strategy="constant"), OneHotEncoder(), RidgeClassifier())
    model.set_params(simpleimputer__fill_value=True)
    with pytest.warns(FallbackWarning, match="None among booleans"):
        ours, _ = compare(model, {}, pl.DataFrame({"flag": flags}), [f is None for f in flags])
    assert ours.best_score_ == 1


def test_a_normal_quantile_transform_of_sparse_input_falls_back(regression):
    X, y = regression[0].clip(0), regression[1]
    model = make_pipeline(QuantileTransformer(n_quantiles=20), Ridge(tol=1e-12))
    space = {"quantiletransformer__output_distribution": ["uniform", "normal"]}
    with pytest.warns(FallbackWarning, match="(?s)3 of 6 fits.*sparse"):
        compare(model, space, sparse.csr_array(X), y, atol=1e-6)
    model.steps.insert(0, ("encode", OneHotEncoder(handle_unknown="ignore")))
    with pytest.warns(FallbackWarning, match="(?s)3 of 12 fits.*sparse"):
        compare(model, space | {"encode__sparse_output": [False, True]}, X.round(), y, atol=1e-6)


def test_f_regression_reads_the_labels_and_not_their_ranks():
    rng = np.random.default_rng(0)
    ranks = np.arange(150) % 3
    X = np.c_[ranks, ranks == 2] + rng.normal(0, 0.1, (150, 2))
    model = make_pipeline(SelectKBest(f_regression, k=1), GaussianNB())
    compare(model, {}, X, 5 + 10 * ranks)
    with pytest.warns(FallbackWarning, match="f_regression"):
        ours, _ = compare(model, {}, X, np.array([0, 1, 100])[ranks])
    assert ours.best_score_ < 0.9


@pytest.mark.parametrize(
    "key",
    [
        ["c", "a"],
        [-1, 0],
        slice("b", "d"),
        slice(None, "b"),
        slice(1, None, 2),
        [True, False] * 3,
        np.arange(6) > 3,
        pd.Index(["e"]),
        [],
    ],
    ids=repr,
)
def test_column_selections_resolve_as_in_scikit_learn(binary, key):
    X = pd.DataFrame(binary[0], columns=list("abcdef"))
    branches = make_column_transformer((StandardScaler(), key), ("passthrough", ["f"]))
    compare(make_pipeline(branches, GaussianNB()), {}, X, binary[1], scoring="neg_log_loss")
