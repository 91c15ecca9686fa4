"""Recomputes, with scikit-learn, the values that the parity tests expect.

python tests/parity/generate.py [FAMILY]...

A FAMILY is a module in cases/, "scorers" or "splitters". The default is all of them.
Run it with scikit-learn 1.9, whose defaults a spec has.
"""

import importlib
import json
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scorers
import splitters
import translate
from case import Case
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import check_scoring
from sklearn.model_selection import ParameterGrid
from tables import all_tables

HERE = Path(__file__).parent
KEPT_BACK = 12
OF_THE_ENGINE = {"scorers": scorers.records, "splitters": splitters.records}
CV = {"type": "KFold", "n_splits": 3, "shuffle": True, "random_state": 0}


def cells(values: Any) -> list[Any]:
    """Row by row, as JSON can hold them."""
    dense = values.toarray() if sparse.issparse(values) else np.asarray(values)
    return [
        None if pd.isna(v) else v if isinstance(v, str) else float(f"{v:.13g}")
        for v in dense.ravel()
    ]


def fit(model: Any, rows: pd.DataFrame, weighted: bool) -> Any:
    extra = {f"{model.steps[-1][0]}__sample_weight": rows["weight"].to_numpy()} if weighted else {}
    return model.fit(features(rows), rows["target"], **extra)


def features(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.drop(columns=["target", "weight"])


def fold_scores(model: Any, case: Case, table: pd.DataFrame) -> list[float]:
    scorer = check_scoring(model, case.scoring)
    scores = []
    for train, test in translate.splitter(CV).split(table):
        fitted, rows = fit(clone(model), table.iloc[train], case.weighted), table.iloc[test]
        extra = {"sample_weight": rows["weight"].to_numpy()} if case.weighted else {}
        scores.append(scorer(fitted, features(rows), rows["target"], **extra))
    return scores


def expect(case: Case) -> dict[str, Any]:
    table = pd.read_csv(HERE / "tables" / f"{case.table}.csv")
    train, rest = table[:-KEPT_BACK], features(table[-KEPT_BACK:])
    model = translate.pipeline(case.pipeline)
    spec: dict[str, Any] = {"target": "target", "pipeline": case.pipeline}
    spec |= {"weight": "weight"} if case.weighted else {"drop": ["weight"]}
    record = {key: getattr(case, key) for key in ("name", "table", "tolerance")} | {"spec": spec}
    if not hasattr(model, "predict"):
        first = model.fit_transform(features(train), train["target"])[:4]
        names = list(model.get_feature_names_out())
        return record | {
            "names": names,
            "first": cells(first),
            "rest": cells(model.transform(rest)),
        }

    spec |= {"space": case.space, "strategy": {"type": "grid"}, "cv": CV}
    spec |= {"scoring": case.scoring} if case.scoring else {}
    record |= {key: getattr(case, key) for key in ("score_tolerance", "sharing_tolerance")}
    record["scores"] = [
        cells(fold_scores(clone(model).set_params(**params), case, table))
        for params in ParameterGrid(translate.grid(case.space))
    ]
    if case.tolerance is not None:
        fit(model, train, case.weighted)
        methods = {"proba": "predict_proba", "decision": "decision_function", "values": "predict"}
        output = next(key for key, method in methods.items() if hasattr(model, method))
        record[output] = cells(getattr(model, methods[output])(rest))
    return record


def write(folder: str, family: str, records: Iterable[dict[str, Any]]) -> None:
    lines = ",\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    (HERE / folder / f"{family}.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


def main() -> None:
    warnings.simplefilter("ignore")
    for name, table in all_tables().items():
        table.to_csv(HERE / "tables" / f"{name}.csv", index=False)
    every = [*OF_THE_ENGINE, *sorted(path.stem for path in (HERE / "cases").glob("*.py"))]
    for family in sys.argv[1:] or every:
        if family in OF_THE_ENGINE:
            write("engine", family, OF_THE_ENGINE[family]())
        else:
            write("expected", family, map(expect, importlib.import_module(f"cases.{family}").CASES))


if __name__ == "__main__":
    main()
