// What a fit is shown, and how often anything is fitted, as the probes record it.
#include "tests/engine/stub_plugins.hpp"

namespace foldwise::testing {
namespace {

// How many times steps, or estimators, were fitted on this many columns.
size_t fits_on(const Sightings& seen, bool is_step, size_t cols) {
  return std::count_if(seen.fits.begin(), seen.fits.end(), [&](const auto& fit) {
    return fit->is_step == is_step && fit->cols == cols;
  });
}

Json branched_search(std::string_view changes) {
  return with(json(R"({"target": "y", "cv": 4, "refit": false, "pipeline": [
      {"type": "ColumnTransformer", "name": "prep", "transformers": [
        {"type": "ProbeStep", "name": "one", "columns": ["a"]},
        {"type": "ProbeStep", "name": "two", "columns": ["b", "c"]}]},
      {"type": "ProbeStep", "name": "both"}, {"type": "ProbeRegressor"}],
    "space": {"prep__one__tag": [1, 2, 3], "prep__two__tag": [1, 2], "tag": [1, 2, 3, 4, 5]}})"),
              changes);
}

void expect_each_fitted_once(const Engine& with_engine, const Json& spec, size_t folds) {
  take_sightings();
  with_engine.search(table_of("a,b,c,y", 24, [](int i) { return Numbers(4, i); }), spec);
  const Sightings seen = take_sightings();
  EXPECT_EQ(fits_on(seen, true, 1), folds * 3);
  EXPECT_EQ(fits_on(seen, true, 2), folds * 2);
  EXPECT_EQ(fits_on(seen, true, 3), folds * 3 * 2);
  EXPECT_EQ(fits_on(seen, false, 3), folds * 3 * 2 * 5);
}

TEST(Sharing, ABatchFitsEachStepAndBranchOncePerFoldWithoutACache) {
  for (const int threads : {1, 4}) {
    expect_each_fitted_once(
        Engine(Json{{"threads", threads}, {"oversubscribe", true}, {"cache_mb", 0}}),
        branched_search("{}"), 4);
  }
}

TEST(Sharing, TheCacheCarriesStepsFromBatchToBatch) {
  expect_each_fitted_once(
      stub_engine(), branched_search(R"({"strategy": {"type": "random", "batch_size": 1}})"), 4);
}

TEST(Sharing, CandidatesThatDifferOnlyInWhatHasNoEffectAreFittedOnce) {
  take_sightings();
  const Json result =
      stub_engine().search(counting(12), json(R"({"target": "y", "cv": 3, "refit": false,
    "pipeline": [{"type": "FeatureUnion", "transformer_list": ["ProbeStep"]}, "ProbeRegressor"],
    "space": {"featureunion__n_jobs": [1, 2]}})"));
  EXPECT_EQ(result["trials"].size(), 2U);
  EXPECT_EQ(take_sightings().fits.size(), 2U * 3);
}

// Each row has a number and a word of its own.
std::string marked_rows(int count) {
  return make_csv("row,word,y", count, [](int i) {
    return std::to_string(i) + ",w" + std::to_string(i) + "," + std::to_string(i % 2);
  });
}

TEST(Leakage, NoScoredRowOrItsStringsReachesTheFitThatScoresIt) {
  for (const char* strategy : {"grid", "ladder"}) {
    Json spec = json(R"({"target": "y", "pipeline": ["ProbeStep", "ProbeClassifier"],
      "space": {"tag": [1, 2]}, "cv": 3, "outer_cv": 2, "holdout": 0.2})");
    spec["strategy"] = strategy;
    take_sightings();
    stub_engine().search(marked_rows(60), spec);
    const Sightings seen = take_sightings();
    const Numbers holdout = seen.predictions.back()->column(0);
    ASSERT_EQ(holdout.size(), 12U);
    for (const auto& fit : seen.fits) {
      EXPECT_TRUE(disjoint(fit->column(0), holdout));
      std::set<std::string> own;
      for (const double row : fit->column(0)) own.insert("w" + std::to_string(std::lround(row)));
      EXPECT_EQ(fit->levels, Texts(own.begin(), own.end()));
    }
    size_t met_holdout = 0;
    for (const auto& scored : seen.predictions) {
      if (scored->is_step) continue;
      EXPECT_TRUE(disjoint(scored->column(0), scored->fitted_on->column(0)));
      met_holdout += disjoint(scored->column(0), holdout) ? 0 : 1;
    }
    EXPECT_EQ(met_holdout, 1U);
  }
}

TEST(Leakage, TheHoldoutsTargetsChangeNeitherTheSearchNorTheModel) {
  const Json spec = json(R"({"target": "y", "holdout": {"test_size": 10, "shuffle": false},
    "pipeline": ["StandardScaler", "Ridge"], "space": {"alpha": [0.1, 10, 1000]}})");
  const auto run = [&](double held) {
    return stub_engine().run(
        table_of("x,y", 50, [&](int i) { return Numbers{1.0 * i, i < 40 ? i % 7 + i : held}; }),
        spec);
  };
  const Searched a = run(45);
  const Searched b = run(-500);
  EXPECT_EQ(timeless(a.result)["trials"], timeless(b.result)["trials"]);
  EXPECT_EQ(a.result["estimate"], b.result["estimate"]);
  EXPECT_TRUE(a.model.bytes() == b.model.bytes());
}

TEST(Leakage, RefitAllAddsTheHoldoutOnlyAfterScoringIt) {
  take_sightings();
  stub_engine().search(marked_rows(40),
                       spec_for("ProbeClassifier", R"({"holdout": 0.25, "refit": "all"})"));
  const Sightings seen = take_sightings();
  EXPECT_EQ(seen.predictions.back()->fitted_on->y.size(), 30U);
  EXPECT_EQ(seen.fits.back()->y.size(), 40U);
}

TEST(Sharing, ALongPathIsCutIntoUnitsWhoseResultsReachTheirOwnTrials) {
  const std::string csv = sample_table("regression");
  const auto path_of = [](int count) {
    Json spec = json(R"({"target": "target", "cv": 2, "strategy": "grid",
      "pipeline": [{"type": "Lasso", "tol": 1e-12}],
      "space": {"copy_X": [true, false], "alpha": []}})");
    for (int i = 0; i < count; ++i) spec["space"]["alpha"].push_back((1 + i * 7 % 200) * 0.01);
    return spec;
  };
  const auto units_of = [&](const Json& spec) {
    const auto search = engine().create(csv, spec);
    return fw_units_count(obtain(fw_units_release, fw_search_take_units, search.get()).get());
  };
  EXPECT_EQ(units_of(path_of(127)), 2);
  EXPECT_EQ(units_of(path_of(200)), 6);
  const Json whole = each_trial(engine().search(csv, path_of(127)), "/mean_test_score");
  const Json cut = each_trial(engine().search(csv, path_of(200)), "/mean_test_score");
  for (size_t i = 0; i < whole.size(); ++i) EXPECT_NEAR(cut[i], whole[i], 1e-6);
}

}  // namespace
}  // namespace foldwise::testing
