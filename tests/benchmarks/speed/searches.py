"""Searches in which every side scores the same candidates on the same folds, and refits."""

import json
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import translate
from scipy import stats
from sklearn import model_selection

import foldwise

from . import boosters, peers, product
from .fits import quality
from .job import Answer, Attempt, Job, Json
from .tables import TARGET, Array, Table

DISTRIBUTIONS: dict[str, Callable[[float, float], Any]] = {
    "uniform": lambda low, high: stats.uniform(low, high - low),
    "loguniform": stats.loguniform,
    "int": lambda low, high: stats.randint(low, high + 1),
}


def distributions(space: Json) -> Json:
    """The space with SciPy's distributions; lists stay as they are."""
    return {
        key: DISTRIBUTIONS[d["distribution"]](d["low"], d["high"]) if isinstance(d, dict) else d
        for key, d in space.items()
    }


@dataclass(frozen=True)
class Search(Job):
    """The answer is the best and the mean of the candidates' scores."""

    table: Table
    steps: list[Json]
    space: Json
    strategy: str = "grid"
    trials: int | None = None
    scoring: str | None = None
    folds: int = 5
    #: The peers score one candidate in this many, and their time is multiplied by it.
    stride: int = 1
    #: Whether the results and the model are written: our run folder, or a CSV file and a pickle.
    written: bool = False

    def note(self) -> str:
        return f"1 in {self.stride}, scaled" if self.stride > 1 else ""

    def table_read(self) -> Table:
        return self.table

    @cached_property
    def candidates(self) -> list[Json]:
        if self.strategy == "grid":
            return list(model_selection.ParameterGrid(self.space))
        space = distributions(self.space)
        return list(model_selection.ParameterSampler(space, self.trials, random_state=0))

    def spec(self) -> Json:
        strategy: Json = {"type": self.strategy}
        if self.strategy == "random":
            strategy["initial"] = self.candidates
        return {
            "target": TARGET,
            "pipeline": self.steps,
            "space": self.space,
            "strategy": strategy,
            "budget": {"trials": self.trials},
            "scoring": self.scoring,
            "cv": self.folds,
        }

    def answer_of(self, document: bytes) -> Answer:
        scores = [trial["mean_test_score"] for trial in json.loads(document)["trials"]]
        return _summary(scores[:: self.stride])

    def ours(self, interface: str, folder: Path) -> Attempt | None:
        if interface == "python":
            return None if self.written else self.drop_in()
        spec, run = self.spec(), folder / "run"
        if interface == "api":
            options = {"folder": str(run), "overwrite": True} if self.written else {}
            return Attempt(lambda: product.search(self.table, spec, options), self.answer_of)
        if self.table.content == "counts":
            return None
        arguments = (self.table.csv(folder), "--spec", product.spec_file(spec, folder))
        flags = ["--json", *(["--out", str(run), "--overwrite"] if self.written else [])]
        return Attempt(lambda: product.command("search", *arguments, *flags), self.answer_of)

    def drop_in(self) -> Attempt | None:
        if not any(peers.libraries(self.steps, sparse=self.table.content == "counts")):
            return None
        model = peers.build(self.steps)
        options: Json = {"cv": self.folds, "scoring": self.scoring}
        search: Any
        if self.strategy == "grid":
            search = foldwise.GridSearchCV(model, translate.grid(self.space), **options)
        else:
            options |= {"n_iter": self.trials, "random_state": 0}
            search = foldwise.RandomizedSearchCV(model, distributions(self.space), **options)
        return Attempt(
            lambda: search.fit(*self.table.load()),
            lambda done: _summary(done.cv_results_["mean_test_score"][:: self.stride]),
            refit_seconds=lambda done: done.refit_time_,
        )

    def peers(self, folder: Path) -> Iterator[tuple[str, Attempt]]:
        candidates = self.candidates[:: self.stride]
        peers.warm_workers()
        for library in peers.libraries(self.steps, sparse=self.table.content == "counts"):
            for n_jobs in (-1, 1):
                work = partial(self._grid_search, library, n_jobs, candidates, folder)
                yield library, Attempt(work, _summary, self.stride, pooled=n_jobs != 1)
        for name, binner in boosters.binners(self.steps).items():
            yield name, Attempt(partial(self._boost, binner, candidates), _summary, self.stride)

    def _grid_search(self, library: str, n_jobs: int, candidates: list[Json], folder: Path) -> Any:
        model = peers.build(
            self.steps, library, n_jobs == 1 and peers.thread_settings(self.steps)[0]
        )
        grids = [{key: [translate.param(key, v)] for key, v in c.items()} for c in candidates]
        search = model_selection.GridSearchCV(
            model, grids, cv=self.folds, scoring=self.scoring, n_jobs=n_jobs, error_score="raise"
        ).fit(*self.table.load())
        if self.written:
            pd.DataFrame(search.cv_results_).to_csv(folder / "cv_results.csv")
            (folder / "model.pickle").write_bytes(pickle.dumps(search.best_estimator_))
        return search.cv_results_["mean_test_score"]

    def _boost(self, binner: boosters.Binner, candidates: list[Json]) -> Any:
        """Each fold is binned once, and folds run side by side. The scorer is the default one."""
        x, y = self.table.load()
        classes = self.table.classes
        steps = [self.steps[0] | candidate for candidate in candidates]

        def fold_scores(split: tuple[Array, Array]) -> list[float]:
            train, test = split
            fit = binner(x[train], y[train], classes, max(1, boosters.CORES // self.folds))
            return [quality(classes, y[test], fit(step).predict(x[test]))[0] for step in steps]

        splits = model_selection.check_cv(self.folds, y, classifier=classes > 0).split(x, y)
        with ThreadPoolExecutor(boosters.CORES) as pool:
            scores = np.mean(list(pool.map(fold_scores, splits)), axis=0)
        binner(x, y, classes, boosters.CORES)(steps[scores.argmax()])
        return scores


def _summary(scores: Any) -> Answer:
    scores = np.array(scores, float)
    return [float(scores.max()), float(scores.mean())]


@dataclass(frozen=True)
class Threads(Job):
    """One search on two threads, against itself on one."""

    has_peers = False
    search: Search

    def _on(self, threads: int) -> Attempt:
        spec = self.search.spec()
        spec["budget"]["threads"] = threads
        self.search.table.load()
        return Attempt(lambda: product.search(self.search.table, spec), self.search.answer_of)

    def ours(self, interface: str, folder: Path) -> Attempt | None:
        return self._on(2) if interface == "api" else None

    def peers(self, folder: Path) -> Iterator[tuple[str, Attempt]]:
        yield "one thread", self._on(1)
