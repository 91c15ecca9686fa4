"""Times one ask and tell, from Python, once a study holds a number of trials.

usage: strategies_times.py LIBFOLDWISE TRIALS gp|tpe|optuna-gp|optuna-tpe|rustuna-tpe...

The task is hartmann-6. Set OMP_NUM_THREADS=1 to give the peers one thread, as Foldwise has.
"""

import importlib
import sys
import time
from collections.abc import Callable

import optuna
from strategies import Study
from strategies_peers import SAMPLERS, run_trial, suggest
from strategies_tasks import Task, shifted_function

# Long enough to hold two of gp's periodic refits at any size.
WINDOW = 50


def prepare(name: str, library: str, task: Task, trials: int) -> Callable[[], object]:
    """Returns what runs one more trial of a study that already has this many."""
    if name in SAMPLERS:
        # GPSampler would take many minutes to choose the earlier trials, so they are random.
        peer = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
        for _ in range(trials - 1):
            run_trial(peer, task)
        peer.sampler = SAMPLERS[name](0)
        run_trial(peer, task)
        return lambda: run_trial(peer, task)

    if name == "rustuna-tpe":
        rustuna = importlib.import_module("rustuna")
        native = rustuna.create_study(sampler=rustuna.samplers.TPESampler(seed=0))

        def step() -> None:
            trial = native.ask()
            native.tell(trial.number, task.loss(suggest(trial, task)))
    else:
        study = Study(library, task, name, 0)

        def step() -> None:
            trial = study.ask()
            study.tell(trial, task.loss(trial["params"]))

    for _ in range(trials):
        step()
    return step


def time_steps(name: str, library: str, trials: int) -> float:
    """The mean seconds of a trial without its objective, over a window centred on `trials`."""
    function = shifted_function("hartmann-6")
    in_objective: list[float] = []

    def loss(params: dict[str, float]) -> float:
        began = time.perf_counter()
        value = function.loss(params)
        in_objective.append(time.perf_counter() - began)
        return value

    window = max(1, 400 // trials) if name == "optuna-gp" else WINDOW
    step = prepare(name, library, Task(function.branches, loss), trials - window // 2)
    in_objective.clear()
    began = time.perf_counter()
    for _ in range(window):
        step()
    return (time.perf_counter() - began - sum(in_objective)) / window


def main(library: str, trials: str, *names: str) -> None:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    for name in names:
        print(f"{name} at {trials}: {1000 * time_steps(name, library, int(trials)):.3f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
