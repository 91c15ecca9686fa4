"""The foldwise command in a scratch folder, for tests that kill it, starve it or read its files."""

import json
import os
import resource
import sqlite3
import struct
import subprocess
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

TABLES = Path(__file__).parents[1] / "parity" / "tables"
# A sanitizer reserves terabytes of address space, and holds freed memory back.
SANITIZED = bool(os.environ.get("FOLDWISE_SANITIZE"))


def timeless(result):
    """A result without its times, which alone may differ between runs."""
    trials = [trial | {"mean_fit_time": 0, "finished_at": 0} for trial in result["trials"]]
    return result | {"seconds": 0, "trials": trials}


def warning_codes(result):
    return [warning["code"] for warning in result["warnings"]]


class CommandTest(unittest.TestCase):
    data = TABLES / "binary.csv"

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.here = Path(scratch.name)
        self.folder = self.here / "run"

    def start(self, *arguments, caps=None):
        def apply_caps():
            for kind, value in (caps or {}).items():
                if not (SANITIZED and kind == resource.RLIMIT_AS):
                    resource.setrlimit(kind, (value, value))

        process = subprocess.Popen(
            [os.environ["FOLDWISE"], *arguments],
            cwd=self.here,
            preexec_fn=apply_caps,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def start_search(self, spec, *flags, caps=None):
        text = spec if isinstance(spec, str) else json.dumps({"target": "target", **spec})
        (self.here / "spec.json").write_text(text)
        return self.start("search", self.data, "--spec", "spec.json", "--json", *flags, caps=caps)

    def output(self, process):
        out, err = process.communicate()
        self.assertEqual(process.returncode, 0, err)
        return out

    def search(self, spec, *flags, caps=None):
        return json.loads(self.output(self.start_search(spec, *flags, caps=caps)))

    def assert_refused(self, process, reason, status=2):
        out, err = process.communicate()
        self.assertRegex(err, reason)
        self.assertEqual((process.returncode, out), (status, ""), err)

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.folder / "journal.sqlite")) as journal, journal:
            return journal.execute(statement, values).fetchall()

    def recorded_fits(self):
        """How many candidates on folds the journal holds."""
        units = self.sql("SELECT unit FROM units")
        return sum(struct.unpack_from("<IddQ", unit)[3] for (unit,) in units)
