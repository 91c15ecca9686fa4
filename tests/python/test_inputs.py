"""The drop-ins see each form of X as scikit-learn's estimators do."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from agreement import compare
from scipy import sparse
from sklearn.compose import ColumnTransformer, make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import MaxAbsScaler, OneHotEncoder, OrdinalEncoder, StandardScaler

ALPHAS = {"ridgeclassifier__alpha": [0.1, 30]}


def ridge_after(step):
    return make_pipeline(step, RidgeClassifier(tol=1e-12))


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        pd.DataFrame,
        pl.DataFrame,
        sparse.csr_matrix,
        sparse.csc_array,
        lambda X: X[::-1, ::2],
        lambda X: X.astype(object),
        lambda X: X.astype(">f8"),
        lambda X: (X * 9).astype(np.int8),
    ],
)
def test_numbers(binary, convert):
    X, y = binary
    compare(ridge_after(MaxAbsScaler()), ALPHAS, convert(X), y, scoring="roc_auc")


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_mixed_frame(frame, library):
    X, y = frame
    if library == "polars":
        X, y = pl.from_pandas(X.astype({"grade": int})), pl.from_pandas(y)
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), ["size"]),
        (OneHotEncoder(handle_unknown="ignore"), ["kind", "grade"]),
        ("passthrough", [3]),
        (TfidfVectorizer(), "note"),
    )
    space = {
        "columntransformer__tfidfvectorizer__analyzer": ["word", "char"],
        "columntransformer__pipeline__simpleimputer__strategy": ["mean", "constant"],
    }
    compare(ridge_after(prepare), space, X, y, scoring="roc_auc")


@pytest.mark.parametrize("gap", [None, np.nan])
@pytest.mark.parametrize(
    "imputer",
    [
        SimpleImputer(strategy="most_frequent"),
        SimpleImputer(strategy="constant"),
        SimpleImputer(strategy="constant", fill_value=""),
    ],
)
def test_none_is_a_category_and_nan_is_missing(frame, gap, imputer):
    X, y = frame[0][["kind"]].astype(object), frame[1]
    X.iloc[::7, 0] = gap
    if gap is None and imputer.strategy == "most_frequent":
        X.iloc[::2, 0] = "a"
    model = make_pipeline(imputer, OrdinalEncoder(), GaussianNB())
    compare(model, {}, X, y, scoring="neg_log_loss")


def test_selections_and_the_remainder(frame):
    X, y = frame[0][["size", "kind", "grade", "flag"]].fillna({"size": 0}), frame[1]
    branches = [
        ("words", OneHotEncoder(), make_column_selector(dtype_include=["str", "category"])),
        ("none", StandardScaler(), make_column_selector("absent")),
    ]
    space = {"columntransformer__remainder": ["drop", "passthrough", StandardScaler()]}
    compare(ridge_after(ColumnTransformer(branches)), space, X, y, scoring="roc_auc")


@pytest.mark.parametrize("second", [float, int])
def test_a_frame_of_numbers_is_selected_from_by_name(binary, second):
    X = pd.DataFrame(binary[0], columns=list("fedcba")).astype({"e": second}).assign(d=np.inf)
    chosen = make_column_transformer((StandardScaler(), ["a", "e"]), ("passthrough", [0]))
    compare(ridge_after(chosen), ALPHAS, X, binary[1], scoring="roc_auc")


def test_a_list_of_documents(frame):
    words = make_union(CountVectorizer(stop_words=["red"]), TfidfVectorizer(binary=True))
    space = {"featureunion__countvectorizer__ngram_range": [(1, 1), (1, 2)]}
    model = make_pipeline(words, MultinomialNB())
    compare(model, space, list(frame[0]["note"]), frame[1], scoring="neg_log_loss")


def test_boosting_knows_a_categorical_column_of_numbers(frame):
    X, y = frame[0][["grade"]], frame[1]
    model = HistGradientBoostingClassifier(max_iter=3, max_depth=1)
    space = {"categorical_features": ["from_dtype", None, ["grade"]]}
    ours, _ = compare(model, space, X, y, scoring="neg_log_loss", atol=1e-5)
    by_type, as_numbers, by_name = ours.cv_results_["mean_test_score"]
    assert by_type == by_name != as_numbers
