"""What report.html shows in a browser, checked against the run's other files.

Usage: report_test.py PATH_TO_FOLDWISE [unittest's options]
"""

import collections
import math
import re
import sys
import tempfile
import unittest
from pathlib import Path

from runs import FORMULA, MARKUP, PENGUINS, SCRIPT, all_searches, open_reports, search

PROGRAM = sys.argv.pop(1)
SPELLED_CONTROLS = r"\u001b[2J\u0007\u009bbell"
runs = {}
console = []


def setUpModule():
    scratch = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    runs.update(all_searches(PROGRAM, scratch))
    console.extend(open_reports(runs, scratch))


def number(text):
    return float(text.replace("\N{MINUS SIGN}", "-").replace(",", ""))


def column(run, rows, heading):
    return [row[run.seen["headings"].index(heading)] for row in rows]


class EveryPage(unittest.TestCase):
    def test_runs_without_errors_or_requests(self):
        self.assertEqual(console, [])

    def test_has_no_undefined_value_whatever_is_chosen(self):
        for name, run in runs.items():
            self.assertIsNone(run.seen["broken"], name)

    def test_fits_a_phone(self):
        for name, run in runs.items():
            self.assertEqual(run.seen["overflow"], 0, name)

    def test_has_the_cards_that_its_run_supports(self):
        searched = "curve progress"
        paired = f"{searched} heat-map influence"
        binary = "confusion precision-recall"
        expected = {
            "svc": f"{paired} {binary} importance",
            "logistic": f"{searched} outer-folds {binary} calibration importance",
            "many": f"{paired} residuals errors",
            "alone": "confusion",
        }
        for name, cards in expected.items():
            self.assertCountEqual(
                runs[name].seen["cards"], f"verdict trials pipeline {cards}".split(), name
            )


class Verdict(unittest.TestCase):
    def test_puts_the_estimate_beside_the_best_score_and_the_holdout(self):
        seen, result = runs["svc"].seen, runs["svc"].result
        estimate = result["estimate"]
        self.assertEqual(
            seen["measures"],
            {
                "Estimate": f"{estimate['score']:.4f}",
                "Cross-validated": f"{result['best_score']:.4f}",
                "Holdout": f"{result['holdout_score']:.4f}",
            },
        )
        self.assertIn(f"{estimate['low']:.3f} to {estimate['high']:.3f}", seen["cards"]["verdict"])
        self.assertEqual(seen["warnings"], [warning["message"] for warning in result["warnings"]])

    def test_lists_the_outer_folds_and_their_mean(self):
        seen, scores = runs["logistic"].seen, runs["logistic"].result["outer_scores"]
        self.assertEqual(seen["measures"]["Nested"], f"{sum(scores) / 3:.4f}")
        for score in scores:
            self.assertIn(f"{score:.4f}", seen["cards"]["outer-folds"])

    def test_lists_an_ensembles_members_and_the_decisions(self):
        seen, result = runs["automatic"].seen, runs["automatic"].result
        members = [
            [result["trials"][member["trial"]]["estimator"], f"{member['weight']:.0%}"]
            for member in result["ensemble"]["members"]
        ]
        self.assertEqual(seen["members"], members)
        for decision in result["decisions"]:
            self.assertIn(decision["decision"], seen["cards"]["decisions"])


class Trials(unittest.TestCase):
    def test_start_with_the_winner(self):
        run = runs["svc"]
        self.assertEqual(column(run, run.seen["table"], "trial")[0], str(run.result["best_index"]))

    def test_sort_as_numbers_both_ways_across_pages(self):
        run = runs["many"]
        alphas = [trial["params"]["alpha"] for trial in run.result["trials"]]
        rising = sorted(range(len(alphas)), key=alphas.__getitem__)
        up, down = (
            list(map(int, column(run, rows, "trial"))) for rows in run.seen["sorted"]["alpha"]
        )
        self.assertEqual(up, rising[:12])
        self.assertEqual(down, rising[:-13:-1])
        self.assertEqual(column(run, run.seen["next_page"], "trial")[0], "9987")

    def test_show_train_scores_and_further_scorers(self):
        run = runs["logistic"]
        winner = run.result["trials"][run.result["best_index"]]
        shown = [column(run, run.seen["table"], heading)[0] for heading in ("train", "f1")]
        scores = [winner["mean_train_score"], winner["scores"]["f1"]["mean_test_score"]]
        self.assertEqual(shown, [f"{score:.4f}" for score in scores])
        self.assertEqual(run.seen["train_curves"], 1)

    def test_ten_thousand_make_a_small_page(self):
        run = runs["many"]
        self.assertEqual(len(run.result["trials"]), 10_000)
        self.assertLess(run.seen["elements"], 1500)
        self.assertLess((run.folder / "report.html").stat().st_size, 2_000_000)

    def test_each_has_its_cell_in_the_heat_map(self):
        heat, trials = runs["svc"].seen["heat"], runs["svc"].result["trials"]
        self.assertEqual(heat["axes"], ["gamma", "C"])
        self.assertEqual(runs["svc"].seen["chosen"]["gamma"][1], "gamma")
        self.assertEqual(len(heat["cells"]), len(trials))
        for place, title in enumerate(heat["cells"]):
            score, index = re.search(r": (\S+) \(trial (\d+)\)", title).groups()
            trial = trials[int(index)]
            row, col = divmod(place, len(heat["columns"]))
            self.assertEqual(score, f"{trial['mean_test_score']:.4f}")
            for label, name in ((heat["rows"][row], "gamma"), (heat["columns"][col], "C")):
                self.assertAlmostEqual(number(label) / trial["params"]["svc__" + name], 1, 2)

    def test_a_parameter_that_changes_nothing_did_not_matter(self):
        self.assertEqual(dict(runs["inert"].seen["influence"]), {"C": "100%", "cache_size": "0%"})


class Predictions(unittest.TestCase):
    def test_confusion_counts_the_out_of_fold_rows(self):
        run = runs["svc"]
        pairs = collections.Counter(
            (row["target"], row["prediction"]) for row in run.table("out_of_fold.csv")
        )
        labels = run.seen["labels"]
        self.assertEqual(labels, ["female", "male"])
        self.assertEqual(run.seen["confusion"], [str(pairs[a, b]) for a in labels for b in labels])

    def test_confusion_pools_the_classes_beyond_twenty(self):
        seen = runs["alone"].seen
        self.assertEqual(seen["labels"][20:], ["10 more"])
        self.assertEqual(sum(int(cell or 0) for cell in seen["confusion"]), 150)

    def test_curves_follow_their_definitions(self):
        run = runs["logistic"]
        rows = [
            (float(row["proba_female"]), row["target"] == "female")
            for row in run.table("out_of_fold.csv")
        ]

        def share_true(chosen):
            truths = [truth for probability, truth in rows if chosen(probability)]
            return sum(truths) / len(truths)

        precisions = [share_true(lambda p, cut=cut: p >= cut) for cut, truth in rows if truth]
        curve = run.diagnostics["precision_recall"]
        self.assertAlmostEqual(curve["average_precision"], sum(precisions) / len(precisions))
        self.assertEqual(curve["points"][-1], [1, share_true(lambda p: True)])
        bins = run.diagnostics["calibration"]
        self.assertEqual(sum(one["rows"] for one in bins), len(rows))
        for one in bins:
            tenth = int(10 * one["predicted"])
            self.assertAlmostEqual(one["observed"], share_true(lambda p, t=tenth: int(10 * p) == t))

    def test_decision_scores_rank_the_first_class_when_it_is_positive(self):
        self.assertEqual(runs["svc"].result["positive_class"], "female")
        self.assertGreater(runs["svc"].diagnostics["precision_recall"]["average_precision"], 0.9)

    def test_residuals_are_weighted_like_scores(self):
        run = runs["many"]
        rows = run.table("out_of_fold.csv")
        errors = [float(row["target"]) - float(row["prediction"]) for row in rows]
        weights = [1 + int(row["row"]) % 3 for row in rows]
        residuals = run.diagnostics["residuals"]
        self.assertEqual([error for _, error in residuals["points"]], errors)
        self.assertEqual(sum(residuals["counts"]), sum(weights))
        squares = sum(w * e * e for w, e in zip(weights, errors, strict=True))
        self.assertAlmostEqual(residuals["root_mean_square"], math.sqrt(squares / sum(weights)))


class Importance(unittest.TestCase):
    def test_says_which_rows_it_used(self):
        self.assertIn("on 67 holdout rows", runs["svc"].seen["cards"]["importance"])
        self.assertIn("on 333 training rows", runs["logistic"].seen["cards"]["importance"])

    def search(self, **settings):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "run"
        spec = {"target": "sex", "pipeline": [{"type": "HistGradientBoostingClassifier"}]}
        return search(PROGRAM, folder, PENGUINS, {**spec, "space": {}, **settings}, "--importance")

    def test_a_holdout_that_was_fitted_on_is_not_called_one(self):
        run = self.search(holdout={"test_size": 0.2}, refit="all")
        self.assertEqual(run.result["importance"]["on"], "training")

    def test_needs_a_model(self):
        with self.assertRaisesRegex(RuntimeError, "importance: it needs a final model"):
            self.search(refit=False)


class HostileText(unittest.TestCase):
    def test_stays_text_in_the_page(self):
        seen = runs["hostile"].seen
        self.assertFalse(seen["invaded"])
        self.assertEqual(seen["scripts"], 2)
        self.assertNotIn("img", seen["tags"])
        self.assertEqual(seen["title"], "Predicting " + MARKUP + SPELLED_CONTROLS)
        self.assertCountEqual(seen["labels"], [FORMULA, SCRIPT + SPELLED_CONTROLS])
        for card in ("trials", "heat-map", "pipeline", "importance"):
            self.assertIn(SCRIPT, seen["cards"][card], card)
        error = next(t["error"] for t in runs["hostile"].result["trials"] if t["error"])
        self.assertIn(SCRIPT, error)
        self.assertTrue(any(text.startswith(error.split("\x1b")[0]) for text in seen["details"]))

    def test_stays_text_in_the_terminal(self):
        terminal = runs["hostile"].terminal
        self.assertIn(r"\x1b[2J\x07\x9bbell", terminal)
        self.assertNotRegex(terminal, r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")

    def test_stays_text_in_a_spreadsheet(self):
        rows = runs["hostile"].table("cv_results.csv")
        self.assertEqual(len(rows), 20)
        values = {row["param_by__words__fill__fill_value"] for row in rows}
        self.assertLessEqual({SCRIPT, "'" + FORMULA, "' \x01-1+1"}, values)
        for cell in [*rows[0], *(cell for row in rows for cell in row.values())]:
            self.assertNotRegex(cell, r"^[\x00- ]*[=+@-]")


if __name__ == "__main__":
    unittest.main()
