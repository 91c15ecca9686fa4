// A search ends usefully when time, memory or the user cuts it short. A stage that is not stopped
// here would never end, so none of this reads a clock.
#include "tests/engine/stub_plugins.hpp"

namespace foldwise::testing {
namespace {

// Its folds train on 400 of 500 rows, and are quick. A fit on more never ends.
Json endless_refit(std::string_view changes) {
  return with(spec_for("Sleeper", R"({"space": {"most_rows": [400]}})"), changes);
}

Json many_trials(int trials, std::string_view changes = "{}") {
  Json spec = spec_for("Faulty", R"({"strategy": "random", "cv": 2,
    "space": {"level": {"distribution": "uniform", "low": 0, "high": 20}}})");
  spec["budget"]["trials"] = trials;
  return with(spec, changes);
}

Searched cancelled_when(const Json& spec, bool (*due)(const Json& progress), int rows = 500) {
  const auto search = stub_engine().create(counting(rows), spec);
  const fw_callbacks callbacks{
      sizeof(fw_callbacks), static_cast<void*>(&due), [](void* test, const char* progress) {
        return (*static_cast<decltype(&due)>(test))(json(progress)) ? 1 : 0;
      }};
  check(fw_search_run, search.get(), &callbacks);
  return stub_engine().finish(search.get());
}

void expect_partial_model(const Searched& searched) {
  const auto rows = searched.result["refit_rows"].get<double>();
  EXPECT_GE(rows, 20);
  EXPECT_LE(rows, 400);
  EXPECT_EQ(searched.model.predict("x\n1\n"), Numbers{rows});
  EXPECT_EQ(searched.model.describe()["training_row_count"], rows);
  EXPECT_EQ(searched.model.describe()["table_row_count"], 500);
  EXPECT_THAT(warnings_of(searched.result, "partial_refit").at(0), HasSubstr("of 500 rows"));
}

TEST(Ending, ARefitThatOutlastsTheBudgetGivesWayToOneOnFewerRows) {
  expect_partial_model(
      stub_engine().run(counting(500), endless_refit(R"({"budget": {"seconds": 0.5}})")));
}

TEST(Ending, SoDoesOneThatIsCancelled) {
  expect_partial_model(cancelled_when(
      endless_refit("{}"), [](const Json& progress) { return progress["phase"] == "refit"; }));
}

TEST(Ending, ARefitOnTheHoldoutTooThatDoesNotEndLeavesTheFirstModel) {
  const Searched searched = stub_engine().run(counting(500), endless_refit(R"({
    "holdout": 0.2, "refit": "all", "budget": {"seconds": 0.5}})"));
  expect_partial_model(searched);
  EXPECT_EQ(searched.result["refit_rows"], 400);
  EXPECT_TRUE(searched.result["holdout_score"].is_number());
}

TEST(Ending, TheBudgetEndsAnOuterFold) {
  // The folds inside an outer fold train on 200 rows, and the outer fold on 400.
  const Json result = stub_engine().search(counting(500), spec_for("Sleeper", R"({"refit": false,
    "space": {"most_rows": [250]}, "cv": 2, "outer_cv": 5, "budget": {"seconds": 0.5}})"));
  EXPECT_EQ(result["ended"], "seconds");
  EXPECT_THAT(warnings_of(result, "outer_fold_failed").at(0), HasSubstr("5 of 5"));
}

TEST(Ending, TheBudgetEndsTheHoldoutScoreAndTheImportances) {
  const Json spec = spec_for("Sleeper", R"({"space": {"most_predicted": [60]}, "holdout": 0.5,
                                            "budget": {"seconds": 0.5}})");
  const auto [result, model] = stub_engine().run(counting(500), spec, {{"importance", true}});
  EXPECT_EQ(model.predict("x\n1\n"), Numbers{250});
  EXPECT_THAT(warnings_of(result, "holdout_failed").at(0), HasSubstr("no time"));
  EXPECT_EQ(warnings_of(result, "no_importance").size(), 1);
  EXPECT_TRUE(result["importance"].is_null());
}

TEST(Ending, ImportancesThatFailDoNotCostTheModel) {
  // The latest rows, which are held out, have a category that the encoder refuses.
  const std::string table = make_csv("t,c,y", 100, [](int row) {
    return std::to_string(row) +
           (row >= 95      ? ",new,"
            : row % 2 == 0 ? ",a,"
                           : ",b,") +
           std::to_string(row % 2 + 0.5);
  });
  const Json spec = json(R"({"target": "y", "time": "t", "drop": ["t"], "holdout": 0.2, "space": {},
    "pipeline": [{"type": "OneHotEncoder", "handle_unknown": "error"}, "LinearRegression"]})");
  const auto [result, model] = engine().run(table, spec, {{"importance", true}});
  EXPECT_THAT(warnings_of(result, "no_importance").at(0), HasSubstr("new"));
  EXPECT_NEAR(model.predict("c\nb\n").at(0), 1.5, 1e-6);
}

TEST(Ending, APartialModelDoesNotReplaceAWholeOneInTheOutputDirectory) {
  const Scratch scratch;
  const Json options{{"folder", scratch.path()}};
  // The rerun reads its folds from the journal, and has no time for a fit of 500 rows.
  const Json spec = spec_for("Sleeper", R"({"cv": 2, "space": {"seconds_per_row": [0.003]}})");
  const std::string expected = stub_engine().run(counting(500), spec, options).model.bytes();
  const Json result =
      stub_engine()
          .run(counting(500), with(spec, R"({"budget": {"seconds": 0.7}})"), options)
          .result;
  EXPECT_LT(result["refit_rows"], 500);
  EXPECT_EQ(warnings_of(result, "previous_run_kept").size(), 1);
  EXPECT_TRUE(read_file(scratch.path("model.fw")) == expected);
}

TEST(Ending, TheReserveCoversARefitOfQuadraticCost) {
  // A fold takes 0.25 s and the refit 1 s. The budget ends the search.
  const Json result = stub_engine().search(counting(500), json(R"({"target": "y", "cv": 2,
    "pipeline": [{"type": "Sleeper", "seconds_per_row_pair": 4e-6}], "strategy": "random",
    "space": {"tag": {"distribution": "uniform", "low": 0, "high": 1}},
    "budget": {"seconds": 3, "trials": 100}})"));
  EXPECT_EQ(result["ended"], "seconds");
  EXPECT_FALSE(result.contains("refit_rows"));
}

TEST(Ending, RefitAllRefitsEnsembleMembersWithoutAHoldout) {
  // Sleeper predicts its training row count.
  const Json spec = spec_for("Sleeper", R"({"ensemble": true, "space": {"tag": [1, 2]}})");
  EXPECT_NEAR(stub_engine().run(counting(500), spec).model.predict("x\n1\n").at(0), 400, 1e-6);
  const auto [result, model] = stub_engine().run(counting(500), with(spec, R"({"refit": "all"})"));
  EXPECT_TRUE(result.contains("ensemble"));
  EXPECT_NEAR(model.predict("x\n1\n").at(0), 500, 1e-6);
}

TEST(Ending, ACancelledSearchOfVeryManyTrialsListsTheBest) {
  // With 100 folds, 5,607 trials are as much as is written after a cancel.
  const Json result = cancelled_when(
                          many_trials(1'000'000, R"({"cv": 100, "scoring": "neg_mean_squared_error",
                                                      "refit": false, "estimate": false})"),
                          [](const Json& progress) { return progress["trials_done"] > 5700; }, 100)
                          .result;
  const Json& trials = result["trials"];
  EXPECT_EQ(trials.size(), 5607);
  EXPECT_GT(result["trials_left_out"], 0);
  EXPECT_EQ(warnings_of(result, "trials_left_out").size(), 1);
  EXPECT_EQ(trials[result["best_index"].get<size_t>()]["params"], result["best_params"]);
  const Json ranks = each_trial(result, "/rank");
  EXPECT_LE(*std::max_element(ranks.begin(), ranks.end()), 5607);
}

TEST(Ending, TheSummaryIsTheResultWithItsTenBestTrials) {
  const auto search = stub_engine().create(counting(20), many_trials(40));
  Json whole = stub_engine().finish(search.get()).result;
  Json summary = json(obtain_text(fw_search_summary, search.get()));
  ASSERT_EQ(summary["trials"].size(), 10);
  EXPECT_EQ(summary["trials"][summary["best_index"].get<size_t>()]["index"], whole["best_index"]);
  for (Json trial : summary["trials"]) {
    const auto index = trial["index"].get<size_t>();
    trial.erase("index");
    EXPECT_EQ(trial, whole["trials"][index]);
    EXPECT_LE(trial["rank"], 10);
  }
  const auto others = R"({"trials": null, "best_index": null, "trials_left_out": null})";
  EXPECT_EQ(with(summary, others), with(whole, others));
  EXPECT_EQ(summary["trials_left_out"], 30);
}

TEST(Ending, ASearchEndsWhenMemoryHasNoRoomForMoreResults) {
  const Json result = stub_engine().search(
      counting(20), many_trials(1'000'000, R"({"budget": {"memory_mb": 16}})"));
  EXPECT_EQ(result["ended"], "memory");
  EXPECT_EQ(warnings_of(result, "out_of_memory").size(), 1);
  EXPECT_GT(result["trials"].size(), 500);
}

TEST(Ending, TooLittleMemoryForThePredictionsIsSaidAndChangesNoScore) {
  const std::string csv = counting(20'000);
  const Json roomy = stub_engine().search(csv, many_trials(30));
  const Json tight = stub_engine().search(csv, many_trials(30, R"({"budget": {"memory_mb": 16}})"));
  EXPECT_EQ(warnings_of(roomy, "memory_short").size(), 0);
  EXPECT_EQ(warnings_of(tight, "memory_short").size(), 1);
  EXPECT_EQ(timeless(tight)["trials"], timeless(roomy)["trials"]);
}

TEST(Ending, WithoutAnEstimateTheRestOfTheResultIsTheSame) {
  const Json plain = stub_engine().search(counting(20), many_trials(30));
  const Json bare = stub_engine().search(counting(20), many_trials(30, R"({"estimate": false})"));
  EXPECT_TRUE(bare["estimate"].is_null());
  EXPECT_EQ(warnings_of(bare, "no_estimate").size(), 0);
  const auto others = R"({"estimate": null, "warnings": null})";
  EXPECT_EQ(with(timeless(bare), others), with(timeless(plain), others));
}

TEST(Ending, IfThePromotedTrialFailsTheBestOfThoseDroppedWins) {
  // On a quarter of the rows the two tie, so the first is promoted, and then it never ends.
  const auto [result, model] = stub_engine().run(counting(500), spec_for("Sleeper", R"({
    "strategy": "ladder", "space": {"most_rows": [100, 1000]}, "estimate": false,
    "budget": {"trial_seconds": 0.2}, "cv": 2})"));
  EXPECT_EQ(each_trial(result, "/state"), json(R"(["failed", "complete"])"));
  EXPECT_EQ(model.predict("x\n1\n"), Numbers{500});
}

}  // namespace
}  // namespace foldwise::testing
