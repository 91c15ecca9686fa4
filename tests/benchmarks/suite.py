"""Times every part of Foldwise beside its fastest peer. docs/performance.md explains the rows.

Exits with 1 if a row misses its target or its answer, or if a loaded component has no row.
"""

import argparse
import os
import re
import subprocess
import sys
import warnings
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "capi" / "python"), str(ROOT / "tests" / "parity")]

from speed import page, product  # noqa: E402
from speed.job import INTERFACES, Row, best_time  # noqa: E402
from speed.outcome import measure  # noqa: E402
from speed.records import Records, fastest_peer, jobs_to_time  # noqa: E402
from speed.rows import ROWS  # noqa: E402
from speed.tables import Table  # noqa: E402

import foldwise  # noqa: E402


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", help="regular expressions; a row runs if its name matches any")
    add("-i", "--interface", action="append", choices=INTERFACES, help="all, if none is given")
    add("--build", type=Path, default=ROOT / "build", help="the build folder")
    add("--peers", type=Path, help="the file of peers' times; BUILD/benchmarks/peers.json")
    add("--fresh", action="store_true", help="time the peers even if their times are remembered")
    add("--peers-only", action="store_true", help="time the peers, and not Foldwise")
    add("--list", action="store_true", help="print the rows' names")
    add("--write", action="store_true", help="put the table into docs/performance.md")
    arguments = parser.parse_args()
    if arguments.write and (arguments.patterns or arguments.interface):
        parser.error("--write needs every row and interface")
    return arguments


def time_peers(rows: list[Row], path: Path, fresh: bool, folder: Path) -> None:
    records, done = Records(path), set()
    for row in rows:
        for job in jobs_to_time(row.job):
            if repr(job) not in done and (fresh or job not in records):
                records[job] = record = fastest_peer(job, folder)
                done.add(repr(job))
                if job is row.job:
                    print(f"peer  {row.name} | {record.seconds:.3g} s, {record.peer}", flush=True)


def uncovered() -> list[str]:
    """A row covers every name that is a whole string in its job."""
    return sorted(product.listed() - set(re.findall(r"'(\w+)'", repr([row.job for row in ROWS]))))


def main() -> int:
    arguments = parse_arguments()
    pattern = re.compile("|".join(arguments.patterns), re.IGNORECASE)
    rows = [row for row in ROWS if pattern.search(row.name)]
    if arguments.list or not rows:
        print("\n".join(row.name for row in rows) or "no row matches")
        return 0 if rows else 2
    os.environ["FOLDWISE_LIBRARY"] = str(arguments.build.resolve() / "lib" / "libfoldwise.so")
    os.environ["PYTHONWARNINGS"] = "ignore"  # For the peers' worker processes.
    warnings.simplefilter("ignore")
    folder = arguments.build.resolve() / "benchmarks"
    folder.mkdir(exist_ok=True)
    path = arguments.peers or folder / "peers.json"

    if arguments.peers_only:
        time_peers(rows, path, arguments.fresh, folder)
        return 0
    records = Records(path)
    if arguments.fresh or any(job not in records for r in rows for job in jobs_to_time(r.job)):
        # In another process, since scikit-learn-intelex brings a oneTBB of its own.
        subprocess.run([sys.executable, *sys.argv, "--peers-only"], check=True)
        records = Records(path)

    warnings.simplefilter("error", foldwise.FallbackWarning)
    outcomes = []
    for row in rows:
        outcomes.append(measure(row, arguments.interface or list(INTERFACES), records, folder))
        print(page.line(outcomes[-1]), flush=True)
    if missing := uncovered():
        print(f"no row for: {', '.join(missing)}")
    if arguments.write:
        start_seconds, _ = best_time(partial(product.command, "inspect", Table(5, 5).csv(folder)))
        page.write(ROOT / "docs/performance.md", page.markdown(outcomes, missing, start_seconds))
    return int(bool(missing) or any(outcome.missed() for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())
