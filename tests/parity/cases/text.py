"""The vectorisers. No max_features cut falls on a tie, which scikit-learn leaves to chance."""

from typing import Any

from case import Case
from cases.composition import by_column, on, step


def case(name: str, kind: str, **params: Any) -> Case:
    return Case(name, "mixed", [on(["text"], step(kind, **params))])


COUNTS = step("CountVectorizer", columns=["text"])

CASES = [
    case("words", "CountVectorizer"),
    case("cased_binary", "CountVectorizer", lowercase=False, binary=True),
    case("english", "CountVectorizer", stop_words="english", strip_accents="unicode"),
    case("listed_stops", "CountVectorizer", stop_words=["cafe", "lamp"], strip_accents="ascii"),
    case("bigrams", "CountVectorizer", ngram_range=[1, 2], min_df=5, max_df=0.2),
    case(
        "ngrams_skip_stops", "CountVectorizer", ngram_range=[2, 3], stop_words="english", min_df=5
    ),
    case("most_frequent", "CountVectorizer", max_features=6),
    case("single_letters", "CountVectorizer", token_pattern=r"(?u)\b\w+\b"),
    case("own_pattern", "CountVectorizer", token_pattern=r"(?u)[\w']{5,}"),
    case("pattern_group", "CountVectorizer", token_pattern=r"\b(\w\w)\w*", min_df=0.1),
    case("characters", "CountVectorizer", analyzer="char", ngram_range=[1, 3], min_df=0.33),
    case("characters_in_words", "CountVectorizer", analyzer="char_wb", ngram_range=[7, 8]),
    case("listed_vocabulary", "CountVectorizer", vocabulary=["velvet", "absent", "éclair"]),
    case("numbered_vocabulary", "TfidfVectorizer", vocabulary={"lamp": 1, "orbit": 0}),
    case("tfidf", "TfidfVectorizer"),
    case("tfidf_sublinear", "TfidfVectorizer", sublinear_tf=True, smooth_idf=False, norm="l1"),
    case("tf_only", "TfidfVectorizer", use_idf=False, norm=None, min_df=40),
    Case("reweighted_sparse", "mixed", [by_column(COUNTS), step("TfidfTransformer")]),
    Case("reweighted_dense", "counts", [step("TfidfTransformer", sublinear_tf=True)]),
]
