"""Measures how far `estimate` can be trusted, and what it costs. $FOLDWISE names the command.

python tests/benchmarks/coverage.py coverage [NAME]...   on simulated tables; default all SETTINGS
python tests/benchmarks/coverage.py cost [NAME]...       its share of a run; default all COSTLY
python tests/benchmarks/coverage.py show DATA SPEC       both, for one search of a real table

A winner's true score is its model's on a large fresh sample. Exits 1 if a target is missed.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Spec = dict[str, Any]
Columns = dict[str, NDArray[Any]]

TABLES = 200
FRESH_ROWS = 5000
FEATURES = 10
LEAST_COVERAGE = 0.9
MOST_WIDTH = 0.45
MOST_BIAS_WITHOUT_SIGNAL = 0.02
MOST_SHARE_OF_TIME = 0.1


def named(x: NDArray[Any], **more: NDArray[Any]) -> Columns:
    return {f"x{j}": column for j, column in enumerate(x.T)} | more


def classes(rng: Generator, rows: int, signal: float = 0.9, count: int = 2) -> Columns:
    """Equal classes in shuffled order, `signal` deviations apart in each of three features."""
    y = rng.permutation(np.arange(rows) % count)
    x = rng.normal(size=(rows, FEATURES))
    x[:, :3] += signal * (y[:, None] - 0.5)
    return named(x, y=y)


def noise(rng: Generator, rows: int) -> Columns:
    return classes(rng, rows, signal=0)


def numbers(rng: Generator, rows: int) -> Columns:
    x = rng.normal(size=(rows, FEATURES))
    return named(x, y=x[:, :3].sum(axis=1) + rng.normal(size=rows))


def groups(rng: Generator, rows: int) -> Columns:
    """Ten noisy copies of each independent row."""
    one_each = classes(rng, rows // 10)
    table = {name: column.repeat(10) for name, column in one_each.items()}
    for j in range(FEATURES):
        table[f"x{j}"] += 0.3 * rng.normal(size=rows)
    return table | {"g": np.arange(rows) // 10}


def series(rng: Generator, rows: int) -> Columns:
    """The features and the noise each have a correlation of 0.8 from one row to the next."""
    z = rng.normal(size=(rows, FEATURES + 1))
    for row in range(1, rows):
        z[row] = 0.8 * z[row - 1] + 0.6 * z[row]
    return named(z[:, 1:], y=z[:, :4].sum(axis=1), t=np.arange(rows))


def tuning(estimator: str, **space: Any) -> Spec:
    return {"target": "y", "pipeline": [estimator], "space": space}


def powers(start: float, stop: float, num: int) -> Spec:
    return {"distribution": "logspace", "start": start, "stop": stop, "num": num}


def log_range(low: float, high: float) -> Spec:
    return {"distribution": "loguniform", "low": low, "high": high}


def searched(spec: Spec, trials: int, **strategy: Any) -> Spec:
    return spec | {"strategy": strategy, "budget": {"trials": trials}}


SVC_GRID = tuning("SVC", C=powers(-1, 3, 11), gamma=powers(-3, 0, 11))
SVC_RANGES = tuning("SVC", C=log_range(0.1, 1000), gamma=log_range(0.001, 1))
SVR_GRID = tuning("SVR", C=powers(-1, 1, 10), gamma=powers(-3, 0, 10))
NEIGHBOURS = tuning("KNeighborsRegressor", n_neighbors=list(range(1, 26)), p=[1, 2])
# Single random trees are nearly independent of each other, which makes the best of them luckiest.
TREES = tuning("ExtraTreesClassifier", n_estimators=[1], random_state=list(range(100)))
BAYES = searched(SVC_RANGES, 40, type="bayes")
RACING = searched(SVC_RANGES, 60, type="random", racing=True)
HALVING = searched(SVC_RANGES, 81, type="halving")
MAE = {"scoring": "neg_mean_absolute_error"}


@dataclass
class Setting:
    simulate: Callable[[Generator, int], Columns]
    rows: int
    spec: Spec


SETTINGS = {
    "grid-noise": Setting(noise, 50, SVC_GRID),
    "grid-signal": Setting(classes, 50, SVC_GRID),
    "trees-noise": Setting(noise, 50, TREES),
    "trees-signal": Setting(classes, 50, TREES),
    "auc-signal": Setting(classes, 50, SVC_GRID | {"scoring": "roc_auc"}),
    "bayes-noise": Setting(noise, 50, BAYES),
    "bayes-signal": Setting(classes, 50, BAYES),
    "racing-noise": Setting(noise, 250, RACING),
    "racing-signal": Setting(classes, 250, RACING),
    "racing-trees": Setting(classes, 250, searched(TREES, 100, type="grid", racing=True)),
    "halving-noise": Setting(noise, 250, HALVING),
    "halving-signal": Setting(classes, 250, HALVING),
    "halving-trees": Setting(classes, 250, searched(TREES, 100, type="halving")),
    "regression": Setting(numbers, 50, SVR_GRID),
    "groups": Setting(groups, 300, NEIGHBOURS | MAE | {"group": "g"}),
    "time": Setting(series, 400, NEIGHBOURS | MAE | {"time": "t", "drop": ["t"]}),
}

# Many close candidates whose fits are nearly free, which is when the estimate costs most.
PATH = tuning("LogisticRegression", C=powers(-3, 3, 200))
RIDGE = tuning("Ridge", alpha=powers(-3, 3, 500))
COSTLY = {
    "accuracy": Setting(classes, 50_000, PATH),
    "log-loss": Setting(classes, 50_000, PATH | {"scoring": "neg_log_loss"}),
    "auc": Setting(classes, 50_000, PATH | {"scoring": "roc_auc"}),
    "auc-small": Setting(classes, 4000, SVC_GRID | {"scoring": "roc_auc"}),
    "auc-ovr": Setting(partial(classes, count=5), 20_000, PATH | {"scoring": "roc_auc_ovr"}),
    "precision": Setting(classes, 50_000, PATH | {"scoring": "average_precision"}),
    "r2": Setting(numbers, 100_000, RIDGE),
    "median": Setting(numbers, 50_000, RIDGE | {"scoring": "neg_median_absolute_error"}),
}


def foldwise(*arguments: str | Path) -> Any:
    command = [os.environ.get("FOLDWISE", "foldwise"), *arguments, "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def write_table(path: Path, table: Columns) -> Path:
    cells = np.column_stack(list(table.values()))
    np.savetxt(path, cells, "%.6g", ",", header=",".join(table), comments="")
    return path


def search(folder: Path, data: Path, spec: Spec, *flags: str | Path) -> Any:
    (folder / "spec.json").write_text(json.dumps(spec))
    return foldwise("search", data, "--spec", folder / "spec.json", *flags)


def coverage(name: str, folder: Path) -> bool:
    setting = SETTINGS[name]
    rng = np.random.default_rng(0)
    fresh = write_table(folder / "fresh.csv", setting.simulate(rng, FRESH_ROWS))
    seen = []
    for seed in range(TABLES):
        data = write_table(folder / "data.csv", setting.simulate(rng, setting.rows))
        run = folder / "run"
        result = search(folder, data, setting.spec | {"seed": seed}, "--out", run, "--overwrite")
        (true,) = foldwise("score", run, fresh).values()
        estimate = [result["estimate"][key] for key in ("score", "low", "high")]
        seen.append([true, result["best_score"], *estimate])
    true, best, score, low, high = np.array(seen).T
    covered, width = np.mean((low <= true) & (true <= high)), np.mean(high - low)
    print(
        f"{name:15} {setting.rows:4} rows  true {true.mean():.3f}  best_score {best.mean():.3f}  "
        f"estimate {score.mean():.3f}  covered {covered:.1%}  width {width:.2f}",
        flush=True,
    )
    # The limits on width and bias are for scores of classes.
    narrow = setting.simulate not in (noise, classes) or width < MOST_WIDTH
    unbiased = setting.simulate is not noise or abs(score.mean() - 0.5) <= MOST_BIAS_WITHOUT_SIGNAL
    return bool(covered >= LEAST_COVERAGE and narrow and unbiased)


def is_cheap(name: str, result: Any) -> bool:
    """All that follows the last trial is counted as the estimate's, and so is any refit."""
    before = max(trial["finished_at"] for trial in result["trials"])
    added = result["seconds"] - before
    print(f"{name:15} search {before:.2f} s  estimate {added:.3f} s  adds {added / before:.1%}")
    return bool(added <= MOST_SHARE_OF_TIME * max(before, 1))


def cost(name: str, folder: Path) -> bool:
    setting = COSTLY[name]
    table = setting.simulate(np.random.default_rng(0), setting.rows)
    data = write_table(folder / "data.csv", table)
    return is_cheap(name, search(folder, data, setting.spec | {"refit": False}))


def show(data: Path, spec: Spec, folder: Path) -> bool:
    result = search(folder, data, spec if "holdout" in spec else spec | {"refit": False})
    print({key: result.get(key) for key in ("estimate", "best_score", "holdout_score")})
    print([warning["code"] for warning in result["warnings"]])
    return is_cheap(data.name, result)


def main(folder: Path) -> bool:
    match sys.argv[1:]:
        case ["coverage", *names]:
            return all([coverage(name, folder) for name in names or SETTINGS])
        case ["cost", *names]:
            return all([cost(name, folder) for name in names or COSTLY])
        case ["show", data, spec]:
            return show(Path(data), json.loads(Path(spec).read_text()), folder)
    sys.exit(__doc__)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if main(Path(scratch)) else 1)
