"""The sixteen tasks on which strategies are compared: test functions and tuning surfaces.

Every task is minimised. Defaults are chosen on DEVELOPMENT and reported on HELD_OUT.
"""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Params = dict[str, Any]
# As in a spec: each name has a list of choices or a distribution.
Branch = dict[str, Any]

SEEDS = 10
TRIALS = 100
DEVELOPMENT = (
    "branin-2 rosenbrock-4 hartmann-6 ackley-12 "
    "svc-phoneme boosting-adult forest-segment mixed-digits"
).split()
HELD_OUT = (
    "camel-2 styblinski-5 levy-10 ellipsoid-20 svr-abalone boosting-housing forest-bike mixed-magic"
).split()


@dataclass
class Task:
    """Several branches are alternatives, told apart by their one choice of "model"."""

    branches: list[Branch]
    loss: Callable[[Params], float]


def branin(x: Array) -> float:
    valley = x[1] - 5.1 * (x[0] / (2 * np.pi)) ** 2 + 5 * x[0] / np.pi - 6
    return float(valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(x[0]) + 10)


def camel(x: Array) -> float:
    a, b = x
    return float((4 - 2.1 * a**2 + a**4 / 3) * a**2 + a * b + 4 * (b**2 - 1) * b**2)


def rosenbrock(x: Array) -> float:
    return float(np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2))


def styblinski(x: Array) -> float:
    return float(np.sum(x**4 - 16 * x**2 + 5 * x) / 2)


def hartmann(x: Array) -> float:
    steepness = np.array(
        [
            [10, 3, 17, 3.5, 1.7, 8],
            [0.05, 10, 17, 0.1, 8, 14],
            [3, 3.5, 1.7, 10, 17, 8],
            [17, 8, 0.05, 10, 0.1, 14],
        ]
    )
    centres = 1e-4 * np.array(
        [
            [1312, 1696, 5569, 124, 8283, 5886],
            [2329, 4135, 8307, 3736, 1004, 9991],
            [2348, 1451, 3522, 2883, 3047, 6650],
            [4047, 8828, 8732, 5743, 1091, 381],
        ]
    )
    return float(-np.dot([1, 1.2, 3, 3.2], np.exp(-np.sum(steepness * (x - centres) ** 2, axis=1))))


def levy(x: Array) -> float:
    w = 1 + (x - 1) / 4
    middle = np.sum((w[:-1] - 1) ** 2 * (1 + 10 * np.sin(np.pi * w[:-1] + 1) ** 2))
    last = (w[-1] - 1) ** 2 * (1 + np.sin(2 * np.pi * w[-1]) ** 2)
    return float(np.sin(np.pi * w[0]) ** 2 + middle + last)


def ackley(x: Array) -> float:
    funnel = 20 - 20 * np.exp(-0.2 * np.sqrt(np.mean(x**2)))
    return float(funnel + np.e - np.exp(np.mean(np.cos(2 * np.pi * x))))


def ellipsoid(x: Array) -> float:
    return float(np.sum(np.arange(1, len(x) + 1) * x**2))


# The function, its usual box, and the most by which it is shifted, as a share of the box. Those
# whose optimum is near the centre move far; the others only so far that it stays inside.
FUNCTIONS: dict[str, tuple[Callable[[Array], float], list[tuple[float, float]], float]] = {
    "branin-2": (branin, [(-5, 10), (0, 15)], 0.1),
    "camel-2": (camel, [(-3, 3), (-2, 2)], 0.3),
    "rosenbrock-4": (rosenbrock, [(-5, 10)] * 4, 0.3),
    "styblinski-5": (styblinski, [(-5, 5)] * 5, 0.1),
    "hartmann-6": (hartmann, [(0, 1)] * 6, 0.1),
    "levy-10": (levy, [(-10, 10)] * 10, 0.3),
    "ackley-12": (ackley, [(-32.768, 32.768)] * 12, 0.3),
    "ellipsoid-20": (ellipsoid, [(-5.12, 5.12)] * 20, 0.3),
}


def shifted_function(name: str) -> Task:
    function, box, reach = FUNCTIONS[name]
    random = np.random.RandomState(len(box))
    shares = random.choice([-1, 1], len(box)) * random.uniform(reach / 2, reach, len(box))
    shift = shares * np.ptp(box, axis=1)
    space = {
        f"x{d:02}": {"distribution": "uniform", "low": float(low), "high": float(high)}
        for d, (low, high) in enumerate(box)
    }
    return Task([space], lambda params: function(np.array([params[x] for x in space]) - shift))


def interpolate(knots: dict[str, list[Any]], table: Array, params: Params) -> float:
    """Reads a response table, linearly in the logarithm of each number between its knots."""
    for name, values in knots.items():
        if isinstance(values[0], str):
            table = table[values.index(params[name])]
            continue
        position = float(np.interp(np.log(params[name]), np.log(values), range(len(values))))
        below = min(int(position), len(values) - 2)
        table = table[below] + (position - below) * (table[below + 1] - table[below])
    return float(table)


def distribution(values: list[Any]) -> Any:
    if isinstance(values[0], str):
        return values
    ends = {"low": values[0], "high": values[-1]}
    if isinstance(values[0], int):
        return {"distribution": "int", "log": True, **ends}
    return {"distribution": "loguniform", **ends}


def tuning_surface(path: Path) -> Task:
    tables = pickle.loads(path.read_bytes())

    def loss(params: Params) -> float:
        knots, table = next(t for t in tables if params.get("model") in t[0].get("model", [None]))
        return interpolate(knots, table, params)

    return Task([{name: distribution(v) for name, v in knots.items()} for knots, _ in tables], loss)


def load(name: str, cache: Path) -> Task:
    return shifted_function(name) if name in FUNCTIONS else tuning_surface(cache / f"{name}.pickle")
