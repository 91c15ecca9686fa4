"""search, Model, Study and AutoML."""

import _thread
import json
import math
import multiprocessing
import pickle
import sys
import threading
from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPRegressor
from sklearn.utils.estimator_checks import check_estimator

import foldwise

RIDGE = {"pipeline": [{"type": "Ridge"}], "space": {"alpha": [1.0, 100.0]}, "cv": 3}
ENDLESS = {
    "pipeline": [{"type": "Ridge"}],
    "space": {"alpha": {"distribution": "loguniform", "low": 0.1, "high": 10}},
    "budget": {"seconds": 600},
}


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array, pd.DataFrame])
def test_a_search_scores_and_predicts_as_scikit_learn(regression, convert):
    X, y = regression
    result = foldwise.search(convert(X), RIDGE, y=y)
    assert result.best_params == result["best_params"] == {"alpha": 1.0}
    assert result.best_score == pytest.approx(cross_val_score(Ridge(), X, y, cv=3).mean())
    np.testing.assert_allclose(result.model.predict(convert(X)), Ridge().fit(X, y).predict(X))


def test_predicting_from_a_file_warns_of_lines_left_out(tmp_path):
    x = np.arange(12.0)
    model = foldwise.search({"x": x, "z": x % 3}, RIDGE, y=2 * x).model
    (tmp_path / "new.csv").write_text("Sales\n\nx,z\n1,1\n2,2\n")
    with pytest.warns(UserWarning, match="starts on line 3"):
        predicted = model.predict(tmp_path / "new.csv")
    np.testing.assert_array_equal(predicted, model.predict({"x": [1, 2], "z": [1, 2]}))


def test_every_form_of_a_table_gives_one_result(frame, tmp_path):
    days = [datetime(2020, 1, 1, tzinfo=UTC) + timedelta(7 * row) for row in range(180)]
    table = frame[0].drop(columns=["unused", "kind"]).assign(answer=frame[1], day=days)
    table["grade"] = table["grade"].astype(str).astype("category").where(table.index % 9 > 0)
    table.to_csv(tmp_path / "table.csv", index=False)
    branches = [
        {"type": "SimpleImputer", "columns": ["size", "flag"]},
        {"type": "OneHotEncoder", "columns": ["grade"]},
        {"type": "CountVectorizer", "columns": ["note"]},
        {"type": "DateParts", "columns": ["day"]},
    ]
    pipeline = [{"type": "ColumnTransformer", "transformers": branches}, {"type": "GaussianNB"}]
    spec = {"target": "answer", "pipeline": pipeline, "space": {}, "scoring": "neg_log_loss"}
    spec["column_types"] = {"grade": "category", "note": "text"}
    (tmp_path / "spec.json").write_text(json.dumps(spec))
    expected = foldwise.search(tmp_path / "table.csv", tmp_path / "spec.json").best_score
    lists = {name: list(column) for name, column in table.items()}
    for data in (table, pl.from_pandas(table), pa.Table.from_pandas(table), lists):
        assert foldwise.search(data, spec).best_score == pytest.approx(expected, rel=1e-12)
    model = foldwise.search(table, spec).model
    words = pd.read_csv(tmp_path / "table.csv", dtype=str, keep_default_na=False)
    for data in (table, words):
        np.testing.assert_allclose(
            model.predict_proba(data), model.predict_proba(tmp_path / "table.csv")
        )


def test_a_model_survives_files_and_pickles(binary, tmp_path):
    X, y = pd.DataFrame(binary[0], columns=list("abcdef")), np.array(["no", "sí"])[binary[1]]
    spec = {"pipeline": [{"type": "GaussianNB"}], "space": {}}
    model = foldwise.search(X, spec, y=y, out=tmp_path / "run").model
    model.save(tmp_path / "saved.fw")
    loaded = [foldwise.Model.load(tmp_path / name) for name in ("saved.fw", "run/model.fw")]
    theirs = GaussianNB().fit(X, y)
    for copy in (*loaded, pickle.loads(pickle.dumps(model))):
        assert list(copy.predict(X[list("fedcba")])) == list(theirs.predict(X))
        np.testing.assert_allclose(copy.predict_proba(X), theirs.predict_proba(X))
    with pytest.raises(foldwise.InputError, match='no column "a"'):
        model.predict(X.drop(columns="a"))


def test_one_row_is_predicted_as_among_many(binary):
    X, y = pd.DataFrame(binary[0], columns=list("abcdef")), binary[1]
    model = foldwise.search(X, {"pipeline": [{"type": "GaussianNB"}], "space": {}}, y=y).model
    expected = GaussianNB().fit(X, y).predict_proba(X)
    for row, order in enumerate(["abcdef", "fedcba", "abcdef"]):
        np.testing.assert_allclose(model.predict_proba(X.loc[[row], list(order)]), expected[[row]])
    with pytest.raises(foldwise.InputError, match='"a"'):
        model.predict(X.head(1).drop(columns="a"))
    with pytest.raises(foldwise.InputError, match='"b"'):
        model.predict(X.head(1).assign(b=np.inf))


def test_errors_say_what_is_wrong(regression):
    X, y = regression
    with pytest.raises(ValueError, match='did you mean "alpha"') as caught:
        foldwise.search(X, {**RIDGE, "space": {"alpah": [1]}}, y=y)
    assert pickle.loads(pickle.dumps(caught.value)).status == foldwise.Status.BAD_SPEC
    with pytest.raises(ValueError, match="has 89 rows, not 90"):
        foldwise.search(X, RIDGE, y=y[1:])
    with pytest.raises(ValueError, match='"a" holds int and str'):
        foldwise.search({"a": [1, "2"]}, RIDGE, y=[1, 2])


def test_progress_runs_on_the_calling_thread_and_can_end_the_search(regression):
    threads = set()

    def progress(state):
        threads.add(threading.current_thread())
        return state["trials_done"] > 0

    result = foldwise.search(regression[0], ENDLESS, y=regression[1], progress=progress)
    assert (result["ended"], threads) == ("cancelled", {threading.current_thread()})


def test_ctrl_c_stops_a_fit(regression):
    endless = MLPRegressor(max_iter=10**9, n_iter_no_change=10**9)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        foldwise.cross_val_score(endless, *regression)
    assert "call" not in [frame.f_code.co_name for frame in sys._current_frames().values()]


def test_a_forked_process_can_search(regression):
    def best():
        return foldwise.search(regression[0], RIDGE, y=regression[1]).best_score

    expected = best()
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(best() != expected), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_a_study_finds_a_minimum_past_failures():
    space = {"x": {"distribution": "uniform", "low": -5, "high": 5}}
    study = foldwise.Study({"space": space, "strategy": "bayes", "budget": {"trials": 25}})
    assert study.best_params is None
    while trial := study.ask():
        study.tell(trial, math.nan if trial.params["x"] < -3 else (trial.params["x"] - 2) ** 2)
    assert study.best_params["x"] == pytest.approx(2, abs=0.1)
    assert len(study.trials) == 25
    assert {trial["state"] for trial in study.trials} == {"complete", "failed"}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("labels", [["NA", "na"], ["9", "10"], [True, False], [2.0, -1.0]])
def test_automl_gives_labels_back_as_they_came(frame, labels):
    X, y = frame[0].drop(columns="unused"), np.array(labels)[(frame[1] == "yes").astype(int)]
    automl = foldwise.AutoML(None, trials=2, estimators=["LogisticRegression"]).fit(X, y)
    assert list(automl.classes_) == sorted(labels)
    assert automl.predict(X).dtype == y.dtype
    assert np.array_equal(automl.classes_[automl.predict_proba(X).argmax(1)], automl.predict(X))
    assert pickle.loads(pickle.dumps(automl)).score(X, y) > 0.7


def test_automl_is_a_regressor_too(regression):
    automl = foldwise.AutoML(None, trials=3, estimators={"include": ["Ridge"]})
    assert cross_val_score(automl, *regression, cv=2).min() > 0.8
    fitted = clone(automl).fit(*regression)
    assert not hasattr(fitted, "predict_proba")
    X = regression[0]
    assert np.array_equal(fitted.predict(sparse.csr_array(X)), fitted.predict(X))
    assert fitted.estimate_["low"] < fitted.estimate_["score"] < fitted.estimate_["high"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "task, learner",
    [("classification", "LogisticRegression"), ("regression", "Ridge"), (None, None)],
)
def test_automl_passes_check_estimator(task, learner):
    automl = foldwise.AutoML(None, trials=1, task=task, estimators=learner and [learner], n_jobs=1)
    # scikit-learn excuses its own forests and boosting from these two.
    excused = {
        f"check_sample_weight_equivalence_on_{form}_data": "a weight is not a repeated row"
        for form in ("dense", "sparse")
    }
    check_estimator(automl, expected_failed_checks=excused)
