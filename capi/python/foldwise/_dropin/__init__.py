"""Replacements for scikit-learn's searches: native where the library agrees with it."""
