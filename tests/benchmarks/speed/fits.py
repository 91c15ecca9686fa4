"""Single fits of an estimator or a transformer, judged on new rows."""

import os
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from foldwise import Model

from . import boosters, peers, product
from .job import Answer, Attempt, Job, Json
from .tables import TARGET, Array, Table

PROBE_ROWS = 3_000


def quality(classes: int, y: Array, predicted: Array) -> Answer:
    """Accuracy, or R²."""
    if classes:
        return [float(np.mean(y == predicted))]
    return [float(1 - np.mean((y - predicted) ** 2) / y.var())]


def quality_on_new_rows(table: Table, model: Any) -> Answer:
    x, y = table.new().load()
    return quality(table.classes, y, model.predict(x))


def pickle_to(path: Path, model: Any) -> None:
    """Waits for the disk, as saving a Foldwise model does."""
    with path.open("wb") as file:
        pickle.dump(model, file, pickle.HIGHEST_PROTOCOL)
        file.flush()
        os.fsync(file.fileno())


def peer_fits(table: Table, steps: list[Json]) -> Iterator[tuple[str, Callable[[], Any]]]:
    """What fits the pipeline in each peer, with and without threads of its own."""
    x, y = table.load()

    def fit(model: Any) -> Any:
        return clone(model).fit(x, y)

    if steps[-1]["type"].startswith("AdaptiveKernel"):
        peers.warm_workers()

    def boost(binner: boosters.Binner) -> Any:
        return binner(x, y, table.classes, boosters.CORES)(steps[0])

    for library in peers.libraries(steps, sparse=table.content == "counts"):
        for threaded in peers.thread_settings(steps):
            yield library, partial(fit, peers.build(steps, library, threaded))
    for name, binner in boosters.binners(steps).items():
        yield name, partial(boost, binner)


@dataclass(frozen=True)
class Fit(Job):
    table: Table
    steps: list[Json]
    #: For a transformer, which is timed before a dummy: the estimator that takes the dummy's place
    #: in an untimed fit on a few rows, so that the answer depends on the transformer's output.
    probe: Json | None = None

    def table_read(self) -> Table:
        return self.table

    def _answer(self, fit: Callable[[Table, list[Json]], Any], model: Any) -> Answer:
        if self.probe:
            few = replace(self.table, rows=min(self.table.rows, PROBE_ROWS))
            model = fit(few, [*self.steps[:-1], self.probe])
        return quality_on_new_rows(self.table, model)

    def ours(self, interface: str, folder: Path) -> Attempt | None:
        answer = partial(self._answer, lambda *what: product.model_of(product.fit(*what)))
        if interface == "api":
            work = partial(product.fit, self.table, self.steps)
            return Attempt(work, lambda handle: answer(product.model_of(handle)))
        if interface == "python" or self.table.content == "counts":
            return None
        spec = product.spec_file({"target": TARGET, "pipeline": self.steps}, folder)
        arguments = (self.table.csv(folder), "--spec", spec, "--out", folder / "model.fw")
        return Attempt(
            lambda: product.command("fit", *arguments),
            lambda _: answer(Model.load(folder / "model.fw")),
        )

    def peers(self, folder: Path) -> Iterator[tuple[str, Attempt]]:
        answer = partial(self._answer, lambda table, steps: peers.build(steps).fit(*table.load()))
        for name, fit in peer_fits(self.table, self.steps):
            attempt = Attempt(fit, answer, files=partial(pickle_to, folder / "model.pickle"))
            yield name, attempt
            if name == peers.SCIKIT_LEARN and self.steps[0]["type"].startswith(peers.ITERATIVE):
                with threadpool_limits(1, "blas"):
                    yield name, attempt
