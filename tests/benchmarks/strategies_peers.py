"""Records the losses of Optuna's samplers on every task, seed by seed.

usage: strategies_peers.py CACHE_FOLDER

GPSampler needs torch and greenlet. Recorded runs are kept, so it can be stopped and resumed.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import optuna
from strategies_tasks import DEVELOPMENT, HELD_OUT, SEEDS, TRIALS, Params, Task, load

SAMPLERS: dict[str, Callable[[int], Any]] = {
    "optuna-tpe": lambda seed: optuna.samplers.TPESampler(seed=seed),
    "optuna-gp": lambda seed: optuna.samplers.GPSampler(seed=seed, warn_independent_sampling=False),
}


def suggest(trial: Any, task: Task) -> Params:
    """A parameter that several branches have keeps one name, so Optuna pools what it learns."""
    params: Params = {}
    branch = task.branches[0]
    if len(task.branches) > 1:
        models = [branch["model"][0] for branch in task.branches]
        params["model"] = trial.suggest_categorical("model", models)
        branch = task.branches[models.index(params["model"])]
    for name, values in branch.items():
        if name in params:
            continue
        if isinstance(values, list):
            params[name] = trial.suggest_categorical(name, values)
        elif values["distribution"] == "int":
            params[name] = trial.suggest_int(name, values["low"], values["high"], log=True)
        else:
            log = values["distribution"] == "loguniform"
            params[name] = trial.suggest_float(name, values["low"], values["high"], log=log)
    return params


def run_trial(study: Any, task: Task) -> float:
    trial = study.ask()
    loss = task.loss(suggest(trial, task))
    study.tell(trial, loss)
    return loss


def record_curves(cache: Path) -> None:
    for seed in range(SEEDS):
        for name in DEVELOPMENT + HELD_OUT:
            task = load(name, cache)
            for peer, sampler in SAMPLERS.items():
                path = cache / f"{peer}.{name}.{seed}.json"
                if not path.exists():
                    study = optuna.create_study(sampler=sampler(seed))
                    path.write_text(json.dumps([run_trial(study, task) for _ in range(TRIALS)]))


if __name__ == "__main__":
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    record_curves(Path(sys.argv[1]))
