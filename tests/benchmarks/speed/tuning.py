"""Strategies that choose their own candidates, against Optuna and scikit-learn's halving."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from sklearn import model_selection

import foldwise

from . import peers
from .job import Answer, Attempt, Job, Json
from .searches import Search, distributions

HYPERBAND_DIVISORS = (27, 9, 3, 1)


def _optuna_study(strategy: str, **options: Any) -> Any:
    """TPE is Optuna's default, and the faster of its two model-based samplers."""
    optuna = import_module("optuna")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    drawn = strategy in ("random", "hyperband")
    sampler = optuna.samplers.RandomSampler if drawn else optuna.samplers.TPESampler
    pruner = optuna.pruners.HyperbandPruner(1, HYPERBAND_DIVISORS[0])
    pruner = pruner if strategy == "hyperband" else None
    return optuna.create_study(sampler=sampler(seed=0), pruner=pruner, study_name="", **options)


def _suggest(trial: Any, space: Json) -> Json:
    def one(key: str, d: Json) -> Any:
        if d["distribution"] == "int":
            return trial.suggest_int(key, d["low"], d["high"])
        return trial.suggest_float(key, d["low"], d["high"], log=d["distribution"] == "loguniform")

    return {key: one(key, d) for key, d in space.items()}


@dataclass(frozen=True)
class Tuning(Search):
    """Every side has the same space and number of trials. The answer is the best score."""

    def answer_of(self, document: bytes) -> Answer:
        return [json.loads(document)["best_score"]]

    def drop_in(self) -> Attempt | None:
        if self.strategy != "bayes" or self.trials is None:
            return None
        search = foldwise.BayesSearchCV(
            peers.build(self.steps), self.space, n_iter=self.trials, cv=self.folds, random_state=0
        )
        return Attempt(lambda: search.fit(*self.table.load()), lambda done: [done.best_score_])

    def peers(self, folder: Path) -> Iterator[tuple[str, Attempt]]:
        peers.warm_workers()
        _optuna_study(self.strategy)
        halving = self.strategy == "halving"
        for library in peers.libraries(self.steps):
            for n_jobs in (-1, 1):
                work = partial(self._halve if halving else self._optimize, library, n_jobs)
                name = library if halving else f"Optuna, {library}"
                yield name, Attempt(work, lambda best: [best], pooled=n_jobs != 1)

    def _halve(self, library: str, n_jobs: int) -> float:
        import_module("sklearn.experimental.enable_halving_search_cv")
        search = model_selection.HalvingRandomSearchCV(
            peers.build(self.steps, library),
            distributions(self.space),
            n_candidates=self.trials,
            min_resources="exhaust",
            cv=self.folds,
            n_jobs=n_jobs,
            random_state=0,
            return_train_score=False,
        )
        return float(search.fit(*self.table.load()).best_score_)

    def _optimize(self, library: str, n_jobs: int) -> float:
        x, y = self.table.load()
        model = peers.build(self.steps, library)

        def objective(trial: Any) -> float:
            model.set_params(**_suggest(trial, self.space))
            for divisor in HYPERBAND_DIVISORS if self.strategy == "hyperband" else (1,):
                rows = slice(len(y) // divisor)
                score = model_selection.cross_val_score(
                    model, x[rows], y[rows], cv=self.folds, n_jobs=n_jobs
                ).mean()
                trial.report(score, HYPERBAND_DIVISORS[0] // divisor)
                if divisor > 1 and trial.should_prune():
                    raise import_module("optuna").TrialPruned
            return float(score)

        study = _optuna_study(self.strategy, direction="maximize")
        study.optimize(objective, self.trials)
        model.set_params(**study.best_params).fit(x, y)
        return float(study.best_value)


@dataclass(frozen=True)
class Asking(Job):
    """A study of an objective that costs nothing. The answer is minus the least value found."""

    strategy: str
    trials: int
    dimensions: int

    def _space(self) -> Json:
        unit = {"distribution": "uniform", "low": 0.0, "high": 1.0}
        return {f"x{j}": unit for j in range(self.dimensions)}

    def _loss(self, params: Json) -> float:
        """A bowl whose least value, 0, is off centre."""
        gaps = (params[f"x{j}"] - 0.5 - 0.3 * math.sin(j + 1) for j in range(self.dimensions))
        return math.fsum(gap * gap for gap in gaps) / self.dimensions

    def ours(self, interface: str, folder: Path) -> Attempt | None:
        spec = {"space": self._space(), "strategy": self.strategy, "direction": "minimize"}

        def work() -> Any:
            study = foldwise.Study(spec | {"budget": {"trials": self.trials}})
            while trial := study.ask():
                study.tell(trial, self._loss(trial.params))
            return study

        return Attempt(work, lambda study: [-study.best_value]) if interface == "python" else None

    def peers(self, folder: Path) -> Iterator[tuple[str, Attempt]]:
        space = self._space()
        _optuna_study(self.strategy)

        def work() -> Any:
            study = _optuna_study(self.strategy)
            study.optimize(lambda trial: self._loss(_suggest(trial, space)), self.trials)
            return study

        yield "Optuna", Attempt(work, lambda study: [-study.best_value])
