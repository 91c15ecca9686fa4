"""Times our side of a row, and judges it against the peer's record."""

from dataclasses import dataclass, field
from pathlib import Path

from .job import Answer, Row, best_time
from .records import Record, Records, fastest_peer, jobs_to_time


@dataclass(frozen=True)
class Timing:
    seconds: float
    peer_seconds: float
    answer: Answer
    refit_seconds: float

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds


@dataclass
class Outcome:
    row: Row
    record: Record
    timings: dict[str, Timing] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)

    def slow(self) -> list[str]:
        """The interfaces that miss the row's target."""
        return [name for name, own in self.timings.items() if own.ratio < self.row.kind.target]

    def wrong(self) -> list[str]:
        """The interfaces whose answer falls short of the peer's."""
        right = self.record.answer
        return [
            name for name, own in self.timings.items() if not self.row.agrees(own.answer, right)
        ]

    def missed(self) -> bool:
        return bool(self.slow() or self.wrong() or self.errors)


def measure(row: Row, interfaces: list[str], records: Records, folder: Path) -> Outcome:
    job = row.job
    record = records[job] if job.has_peers else fastest_peer(job, folder)
    outcome = Outcome(row, record)
    if table := job.table_read():
        table.load()
    for interface in interfaces:
        peer_seconds = record.seconds
        if interface == "command":
            peer_seconds += record.file_seconds
            peer_seconds += sum(records[reading].seconds for reading in jobs_to_time(job)[1:])
        try:
            if attempt := job.ours(interface, folder):
                seconds, result = best_time(attempt.work)
                about = attempt.answer(result), attempt.refit_seconds(result)
                outcome.timings[interface] = Timing(seconds * attempt.scale, peer_seconds, *about)
        except Exception as error:  # One broken row must not cost the others their figures.
            outcome.errors[interface] = f"{type(error).__name__}: {error}"
    return outcome
