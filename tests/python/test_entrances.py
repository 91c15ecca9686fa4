"""One logical table gives one model and one prediction for each row, through every entrance."""

import csv
import ctypes
import gc
import pickle
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from multiprocessing import get_context

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import foldwise
from foldwise._library import Handle, String, call

ROW_COUNT = 60
# Each column's Arrow type and kind, and the values that its rows are drawn from.
COLUMNS = {
    "real": (pa.float64(), "number", [0.1, -2.5, 1.234, 1e-7, 100000.0]),
    "count": (pa.int64(), "number", [0, 7, -3, 100000]),
    "flag": (pa.bool_(), "number", [True, False]),
    "price": (pa.decimal128(38, 18), "number", [Decimal(2363), Decimal("0.07"), Decimal("-19.99")]),
    "day": (pa.date32(), "date", [date(1950, 1, 2), date(2024, 2, 29), date(1999, 12, 31)]),
    "instant": (
        pa.timestamp("us", "UTC"),
        "date",
        [datetime(2024, 3, 1, 10, 30, 5, 250000, UTC), datetime(1969, 7, 20, 20, 17, tzinfo=UTC)],
    ),
    "word": (pa.string(), "category", ["fan", "pump", "caf\u00e9", "007", "a much longer level"]),
    "flag_level": (pa.bool_(), "category", [True, False]),
    "id_level": (pa.int64(), "category", [2**60, 2**60 + 1, 100000, -1]),
    "real_level": (pa.float64(), "category", [100000.0, 0.1, 2.0, 1e16]),
    "decimal_level": (pa.decimal128(38, 2), "category", [Decimal(10**20 + 1), Decimal("2.50")]),
    "note": (pa.string(), "text", ["see you at six", "call me now", "OK"]),
}
LEVEL_COLUMNS = [name for name, (_, kind, _) in COLUMNS.items() if kind == "category"]
NUMERIC_COLUMNS = [name for name, (_, kind, _) in COLUMNS.items() if kind in ("number", "date")]
SPEC = {
    "target": "y",
    "task": "regression",
    "space": {},
    "cv": 2,
    "column_types": {name: kind for name, (_, kind, _) in COLUMNS.items()},
    "pipeline": [
        {
            "type": "ColumnTransformer",
            "transformers": [
                {"type": "SimpleImputer", "columns": NUMERIC_COLUMNS},
                {"type": "OneHotEncoder", "columns": LEVEL_COLUMNS, "handle_unknown": "ignore"},
                {"type": "CountVectorizer", "columns": ["note"]},
            ],
            "sparse_threshold": 0,
        },
        {"type": "StandardScaler"},
        {"type": "Ridge"},
    ],
}
RIDGE = {"target": "y", "task": "regression", "space": {}, "pipeline": [{"type": "Ridge"}]}


class SingleUseStream:
    """Has nothing but `__arrow_c_stream__`, which works once."""

    def __init__(self, schema, batches):
        self._readers = [pa.RecordBatchReader.from_batches(schema, batches)]

    def __arrow_c_stream__(self, requested_schema=None):
        return self._readers.pop().__arrow_c_stream__()


class Cell(ctypes.Structure):
    """fw_cell."""

    _fields_ = [("number", ctypes.c_double), ("text", String)]


def generate_table(seed):
    rng = np.random.default_rng(seed)
    table = {
        name: [None if rng.random() < 0.15 else values[i] for i in indices]
        for name, (_, _, values) in COLUMNS.items()
        for indices in [rng.integers(len(values), size=ROW_COUNT)]
    }
    return {**table, "y": rng.normal(size=ROW_COUNT).tolist()}


def select_rows(table, rows):
    return {name: [values[row] for row in rows] for name, values in table.items()}


def to_arrow(table, *, dictionaries=False):
    types = {name: COLUMNS[name][0] if name in COLUMNS else pa.float64() for name in table}
    arrays = {name: pa.array(values, types[name]) for name, values in table.items()}
    if dictionaries:
        arrays.update({name: arrays[name].dictionary_encode() for name in LEVEL_COLUMNS})
    return pa.table(arrays)


def to_stream(table):
    """Each batch has its own dictionaries, and the first has no rows."""
    rows = range(len(table["y"]))
    parts = [select_rows(table, rows[start : start + 7]) for start in rows[::7]]
    batches = [to_arrow(part, dictionaries=True).to_batches()[0] for part in parts]
    return SingleUseStream(batches[0].schema, [batches[0].slice(0, 0), *batches])


def to_categorical_frame(table):
    frame = pd.DataFrame(table, dtype=object)
    return frame.assign(**{name: pd.Categorical(table[name]) for name in LEVEL_COLUMNS})


def to_polars(table):
    return pl.from_arrow(to_arrow(table)).cast({"word": pl.Categorical})


def to_csv(table, path):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([table, *zip(*table.values(), strict=True)])
    return path


ENTRANCES = {
    "lists": dict,
    "arrow": to_arrow,
    "arrow columns": lambda table: dict(zip(table, to_arrow(table).columns, strict=True)),
    "arrow stream": to_stream,
    "pandas objects": lambda table: pd.DataFrame(table, dtype=object),
    "pandas nullable": lambda table: pd.DataFrame({k: pd.array(v) for k, v in table.items()}),
    "pandas categorical": to_categorical_frame,
    "pandas arrow": lambda t: to_arrow(t, dictionaries=True).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": to_polars,
    "polars columns": lambda table: to_polars(table).to_dict(),
    "polars through arrow": lambda t: to_polars(t).to_arrow(compat_level=pl.CompatLevel.newest()),
}


def predict_with_binding(model, table):
    """Passes every cell as text."""
    names = (ctypes.c_char_p * len(table))(*(name.encode() for name in table))
    binding = Handle("binding", "fw_binding_create", model._handle, names, len(table))
    predictions, out = [], ctypes.c_double()
    for row in zip(*table.values(), strict=True):
        texts = [String() if cell is None else String.of(str(cell).encode()) for cell in row]
        cells = (Cell * len(row))(*(Cell(np.nan, text) for text in texts))
        call("fw_binding_predict", binding, cells, 0, ctypes.byref(out), 1)
        predictions.append(out.value)
    return predictions


def assert_same_predictions(actual, expected):
    # A matrix product may sum in another order for another number of rows.
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("entrance", ENTRANCES)
@pytest.mark.parametrize("seed", range(3))
def test_an_entrance_agrees_with_csv_for_any_batch(seed, entrance, tmp_path):
    table, convert = generate_table(seed), ENTRANCES[entrance]
    path = to_csv(table, tmp_path / "table.csv")
    reference, model = (foldwise.search(data, SPEC).model for data in (path, convert(table)))
    assert {**model.describe(), "written": None} == {**reference.describe(), "written": None}
    expected = reference.predict(path)
    np.testing.assert_array_equal(model.predict(path), expected)
    rng = np.random.default_rng(seed)
    for batch_size in (1, 1, 1, 1, 2, 3, 9, ROW_COUNT):
        rows = rng.permutation(ROW_COUNT)[:batch_size]
        assert_same_predictions(model.predict(convert(select_rows(table, rows))), expected[rows])


@pytest.mark.parametrize("seed", range(3))
def test_a_row_alone_agrees_with_its_file(seed, tmp_path):
    table = generate_table(seed)
    model = foldwise.search(to_csv(table, tmp_path / "table.csv"), SPEC).model
    table["word"][:6] = ["Fan", " fan", "cafe\u0301", "N/A", "unseen", "PUMP."]
    table["note"][:3] = ["NA", "OK", " call me now "]
    expected = model.predict(to_csv(table, tmp_path / "table.csv"))
    assert_same_predictions(predict_with_binding(model, table), expected)
    for row in range(10):
        path = to_csv(select_rows(table, [row]), tmp_path / "row.csv")
        assert_same_predictions(model.predict(path), expected[[row]])


@pytest.mark.parametrize(
    "convert",
    [
        lambda seconds: pd.to_timedelta(seconds, unit="s"),
        lambda seconds: pd.Series([timedelta(seconds=s) for s in seconds], dtype=object),
        lambda seconds: [time(s // 3600, s // 60 % 60, s % 60) for s in seconds],
    ],
)
def test_durations_and_times_are_seconds(convert):
    seconds = list(range(0, 86_400, 7_001))
    model = foldwise.search({"x": convert(seconds), "y": seconds}, RIDGE).model
    np.testing.assert_allclose(model.predict({"x": seconds}), seconds, atol=1e-3)


@pytest.mark.parametrize("dtype", [None, object, "category"])
def test_a_period_is_its_first_instant(dtype):
    periods = pd.Series(pd.period_range("2020-01", periods=12, freq="M"), dtype=dtype)
    dates = pd.date_range("2020-01-01", periods=12, freq="MS")
    model = foldwise.search(pd.DataFrame({"x": dates, "y": np.arange(12.0)}), RIDGE).model
    np.testing.assert_array_equal(model.predict({"x": periods}), model.predict({"x": dates}))


def test_intervals_are_categories_named_by_their_text():
    y = np.arange(24.0)
    frame = pd.DataFrame({"x": pd.cut(y, [0, 8, 16, 24]), "y": y})
    spec = {**RIDGE, "pipeline": [{"type": "OneHotEncoder"}, {"type": "LinearRegression"}]}
    model = foldwise.search(frame, spec).model
    expected = [0, *[4.5] * 8, *[12.5] * 8, *[20] * 7]
    np.testing.assert_allclose(model.predict(frame), expected, atol=1e-6)
    np.testing.assert_allclose(model.predict(frame[1:]), expected[1:], atol=1e-6)
    np.testing.assert_allclose(model.predict({"x": ["(8, 16]"]}), [12.5], atol=1e-6)


def test_a_category_may_mix_numbers_and_strings():
    spec = {**RIDGE, "pipeline": [{"type": "OneHotEncoder"}, {"type": "LinearRegression"}]}
    table = {"x": pd.Categorical([2, 4, "more"] * 4), "y": [2.0, 4.0, 5.5] * 4}
    model = foldwise.search(table, spec).model
    np.testing.assert_allclose(model.predict({"x": ["more", "2"]}), [5.5, 2])
    np.testing.assert_allclose(model.predict({"x": [4]}), [4])


UNREADABLE_FRAMES = {
    "lists": lambda table: pd.DataFrame({**table, "other": [[1]] * 12}),
    "mixed": lambda table: pd.DataFrame({**table, "other": [1, "a"] * 6}),
    "complex": lambda table: pd.DataFrame({**table, "other": np.full(12, 1j)}),
    "bytes": lambda table: pd.DataFrame({**table, "other": [b"a"] * 12}),
    "surrogates": lambda table: {**table, "other": ["\ud800"] * 12},
    "ragged": lambda table: {**table, "other": [[1], [1, 2]] * 6},
    "arrow structs": lambda table: pa.table({**table, "other": [{"a": 1}] * 12}),
    "polars lists": lambda table: pl.DataFrame({**table, "other": [[1]] * 12}),
    "polars objects": lambda table: pl.DataFrame({**table, "other": [object()] * 12}),
}


@pytest.mark.parametrize("form", UNREADABLE_FRAMES)
def test_a_column_of_any_type_is_refused_only_if_it_is_used(form):
    table = {"x": np.arange(12.0), "y": np.arange(12.0) ** 2}
    frame = UNREADABLE_FRAMES[form](table)
    expected = foldwise.search(table, RIDGE).model.predict(table)
    model = foldwise.search(frame, {**RIDGE, "drop": ["other"]}).model
    np.testing.assert_array_equal(model.predict(frame), expected)
    with pytest.raises(foldwise.InputError, match='"other"'):
        foldwise.search(frame, RIDGE)


def test_a_typed_category_is_not_read_with_the_training_files_decimal_mark(tmp_path):
    (tmp_path / "table.csv").write_text("x;y\n" + "".join(f"{i},5;{i},5\n" for i in range(12)))
    spec = {**RIDGE, "pipeline": [{"type": "LinearRegression"}]}
    model = foldwise.search(tmp_path / "table.csv", spec).model
    np.testing.assert_allclose(model.predict({"x": pd.Categorical([1.234])}), [1.234])


def test_century_start_is_an_option_that_the_model_remembers(tmp_path):
    years = range(1925, 2023)
    lines = [f"1-Mar-{year % 100:02},{year}\n" for year in years]
    (tmp_path / "table.csv").write_text("x,y\n" + "".join(lines))
    with pytest.raises(foldwise.InputError, match="--century-start"):
        foldwise.search(tmp_path / "table.csv", RIDGE)
    model = foldwise.search(tmp_path / "table.csv", RIDGE, csv={"century_start": 1925}).model
    predictions = pickle.loads(pickle.dumps(model)).predict({"x": ["1-Mar-30", "1-Mar-20"]})
    np.testing.assert_allclose(predictions, [1930, 2020], atol=0.01)


def create_line_stream():
    table = pa.table({"x": np.arange(30.0), "target": np.arange(30.0) % 2})
    return SingleUseStream(table.schema, table.to_batches(8))


def test_a_stream_is_predicted_one_batch_at_a_time():
    model = foldwise.search({"x": np.arange(12.0), "y": np.arange(12.0)}, RIDGE).model
    allocated = []

    def generate_batches():
        for _ in range(20):
            allocated.append(pa.total_allocated_bytes())
            yield pa.record_batch({"x": pa.repeat(1.0, 10_000)})

    gc.collect()
    stream = SingleUseStream(pa.schema({"x": pa.float64()}), generate_batches())
    assert model.predict(stream).shape == (200_000,)
    assert max(allocated) - min(allocated) < 2 * 80_000


def test_a_stream_takes_a_separate_target():
    y = 2 * np.arange(30.0)
    spec = {"space": {}, "pipeline": [{"type": "LinearRegression"}]}
    model = foldwise.search(create_line_stream(), spec, y=y).model
    assert model.columns == ["x", "target"]
    np.testing.assert_allclose(model.predict(create_line_stream()), y, atol=1e-9)
    with pytest.raises(foldwise.InputError, match="has 29 rows, not 30"):
        foldwise.search(create_line_stream(), spec, y=y[1:])


def test_a_stream_reaches_worker_processes():
    spec = {**RIDGE, "target": "x"}
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        remote = foldwise.search(create_line_stream(), spec, executor=executor)
    assert remote.best_score == foldwise.search(create_line_stream(), spec).best_score


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "create_data", [create_line_stream, lambda: pl.DataFrame(create_line_stream())]
)
def test_automl_takes_a_stream(create_data):
    y = np.arange(30) % 2 == 1
    automl = foldwise.AutoML(None, trials=1, estimators=["LogisticRegression"])
    np.testing.assert_array_equal(automl.fit(create_data(), y).predict(create_data()), y)


def fit_lookup_model(data):
    return foldwise.search(
        data, {"target": "y", "task": "regression", "budget": {"trials": 1}}
    ).model


def test_times_match_the_categories_that_a_file_wrote_as_text(tmp_path):
    times = [time(1, 30), time(7, 30, 5), time(20, 0, 0, 250_000)] * 30
    path = to_csv({"at": times, "y": [10, 20, 30] * 30}, tmp_path / "times.csv")
    model = fit_lookup_model(path)
    expected = model.predict(path)
    assert len(set(expected)) == 3
    for table in (
        pa.table({"at": times}),
        pl.DataFrame({"at": times}),
        pd.DataFrame({"at": times}),
    ):
        assert_same_predictions(model.predict(table), expected)


def test_float32_categories_match_after_widening():
    levels = np.float32([0.1, 0.2, 0.3] * 30)
    frame = pd.DataFrame({"dose": pd.Categorical(levels), "y": [10, 20, 30] * 30})
    model = fit_lookup_model(frame)
    expected = model.predict(frame)
    assert len(set(expected)) == 3
    assert_same_predictions(model.predict({"dose": levels.astype(float)}), expected)


def test_a_decimal_comma_learned_in_memory_is_independent_of_other_columns(tmp_path):
    frame = pd.DataFrame(
        {"c": ["1,5", "2,500", "3,25", "4,75"] * 9, "y": [1.5, 2.5, 3.25, 4.75] * 9}
    )
    spec = {"target": "y", "task": "regression", "pipeline": ["LinearRegression"], "space": {}}
    model = foldwise.search(frame, spec).model
    frame[1:2].to_csv(tmp_path / "row.csv", index=False)
    assert model.predict(tmp_path / "row.csv") == pytest.approx([2.5])


def test_periods_in_an_arrow_table_are_refused_by_name():
    frame = pd.DataFrame(
        {"month": pd.period_range("2020-01", periods=40, freq="M"), "y": range(40)}
    )
    with pytest.raises(foldwise.InputError, match="month.*pandas.period"):
        fit_lookup_model(pa.Table.from_pandas(frame))
