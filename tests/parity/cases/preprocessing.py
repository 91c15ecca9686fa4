"""Scalers, encoders, the imputer and feature construction."""

from typing import Any

from case import Case
from cases.composition import Step, by_column, on, step

NUMBERS = ["x0", "gaps", "grade"]
COMPLETE = ["x0", "x1", "grade"]
CATEGORIES = ["colour", "town", "grade"]
SPARSE = by_column(
    step("passthrough", columns=["x0"]),
    step("OneHotEncoder", columns=["colour"]),
    sparse_threshold=1.0,
)
SPARSE_WITH_GAPS = by_column(
    step("OneHotEncoder", columns=["colour"]),
    step("StandardScaler", columns=["gaps"]),
    sparse_threshold=1.0,
)
QUANTILE_METHODS = (
    "inverted_cdf closest_observation interpolated_inverted_cdf hazen weibull linear "
    "median_unbiased normal_unbiased"
).split()


def case(name: str, columns: list[str], kind: str, **params: Any) -> Case:
    return Case(name, "mixed", [on(columns, step(kind, **params))])


def after(name: str, first: Step, kind: str, **params: Any) -> Case:
    return Case(name, "mixed", [first, step(kind, **params)])


def target_case(name: str, table: str, **params: Any) -> Case:
    bins = step("KBinsDiscretizer", n_bins=9, encode="ordinal", strategy="uniform")
    encoder = step("TargetEncoder", shuffle=False, **params)
    return Case(name, table, [on(["x0", "x1"], bins, encoder)])


SCALERS = [
    case("standard", NUMBERS, "StandardScaler"),
    case("standard_mean_only", NUMBERS, "StandardScaler", with_std=False),
    after("standard_sparse", SPARSE_WITH_GAPS, "StandardScaler", with_mean=False),
    case("min_max", NUMBERS, "MinMaxScaler"),
    case("min_max_range", NUMBERS, "MinMaxScaler", feature_range=[-2, 3], clip=True),
    case("max_abs", NUMBERS, "MaxAbsScaler"),
    after("max_abs_sparse", SPARSE, "MaxAbsScaler", clip=True),
    case("robust", NUMBERS, "RobustScaler"),
    case("robust_unit", NUMBERS, "RobustScaler", quantile_range=[10, 80], unit_variance=True),
    after("robust_sparse", SPARSE, "RobustScaler", with_centering=False),
    *(case(f"normalizer_{n}", COMPLETE, "Normalizer", norm=n) for n in ("l1", "l2", "max")),
    after("normalizer_sparse", SPARSE, "Normalizer"),
    case("quantile", NUMBERS, "QuantileTransformer"),
    case("quantile_normal", NUMBERS, "QuantileTransformer", output_distribution="normal"),
    case("quantile_few", NUMBERS, "QuantileTransformer", n_quantiles=7),
]

ENCODERS = [
    case("one_hot", CATEGORIES, "OneHotEncoder"),
    case("one_hot_drop_first", CATEGORIES, "OneHotEncoder", drop="first", sparse_output=False),
    case("one_hot_drop_listed", CATEGORIES, "OneHotEncoder", drop=["red", "B", 2]),
    case("one_hot_if_binary", CATEGORIES, "OneHotEncoder", drop="if_binary", max_categories=2),
    case("one_hot_min_count", CATEGORIES, "OneHotEncoder", min_frequency=25),
    case("one_hot_min_share", CATEGORIES, "OneHotEncoder", min_frequency=0.09, max_categories=5),
    *(
        case(
            f"one_hot_unseen_{unknown}",
            ["gaps"],
            "OneHotEncoder",
            max_categories=3,
            handle_unknown=unknown,
        )
        for unknown in ("ignore", "infrequent_if_exist")
    ),
    case(
        "one_hot_given",
        ["colour", "grade"],
        "OneHotEncoder",
        categories=[["teal", "pink", "blue"], [1, 2, 7]],
        handle_unknown="ignore",
    ),
    case("ordinal", CATEGORIES, "OrdinalEncoder"),
    case("ordinal_rare", CATEGORIES, "OrdinalEncoder", max_categories=3, encoded_missing_value=-2),
    case(
        "ordinal_given",
        ["colour"],
        "OrdinalEncoder",
        categories=[["teal", "blue", "red"]],
        handle_unknown="use_encoded_value",
        unknown_value=9,
    ),
    case("target_binary", [*CATEGORIES, "gaps"], "TargetEncoder", shuffle=False),
    case("target_smoothed", CATEGORIES, "TargetEncoder", shuffle=False, smooth=7.5, cv=3),
    target_case("target_multiclass", "multiclass"),
    target_case("target_regression", "regression"),
    target_case("target_unsmoothed", "regression", smooth=0.0),
]

IMPUTERS = [
    *(
        case(f"impute_{strategy}", NUMBERS, "SimpleImputer", strategy=strategy)
        for strategy in ("mean", "median", "most_frequent", "constant")
    ),
    case("impute_indicator", NUMBERS, "SimpleImputer", add_indicator=True),
    case("impute_marker", COMPLETE, "SimpleImputer", missing_values=2, add_indicator=True),
    case("impute_string_mode", ["town", "gaps"], "SimpleImputer", strategy="most_frequent"),
    case("impute_string", ["town", "grade"], "SimpleImputer", strategy="constant", fill_value="C?"),
    case(
        "impute_string_marker",
        ["colour"],
        "SimpleImputer",
        strategy="constant",
        missing_values="green",
    ),
    after(
        "impute_sparse", SPARSE_WITH_GAPS, "SimpleImputer", strategy="median", add_indicator=True
    ),
]

CONSTRUCTORS = [
    case("polynomial", COMPLETE, "PolynomialFeatures"),
    case("polynomial_range", COMPLETE, "PolynomialFeatures", degree=[3, 4], include_bias=False),
    case("interactions", [*COMPLETE, "x2"], "PolynomialFeatures", degree=5, interaction_only=True),
    after("polynomial_sparse", SPARSE, "PolynomialFeatures", degree=[2, 3]),
    after("interactions_sparse", SPARSE, "PolynomialFeatures", degree=3, interaction_only=True),
    case("bins", COMPLETE, "KBinsDiscretizer"),
    case("bins_each", COMPLETE, "KBinsDiscretizer", n_bins=[2, 3, 9], encode="onehot-dense"),
    case("bins_uniform", COMPLETE, "KBinsDiscretizer", strategy="uniform", encode="ordinal"),
    case(
        "bins_kmeans",
        ["x0", "x1", "x2"],
        "KBinsDiscretizer",
        n_bins=20,
        strategy="kmeans",
        encode="ordinal",
    ),
    *(
        case(
            f"bins_{method}",
            COMPLETE,
            "KBinsDiscretizer",
            n_bins=120,
            quantile_method=method,
            encode="ordinal",
        )
        for method in QUANTILE_METHODS
    ),
]

CASES = SCALERS + ENCODERS + IMPUTERS + CONSTRUCTORS
