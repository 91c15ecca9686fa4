"""Writes outcomes as lines for the terminal, and as the table of docs/performance.md."""

import re
from importlib import metadata
from pathlib import Path

from . import causes
from .boosters import CORES
from .job import INTERFACES, Answer, Kind
from .outcome import Outcome

BEGIN, END = "<!-- suite.py: begin -->", "<!-- suite.py: end -->"
PEERS = "scikit-learn scikit-learn-intelex lightgbm xgboost xgboost-cpu optuna pandas pyarrow"


def _digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 9.95 else f"{value:.1f}" if value >= 2 else f"{value:.2f}"


def _time(seconds: float) -> str:
    unit, size = ("s", 1) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)
    return f"{_digits(seconds / size)} {unit}"


def _figures(answer: Answer) -> str:
    return ", ".join(f"{figure:.5g}" for figure in answer)


def _peer(outcome: Outcome) -> str:
    note = outcome.row.job.note()
    return f"{_time(outcome.record.seconds)}, {outcome.record.peer}" + (note and f" ({note})")


def _cell(outcome: Outcome, interface: str) -> str:
    own = outcome.timings.get(interface)
    if own is None:
        return "**failed**" if interface in outcome.errors else ""
    text = f"{_time(own.seconds)}, {_digits(own.ratio)}x"
    return f"**{text}**" if interface in outcome.slow() + outcome.wrong() else text


def _faults(outcome: Outcome) -> list[str]:
    right = _figures(outcome.record.answer)
    return [
        f"{INTERFACES[name]} answers {_figures(outcome.timings[name].answer)} and the peer {right}."
        for name in outcome.wrong()
    ] + [f"{INTERFACES[name]} fails with {error}" for name, error in outcome.errors.items()]


def line(outcome: Outcome) -> str:
    verdict = "WRONG" if _faults(outcome) else "SLOW" if outcome.slow() else "ok"
    cells = [f"{name} {text}" for name in INTERFACES if (text := _cell(outcome, name))]
    head = f"{verdict:5} {outcome.row.name} [{outcome.row.kind.target:g}x]"
    return "\n      ".join([" | ".join([head, _peer(outcome), *cells]), *_faults(outcome)])


def _causes(outcome: Outcome, start_seconds: float) -> set[str]:
    """Where the C API meets the target, the figures themselves say why another interface misses."""
    found, slow = set(_faults(outcome)), outcome.slow()
    if "api" in slow or (slow and "api" not in outcome.timings):
        return found | {causes.of_row(outcome.row.name)}
    for name in slow:
        own = outcome.timings[name]
        excess = own.seconds - own.peer_seconds / outcome.row.kind.target
        if name == "python":
            found.add(causes.REFIT if excess <= own.refit_seconds else causes.PYTHON)
        else:
            found.add(
                causes.START.format(_time(start_seconds))
                if excess <= start_seconds
                else causes.FILES
            )
    return found


def _setting() -> str:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    installed = {
        package.name.lower().replace("_", "-"): package for package in metadata.distributions()
    }
    versions = [f"{name} {installed[name].version}" for name in PEERS.split() if name in installed]
    return f"Measured on {CORES} cores ({', '.join(processor[:1])}), with {', '.join(versions)}."


def markdown(outcomes: list[Outcome], uncovered: list[str], start_seconds: float) -> str:
    losses = [outcome for outcome in outcomes if outcome.missed()]
    met = f"{len(outcomes) - len(losses)} of {len(outcomes)} rows"
    lines = [_setting(), f"{met} meet their target through every interface.", ""]
    if uncovered:
        lines += [f"These have no row: {', '.join(uncovered)}.", ""]
    lines += [f"| Work; table | Fastest peer | {' | '.join(INTERFACES.values())} |"]
    lines += ["| --- | --- |" + " --- |" * len(INTERFACES)]
    for kind in Kind:
        lines += [f"| **{kind.title}: {kind.target:g}x** | |" + " |" * len(INTERFACES)]
        for outcome in (outcome for outcome in outcomes if outcome.row.kind is kind):
            cells = [outcome.row.name, _peer(outcome), *(_cell(outcome, n) for n in INTERFACES)]
            lines += [f"| {' | '.join(cells)} |"]
    by_cause: dict[str, list[str]] = {}
    for outcome in losses:
        for cause in sorted(_causes(outcome, start_seconds)):
            by_cause.setdefault(cause, []).append(outcome.row.name)
    if losses:
        lines += ["", "### Losses", "", "| Rows | Cause |", "| --- | --- |"]
        lines += [f"| {'<br>'.join(names)} | {cause} |" for cause, names in by_cause.items()]
    return "\n".join(lines)


def write(path: Path, table: str) -> None:
    before, rest = path.read_text().split(BEGIN)
    path.write_text(f"{before}{BEGIN}\n{table}\n{END}{rest.split(END)[1]}")
