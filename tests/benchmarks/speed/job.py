"""What a row asks of each side, and how a side is timed."""

import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any, ClassVar

from .tables import Table

Json = dict[str, Any]
Answer = list[float]

INTERFACES = {"api": "C API", "command": "Command", "python": "Python"}
MOST_REPEATS = 7
SECONDS_OF_REPEATS = 0.5


@dataclass
class Attempt:
    """One way to do a job. Only `work` is timed; `answer` turns what it gave into figures."""

    work: Callable[[], Any]
    answer: Callable[[Any], Answer]
    #: The job's time over that of `work`.
    scale: float = 1
    #: For a peer: what the command does with files, other than reading the table.
    files: Callable[[Any], object] | None = None
    #: For a peer: whether it runs in worker processes, which an interruption would end.
    pooled: bool = False
    #: For a drop-in: the seconds of scikit-learn's refit, from what the work gave.
    refit_seconds: Callable[[Any], float] = lambda _: 0


class Job(ABC):
    """Jobs are frozen dataclasses, whose repr is the key of their remembered peers' times."""

    #: If not, the one item of `peers` is a run of our own, which is never remembered.
    has_peers: ClassVar[bool] = True

    @abstractmethod
    def peers(self, folder: Path) -> Iterator[tuple[str, Attempt]]:
        """Each peer, at each setting that could be its fastest. The first one is right."""

    @abstractmethod
    def ours(self, interface: str, folder: Path) -> Attempt | None:
        """None if the interface has no such call."""

    def table_read(self) -> Table | None:
        """The table that the command reads, and whose reading is therefore added to the peer."""
        return None

    def note(self) -> str:
        """What the table says beside the peer's name."""
        return ""


class Kind(Enum):
    """The title of a group of rows, and how many times as fast as the peer each must be."""

    SHARING = "Searches that can share work", 5.0
    SEARCH = "Searches that can share little", 2.0
    SINGLE = "Single fits, predictions, scores and files", 1.0
    THREADS = "Two threads against one", 1.7

    def __init__(self, title: str, target: float) -> None:
        self.title, self.target = title, target


@dataclass(frozen=True)
class Row:
    name: str
    kind: Kind
    job: Job
    #: How far below the peer's our figures may be. With None they must be equal to four digits.
    tolerance: float | None = None

    def agrees(self, ours: Answer, theirs: Answer) -> bool:
        pairs = zip(ours, theirs, strict=True)
        if self.tolerance is None:
            return all(abs(a - b) <= 1e-4 * max(1, abs(b)) for a, b in pairs)
        return all(a >= b - self.tolerance for a, b in pairs)


def best_time(work: Callable[[], Any]) -> tuple[float, Any]:
    """The least seconds over repeats, of which long work has one; and what the work gave."""
    times: list[float] = []
    while len(times) < MOST_REPEATS and sum(times) < SECONDS_OF_REPEATS:
        result = None  # Freed before the clock starts.
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


class Beaten(BaseException):
    """Not an Exception, which scikit-learn would record as one failed fit."""


@contextmanager
def given_up_after(seconds: float) -> Iterator[None]:
    def give_up(*_: object) -> None:
        raise Beaten

    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
