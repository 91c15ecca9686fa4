"""Times a random search in full, with racing and with halving, and scores each on a holdout.

usage: strategies_pruning.py FOLDWISE DATA SPEC SEED [VARIANT...]

The spec's budget becomes 100 trials. Under one seed, all variants draw the same candidates.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

VARIANTS = {
    "full": {"type": "random"},
    "racing": {"type": "random", "racing": True},
    "halving": {"type": "halving"},
}


def main(program: str, data: str, spec_path: str, seed: str, *names: str) -> None:
    spec = json.loads(Path(spec_path).read_text())
    spec.update(
        budget={"trials": 100}, holdout={"test_size": 0.2, "random_state": 0}, seed=int(seed)
    )
    for name in names or VARIANTS:
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            json.dump({**spec, "strategy": VARIANTS[name]}, file)
            file.flush()
            began = time.perf_counter()
            output = subprocess.check_output(
                [program, "search", data, "--spec", file.name, "--json"]
            )
            seconds = time.perf_counter() - began
        result = json.loads(output)
        scores = f"{result['best_score']:.5f} | {result['holdout_score']:.5f}"
        interval = f"{result['estimate']['low']:.4f} to {result['estimate']['high']:.4f}"
        print(f"| {name} | {seconds:.1f} | {scores} | {interval} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
