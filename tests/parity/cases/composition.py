"""ColumnTransformer, FeatureUnion and nested pipelines; also the builders that other cases use."""

from typing import Any

from case import Case

Step = dict[str, Any]


def step(kind: str, /, **params: Any) -> Step:
    return {"type": kind, **params}


def by_column(*transformers: Step, **params: Any) -> Step:
    return step("ColumnTransformer", transformers=list(transformers), **params)


def on(columns: list[str], *steps: Step, **params: Any) -> Step:
    """The steps, applied to those columns alone."""
    return by_column(step("Pipeline", name="t", columns=columns, steps=list(steps)), **params)


SCALED = step("StandardScaler", name="num", columns=["x2", "x0"])
ENCODED = step("OneHotEncoder", name="cat", columns=["colour", "town"])
WORDS = step("CountVectorizer", name="words", columns=["text"])
NO_STRINGS = step("drop", name="rest", columns=["text", "town", "colour"])
FILLED = [step("SimpleImputer", strategy="median"), step("MinMaxScaler")]
# Centring fails on sparse input in scikit-learn, so these cases also pin the dense layout.
CENTRED = step("StandardScaler")
UNION = [step("PCA", n_components=2), step("SelectKBest", k=2), step("passthrough", name="raw")]

CASES = [
    Case("columns_of_each_kind", "mixed", [by_column(SCALED, ENCODED, WORDS)]),
    Case("remainder_passes", "mixed", [by_column(SCALED, NO_STRINGS, remainder="passthrough")]),
    Case(
        "remainder_is_transformed",
        "mixed",
        [by_column(SCALED, NO_STRINGS, remainder=step("SimpleImputer"))],
    ),
    Case(
        "strings_pass_through",
        "mixed",
        [by_column(SCALED, step("passthrough", columns=["town", "gaps"]))],
    ),
    Case("dense_by_threshold", "mixed", [by_column(ENCODED, WORDS, sparse_threshold=0), CENTRED]),
    Case(
        "sparse_by_threshold",
        "mixed",
        [by_column(SCALED, ENCODED, sparse_threshold=1.0), step("MaxAbsScaler")],
    ),
    Case(
        "weighted_columns",
        "mixed",
        [by_column(SCALED, ENCODED, transformer_weights={"num": 0.5, "cat": 3})],
    ),
    Case("short_names", "mixed", [by_column(SCALED, ENCODED, verbose_feature_names_out=False)]),
    Case(
        "nested_pipeline",
        "mixed",
        [by_column(step("Pipeline", columns=["gaps", "grade"], steps=FILLED), ENCODED)],
    ),
    Case("union", "binary", [step("FeatureUnion", transformer_list=UNION)]),
    Case(
        "weighted_union",
        "binary",
        [step("FeatureUnion", transformer_list=UNION, transformer_weights={"pca": 2, "raw": 0.1})],
    ),
    Case(
        "union_of_dense_and_sparse",
        "mixed",
        [step("FeatureUnion", transformer_list=[by_column(SCALED, name="a"), by_column(WORDS)])],
    ),
]
