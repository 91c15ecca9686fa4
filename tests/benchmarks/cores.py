"""Measures how many cores a search could keep busy, on a machine that does not have them.

Every fit sleeps, so any number of threads can run at once. What the engine itself does between fits
still shares the real cores, which makes the figures a lower bound on what its schedule allows.

    python3 tests/benchmarks/cores.py BUILD [THREADS]
"""

import ctypes
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

Json = dict[str, Any]
FIT_SECONDS = 0.02
UNIFORM = {"distribution": "uniform", "low": 0, "high": 1}
LIST = {"distribution": "linspace", "start": 0, "stop": 1, "num": 100}


def drawn(strategy: Json | str, trials: int, param: str = "tag") -> Json:
    return {"space": {param: UNIFORM}, "strategy": strategy, "budget": {"trials": trials}}


SEARCHES: dict[str, Json] = {
    "grid, 100 candidates": {"space": {"tag": LIST}, "strategy": "grid"},
    "random, 500": drawn("random", 500),
    "one path of 100": drawn("random", 100, "step"),
    "one path of 1,000": drawn("random", 1000, "step"),
    "bayes, 48": drawn("bayes", 48),
    "bayes, 192, `batch_size` 12": drawn({"type": "bayes", "batch_size": 12}, 192),
    "bayes, 500": drawn("bayes", 500),
    "halving, 243": drawn("halving", 243),
    "nested bayes, 48, five outer folds": drawn("bayes", 48) | {"outer_cv": 5},
    "leave one out, 4 candidates": drawn("random", 4) | {"cv": {"type": "LeaveOneOut"}},
    "frugal, 48": drawn("frugal", 48),
}


class Library:
    def __init__(self, build: Path) -> None:
        self.functions = ctypes.CDLL(str(build / "lib/libfoldwise.so"))
        self.functions.fw_error_message.restype = ctypes.c_char_p
        self.functions.fw_buffer_data.restype = ctypes.c_char_p

    def call(self, name: str, *arguments: object) -> None:
        error = ctypes.c_void_p()
        if self.functions[name](*arguments, ctypes.byref(error)) != 0:
            sys.exit(self.functions.fw_error_message(error).decode())

    def obtain(self, name: str, *arguments: object) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        self.call(name, *arguments, ctypes.byref(handle))
        return handle


def fits_in_flight(library: Library, engine: object, table: object, changes: Json) -> float:
    """The time that the fits slept, divided by the time of the whole search."""
    spec = {
        "target": "y",
        "pipeline": [{"type": "Sleeper", "seconds": FIT_SECONDS}],
        "scoring": "neg_mean_squared_error",
        "refit": False,
    } | changes
    search = library.obtain("fw_search_create", engine, table, json.dumps(spec).encode(), None)
    library.call("fw_search_run", search, None)
    text = library.functions.fw_buffer_data(library.obtain("fw_search_result", search))
    result = json.loads(text)
    fits = 0
    for trial in result["trials"]:
        fits += result["folds"] * rungs(trial, result)
    outer = len(result.get("outer_scores", []))
    return float((fits * (1 + outer) + outer) * FIT_SECONDS / result["seconds"])


def rungs(trial: Json, result: Json) -> int:
    """How many times the trial was scored: once for each fraction up to its own."""
    if result["strategy"] != "halving":
        return 1
    fractions = {other.get("fraction", 1) for other in result["trials"]}
    return sum(fraction <= trial.get("fraction", 1) for fraction in fractions)


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    threads = int(sys.argv[2]) if len(sys.argv) > 2 else 64
    library = Library(build)
    options = {
        "threads": threads,
        "oversubscribe": True,
        "plugins": f"{build}/tests/support/stub_plugins/stubs.so",
    }
    engine = library.obtain("fw_engine_create", json.dumps(options).encode())
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        file.write("x,y\n" + "".join(f"{row},{row}\n" for row in range(500)))
        file.flush()
        table = library.obtain("fw_table_read_csv", engine, file.name.encode(), None)
        print(f"| Search | Fits in flight, of {threads} |\n| --- | --- |")
        for name, changes in SEARCHES.items():
            print(f"| {name} | {fits_in_flight(library, engine, table, changes):.0f} |", flush=True)


if __name__ == "__main__":
    main()
