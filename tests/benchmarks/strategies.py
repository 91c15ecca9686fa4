"""Compares a strategy's best loss so far with the curves that strategies_peers.py recorded.

usage: strategies.py LIBFOLDWISE CACHE_FOLDER [STRATEGY [TRIALS_AT_ONCE]]
"""

import ctypes
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats
from strategies_tasks import DEVELOPMENT, HELD_OUT, SEEDS, TRIALS, Array, Task, load

CHECKPOINTS = (25, 50, 100)
THIRD = 33


class Study:
    """The C API's ask and tell, on one thread."""

    def __init__(self, library: str, task: Task, strategy: Any, seed: int) -> None:
        self.api = ctypes.CDLL(library)
        self.api.fw_buffer_data.restype = self.api.fw_error_message.restype = ctypes.c_char_p
        engine, self.study = ctypes.c_void_p(), ctypes.c_void_p()
        self.call("fw_engine_create", b'{"threads": 1}', ctypes.byref(engine))
        spec = {"space": task.branches, "strategy": strategy, "direction": "minimize", "seed": seed}
        self.call("fw_study_create", engine, json.dumps(spec).encode(), ctypes.byref(self.study))
        self.api.fw_engine_release(engine)

    def __del__(self) -> None:
        self.api.fw_study_release(self.study)

    def call(self, function: str, *arguments: Any) -> None:
        error = ctypes.c_void_p()
        if getattr(self.api, function)(*arguments, ctypes.byref(error)) != 0:
            raise RuntimeError(self.api.fw_error_message(error).decode())

    def ask(self) -> Any:
        buffer = ctypes.c_void_p()
        self.call("fw_study_ask", self.study, ctypes.byref(buffer))
        trial = json.loads(self.api.fw_buffer_data(buffer))
        self.api.fw_buffer_release(buffer)
        return trial

    def tell(self, trial: Any, loss: float) -> None:
        number = ctypes.c_size_t(trial["number"])
        self.call("fw_study_tell", self.study, number, ctypes.c_double(loss))


def run(study: Study, task: Task, at_once: int) -> list[float]:
    losses: list[float] = []
    while len(losses) < TRIALS:
        for trial in [study.ask() for _ in range(at_once)]:
            losses.append(task.loss(trial["params"]))
            study.tell(trial, losses[-1])
    return losses


def best_so_far(runs: list[list[float]]) -> Array:
    return np.minimum.accumulate(np.array(runs), axis=1)


def recorded(cache: Path, peer: str, name: str) -> Array:
    return best_so_far([json.loads(path.read_text()) for path in cache.glob(f"{peer}.{name}.*")])


def verdict(ours: Array, theirs: Array) -> str:
    """Within noise means that a one-sided rank test cannot call ours worse at the 5% level."""
    if np.median(ours) <= np.median(theirs):
        return "as good"
    worse = stats.mannwhitneyu(ours, theirs, alternative="greater").pvalue < 0.05
    return "worse" if worse else "within noise"


def report(names: list[str], library: str, cache: Path, strategy: str, at_once: int) -> None:
    columns = [f"{strategy} at {THIRD}", f"TPE at {TRIALS}", "Verdict"]
    columns += [f"{strategy} / GPSampler / TPE at {count}" for count in CHECKPOINTS]
    print("| Task |", " | ".join(columns), "|")
    ranks = []
    for name in names:
        task = load(name, cache)
        studies = (Study(library, task, strategy, seed) for seed in range(SEEDS))
        ours = best_so_far([run(study, task, at_once) for study in studies])
        gp, tpe = (recorded(cache, peer, name) for peer in ("optuna-gp", "optuna-tpe"))
        early, late = ours[:, THIRD - 1], tpe[:, -1]
        cells = [f"{np.median(early):.4g}", f"{np.median(late):.4g}", verdict(early, late)]
        medians = [[np.median(runs[:, at - 1]) for runs in (ours, gp, tpe)] for at in CHECKPOINTS]
        # Ranked as printed, so that further digits of the same optimum win nothing.
        shown = [[f"{median:.4g}" for median in row] for row in medians]
        ranks.append(stats.rankdata(np.array(shown, dtype=float), axis=1))
        print(f"| {name} |", " | ".join(cells + [" / ".join(row) for row in shown]), "|")
    means = [" / ".join(f"{rank:.2f}" for rank in row) for row in np.mean(ranks, axis=0)]
    print("| mean rank | | | |", " | ".join(means), "|\n")


def main(library: str, cache: str, strategy: str = "bayes", at_once: str = "1") -> None:
    for names in (HELD_OUT, DEVELOPMENT):
        report(names, library, Path(cache), strategy, int(at_once))


if __name__ == "__main__":
    main(*sys.argv[1:])
