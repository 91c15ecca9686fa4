"""An output directory holds one whole run, whichever file system call is killed or fails."""

import itertools
import json
import os
import shutil
import signal
import subprocess

from command import CommandTest

RESULT_FILES = (
    "result.json",
    "model.fw",
    "best_spec.json",
    "cv_results.csv",
    "report.html",
    "out_of_fold.csv",
)
SPEC = {
    "target": "target",
    "pipeline": ["KNeighborsClassifier"],
    "space": {"n_neighbors": [1, 15]},
    "strategy": "grid",
    "cv": 2,
    "estimate": False,
}
USER_FILES = {"notes.txt": b"notes", "model.earlier.fw": b"a model", "model.fw.1.part": b"a part"}


class Atomicity(CommandTest):
    def setUp(self):
        super().setUp()
        (self.here / "spec.json").write_text(json.dumps(SPEC))

    def run_search(self, flags, **faults):
        command = [os.environ["FOLDWISE"], "search", self.data, "--spec", "spec.json"]
        return subprocess.run(
            [*command, "--out", "run", "--quiet", "--threads", "1", *flags],
            cwd=self.here,
            env=os.environ | faults | {"LD_PRELOAD": os.environ["FOLDWISE_FAULT_LIBRARY"]},
            capture_output=True,
            text=True,
            check=False,
        )

    def read_results(self):
        paths = (self.folder / name for name in RESULT_FILES)
        return {path.name: path.read_bytes() for path in paths if path.exists()}

    def assert_new_run(self, results, previous, expected):
        self.assertEqual(results.keys(), expected.keys())
        for name in ("model.fw", "best_spec.json", "out_of_fold.csv"):
            self.assertEqual(results.get(name), expected.get(name), name)
        for name, content in results.items():
            self.assertNotEqual(content, previous.get(name), name)
        self.assertEqual(len(json.loads(results["result.json"])["trials"]), 2)
        self.assertEqual(results["cv_results.csv"].count(b"\n"), 3)
        self.assertIn(b"</html>", results["report.html"])

    def check_every_call(self, flags, kind, *, has_previous_run=True, has_links=True):
        faults = {} if has_links else {"FAULT_NO_LINKS": "1"}
        previous_flags = ["--trials", "1", "--out-of-fold"]
        self.folder.mkdir()
        if has_previous_run:
            self.assertEqual(self.run_search(previous_flags).returncode, 0)
        for name, content in USER_FILES.items():
            (self.folder / name).write_bytes(content)
        previous = self.read_results()
        template = shutil.copytree(self.folder, self.here / "template")
        self.assertEqual(self.run_search(flags, **faults).returncode, 0)
        expected, expected_names = self.read_results(), self.files().keys()

        outcomes = set()
        for index in itertools.count():
            shutil.rmtree(self.folder)
            shutil.copytree(template, self.folder)
            process = self.run_search(flags, FAULT_KIND=kind, FAULT_INDEX=str(index), **faults)
            if "fault injected" not in process.stderr:
                break
            with self.subTest(index=index, stderr=process.stderr):
                self.assertIn(process.returncode, [-signal.SIGKILL] if kind == "kill" else [0, 1])
                if not has_links and "result.json" not in self.read_results():
                    # Even a search that is refused completes the moves.
                    self.assertEqual(self.run_search(["--seed", "99"], **faults).returncode, 2)
                results = self.read_results()
                is_previous = results == previous
                outcomes.add(is_previous)
                if not is_previous:
                    self.assert_new_run(results, previous, expected)
                if kind != "kill" and has_links:
                    self.assertEqual(process.returncode, 1 if is_previous else 0)

                # The journal is that of the visible run, so its command resumes.
                resume_flags = [flag for flag in flags if flag != "--overwrite"]
                if is_previous and "--overwrite" in flags:
                    resume_flags = previous_flags
                resumed = self.run_search(resume_flags, **faults)
                if resumed.returncode == 2 and not has_links:
                    # The kill fell between the commit and the first move.
                    resumed = self.run_search(flags[1:], **faults)
                self.assertEqual(resumed.returncode, 0, resumed.stderr)
                self.assertNotIn("modified", resumed.stderr)
                self.assertFalse(any(path.is_symlink() for path in self.folder.iterdir()))
                files = self.files()
                self.assertEqual({name: files[name] for name in USER_FILES}, USER_FILES)
                if resume_flags is not previous_flags:
                    self.assertEqual(files["model.fw"], expected["model.fw"])
                    self.assertEqual(files.keys(), expected_names)
        self.assertEqual(outcomes, {True, False})

    def test_kill_during_first_run(self):
        self.check_every_call([], "kill", has_previous_run=False)

    def test_kill_during_continuation(self):
        self.check_every_call([], "kill")

    def test_kill_during_overwrite(self):
        self.check_every_call(["--overwrite", "--seed", "1"], "kill")

    def test_kill_during_overwrite_without_links(self):
        self.check_every_call(["--overwrite", "--seed", "1"], "kill", has_links=False)

    def test_io_error_during_overwrite(self):
        self.check_every_call(["--overwrite", "--seed", "1"], "error")

    def test_full_disk_during_continuation(self):
        self.check_every_call([], "full")

    def test_full_disk_during_overwrite(self):
        self.check_every_call(["--overwrite", "--seed", "1"], "full")
