"""Small synthetic tables for the parity cases. Each has the columns "target" and "weight"."""

import numpy as np
import pandas as pd

WORDS = (
    "amber the river Stone quiet of engine Café naïve lamp and orbit velvet is a maple "
    "signal harbour ÉCLAIR don't 42 x_ray copper meadow not Lantern frost"
).split()


def numeric(rows: int, classes: int, seed: int) -> pd.DataFrame:
    """Six correlated columns of unequal scale. With no classes, the target is a number."""
    rng = np.random.default_rng(seed)
    z = rng.normal(size=(rows, 6))
    z[:, 3] += 0.6 * z[:, 0]
    signal = z[:, 0] - 0.8 * z[:, 1] + 0.6 * z[:, 2] * z[:, 0] + 0.5 * rng.normal(size=rows)
    frame = pd.DataFrame(z * [1, 2, 0.5, 1, 3, 1] + [0, 1, 0, -2, 0, 0.5]).add_prefix("x")
    cuts = np.quantile(signal, np.linspace(0, 1, classes + 1)[1:-1] ** 0.8)
    frame["target"] = np.digitize(signal, cuts) if classes else 3 * signal + 10
    frame["weight"] = rng.integers(1, 4, rows)
    return frame.round(5)


def mixed(rows: int, seed: int) -> pd.DataFrame:
    """Numbers with gaps, categories with gaps and rare values, small integers and text."""
    rng = np.random.default_rng(seed)
    frame = numeric(rows, 2, seed).drop(columns=["x4", "x5"])
    leaning = frame["target"].to_numpy()
    frame["gaps"] = frame.pop("x3").mask(rng.random(rows) < 0.15)
    frame["grade"] = rng.integers(0, 4, rows) + leaning
    frame["colour"] = np.array(["blue", "green", "red", "teal"])[rng.integers(0, 3, rows) + leaning]
    towns = rng.choice(list("ABCDEFG"), rows, p=[0.35, 0.25, 0.15, 0.12, 0.07, 0.04, 0.02])
    frame["town"] = pd.Series(towns).mask(rng.random(rows) < 0.1)
    frame["text"] = [
        " ".join(rng.choice(WORDS[6 * side : 21 + 6 * side], rng.integers(3, 9)))
        for side in leaning
    ]
    frame["label"] = np.where(frame.pop("target") == 1, "yes", "no")
    return frame.rename(columns={"label": "target"})


def counts(rows: int, seed: int) -> pd.DataFrame:
    """Twelve columns of counts, mostly zero, and three classes."""
    rng = np.random.default_rng(seed)
    target = rng.integers(0, 3, rows)
    frame = pd.DataFrame(rng.poisson(rng.gamma(0.8, 0.8, (3, 12))[target])).add_prefix("x")
    return frame.assign(target=target, weight=rng.integers(1, 4, rows))


def all_tables() -> dict[str, pd.DataFrame]:
    return {
        "binary": numeric(192, 2, 1),
        "multiclass": numeric(192, 3, 2),
        "regression": numeric(192, 0, 3),
        "mixed": mixed(192, 4),
        "counts": counts(192, 5),
        "large_binary": numeric(1212, 2, 6),
        "large_regression": numeric(1212, 0, 7),
    }
