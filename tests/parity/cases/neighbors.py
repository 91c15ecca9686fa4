"""Nearest neighbours. The small tables are scanned; the large ones go through the tree."""

from case import Case

CLASSIFIER = {"type": "KNeighborsClassifier", "name": "knn"}
REGRESSOR = {"type": "KNeighborsRegressor", "name": "knn"}
VOTES = {"knn__n_neighbors": [1, 4, 15], "knn__weights": ["uniform", "distance"]}
POWERS = {"knn__p": [0.5, 1, 1.5, 2, 3, 6, "inf"]}
METRICS = {"knn__metric": ["euclidean", "manhattan", "cosine"]}
WORDS = {
    "type": "ColumnTransformer",
    "transformers": [
        {"type": "passthrough", "columns": ["x0", "x1"]},
        {"type": "CountVectorizer", "columns": ["text"], "ngram_range": [1, 2]},
    ],
}

CASES = [
    Case("votes", "multiclass", [CLASSIFIER], VOTES),
    Case(
        "powers",
        "multiclass",
        [CLASSIFIER | {"weights": "distance", "p": 3}],
        POWERS,
        "neg_brier_score",
    ),
    Case("regression", "regression", [REGRESSOR | {"weights": "distance"}], VOTES | METRICS),
    Case("tree_votes", "large_binary", [CLASSIFIER | {"metric": "chebyshev"}], VOTES, "roc_auc"),
    Case("tree_powers", "large_regression", [REGRESSOR | {"weights": "distance"}], POWERS),
    Case(
        "sparse",
        "mixed",
        [WORDS, CLASSIFIER | {"weights": "distance", "metric": "cosine"}],
        METRICS,
        "roc_auc",
    ),
]
