"""token_pattern against Python's re, on chosen and on seeded random patterns."""

import os
import random
import re
import sys
import unicodedata
import warnings

import pytest

import foldwise

PATTERN_COUNT = int(os.environ.get("FOLDWISE_PATTERN_COUNT", "300"))
ASCII_CHARACTERS = "aaabbABiIkKsx019_ \n\t\x1c-.,{}]#"
# Letters with unusual case, a combining mark, connectors, digits, numbers, spaces and an emoji.
OTHER_CHARACTERS = "\xe9\xc9\u0130\u0131\u017f\u0301\u203f\u0663\xb2\x85\xa0\u180e\U0001f600"
ATOMS = [
    *"aaabbAiksx1_ .^$-,{}]#\xe9\u0131",
    *r"\w \W \d \D \s \S \b \b \B \A \Z \n \v \x61 \u00c9 \U0001F600 \141 \0 \. \1 \h".split(),
    *r"[ab] [^a] [a-z] [^\W\d_] [\S\n] []a] [a-] [\w-] [^\s,]".split(),
    *r"[\b\x41-\u0131] [\ud800-\udfff]".split(),
    "(?#note)",
    "(?P=name)",
]
GROUP_OPENINGS = "( (?: (?: (?P<name> (?> (?= (?! (?<= (?<! (?i: (?-i: (?a: (?s: (?x: (?(1)".split()
REPEATS = ["*", "+", "?", "{2}", "{,2}", "{1,}", "{1,3}", "{,}", "{ 1}"]
FLAGS = ["", "", "", "(?u)", "(?i)", "(?a)", "(?m)", "(?s)", "(?x)", "(?ai)"]
UNTRANSLATABLE = "counted repeat of a group|ignores case|condition on an unknown or open group"


def find_terms(pattern, documents):
    """Runs of up to three tokens, which show the tokens' order too."""
    vectorizer = {
        "type": "CountVectorizer",
        "token_pattern": pattern,
        "lowercase": False,
        "ngram_range": [1, 3],
        "columns": "text",
    }
    # The column "index" gives the estimator a feature when no token is found.
    columns = {
        "type": "ColumnTransformer",
        "transformers": [vectorizer],
        "remainder": "passthrough",
        "verbose_feature_names_out": False,
    }
    indices = list(range(2 * len(documents)))
    spec = {
        "pipeline": [columns, {"type": "DummyRegressor"}],
        "column_types": {"text": "text"},
        "task": "regression",
        "space": {},
        "cv": 2,
    }
    with warnings.catch_warnings(action="ignore"):
        result = foldwise.search({"text": documents * 2, "index": indices}, spec, y=indices)
    return set(result.model.describe()["fitted"]["feature_names"][:-1])


def find_expected_terms(pattern, documents):
    with warnings.catch_warnings(action="ignore"):
        compiled = re.compile(pattern)
    if compiled.groups > 1:
        raise re.error("more than one capturing group")
    return {
        " ".join(tokens[start : start + length])
        for tokens in map(compiled.findall, documents)
        for length in (1, 2, 3)
        for start in range(len(tokens) - length + 1)
    }


def draw_pattern(rng, depth):
    parts = []
    for _ in range(rng.randint(1, 3)):
        if depth > 0 and rng.random() < 0.35:
            parts.append(rng.choice(GROUP_OPENINGS) + draw_pattern(rng, depth - 1) + ")")
        else:
            parts.append(rng.choice(ATOMS))
        if rng.random() < 0.35:
            parts.append(rng.choice(REPEATS) + rng.choice(["", "", "", "?", "+"]))
        if rng.random() < 0.15:
            parts.append("|")
    return "".join(parts)


def draw_documents(rng):
    """Composed and trimmed, as a table's text is. Short, to bound the time of backtracking."""
    return [
        unicodedata.normalize("NFC", "".join(rng.choices(characters, k=10))).strip() or "a"
        for characters in (ASCII_CHARACTERS, ASCII_CHARACTERS + OTHER_CHARACTERS) * 5
    ]


@pytest.mark.parametrize(
    "pattern",
    [
        r"[\U0001F600-\U0001F64F]|\w+",
        r"[a-z]{,20}x|item",
        r"\b\w{2,}\b",
        r"[^\W\d_]+",
        r"\S+\Z",
        r"[[:alpha:]]+",
        r"\v|\101",
        r"(?i)[i-k]+",
        r"(?x) (a) \1  # twice",
        r"(a)?(?(1)b|\d)",
        r"(?<=\b\w)\w",
    ],
)
def test_tokens_are_those_of_findall(pattern):
    documents = [
        "goodx item \U0001f600 q\u0301x a\u203fb :] A\v\nb",
        *draw_documents(random.Random(0)),
    ]
    assert find_terms(pattern, documents) == find_expected_terms(pattern, documents)


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        (r"\p{L}+", "bad escape"),
        (r"(?<=a|bc)d", "lookbehind without a fixed width"),
        (r"(*ACCEPT)", "nothing to repeat"),
        (r"\N{DIGIT ONE}", "character name"),
        (r"(?i)(a)\1", "backreference that ignores case"),
        (r"a{70000}", "limit of 65535"),
        ("(?:" * 101 + "a" + ")" * 101, "nested more than 100 deep"),
    ],
)
def test_a_pattern_without_a_translation_is_refused(pattern, reason):
    with pytest.raises(foldwise.Error, match=reason):
        find_terms(pattern, ["a b", "c d"])


@pytest.mark.skipif(sys.version_info < (3, 11, 5), reason="re's possessive repeats were faulty")
def test_random_patterns_agree_with_re():
    rng = random.Random(0)
    compared_count = 0
    for _ in range(PATTERN_COUNT):
        pattern = rng.choice(FLAGS) + draw_pattern(rng, 2)
        documents = draw_documents(rng)
        try:
            expected = find_expected_terms(pattern, documents)
        except re.error:
            with pytest.raises(foldwise.Error, match="token_pattern"):
                find_terms(pattern, documents)
            continue
        try:
            actual = find_terms(pattern, documents)
        except foldwise.Error as error:
            if not re.search(UNTRANSLATABLE, str(error)):
                raise
            continue
        assert actual == expected, (pattern, documents)
        compared_count += 1
    assert compared_count > PATTERN_COUNT / 2
