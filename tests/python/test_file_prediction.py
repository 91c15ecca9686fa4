"""Model.predict_file, and the memory limit in reading a file."""

import gzip

import pandas as pd
import pytest

import foldwise

SPEC = {"target": "y", "task": "regression", "pipeline": ["LinearRegression"], "space": {}}


@pytest.fixture(scope="module")
def doubling_model():
    return foldwise.search(pd.DataFrame({"x": range(20), "y": range(0, 40, 2)}), SPEC).model


def test_predict_file_writes_predictions_and_warns(doubling_model, tmp_path):
    text = "Report\nname;x\na;1,5\nb;4\n"
    (tmp_path / "rows.gz").write_bytes(gzip.compress(text.encode("utf-16")))
    with pytest.warns(UserWarning, match="starts on line 2"):
        doubling_model.predict_file(tmp_path / "rows.gz", tmp_path / "out.csv", keep=["name"])
    written = pd.read_csv(tmp_path / "out.csv")
    assert list(written["name"]) == ["a", "b"]
    assert list(written["prediction"]) == pytest.approx([3, 8])


def test_a_failed_predict_file_keeps_the_previous_output(doubling_model, tmp_path):
    (tmp_path / "rows.csv").write_text("x\n" + "1.5\n" * 100_000 + "many\n")
    (tmp_path / "out.csv").write_text("previous")
    with pytest.raises(foldwise.InputError, match="line 100002"):
        doubling_model.predict_file(
            tmp_path / "rows.csv", tmp_path / "out.csv", csv={"memory_mb": 16}
        )
    assert (tmp_path / "out.csv").read_text() == "previous"


def test_the_spec_limits_the_memory_of_reading(tmp_path):
    (tmp_path / "rows.csv").write_text("x,y\n" + "1.5,2.5\n" * 1_000_000)
    with pytest.raises(foldwise.Error, match="reading the table needs about"):
        foldwise.search(tmp_path / "rows.csv", {**SPEC, "budget": {"memory_mb": 40}})
