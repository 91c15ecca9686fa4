"""Each limit of docs/limits.md gives a clear refusal, under caps on memory and CPU time."""

import gzip
import json
import os
import random
import resource

from command import SANITIZED, TABLES, CommandTest, timeless

CAPS = {resource.RLIMIT_AS: 2 << 30, resource.RLIMIT_CPU: 300 if SANITIZED else 20}
LINEAR = {"pipeline": ["LogisticRegression"], "space": {}}


def alone(kind, **params):
    return {"pipeline": [{"type": kind, **params}], "space": {}}


class Refusals(CommandTest):
    def refuses(self, spec, reason, status=2):
        self.assert_refused(self.start_search(spec, "--threads", "2", caps=CAPS), reason, status)

    def refuses_file(self, content, reason):
        self.data = self.here / "data.csv"
        self.data.write_bytes(content)
        self.refuses(LINEAR, reason)

    def test_json_depth(self):
        self.refuses('{"space":' + "[" * 10**6, "nested more than 64 levels")

    def test_json_keys(self):
        self.refuses({"space": {str(key): 0 for key in range(20_001)}}, "more than 20000 keys")

    def test_json_size(self):
        with open(self.here / "huge.json", "wb") as file:
            file.truncate((256 << 20) + 1)
        process = self.start("search", self.data, "--spec", "huge.json", caps=CAPS)
        self.assert_refused(process, "larger than 256 MB")

    def test_field_length(self):
        self.refuses_file(b"x,target\n1,0\n" + b"a" * (65 << 20) + b",1\n", "64 MiB")

    def test_columns(self):
        self.refuses_file((b"1," * 10**6 + b"1\n") * 2, "at most 1000000 columns")

    def test_gzip_expansion(self):
        self.refuses_file(gzip.compress(b"0" * 10**7) * 1000, "grows by more than 500 times")

    def test_grid_size(self):
        values = list(range(1, 1001))
        space = {"C": values, "max_iter": values, "tol": values}
        self.refuses(LINEAR | {"space": space, "strategy": "grid"}, "past the limit of 1000000")

    def test_splits(self):
        self.data = TABLES / "large_binary.csv"
        self.refuses(LINEAR | {"cv": {"type": "ShuffleSplit", "n_splits": 10**6}}, "too many")

    def test_polynomial_width(self):
        pipeline = [{"type": "PolynomialFeatures", "degree": 50}, "LogisticRegression"]
        self.refuses({"pipeline": pipeline, "space": {}}, "PolynomialFeatures.*columns", 1)

    def test_trees(self):
        self.refuses(alone("RandomForestClassifier", n_estimators=10**12), "n_estimators.*1000000")
        self.refuses(alone("HistGradientBoostingClassifier", max_iter=10**12), "max_iter.*1000000")

    def test_layers(self):
        self.refuses(alone("MLPClassifier", hidden_layer_sizes=[10**9]), "65536")
        huge = alone("MLPClassifier", hidden_layer_sizes=[65536] * 64)
        self.refuses(huge, 'needs at least \\d+ MB of memory, and "memory_mb" allows', 1)
        process = self.start("fit", self.data, "--spec", "spec.json", "--out", "model", caps=CAPS)
        self.assert_refused(process, "needs at least", 1)

    def test_a_huge_iteration_cap_costs_nothing_when_the_fit_converges(self):
        for kind in ("LogisticRegression", "LinearSVC", "SVC"):
            result = self.search(alone(kind, max_iter=2**53), "--threads", "2", caps=CAPS)
            self.assertGreater(result["best_score"], 0.6)


class Memory(CommandTest):
    data = TABLES / "large_regression.csv"

    def expanding(self, *degrees):
        """Degree 7 makes 33 MB of a fold, and degree 12 makes 489 MB."""
        pipeline = [{"type": "PolynomialFeatures", "name": "terms"}, "DummyRegressor"]
        return {"pipeline": pipeline, "space": {"terms__degree": degrees}, "cv": 10}

    def test_a_matrix_that_cannot_fit_fails_only_its_candidate(self):
        trials = self.search(self.expanding(1, 12) | {"budget": {"memory_mb": 100}})["trials"]
        self.assertEqual([trial["state"] for trial in trials], ["complete", "failed"])
        self.assertIn('"memory_mb" allows 100', trials[1]["error"])

    def test_a_narrowed_search_has_the_same_result(self):
        spec = self.expanding(2, 5, 6)
        narrowed = self.search(spec | {"budget": {"memory_mb": 30}})
        self.assertEqual(timeless(narrowed), timeless(self.search(spec)))

    def assert_peak_within(self, memory_mb, spec):
        if SANITIZED:
            self.skipTest("the sanitizer's own memory would count")
        budget = spec.get("budget", {}) | {"memory_mb": memory_mb}
        process = self.start_search(spec | {"budget": budget}, "--out", "run")
        result = json.load(process.stdout)
        self.assertIn("best_score", result)
        peak_kb = os.wait4(process.pid, 0)[2].ru_maxrss
        self.assertLess(peak_kb, memory_mb << 10)
        return result

    def test_the_peak_stays_below_memory_mb(self):
        self.assert_peak_within(128, self.expanding(6, 7))

    def test_it_does_so_with_more_trials_and_predictions_than_it_could_hold(self):
        alphas = {"alpha": {"distribution": "loguniform", "low": 0.01, "high": 100}}
        endless = {"space": alphas, "strategy": "random", "budget": {"trials": 10**9}}
        self.assert_peak_within(64, alone("Ridge") | endless)

    def test_it_does_so_with_more_fold_models_than_it_could_hold(self):
        forests = alone("ExtraTreesRegressor", n_estimators=20)
        self.assert_peak_within(
            96, forests | {"space": {"random_state": list(range(20))}, "ensemble": True}
        )

    def write_documents(self, document_count):
        """Nearly all their word pairs are distinct, so a vocabulary is far larger than the file."""
        rng = random.Random(0)
        words = [f"w{index}" for index in range(5000)]
        rows = (f"{' '.join(rng.choices(words, k=50))},{i % 2}" for i in range(document_count))
        self.data = self.here / "documents.csv"
        self.data.write_text("text,target\n" + "\n".join(rows))

    def test_it_does_so_with_memory_that_no_plugin_declares(self):
        self.write_documents(20_000)
        vectorizer = {"type": "TfidfVectorizer", "ngram_range": [1, 2], "min_df": 2}
        self.assert_peak_within(160, {"pipeline": [vectorizer, "MultinomialNB"], "space": {}})

    def test_a_fit_whose_undeclared_memory_cannot_fit_fails_only_its_candidate(self):
        self.write_documents(20_000)
        pipeline = [{"type": "CountVectorizer", "name": "words"}, "MultinomialNB"]
        spec = {"pipeline": pipeline, "space": {"words__ngram_range": [[1, 1], [1, 4]]}}
        trials = self.assert_peak_within(96, spec)["trials"]
        self.assertEqual([trial["state"] for trial in trials], ["complete", "failed"])
        self.assertIn('"memory_mb" allows 96', trials[1]["error"])

    def test_it_does_so_while_a_large_model_is_saved(self):
        forest = alone("ExtraTreesRegressor", n_estimators=1500) | {"cv": 2}
        self.assertIn("refit_rows", self.assert_peak_within(96, forest))

    def test_a_sparse_matrix_is_not_densified_beyond_the_limit(self):
        self.write_documents(20_000)
        pipeline = ["CountVectorizer", "AdaptiveKernelClassifier"]
        process = self.start_search({"pipeline": pipeline, "space": {}}, "--memory-mb", "200")
        self.assertRegex(
            process.stderr.read(), 'at least \\d+ MB of memory, and "memory_mb" allows'
        )
        self.assertLess(os.wait4(process.pid, 0)[2].ru_maxrss, (2000 if SANITIZED else 200) << 10)
