"""Which files of an output directory a later search replaces, and which it preserves."""

import json
import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

from command import TABLES, CommandTest, timeless, warning_codes

MANIFEST = ".foldwise-manifest.json"
# Each trial scores higher than the one before.
NEIGHBORS = {
    "pipeline": ["KNeighborsClassifier"],
    "space": {"n_neighbors": [1, 3, 15]},
    "strategy": "grid",
    "scoring": "neg_log_loss",
}
FAILING = {"pipeline": [{"type": "KNeighborsClassifier", "n_neighbors": 5000}], "space": {}}
# The second trial does not end.
ENDLESS = {
    "pipeline": [{"type": "MLPClassifier", "hidden_layer_sizes": [2], "n_iter_no_change": 10**9}],
    "space": [{"max_iter": [1], "alpha": [1]}, {"max_iter": [10**9]}],
    "strategy": "grid",
    "cv": 2,
}


class OutputDirectoryTest(CommandTest):
    def save_search(self, spec, *flags):
        return self.search(spec, "--out", "run", *flags)

    def read_results(self):
        return {name: content for name, content in self.files().items() if ".sqlite" not in name}

    def interrupt_overwrite(self, signal_number):
        """Sends the signal after the first trial of ENDLESS is committed."""
        process = self.start_search(ENDLESS, "--out", "run", "--overwrite", "--threads", "1")
        journal = self.folder / ".foldwise-pending.sqlite"
        while not journal.exists() or journal.read_bytes().count(b'"max_iter":1') < 2:
            self.assertIsNone(process.poll())
            time.sleep(0.02)
        process.send_signal(signal_number)
        return process.communicate()[0]


class Overwrite(OutputDirectoryTest):
    def test_failed_search_changes_nothing(self):
        self.save_search(NEIGHBORS)
        expected = self.files()
        process = self.start_search(FAILING, "--out", "run", "--overwrite")
        self.assert_refused(process, "every candidate failed", 1)
        self.assertEqual(self.files(), expected)

    def test_timeout_keeps_the_best_spec_that_it_was_given(self):
        self.save_search(NEIGHBORS)
        expected = self.files()
        flags = ["--spec", "run/best_spec.json", "--out", "run", "--overwrite", "--seconds", "1e-6"]
        self.assert_refused(self.start("search", self.data, *flags), "ended before any trial", 1)
        self.assertLessEqual(expected.items(), self.files().items())

    def test_cancelled_search_is_saved_and_the_previous_run_is_renamed(self):
        self.save_search(NEIGHBORS)
        previous = self.files()
        result = json.loads(self.interrupt_overwrite(signal.SIGINT))
        self.assertIn("previous_files_renamed", warning_codes(result))
        files = self.files()
        self.assertEqual(json.loads(files["result.json"]), result)
        for name in previous.keys() - {MANIFEST}:
            self.assertEqual(files[name.replace(".", ".earlier.")], previous[name])

    def test_cancelled_search_preserves_a_previous_run_that_was_cancelled_too(self):
        self.save_search(NEIGHBORS)
        self.interrupt_overwrite(signal.SIGINT)
        expected = self.files()["result.json"]
        self.interrupt_overwrite(signal.SIGINT)
        self.assertEqual(self.files()["result.earlier2.json"], expected)

    def test_killed_search_resumes_without_the_flag_and_loses_nothing(self):
        self.save_search(NEIGHBORS)
        previous = self.files()
        self.interrupt_overwrite(signal.SIGKILL)
        self.assertLessEqual(previous.items(), self.files().items())
        self.assert_refused(self.start_search(FAILING, "--out", "run"), "another spec")
        result = self.save_search(ENDLESS, "--trials", "1")
        self.assertEqual(result["best_params"]["max_iter"], 1)
        self.assertEqual(self.recorded_fits(), 2)
        self.assertEqual(self.files()["model.earlier.fw"], previous["model.fw"])

    def test_killed_search_of_the_same_spec_adds_its_trials_to_the_journal(self):
        self.save_search(ENDLESS, "--trials", "1")
        self.interrupt_overwrite(signal.SIGKILL)
        self.save_search(ENDLESS, "--trials", "1")
        self.assertEqual(self.recorded_fits(), 4)
        self.assertNotIn(".foldwise-pending.sqlite", self.files())

    def test_it_removes_the_previous_run_including_edits(self):
        self.save_search(NEIGHBORS, "--out-of-fold")
        (self.folder / "best_spec.json").write_text("edited")
        self.save_search(NEIGHBORS | {"refit": False}, "--overwrite", "--trials", "1")
        expected = {"result.json", "best_spec.json", "cv_results.csv", "report.html", MANIFEST}
        self.assertEqual(self.read_results().keys(), expected)
        self.assertEqual(json.loads(self.files()["best_spec.json"])["space"], {})

    def test_it_loses_no_file_that_no_search_wrote(self):
        self.folder.mkdir()
        names = ("report.html", "out_of_fold.csv", "model.earlier.fw", "model.fw.7.part")
        for name in names:
            (self.folder / name).write_text(name)
        for _ in range(2):
            self.save_search(NEIGHBORS, "--overwrite")
        for name in names:
            path = self.folder / name.replace("report", "report.earlier")
            self.assertEqual(path.read_text(), name)

    def test_it_replaces_a_symbolic_link_and_not_its_target(self):
        self.save_search(NEIGHBORS, "--trials", "1")
        target = (self.folder / "model.fw").rename(self.here / "deployed.fw")
        expected = target.read_bytes()
        (self.folder / "model.fw").symlink_to("../deployed.fw")
        self.save_search(NEIGHBORS, "--overwrite")
        self.assertEqual(target.read_bytes(), expected)
        self.assertNotEqual(self.files()["model.fw"], expected)


class Rerun(OutputDirectoryTest):
    def test_smaller_budget_keeps_the_previous_run(self):
        for spec, trial_count in ((NEIGHBORS, "3"), ({}, "4")):
            self.save_search(spec, "--trials", trial_count, "--overwrite")
            expected = self.read_results()
            for flags in ([], ["--seconds", "3600"]):
                result = self.save_search(spec, "--trials", "1", *flags)
                self.assertIn("previous_run_kept", warning_codes(result))
                self.assertEqual(self.read_results(), expected)

    def test_smaller_budget_preserves_the_results_of_a_model_that_was_moved(self):
        self.save_search(NEIGHBORS)
        (self.folder / "model.fw").rename(self.here / "deployed.fw")
        previous = self.read_results()
        result = self.save_search(NEIGHBORS, "--trials", "1")
        self.assertIn("previous_files_renamed", warning_codes(result))
        for name in previous.keys() - {MANIFEST}:
            self.assertEqual(self.files()[name.replace(".", ".earlier.")], previous[name])

    def test_command_does_not_claim_to_have_saved_a_run_that_it_discarded(self):
        self.save_search(NEIGHBORS)
        flags = ["--spec", "spec.json", "--out", "run", "--trials", "1"]
        output = self.output(self.start("search", self.data, *flags))
        self.assertEqual(output.splitlines()[-1], "Kept the previous run in run")

    def test_larger_budget_replaces_every_file_including_out_of_fold(self):
        self.save_search(NEIGHBORS, "--trials", "1", "--out-of-fold")
        previous = self.read_results()
        result = self.save_search(NEIGHBORS)
        results = self.read_results()
        self.assertEqual(json.loads(results["result.json"]), result)
        self.assertEqual(results.keys(), previous.keys())
        self.assertFalse(results.items() & previous.items())

    def test_deleted_model_is_written_again(self):
        self.save_search(NEIGHBORS)
        (self.folder / "model.fw").unlink()
        self.save_search(NEIGHBORS, "--trials", "1")
        self.assertIn("model.fw", self.files())

    def test_edited_and_added_files_stay_in_place(self):
        self.save_search(NEIGHBORS, "--trials", "1")
        names = ("best_spec.json", "best_spec.new.json", "out_of_fold.csv", "model.earlier.fw")
        for name in names:
            (self.folder / name).write_text(name)
        for trial_count, best_value in (("2", 3), ("3", 15)):
            result = self.save_search(NEIGHBORS, "--trials", trial_count)
            self.assertIn("modified_file_kept", warning_codes(result))
            files = self.files()
            self.assertEqual([files[name].decode() for name in names], list(names))
            [step] = json.loads(files["best_spec.new2.json"])["pipeline"]
            self.assertEqual(step["n_neighbors"], best_value)

    def test_directory_without_a_manifest_continues_and_loses_nothing(self):
        """Version 1.0.0 wrote none."""
        self.save_search(NEIGHBORS, "--trials", "2")
        (self.folder / MANIFEST).unlink()
        (self.folder / "best_spec.json").write_text("edited")
        (self.folder / "model.earlier.fw").write_text("an older model")
        previous = self.read_results()
        self.save_search(NEIGHBORS, "--trials", "1")
        self.assertEqual(self.read_results(), previous)
        result = self.save_search(NEIGHBORS)
        files = self.files()
        self.assertEqual(json.loads(files["result.json"]), result)
        self.assertEqual(self.recorded_fits(), 3 * 5)
        self.assertEqual(files["model.earlier.fw"], previous.pop("model.earlier.fw"))
        for name, content in previous.items():
            self.assertEqual(files[name.replace(".", ".earlier2.")], content)

    def test_manifest_cannot_name_a_file_that_is_not_a_result(self):
        self.save_search(NEIGHBORS)
        manifest = json.loads((self.folder / MANIFEST).read_text())
        paths = {name: self.folder / name for name in ("../model.fw", "notes.txt")}
        for name, path in paths.items():
            path.write_text("text")
            manifest["files"][name] = ""
        (self.folder / MANIFEST).write_text(json.dumps(manifest))
        self.save_search(NEIGHBORS, "--overwrite")
        self.assertTrue(all(path.exists() for path in paths.values()))


class Location(OutputDirectoryTest):
    def test_directory_keeps_its_inode_as_working_directory_or_link_target(self):
        self.folder.mkdir()
        (self.here / "link").symlink_to("run")
        for argument, directory in ((".", self.here), ("link", self.folder)):
            inode = directory.stat().st_ino
            for seed in ("1", "2"):
                result = self.search(NEIGHBORS, "--out", argument, "--overwrite", "--seed", seed)
                self.assertEqual(json.loads((directory / "result.json").read_text()), result)
            self.assertEqual(directory.stat().st_ino, inode)
        self.assertTrue((self.here / "link").is_symlink())

    def test_directory_may_be_a_mount_point(self):
        self.folder.mkdir()
        (self.here / "spec.json").write_text(json.dumps(NEIGHBORS | {"target": "target"}))
        script = """mount -t tmpfs tmpfs run || exit; echo mounted
            for seed in 1 2; do "$0" search "$1" --spec spec.json --out run --overwrite --seed $seed
            done >/dev/null && cat run/best_spec.json"""
        command = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", script]
        process = subprocess.run(
            [*command, os.environ["FOLDWISE"], self.data],
            cwd=self.here,
            capture_output=True,
            text=True,
            check=False,
        )
        if not process.stdout.startswith("mounted"):
            self.skipTest("this process cannot create a mount namespace")
        self.assertEqual(process.returncode, 0, process.stderr)
        self.assertEqual(json.loads(process.stdout.removeprefix("mounted"))["seed"], 2)


class Journal(OutputDirectoryTest):
    def test_search_waits_for_a_reader(self):
        self.save_search(NEIGHBORS, "--trials", "1")
        with closing(sqlite3.connect(self.folder / "journal.sqlite")) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT count(*) FROM units").fetchall()
            process = self.start_search(NEIGHBORS, "--out", "run")
            with self.assertRaises(subprocess.TimeoutExpired):
                process.wait(1)
        self.output(process)
        self.assertEqual(self.recorded_fits(), 3 * 5)

    def test_large_result_is_split_into_rows_that_resume(self):
        self.data = self.here / "data.csv"
        lines = (f"{row % 997},{row % 10}\n" for row in range(20_000))
        self.data.write_text("x,target\n" + "".join(lines))
        # One unit, of 30 members with 0.9 MB of predictions each.
        spec = {
            "pipeline": ["DecisionTreeClassifier"],
            "space": {"max_depth": list(range(1, 31))},
            "task": "classification",
            "cv": {"type": "ShuffleSplit", "n_splits": 1, "test_size": 0.5},
            "scoring": "neg_log_loss",
            "estimate": False,
        }
        expected = timeless(self.save_search(spec))
        sizes = [size for (size,) in self.sql("SELECT length(result) FROM units")]
        self.assertGreater(sum(sizes), 24 << 20)
        self.assertLess(max(sizes), 17 << 20)
        self.assertEqual(timeless(self.save_search(spec)), expected)
        self.assertEqual(self.recorded_fits(), 30)


class FinalModel(OutputDirectoryTest):
    def test_show_states_the_training_row_count(self):
        row_count = len((TABLES / "binary.csv").read_text().splitlines()) - 1
        result = self.save_search(NEIGHBORS | {"holdout": 0.25})
        output = self.output(self.start("show", "run"))
        self.assertRegex(output, f"Fitted on +{result['rows']} of {row_count} rows")

    def test_missing_model_is_a_failure_that_keeps_the_previous_run(self):
        self.data = self.here / "data.csv"
        self.data.write_text("x,y\n" + "".join(f"{row},{row}\n" for row in range(20)))
        # The folds train on 16 rows. A refit needs all 20, and does not end.
        spec = {"target": "y", "pipeline": [{"type": "Sleeper", "most_rows": 16}], "space": {}}
        (self.here / "endless.json").write_text(json.dumps(spec))
        self.save_search({"target": "y", "pipeline": ["Ridge"], "space": {}})
        expected = self.read_results()
        flags = ["--spec", "endless.json", "--plugin", os.environ["FOLDWISE_STUBS"], "--overwrite"]
        for directory in ("new", "run"):
            process = self.start("search", self.data, *flags, "--seconds", "1", "--out", directory)
            output, errors = process.communicate()
            self.assertEqual(process.returncode, 1)
            self.assertIn("error: the search produced no model", errors)
            self.assertNotIn("Saved in", output)
        self.assertTrue((self.here / "new" / "best_spec.json").exists())
        self.assertEqual(self.read_results(), expected)
