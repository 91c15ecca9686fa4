"""Finds each job's fastest peer, and remembers it in a file."""

import hashlib
import json
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from .job import SECONDS_OF_REPEATS, Answer, Beaten, Job, best_time, given_up_after
from .reading import Read

SECONDS_TO_RESTART_WORKERS = 2


@dataclass(frozen=True)
class Record:
    peer: str
    seconds: float
    answer: Answer
    #: The peer's time for what the command does with files, other than reading the table.
    file_seconds: float = 0


def fastest_peer(job: Job, folder: Path) -> Record:
    """A peer is stopped once it has had time for its repeats and has taken longer than the best."""
    best: Record | None = None
    for name, attempt in job.peers(folder):
        grace = SECONDS_TO_RESTART_WORKERS if attempt.pooled else SECONDS_OF_REPEATS
        with suppress(Beaten):
            with given_up_after(best.seconds / attempt.scale + grace) if best else nullcontext():
                seconds, result = best_time(attempt.work)
            if best and seconds * attempt.scale >= best.seconds:
                continue
            files = attempt.files
            file_seconds = best_time(lambda: files(result))[0] if files else 0  # noqa: B023
            answer = best.answer if best else attempt.answer(result)
            best = Record(name, seconds * attempt.scale, answer, file_seconds)
    if best is None:
        raise ValueError(f"{job} has no peer")
    return best


def jobs_to_time(job: Job) -> list[Job]:
    """The job if it has peers, and the reading that goes beside its command."""
    table = job.table_read()
    reading: list[Job] = [Read(table)] if table and table.content != "counts" else []
    return [job, *reading] if job.has_peers else []


class Records:
    """A file with a line of JSON for each measurement; the last line for a job counts."""

    def __init__(self, path: Path) -> None:
        self._path = path
        lines = path.read_text().splitlines() if path.exists() else []
        self._records = {key: Record(**fields) for key, fields in map(json.loads, lines)}

    @staticmethod
    def _key(job: Job) -> str:
        return hashlib.sha256(repr(job).encode()).hexdigest()[:16]

    def __contains__(self, job: Job) -> bool:
        return self._key(job) in self._records

    def __getitem__(self, job: Job) -> Record:
        return self._records[self._key(job)]

    def __setitem__(self, job: Job, record: Record) -> None:
        self._records[self._key(job)] = record
        with self._path.open("a") as file:
            file.write(json.dumps([self._key(job), asdict(record)]) + "\n")
