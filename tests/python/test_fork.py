"""The package works in a process that was forked after it had run a search."""

import multiprocessing
import os
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

import foldwise
from foldwise import _library

PENGUINS = str(Path(__file__).parents[2] / "examples/data/penguins.csv")
SPEC = {"target": "sex", "budget": {"trials": 3}}


def count_threads():
    return len(os.listdir("/proc/self/task"))


def search_and_count_threads():
    has_inherited_engine = _library.engine.cache_info().currsize > 0
    results = []
    thread = threading.Thread(target=lambda: results.append(foldwise.search(PENGUINS, SPEC)))
    max_count = initial_count = count_threads()
    thread.start()
    while thread.is_alive():
        max_count = max(max_count, count_threads())
    return has_inherited_engine, max_count - initial_count, results[0].best_score


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_worker_has_a_new_engine_with_all_its_threads():
    expected_score = foldwise.search(PENGUINS, SPEC).best_score
    engine = _library.fetch_json("fw_engine_describe", _library.engine(()), None)
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        inherited, thread_count, score = pool.submit(search_and_count_threads).result(timeout=120)
    assert not inherited
    assert thread_count > engine["threads"]  # the engine's, and the one that waits for the search
    assert score == expected_score
