"""PCA and TruncatedSVD, on tall and wide input that is dense or sparse."""

from case import Case
from cases.composition import on, step

TALL_SPARSE = on(["text"], step("TfidfVectorizer"), sparse_threshold=1.0)
WIDE = step("PolynomialFeatures", degree=3)
BIGRAMS = step("TfidfVectorizer", ngram_range=[1, 2])
WIDE_SPARSE = on(["text"], BIGRAMS, sparse_threshold=1.0)
# Large enough on both sides that the solver iterates.
LARGE = step("KBinsDiscretizer", n_bins=70, strategy="uniform")
LARGE_DENSE = LARGE | {"n_bins": 130, "encode": "onehot-dense"}
LARGE_WIDE = LARGE | {"n_bins": 250}
PCA = step("PCA", n_components=3, svd_solver="arpack", random_state=0)
SVD = step("TruncatedSVD", n_components=3, algorithm="arpack", random_state=0)


def pair(name: str, table: str, first: dict[str, object], tolerance: float = 1e-9) -> list[Case]:
    return [
        Case(f"pca_{name}", table, [first, PCA], tolerance=tolerance),
        Case(f"svd_{name}", table, [first, SVD], tolerance=tolerance),
    ]


CASES = [
    Case("pca", "binary", [step("PCA")]),
    Case("pca_whitened", "binary", [step("PCA", n_components=4, whiten=True, svd_solver="full")]),
    Case("pca_share", "counts", [step("PCA", n_components=0.8)]),
    Case("svd", "counts", [step("TruncatedSVD", n_components=4, random_state=0)]),
    *pair("tall_sparse", "mixed", TALL_SPARSE),
    *pair("wide", "counts", WIDE),
    *pair("wide_sparse", "mixed", WIDE_SPARSE),
    *pair("iterated_sparse", "large_binary", LARGE, 1e-6),
    *pair("iterated_dense", "large_binary", LARGE_DENSE, 1e-6),
    *pair("iterated_wide", "large_binary", LARGE_WIDE, 1e-6),
]
