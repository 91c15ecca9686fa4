"""A run folder loses no finished work, however the run ends, and never mixes two runs."""

import json
import random
import resource
import signal
import struct
import subprocess
import time

from command import TABLES, CommandTest, timeless, warning_codes

FOREST = {
    "pipeline": ["StandardScaler", {"type": "RandomForestClassifier", "n_estimators": 8}],
    "space": {"min_samples_leaf": [1, 3, 5, 9, 17], "max_features": [1, 3], "max_depth": [3, 9]},
}
SEARCHES = {
    "grid": FOREST,
    "random": FOREST | {"strategy": "random", "budget": {"trials": 15}},
    "bayes": FOREST | {"strategy": "bayes", "budget": {"trials": 14}},
    "halving": FOREST | {"strategy": "halving", "budget": {"trials": 20}},
    "racing": FOREST | {"strategy": {"type": "grid", "racing": True}, "cv": 8},
    "nested": FOREST | {"outer_cv": 2, "cv": 3, "threshold": "tune"},
    "ensemble": FOREST | {"ensemble": True, "scoring": "neg_log_loss"},
}
# One quick candidate, then one that does not end.
ENDLESS = {
    "pipeline": [{"type": "MLPClassifier", "hidden_layer_sizes": [2], "n_iter_no_change": 10**9}],
    "space": [{"max_iter": [1], "alpha": [1]}, {"max_iter": [10**9]}],
    "cv": 2,
}


class Resuming(CommandTest):
    def ending(self, spec):
        result = self.search(spec, "--out", "run")
        return timeless(result), (self.folder / "model.fw").read_bytes(), self.recorded_fits()

    def start_endless(self):
        """Returns once the quick candidate is committed, while every thread is in a long fit."""
        process = self.start_search(ENDLESS, "--out", "run", "--threads", "1")
        journal = self.folder / "journal.sqlite"
        while not journal.exists() or journal.read_bytes().count(b'"max_iter":1') < 2:
            self.assertIsNone(process.poll())
            time.sleep(0.02)
        return process

    def test_any_start_of_the_journal_leads_to_the_unbroken_result_with_no_fit_repeated(self):
        for name, spec in SEARCHES.items():
            with self.subTest(name):
                self.search(spec, "--out", "run", "--overwrite")
                unbroken = self.ending(spec)
                self.assertEqual(unbroken[0], timeless(self.search(spec)))
                [(units,)] = self.sql("SELECT count(*) FROM units")
                for kept in (units - 1, units // 2, 1):
                    self.sql("DELETE FROM units WHERE id > ?", kept)
                    self.assertEqual(self.ending(spec), unbroken)

    def test_killing_at_random_moments_changes_nothing(self):
        self.data = TABLES / "large_binary.csv"
        moments = random.Random(0)
        for name, quick in SEARCHES.items():
            with self.subTest(name):
                forest = {"type": "RandomForestClassifier", "n_estimators": 25}
                spec = quick | {"pipeline": [forest]}
                self.folder = self.here / name
                started = time.monotonic()
                unbroken = timeless(self.search(spec, "--out", "whole", "--overwrite"))
                length = time.monotonic() - started
                for share in (0.1, 0.8, 1):
                    process = self.start_search(spec, "--out", name)
                    try:
                        process.communicate(timeout=moments.uniform(0.5, 1) * share * length)
                    except subprocess.TimeoutExpired:
                        process.kill()
                        process.communicate()
                self.assertEqual(timeless(self.search(spec, "--out", name)), unbroken)
                files = self.files()
                self.assertEqual(files["model.fw"], (self.here / "whole/model.fw").read_bytes())
                self.assertEqual(set(files), {path.name for path in self.here.glob("whole/*")})

    def test_a_larger_budget_fits_only_the_new_members_of_each_chain(self):
        spec = {
            "pipeline": ["KNeighborsClassifier"],
            "space": {"n_neighbors": list(range(1, 41))},
            "strategy": "random",
        }
        self.search(spec, "--out", "run", "--trials", "10")
        continued = self.search(spec, "--out", "run", "--trials", "25")
        self.assertEqual(self.recorded_fits(), 25 * 5)
        self.assertEqual(timeless(continued), timeless(self.search(spec, "--trials", "25")))

    def test_automatic_mode_continues_under_another_budget(self):
        self.search({}, "--out", "run", "--trials", "2")
        first = self.recorded_fits()
        self.search({}, "--out", "run", "--trials", "2", "--seconds", "3600")
        self.search({}, "--out", "run", "--trials", "4")
        self.assertGreater(self.recorded_fits(), first)

    def test_a_candidate_that_ran_out_of_time_is_tried_again_only_under_another_limit(self):
        spec = ENDLESS | {"refit": False}
        for limit, failures in ((0.2, 2), (0.2, 2), (0.25, 4)):
            result = self.search(spec | {"budget": {"trial_seconds": limit}}, "--out", "run")
            self.assertIn(f'"trial_seconds", which is {limit}', result["trials"][1]["error"])
            query = "SELECT count(*) FROM units WHERE instr(unit, CAST('1000000000' AS BLOB))"
            self.assertEqual(self.sql(query), [(failures,)])

    def test_finished_work_is_committed_during_a_long_fit_and_ctrl_c_keeps_the_best(self):
        process = self.start_endless()
        process.send_signal(signal.SIGINT)
        result = json.loads(self.output(process))
        self.assertEqual((result["ended"], result["best_params"]["max_iter"]), ("cancelled", 1))
        self.assertIn("cancelled", warning_codes(result))
        self.assertEqual(self.recorded_fits(), 2)

    def test_a_second_process_is_refused_even_with_overwrite(self):
        first = self.start_endless()
        second = self.start_search(ENDLESS, "--out", "run", "--overwrite")
        self.assert_refused(second, "another search is running in run")
        first.send_signal(signal.SIGINT)
        self.output(first)
        self.assertEqual(self.recorded_fits(), 2)

    def test_another_spec_or_other_data_is_refused_and_nothing_changes(self):
        self.search(FOREST, "--out", "run")
        before = self.files()
        self.assert_refused(self.start_search(FOREST | {"seed": 1}, "--out", "run"), "another spec")
        text = self.data.read_text()
        self.data = self.here / "edited.csv"
        self.data.write_text(text.replace("0.34558", "0.34559"))
        self.assert_refused(self.start_search(FOREST, "--out", "run"), "other data")
        self.assertEqual(self.files(), before)

    def test_a_record_keeps_the_outputs_of_format_1(self):
        """How many values, probabilities and decision scores there are for each row."""
        for table, estimator, more, widths in (
            ("regression", "Ridge", {}, (1, 0, 0)),
            ("binary", "SVC", {}, (1, 0, 1)),
            ("binary", "LogisticRegression", {}, (1, 2, 0)),
            ("binary", "LogisticRegression", {"scoring": "roc_auc"}, (1, 2, 1)),
            ("multiclass", "LogisticRegression", {}, (1, 0, 0)),
            ("multiclass", "LogisticRegression", {"scoring": "neg_log_loss"}, (1, 3, 0)),
            ("multiclass", "LogisticRegression", {"ensemble": True}, (1, 3, 0)),
        ):
            self.data = TABLES / f"{table}.csv"
            self.search(
                {"pipeline": [estimator], "space": {}} | more, "--out", "run", "--overwrite"
            )
            [(record,)] = self.sql("SELECT result FROM units LIMIT 1")
            # One member, no error, one test score and no train score come first.
            rows, _ = struct.unpack_from("<QQ", record, 40)
            found, at = [], 56
            for _ in widths:
                (count,) = struct.unpack_from("<Q", record, at)
                found.append(count // rows)
                at += 8 + 8 * count
            self.assertEqual(tuple(found), widths, (table, estimator, more))

    def test_the_order_of_a_specs_keys_does_not_matter(self):
        self.assertEqual(self.ending(FOREST), self.ending(dict(reversed(FOREST.items()))))

    def test_a_disk_too_full_for_one_result_file_leaves_the_last_ending_whole(self):
        spec = {"pipeline": [{"type": "RandomForestClassifier", "n_estimators": 300}], "space": {}}
        self.search(spec, "--out", "run")
        before = self.files()
        caps = {resource.RLIMIT_FSIZE: len(before["model.fw"]) - 1}
        self.assert_refused(
            self.start_search(spec, "--out", "run", caps=caps), "cannot write run/", 1
        )
        self.assertEqual(self.files(), before)

    def test_a_disk_too_full_for_the_journal_is_an_error_that_more_room_cures(self):
        unbroken = timeless(self.search(FOREST))
        for room in (0, 20_000, 50_000):
            process = self.start_search(FOREST, "--out", "run", caps={resource.RLIMIT_FSIZE: room})
            self.assert_refused(process, "cannot use run/journal.sqlite", 1)
            self.assertLessEqual(set(self.files()), {"journal.sqlite", "journal.sqlite-journal"})
        self.assertEqual(timeless(self.search(FOREST, "--out", "run")), unbroken)
