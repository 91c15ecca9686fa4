"""Reading a CSV file and typing its columns, against pandas."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from foldwise._library import Handle, engine, fetch_bytes

from . import product
from .job import Answer, Attempt, Job
from .tables import Table


def _our_counts(text: bytes) -> Answer:
    found = json.loads(text)
    numbers = sum(column["type"] == "number" for column in found["columns"][:-1])
    return [found["rows"], numbers, sum(column["missing"] for column in found["columns"])]


def _their_counts(frame: Any) -> Answer:
    numbers = frame.iloc[:, :-1].select_dtypes("number").shape[1]
    return [len(frame), numbers, int(frame.isna().to_numpy().sum())]


@dataclass(frozen=True)
class Read(Job):
    """The answer is the count of rows, of features that are numbers and of missing cells."""

    table: Table

    def ours(self, interface: str, folder: Path) -> Attempt | None:
        path = self.table.csv(folder)

        def read() -> bytes:
            table = Handle("table", "fw_table_read_csv", engine(()), os.fsencode(path), None)
            return fetch_bytes("fw_table_inspect", engine(()), table, None)

        if interface == "command":
            return Attempt(partial(product.command, "inspect", path, "--json"), _our_counts)
        return Attempt(read, _our_counts) if interface == "api" else None

    def peers(self, folder: Path) -> Iterator[tuple[str, Attempt]]:
        path = self.table.csv(folder)
        for name, parser in (("pandas, pyarrow", "pyarrow"), ("pandas", "c")):
            yield name, Attempt(partial(pd.read_csv, path, engine=parser), _their_counts)
