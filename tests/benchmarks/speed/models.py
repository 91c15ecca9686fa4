"""What is done with a fitted model: predicting, scoring, explaining, saving and loading."""

import ctypes
import io
import json
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv
from sklearn.inspection import permutation_importance
from sklearn.metrics import check_scoring

from foldwise import Model
from foldwise._library import Handle, library, to_json

from . import peers, product
from .fits import peer_fits, pickle_to, quality, quality_on_new_rows
from .job import Answer, Attempt, Job, Json
from .tables import Array, Table, names

SINGLE_ROWS = 100
VALUES = 0


@dataclass(frozen=True)
class Use(Job):
    """Each side fits the pipeline on `table` first, untimed, and then meets `rows` new rows."""

    table: Table
    steps: list[Json]
    rows: int = SINGLE_ROWS

    def table_read(self) -> Table:
        return self.table.new(self.rows)

    def quality(self, predicted: Any) -> Answer:
        return quality(self.table.classes, self.table_read().load()[1], np.ravel(predicted))

    def command(self, verb: str, folder: Path, *flags: str) -> Callable[[], bytes]:
        model = product.saved(product.fit(self.table, self.steps), folder)
        return partial(product.command, verb, model, self.table_read().csv(folder), *flags)

    def peer_models(self) -> Iterator[tuple[str, Any]]:
        return ((name, fit()) for name, fit in peer_fits(self.table, self.steps))


@dataclass(frozen=True)
class Predict(Use):
    def ours(self, interface: str, folder: Path) -> Attempt | None:
        if interface == "command":
            work = self.command("predict", folder)
            return Attempt(work, lambda text: self.quality(pd.read_csv(io.BytesIO(text))))
        if interface == "python":
            return None
        model = product.model_of(product.fit(self.table, self.steps))
        return Attempt(partial(model.predict_values, self.table_read().load()[0]), self.quality)

    def peers(self, folder: Path) -> Iterator[tuple[str, Attempt]]:
        x, _ = self.table_read().load()

        def load_and_print(stored: bytes, predicted: Array) -> None:
            pickle.loads(stored)
            pyarrow.csv.write_csv(pyarrow.table({"prediction": predicted}), io.BytesIO())

        for name, model in self.peer_models():
            files = partial(load_and_print, pickle.dumps(model))
            yield name, Attempt(partial(model.predict, x), self.quality, files=files)


@dataclass(frozen=True)
class PredictOne(Use):
    """The time is that of one call. The table is of numbers."""

    def _row_by_row(self, model: Any) -> Attempt:
        rows = np.split(self.table_read().load()[0], self.rows)
        return Attempt(lambda: [model.predict(row) for row in rows], self.quality, 1 / self.rows)

    def ours(self, interface: str, folder: Path) -> Attempt | None:
        if interface == "command":
            return None
        handle = product.fit(self.table, self.steps)
        if interface == "python":
            return self._row_by_row(product.model_of(handle))
        x, _ = self.table_read().load()
        columns = (ctypes.c_char_p * x.shape[1])(*(name.encode() for name in names(x.shape[1])))
        binding = Handle("binding", "fw_binding_create", handle, columns, len(columns))
        # An fw_cell is a number and two words, which stay 0.
        cells, out = np.zeros((*x.shape, 3)), np.full((self.rows, 1), np.nan)
        cells[:, :, 0] = x
        calls = [
            (row.ctypes.data_as(ctypes.c_void_p), value.ctypes.data_as(ctypes.c_void_p))
            for row, value in zip(cells, out, strict=True)
        ]
        predict, capacity = library().fw_binding_predict, ctypes.c_size_t(1)

        def work() -> Array:
            for row, value in calls:
                predict(binding, row, VALUES, value, capacity, None)
            return out

        return Attempt(work, self.quality, 1 / self.rows)

    def peers(self, folder: Path) -> Iterator[tuple[str, Attempt]]:
        return ((name, self._row_by_row(model)) for name, model in self.peer_models())


@dataclass(frozen=True)
class Score(Use):
    """Both sides predict once for all the scorers. The answer is the scores."""

    scorers: tuple[str, ...] = ()

    def _scores(self, scores: Json) -> Answer:
        return [float(scores[name]) for name in self.scorers]

    def ours(self, interface: str, folder: Path) -> Attempt | None:
        def answer(text: bytes) -> Answer:
            return self._scores(json.loads(text))

        if interface == "command":
            flags = ("--json", "--scoring", ",".join(self.scorers))
            return Attempt(self.command("score", folder, *flags), answer)
        if interface == "python":
            return None
        model, rows = product.fit(self.table, self.steps), self.table_read()
        options = to_json({"scoring": self.scorers})
        return Attempt(partial(product.judge, "fw_model_score", model, rows, options), answer)

    def peers(self, folder: Path) -> Iterator[tuple[str, Attempt]]:
        for name, model in self.peer_models():
            work = partial(check_scoring(model, self.scorers), model, *self.table_read().load())
            yield name, Attempt(work, self._scores)


@dataclass(frozen=True)
class Explain(Use):
    """Permutation importance with five repeats. The answer is the greatest importance."""

    def ours(self, interface: str, folder: Path) -> Attempt | None:
        def answer(text: bytes) -> Answer:
            return [max(column["mean"] for column in json.loads(text)["importances"])]

        if interface == "command":
            return Attempt(self.command("explain", folder, "--json", "--repeats", "5"), answer)
        if interface == "python":
            return None
        model, rows = product.fit(self.table, self.steps), self.table_read()
        options = to_json({"repeats": 5})
        return Attempt(partial(product.judge, "fw_model_explain", model, rows, options), answer)

    def peers(self, folder: Path) -> Iterator[tuple[str, Attempt]]:
        peers.warm_workers()
        for library_name in peers.libraries(self.steps):
            model = peers.build(self.steps, library_name).fit(*self.table.load())
            for n_jobs in (-1, 1):
                arguments = (model, *self.table_read().load())
                work = partial(permutation_importance, *arguments, n_jobs=n_jobs, random_state=0)
                attempt = Attempt(work, lambda r: [r.importances_mean.max()], pooled=n_jobs != 1)
                yield library_name, attempt


@dataclass(frozen=True)
class Store(Use):
    """Saving to a file or loading from one, against pickle. The answer is the loaded model's."""

    loading: bool = False

    def _attempt(self, save: Callable[[], object], load: Callable[[], Any]) -> Attempt:
        save()
        return Attempt(
            load if self.loading else save, lambda _: quality_on_new_rows(self.table, load())
        )

    def ours(self, interface: str, folder: Path) -> Attempt | None:
        if interface != "api":
            return None
        save = partial(product.saved, product.fit(self.table, self.steps), folder)
        return self._attempt(save, partial(Model.load, folder / "model.fw"))

    def peers(self, folder: Path) -> Iterator[tuple[str, Attempt]]:
        path = folder / "model.pickle"
        for name, model in self.peer_models():
            save = partial(pickle_to, path, model)
            yield name, self._attempt(save, lambda: pickle.loads(path.read_bytes()))
