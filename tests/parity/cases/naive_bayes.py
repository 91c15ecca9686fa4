"""The naive Bayes classifiers."""

from case import Case

WORDS = {
    "type": "ColumnTransformer",
    "transformers": [{"type": "CountVectorizer", "columns": ["text"], "ngram_range": [1, 2]}],
}

CASES = [
    Case(
        "gaussian",
        "multiclass",
        [{"type": "GaussianNB"}],
        {"gaussiannb__var_smoothing": [1e-9, 0.1], "gaussiannb__priors": [None, [0.2, 0.3, 0.5]]},
        "neg_log_loss",
        weighted=True,
    ),
    Case("gaussian_binary", "binary", [{"type": "GaussianNB"}]),
    Case(
        "multinomial",
        "counts",
        [{"type": "MultinomialNB"}],
        {
            "multinomialnb__alpha": [0.01, 1.0, [0.5, 2.0] * 6],
            "multinomialnb__fit_prior": [True, False],
            "multinomialnb__class_prior": [None, [0.2, 0.3, 0.5]],
        },
        "neg_log_loss",
        weighted=True,
    ),
    Case(
        "multinomial_text",
        "mixed",
        [WORDS, {"type": "MultinomialNB"}],
        {"multinomialnb__alpha": [0.1, 1.0]},
        "neg_log_loss",
    ),
]
