"""A search strategy applied to any objective, by asking and telling."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ._library import (
    Handle,
    Json,
    PathLike,
    call,
    engine,
    fetch_json,
    plugin_paths,
    read_spec,
    to_json,
)


@dataclass(frozen=True)
class Trial:
    number: int
    params: Json
    #: The share of the full effort to spend. It is below 1 only under halving and hyperband.
    fraction: float


class Study:
    """The spec's keys are space, strategy, direction, seed and budget. For one thread at a time."""

    def __init__(
        self, spec: Mapping[str, Any] | PathLike, *, plugins: Iterable[PathLike] = ()
    ) -> None:
        owner = engine(plugin_paths(plugins))
        self._handle = Handle("study", "fw_study_create", owner, to_json(read_spec(spec)))

    def ask(self) -> Trial | None:
        """The next trial; None if there is none until more is told, or none at all."""
        asked = fetch_json("fw_study_ask", self._handle)
        return Trial(asked["number"], asked["params"], asked["fraction"]) if asked else None

    def tell(self, trial: Trial, value: float) -> None:
        """A value that is not finite fails the trial, and the study goes on."""
        call("fw_study_tell", self._handle, trial.number, float(value))

    @property
    def best_params(self) -> Json | None:
        return self._result("best_params")  # type: ignore[no-any-return]

    @property
    def best_value(self) -> float | None:
        return self._result("best_value")  # type: ignore[no-any-return]

    @property
    def trials(self) -> list[Json]:
        return list(self._result("trials"))

    def _result(self, key: str) -> Any:
        return fetch_json("fw_study_result", self._handle)[key]
