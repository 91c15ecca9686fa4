"""Makes the searches whose reports are tested, and opens those reports in headless Chromium."""

import csv
import html
import json
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[2] / "examples"
PENGUINS = EXAMPLES / "data" / "penguins.csv"

SCRIPT = "</script><script>invaded=1</script>"
MARKUP = "<!--<script><img src=x onerror=invaded=1>"
FORMULA = "=1+1"
CONTROLS = "\x1b[2J\x07\x9bbell"


@dataclass
class Run:
    folder: Path
    terminal: str
    seen: dict = field(default_factory=dict)

    @property
    def result(self):
        return json.loads((self.folder / "result.json").read_text())

    @property
    def diagnostics(self):
        page = (self.folder / "report.html").read_text()
        data = re.search(r'type="application/json">(.*?)</script>', page, re.DOTALL)
        return json.loads(data[1])["summary"]["model"]["diagnostics"]

    def table(self, name):
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))


def write_table(path, header, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def search(program, folder, data, spec, *flags):
    spec_path = folder.with_suffix(".json")
    spec_path.write_text(json.dumps(spec))
    command = [program, "search", data, "--spec", spec_path, "--out", folder, *flags]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return Run(folder, done.stdout + done.stderr)


def hostile_search(program, scratch):
    """Its column names, labels, parameter values and errors all look like code."""
    target = MARKUP + CONTROLS
    labels = [FORMULA, SCRIPT + CONTROLS]
    rows = [
        [i % 7 + i % 2, "" if i % 9 == 0 else "ab"[i % 3 % 2], labels[i % 2]] for i in range(60)
    ]
    data = write_table(
        scratch / "hostile.csv", [SCRIPT, "@" + CONTROLS, target], [*rows, [1, "a", ""]]
    )
    fill = {"type": "SimpleImputer", "name": "fill", "strategy": "constant"}
    words = {"type": "Pipeline", "name": "words", "steps": [fill, {"type": "OneHotEncoder"}]}
    branches = [
        {"type": "passthrough", "columns": [SCRIPT]},
        {**words, "columns": ["@" + CONTROLS]},
    ]
    values = [SCRIPT, MARKUP, FORMULA, " \x01-1+1", CONTROLS]
    spec = {
        "target": target,
        "pipeline": [
            {"type": "ColumnTransformer", "name": "by", "transformers": branches},
            {"type": "LogisticRegression"},
        ],
        "space": {
            "by__words__fill__fill_value": values,
            "C": [0.1, 1],
            "class_weight": [None, {FORMULA + SCRIPT + CONTROLS: 2}],
        },
    }
    return search(program, scratch / "hostile", data, spec, "--importance")


def all_searches(program, scratch):
    def run(name, data, spec, *flags):
        return search(program, scratch / name, data, spec, *flags)

    line = write_table(
        scratch / "line.csv",
        ["x", "y", "w"],
        [[i, 3 * i + (i * 7) % 11, 1 + i % 3] for i in range(40)],
    )
    classes = write_table(
        scratch / "classes.csv", ["x", "y"], [[i % 30, f"c{i % 30}"] for i in range(150)]
    )
    svc = json.loads((EXAMPLES / "penguins-svc.json").read_text())
    logistic = {
        "target": "sex",
        "pipeline": [svc["pipeline"][0], {"type": "LogisticRegression"}],
        "space": {"C": [0.01, 1]},
        "scoring": ["roc_auc", "f1"],
        "return_train_score": True,
        "outer_cv": 3,
    }
    many = {
        "target": "y",
        "weight": "w",
        "pipeline": [{"type": "Ridge"}],
        "space": {
            "alpha": {"distribution": "loguniform", "low": 1, "high": 1e5},
            "fit_intercept": [True, False],
        },
        "strategy": {"type": "random"},
        "budget": {"trials": 10_000},
        "cv": 2,
    }
    alone = {"target": "y", "pipeline": [{"type": "KNeighborsClassifier"}], "space": {}}
    inert = {"C": [0.01, 0.1, 10], "cache_size": [100, 200, 300]}
    return {
        "svc": run("svc", PENGUINS, svc, "--importance", "--out-of-fold"),
        "logistic": run("logistic", PENGUINS, logistic, "--importance", "--out-of-fold"),
        "many": run("many", line, many, "--out-of-fold"),
        "alone": run("alone", classes, alone),
        "inert": run("inert", PENGUINS, svc | {"space": inert}),
        "automatic": run("automatic", PENGUINS, {"target": "sex"}, "--trials", "6"),
        "hostile": hostile_search(program, scratch),
    }


def open_reports(runs, scratch):
    """Fills in what each run's page shows at a phone's width, and gives the browser's console."""
    frames = "".join(
        f'<iframe name="{name}" src="{name}/report.html" width="360"></iframe>' for name in runs
    )
    probe = scratch / "probe.html"
    probe.write_text((HERE / "probe.html").read_text() + frames)
    flags = [
        "--headless",
        "--no-sandbox",  # containers run tests as root, where Chromium has no sandbox
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--allow-file-access-from-files",
        "--enable-logging=stderr",
        f"--user-data-dir={scratch / 'profile'}",
    ]
    command = ["chromium", *flags, "--dump-dom", probe.as_uri()]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120)
    console = [line for line in done.stderr.splitlines() if ":CONSOLE" in line]
    output = re.search(r"<pre>(.*)</pre>", done.stdout, re.DOTALL)
    if not output:
        raise RuntimeError("\n".join(console))
    for name, seen in json.loads(html.unescape(output[1])).items():
        runs[name].seen = seen
    return console
