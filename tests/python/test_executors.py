"""Work units computed in other processes."""

import multiprocessing
import os
import pickle
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool

import pytest
from distributed import Client
from sklearn.base import clone
from sklearn.svm import SVC

import foldwise
from foldwise._library import engine, fetch_json

SPAWN = multiprocessing.get_context("spawn")
FORESTS = {
    "pipeline": [{"type": "StandardScaler"}, {"type": "RandomForestClassifier"}],
    "space": {"min_samples_leaf": list(range(1, 13)), "max_features": [1, 3]},
    "strategy": "bayes",
    "budget": {"trials": 16},
    "scoring": "neg_log_loss",
}


def outcome(result):
    trials = [(trial["params"], trial["test_scores"]) for trial in result.trials]
    return trials, result.estimate, result.model.to_bytes()


def test_a_pool_gives_the_local_result(binary):
    X, y = binary
    spec = {"pipeline": [{"type": "SVC"}], "strategy": "bayes", "budget": {"trials": 12}}
    with ProcessPoolExecutor(2, SPAWN) as pool:
        remote = foldwise.search(X, spec, y=y, executor=pool)
        search = foldwise.GridSearchCV(SVC(), {"C": [1, 10]}, executor=pool)
        assert clone(search).executor is pool
        stored = pickle.loads(pickle.dumps(search.fit(X, y)))
        timed = foldwise.search(X, {**spec, "budget": {"seconds": 1}}, y=y, executor=pool)
    assert outcome(remote) == outcome(foldwise.search(X, spec, y=y))
    assert stored.executor is None
    assert stored.estimate_ == clone(stored).fit(X, y).estimate_
    assert timed["ended"] == "seconds"


def test_a_drawn_value_that_equals_the_default_is_still_its_own_unit(binary):
    space = {"min_samples_leaf": {"distribution": "int", "low": 1, "high": 2}}
    spec = {"pipeline": [{"type": "DecisionTreeClassifier"}], "space": space}
    rounds = iter(range(100))
    with ThreadPoolExecutor(1) as pool:
        options = {"executor": pool, "progress": lambda _: next(rounds) < 0}
        remote = foldwise.search(binary[0], spec, y=binary[1], **options)
    assert outcome(remote) == outcome(foldwise.search(binary[0], spec, y=binary[1]))


def test_a_worker_that_crashes_does_not_take_the_caller(binary):
    with ProcessPoolExecutor(1, SPAWN, os._exit, (1,)) as pool, pytest.raises(BrokenProcessPool):
        foldwise.search(binary[0], FORESTS, y=binary[1], executor=pool)


def test_a_worker_with_other_plugin_builds_is_refused(binary):
    if fetch_json("fw_engine_describe", engine(()), None)["cpu"] == "baseline":
        pytest.skip("this processor runs only one build")
    pool = ProcessPoolExecutor(1, SPAWN, os.putenv, ("FOLDWISE_CPU", "baseline"))
    with pool, pytest.raises(foldwise.Error, match="other plugin builds"):
        foldwise.cross_val_score(SVC(), *binary, executor=pool)


def test_dask_gives_the_local_result_though_a_worker_is_killed(binary):
    X, y = binary
    options = {"host": "127.0.0.1", "dashboard_address": None}
    with Client(n_workers=2, threads_per_worker=1, **options) as client:
        victims = list(client.run(os.getpid).values())[:1]

        def kill_midway(state):
            if victims and 0 < state["trials_done"] < state["trials_planned"]:
                os.kill(victims.pop(), signal.SIGKILL)

        remote = foldwise.search(X, FORESTS, y=y, executor=client, progress=kill_midway)
        plugins = client.run_on_scheduler(
            lambda dask_scheduler: list(dask_scheduler.worker_plugins)
        )
    assert not victims
    assert outcome(remote) == outcome(foldwise.search(X, FORESTS, y=y))
    assert not [name for name in plugins if name.startswith("foldwise")]


def test_dask_survives_a_worker_that_dies_while_the_job_is_registered(binary):
    def install_crash(dask_worker):
        dask_worker.handlers["plugin-add"] = lambda **_: os.kill(os.getpid(), signal.SIGKILL)

    X, y = binary
    spec = {"pipeline": [{"type": "SVC"}], "space": {"C": [1, 10]}}
    options = {"host": "127.0.0.1", "dashboard_address": None}
    with Client(n_workers=2, threads_per_worker=1, **options) as client:
        crashing_worker = next(iter(client.nthreads()))
        client.run(install_crash, workers=[crashing_worker])
        remote = foldwise.search(X, spec, y=y, executor=client)
        assert crashing_worker not in client.nthreads()
        plugins = client.run_on_scheduler(
            lambda dask_scheduler: list(dask_scheduler.worker_plugins)
        )
    assert outcome(remote) == outcome(foldwise.search(X, spec, y=y))
    assert not [name for name in plugins if name.startswith("foldwise")]
