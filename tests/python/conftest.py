"""Small tables that the tests share."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification, make_regression
from threadpoolctl import threadpool_limits


@pytest.fixture(scope="session", autouse=True)
def one_thread_for_scikit_learn():
    """On tables this small, its OpenMP and BLAS threads only wait for each other."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def binary():
    return make_classification(120, 6, n_informative=4, weights=[0.6], flip_y=0.1, random_state=0)


@pytest.fixture(scope="session")
def regression():
    return make_regression(90, 5, noise=20, random_state=0)


@pytest.fixture(scope="session")
def frame():
    """Its words include those that a CSV reader would trim, merge or take for missing."""
    rng = np.random.default_rng(0)
    levels = np.array(["?", "NA", " a", "a", "A", "1", "1.0", "", "null"], object)
    kind = rng.integers(len(levels), size=180)
    words = np.array(["red", "green", "blue", "null", "stone", "wind"])
    X = pd.DataFrame(
        {
            "size": np.where(rng.random(180) < 0.1, np.nan, rng.normal(size=180)),
            "kind": levels[kind],
            "grade": pd.Categorical(rng.choice([10, 2, 7], 180)),
            "flag": rng.random(180) < 0.5,
            "note": [" ".join(rng.choice(words, rng.integers(0, 4))) for _ in range(180)],
            "unused": [[row] for row in range(180)],
        }
    )
    signal = X["size"].fillna(0) + 2 * (kind % 2) + X["note"].str.contains("null")
    signal += X["grade"] == 7
    return X, pd.Series(np.where(signal + rng.normal(size=180) > 1.5, "yes", "no"), name="answer")
