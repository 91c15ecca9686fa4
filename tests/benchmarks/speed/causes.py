"""Why rows miss their targets. A cause is published only beside a row that does miss."""

import re

START = (
    "The command misses by less than the {} that it takes to start. The "
    "peer's start is not counted."
)
FILES = (
    "The C API meets the target. The command also starts, reads the file and writes its output, "
    "and there it is not as far ahead of pandas."
)
REFIT = (
    "The drop-in misses by less than the time that scikit-learn takes to refit the winner, which "
    "makes `best_estimator_` a scikit-learn estimator."
)
PYTHON = (
    "The C API meets the target. The drop-in also converts candidates and results in Python, and "
    "has scikit-learn refit the winner."
)

#: For misses of the C API, by a pattern that is searched for in the row's name.
OF_ROWS = {
    r"^grid LogisticRegression.*1,000,000": (
        "Three values of `C` share little, and each fold's rows are copied."
    ),
    r"^fit Dummy": (
        "Foldwise checks and copies every column before any fit. scikit-learn's dummy never looks "
        "at the features."
    ),
    r"^(fit|load) KNeighbors": (
        "The model copies its rows and arranges them for searching, which makes its predictions "
        "faster. The peer only holds the array."
    ),
    r"^transform PCA": (
        "Both sides form the covariance and project the rows, at the processor's peak. Foldwise "
        "also checks and copies the caller's array."
    ),
    r"^predict .* rows, Ridge": (
        "A row-major matrix is checked and turned into columns before the model reads it. The peer "
        "makes one BLAS call on the caller's array."
    ),
    r"^predict .* HistGradientBoosting.* x 5,000": (
        "Foldwise checks all 5,000 columns, at the speed of memory. scikit-learn reads only the "
        "cells that its trees ask for."
    ),
    r"^save": (
        "Both sides mostly wait for the disk. Foldwise also computes a checksum, and replaces the "
        "file in one step."
    ),
    r"^load Ridge": (
        "Foldwise verifies a checksum and indexes 5,000 column names. A pickle has neither."
    ),
    r"^(fit LinearRegression|transform (Select|Variance|TfidfTr|Standard|Normal))": (
        "The work is a pass or two over the table on both sides, and Foldwise first checks and "
        "copies the caller's array."
    ),
}


def of_row(name: str) -> str:
    known = (cause for rows, cause in OF_ROWS.items() if re.search(rows, name))
    return next(known, "The cause has not been established.")
