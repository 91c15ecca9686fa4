"""Times the drop-ins against the `foldwise` command, and Dask against one process.

    dropin.py command DATA.csv SPEC.json    the spec as scikit-learn code, against the command
    dropin.py foreign DATA.csv TARGET       a search with no native step, against scikit-learn
    dropin.py dask DATA.csv SPEC.json       two local worker processes, against this one

$FOLDWISE names the command. Imports and scikit-learn's own refit are left out of every time.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn import model_selection
from sklearn.ensemble import GradientBoostingClassifier

import foldwise

sys.path.append(str(Path(__file__).parents[1] / "parity"))
import translate  # noqa: E402

Json = dict[str, Any]

DISTRIBUTIONS: dict[str, Callable[[Json], Any]] = {
    "uniform": lambda d: stats.uniform(d["low"], d["high"] - d["low"]),
    "loguniform": lambda d: stats.loguniform(d["low"], d["high"]),
    "int": lambda d: stats.randint(d["low"], d["high"] + 1),
    "geom": lambda d: stats.geom(d["p"]),
}


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def search_of(spec: Json) -> Any:
    spaces = [
        translate.grid({key: given for key, given in space.items() if isinstance(given, list)})
        | {k: DISTRIBUTIONS[d["distribution"]](d) for k, d in space.items() if isinstance(d, dict)}
        for space in (spec["space"] if isinstance(spec["space"], list) else [spec["space"]])
    ]
    pipeline = translate.pipeline(spec["pipeline"])
    options = {
        "cv": translate.splitter(spec["cv"]),
        "scoring": spec.get("scoring"),
        "return_train_score": spec.get("return_train_score", False),
        "refit": "outer_cv" in spec,
    }
    if spec["strategy"]["type"] == "grid":
        return foldwise.GridSearchCV(pipeline, spaces, **options)
    trials, seed = spec["budget"]["trials"], spec.get("seed", 0)
    return foldwise.RandomizedSearchCV(
        pipeline, spaces, n_iter=trials, random_state=seed, **options
    )


def against_command(data: str, spec_file: str, repeats: int) -> str:
    spec = json.loads(Path(spec_file).read_text())
    X = pd.read_csv(data, na_values=["?"])
    y = X.pop(spec["target"])
    if held := spec.get("holdout"):
        options = {**held, "stratify": y if held.get("stratify") else None}
        X, _, y, _ = model_selection.train_test_split(X, y, **options)
    search = search_of(spec)

    def drop_in() -> float:
        seconds = timed(lambda: search.fit(X, y))[1] - getattr(search, "refit_time_", 0)
        if "outer_cv" not in spec:
            return seconds
        cv = translate.splitter(spec["outer_cv"])
        return seconds + timed(lambda: foldwise.cross_val_score(search, X, y, cv=cv))[1]

    ours = statistics.median(drop_in() for _ in range(repeats))
    with tempfile.TemporaryDirectory() as folder:
        if spec["strategy"]["type"] != "grid":
            # The command gets the candidates that ParameterSampler drew, so the work is the same.
            drawn = search.cv_results_["params"]
            spec["space"] = {key: list({params[key] for params in drawn}) for key in drawn[0]}
            distinct = list({repr(params): params for params in drawn}.values())
            spec["strategy"]["initial"], spec["budget"]["trials"] = distinct, len(distinct)
        Path(folder, "spec.json").write_text(json.dumps(spec, default=np.generic.item))
        command = [os.environ.get("FOLDWISE", "foldwise"), "search", data, "--json", "--spec"]
        command += [f"{folder}/spec.json", "--overwrite", "--out", f"{folder}/run"]
        runs = [
            timed(lambda: subprocess.run(command, capture_output=True, check=True))
            for _ in range(repeats)
        ]
    theirs = statistics.median(seconds for _, seconds in runs)
    scores = [trial["mean_test_score"] for trial in json.loads(runs[0][0].stdout)["trials"]]
    results = search.cv_results_
    own = dict(zip(map(repr, results["params"]), results["mean_test_score"], strict=True))
    gap = np.abs(np.array(scores, float) - list(own.values())).max()
    return (
        f"drop-in {ours:.3f} s, command {theirs:.3f} s: {theirs / ours:.0%} of its speed; "
        f"scores differ by {gap:.2g}"
    )


def foreign(data: str, target: str, repeats: int) -> str:
    X = pd.read_csv(data)
    y = X.pop(target)
    model = GradientBoostingClassifier(n_estimators=10, random_state=0)
    space = {"max_depth": [2, 3, 4], "learning_rate": [0.1, 0.3]}
    theirs = model_selection.GridSearchCV(model, space, n_jobs=-1).fit(X, y)  # starts the workers
    ours = foldwise.GridSearchCV(model, space)
    with warnings.catch_warnings(action="ignore", category=foldwise.FallbackWarning):
        pairs = [
            (timed(lambda: ours.fit(X, y))[1], timed(lambda: theirs.fit(X, y))[1])
            for _ in range(repeats)
        ]
    return "drop-in {:.3f} s, scikit-learn {:.3f} s".format(*np.median(pairs, axis=0))


def dask(data: str, spec: str, repeats: int) -> str:
    from distributed import Client

    def run(executor: Any) -> tuple[object, float]:
        result, seconds = timed(lambda: foldwise.search(data, spec, executor=executor))
        return [trial["test_scores"] for trial in result.trials], seconds

    local = [run(None) for _ in range(repeats)]
    cluster = {"host": "127.0.0.1", "dashboard_address": None}
    with Client(n_workers=2, threads_per_worker=1, **cluster) as client:
        remote = [run(client) for _ in range(repeats)]
    here, there = (statistics.median(seconds for _, seconds in runs) for runs in (local, remote))
    same = "the same" if local[0][0] == remote[0][0] else "DIFFERENT"
    return f"local {here:.1f} s, Dask {there:.1f} s: {there / here:.2f}x, with {same} scores"


def main() -> None:
    modes = {"command": against_command, "foreign": foreign, "dask": dask}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("mode", choices=modes)
    parser.add_argument("pairs", nargs="+")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    warnings.simplefilter("error", foldwise.FallbackWarning)
    for data, what in zip(args.pairs[::2], args.pairs[1::2], strict=True):
        print(f"{Path(what).stem}: {modes[args.mode](data, what, args.repeats)}", flush=True)


if __name__ == "__main__":
    main()
