"""Runs one search in both libraries and compares what they report."""

import warnings

import numpy as np
from sklearn import model_selection

import foldwise


def assert_same_results(ours, theirs, atol=1e-9):
    assert list(ours) == list(theirs)
    assert repr(ours["params"]) == repr(theirs["params"])
    for key in theirs:
        if key.startswith(("split", "mean_t", "std_t")):
            np.testing.assert_allclose(ours[key], theirs[key], atol=atol, rtol=0, err_msg=key)


def compare(estimator, space, X, y, *, kind="GridSearchCV", atol=1e-9, fit=None, **options):
    """Any FallbackWarning is an error, unless the caller expects it."""
    options = {"cv": 3, "n_jobs": 1, **options}
    with warnings.catch_warnings(action="ignore"):
        theirs = getattr(model_selection, kind)(estimator, space, **options)
        theirs.fit(X, y, **fit or {})
    ours = getattr(foldwise, kind)(estimator, space, **options).fit(X, y, **fit or {})
    assert_same_results(ours.cv_results_, theirs.cv_results_, atol)
    return ours, theirs
