"""SelectKBest and VarianceThreshold."""

from case import Case
from cases.composition import on, step

WORDS = on(["text"], step("CountVectorizer", ngram_range=[1, 2]), sparse_threshold=1.0)
BINS = step("KBinsDiscretizer", strategy="uniform")
BY_LINE = step("SelectKBest", score_func="f_regression", k=3)

CASES = [
    Case("f_classif", "multiclass", [step("SelectKBest", k=3)]),
    Case("f_classif_sparse", "mixed", [WORDS, step("SelectKBest", k=25)]),
    Case("chi2", "counts", [step("SelectKBest", score_func="chi2", k=5)]),
    Case("chi2_sparse", "mixed", [WORDS, step("SelectKBest", score_func="chi2", k=25)]),
    Case("f_regression", "regression", [BY_LINE]),
    Case("f_regression_sparse", "regression", [BINS, BY_LINE | {"k": 9}]),
    Case("more_than_there_are", "binary", [step("SelectKBest", k=10)]),
    Case("variance", "mixed", [on(["x1", "x2", "gaps"], step("VarianceThreshold", threshold=0.5))]),
    Case("variance_sparse", "mixed", [WORDS, step("VarianceThreshold", threshold=0.2)]),
]
