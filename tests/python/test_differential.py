"""Compares the drop-ins with scikit-learn on seeded random tables, over dtypes and components."""

import warnings
import zlib

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn import (
    decomposition,
    ensemble,
    feature_selection,
    linear_model,
    model_selection,
    naive_bayes,
    neighbors,
    svm,
    tree,
)
from sklearn import preprocessing as pre
from sklearn.calibration import CalibratedClassifierCV
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

import foldwise

ROW_COUNT = 96
COLUMN_NAMES = ["a", "b", "c"]


def create_pandas_frame(values, dtype, missing_mask=None):
    frame = pd.DataFrame(values, columns=COLUMN_NAMES).astype(dtype)
    return frame if missing_mask is None else frame.mask(missing_mask)


def create_polars_frame(values, missing_mask):
    cells = np.where(missing_mask, None, values.astype(object))
    return pl.DataFrame(dict(zip(COLUMN_NAMES, cells.T.tolist(), strict=True)))


def create_strings(codes):
    return np.array(list("zebra?"), object)[codes]


# Each takes integer codes from 0 to 5, and a mask of the cells that may be missing.
TABLES = {
    "float64": lambda codes, mask: codes * 0.1,
    "float32": lambda codes, mask: (codes * 0.1).astype(np.float32),
    "float32_nan": lambda codes, mask: np.where(mask, np.nan, codes * 0.1).astype(np.float32),
    "float32_frame": lambda codes, mask: create_pandas_frame(codes * 0.1, np.float32),
    "mixed_width": lambda codes, mask: create_pandas_frame(codes * 0.1, {"a": np.float32}),
    "int64": lambda codes, mask: codes,
    "uint8": lambda codes, mask: (codes + 250).astype(np.uint8),
    "bool": lambda codes, mask: codes > 2,
    "nullable_int": lambda codes, mask: create_pandas_frame(codes, "Int64", mask),
    "nullable_float32": lambda codes, mask: create_pandas_frame(codes * 0.1, "Float32", mask),
    "nullable_bool": lambda codes, mask: create_pandas_frame(codes > 2, "boolean", mask),
    "polars_int": lambda codes, mask: create_polars_frame(codes, mask),
    "polars_bool": lambda codes, mask: create_polars_frame(codes > 2, mask),
    "polars_string": lambda codes, mask: create_polars_frame(create_strings(codes), mask),
    "object_none": lambda codes, mask: np.where(mask, None, codes.astype(object)),
    "category_int": lambda codes, mask: create_pandas_frame(codes, "category", mask),
    "category_bool": lambda codes, mask: create_pandas_frame(codes > 2, "category", mask),
    "category_string": lambda codes, mask: create_pandas_frame(
        create_strings(codes), "category", mask
    ),
    "csr": lambda codes, mask: sparse.csr_array(codes * 0.1),
    "csc_float32": lambda codes, mask: sparse.csc_array((codes * 0.1).astype(np.float32)),
    "csr_int64": lambda codes, mask: sparse.csr_array(codes),
}


def create_encoder(**params):
    return pre.OneHotEncoder(handle_unknown="ignore", **params)


def create_ordinal_encoder():
    return pre.OrdinalEncoder(
        handle_unknown="use_encoded_value", unknown_value=-1, encoded_missing_value=-2
    )


TRANSFORMERS = {
    "standard": [pre.StandardScaler(with_mean=False), SimpleImputer()],
    "min_max": [pre.MinMaxScaler()],
    "max_abs": [pre.MaxAbsScaler()],
    "robust": [pre.RobustScaler(with_centering=False)],
    "normalizer": [pre.Normalizer()],
    "polynomial": [pre.PolynomialFeatures()],
    "quantile": [pre.QuantileTransformer(), SimpleImputer()],
    "quantile_normal": [pre.QuantileTransformer(n_quantiles=9, output_distribution="normal")],
    "bins_quantile": [pre.KBinsDiscretizer(8)],
    "bins_uniform": [pre.KBinsDiscretizer(5, strategy="uniform")],
    "pca": [decomposition.PCA(2)],
    "variance": [feature_selection.VarianceThreshold(), SimpleImputer()],
    "k_best": [feature_selection.SelectKBest(feature_selection.f_regression, k=1)],
    "impute_median": [SimpleImputer(strategy="median")],
    "impute_mode": [SimpleImputer(strategy="most_frequent"), create_encoder()],
    "impute_constant": [SimpleImputer(strategy="constant", fill_value=0.1), create_encoder()],
    "impute_marker": [SimpleImputer(missing_values=0.3)],
    "impute_string": [
        SimpleImputer(missing_values="?", strategy="constant", fill_value="z"),
        create_encoder(),
    ],
    "one_hot": [create_encoder()],
    "one_hot_listed": [create_encoder(categories=[[0, 0.1, 0.3]] * 3)],
    "ordinal": [create_ordinal_encoder()],
    "target": [pre.TargetEncoder(shuffle=False)],
}
REGRESSORS = {
    "ridge": linear_model.Ridge(tol=1e-10),
    "lasso": linear_model.Lasso(0.01, tol=1e-7),
    "svr": svm.SVR(tol=1e-6),
    "stump": tree.DecisionTreeRegressor(max_depth=1),
    "neighbors": neighbors.KNeighborsRegressor(ROW_COUNT // 2),
    "boosting": ensemble.HistGradientBoostingRegressor(max_iter=2, max_depth=1, min_samples_leaf=5),
}
CLASSIFIERS = {
    "logistic": linear_model.LogisticRegression(tol=1e-8, solver="newton-cholesky"),
    "gaussian": naive_bayes.GaussianNB(),
    "multinomial": naive_bayes.MultinomialNB(),
    "calibrated": CalibratedClassifierCV(linear_model.RidgeClassifier(tol=1e-10), cv=2),
    "calibrated_proba": CalibratedClassifierCV(naive_bayes.MultinomialNB(), cv=2),
}
MODELS = {
    **{name: make_pipeline(*steps, REGRESSORS["ridge"]) for name, steps in TRANSFORMERS.items()},
    **REGRESSORS,
    **CLASSIFIERS,
}
# The combinations that may fall back, as substrings of a model's and a table's names.
ALLOWED_FALLBACKS = [
    ("calibrated_proba", ""),
    ("bins_uniform", "float32"),
    ("bins_uniform", "mixed_width"),
    ("quantile_normal", "cs"),
    ("impute_string", "category_string"),
    *(
        (model, table)
        for model in ("_mode", "_constant", "_string", "one_hot", "ordinal", "target")
        for table in ("polars_bool", "object_none")
    ),
    *(
        (model, table)
        for model in ("impute_constant", "impute_marker", "one_hot_listed")
        for table in ("mixed_width", "nullable_float32")
    ),
]


@pytest.mark.parametrize("table_name", TABLES)
def test_scores_agree_or_the_candidate_falls_back(table_name):
    rng = np.random.default_rng(zlib.crc32(table_name.encode()))
    codes = rng.integers(0, 6, (ROW_COUNT, len(COLUMN_NAMES)))
    missing_mask = rng.random(codes.shape) < 0.15
    X = TABLES[table_name](codes, missing_mask)
    target = (codes + 3 * missing_mask) @ [1, 0.5, -0.3] + rng.normal(size=ROW_COUNT)
    mismatches, compared_count = [], 0
    for model_name, model in MODELS.items():
        y, scoring = target, "neg_root_mean_squared_error"
        if model_name in CLASSIFIERS:
            y, scoring = target > np.median(target), "neg_log_loss"
        options = {"cv": 2, "scoring": scoring, "error_score": "raise", "n_jobs": 1}
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                expected = model_selection.cross_val_score(model, X, y, **options)
            except (ValueError, TypeError):
                continue  # scikit-learn does not support this dtype here.
            actual = foldwise.cross_val_score(model, X, y, **options)
        compared_count += 1
        tolerance = 1e-4 if "32" in table_name or table_name == "mixed_width" else 1e-5
        if not np.allclose(actual, expected, rtol=tolerance, atol=0):
            mismatches.append(f"{model_name}: {actual}, expected {expected}")
        if not any(m in model_name and t in table_name for m, t in ALLOWED_FALLBACKS):
            fallbacks = (w.message for w in caught if w.category is foldwise.FallbackWarning)
            mismatches += [f"{model_name}: {message}" for message in fallbacks]
    assert not mismatches, "\n".join(mismatches)
    assert compared_count >= 4
