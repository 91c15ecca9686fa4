// The estimate, and each warning: given when it applies, and not otherwise.
#include "tests/engine/stub_plugins.hpp"

namespace foldwise::testing {
namespace {

// Two classes in turn. Column j, read as a probability, is right for a share skill[j] of the rows.
std::string guesses(int rows, const Numbers& skill, uint64_t seed = 0) {
  std::string header;
  for (size_t j = 0; j < skill.size(); ++j) header += "p" + std::to_string(j) + ",";
  sdk::Random random(seed);
  return table_of(header + "y", rows, [&](int i) {
    Numbers row;
    for (const double share : skill) row.push_back(random.uniform() < share ? i % 2 : 1 - i % 2);
    row.push_back(i % 2);
    return row;
  });
}

Json best_guess(int rows, const Numbers& skill, std::string_view changes = "{}",
                uint64_t seed = 0) {
  Json spec = spec_for("EchoProba", changes);
  spec["space"]["column"] = {{"distribution", "int"}, {"low", 0}, {"high", skill.size() - 1}};
  return stub_engine().search(guesses(rows, skill, seed), spec);
}

Texts codes_of(const Json& result) {
  Texts codes;
  for (const Json& warning : result["warnings"]) codes.push_back(warning["code"]);
  return codes;
}

TEST(Estimate, RemovesTheLuckOfTheBestOfManyCoinTosses) {
  constexpr int kTables = 30;
  double best = 0;
  double estimated = 0;
  int covered = 0;
  for (int seed = 0; seed < kTables; ++seed) {
    const Json result = best_guess(50, Numbers(60, 0.5), "{}", seed);
    best += result["best_score"].get<double>() / kTables;
    estimated += result["estimate"]["score"].get<double>() / kTables;
    covered += result["estimate"]["low"] <= 0.5 && result["estimate"]["high"] >= 0.5 ? 1 : 0;
  }
  EXPECT_GT(best, 0.63);
  EXPECT_NEAR(estimated, 0.5, 0.025);
  EXPECT_GE(covered, 27);
}

TEST(Estimate, LeavesAClearWinnersScoreAlone) {
  const Json result = best_guess(1000, {0.6, 0.9, 0.7});
  const Json& estimate = result["estimate"];
  EXPECT_NEAR(estimate["score"], result["best_score"], 0.002);
  EXPECT_LT(estimate["low"], 0.9);
  EXPECT_GT(estimate["high"], 0.9);
  EXPECT_LT(estimate["high"].get<double>() - estimate["low"].get<double>(), 0.06);
  EXPECT_EQ(estimate["constant_score"], 0.5);
}

double width_of(const Json& result) {
  return result["estimate"]["high"].get<double>() - result["estimate"]["low"].get<double>();
}

TEST(Estimate, RepeatedFoldsDoNotPassForMoreRows) {
  const double once = width_of(best_guess(100, {0.8}));
  EXPECT_NEAR(width_of(best_guess(100, {0.8}, R"({"cv": "RepeatedKFold"})")), once, 0.1 * once);
}

TEST(Estimate, ResamplesWholeGroupsAndPeriods) {
  // Runs of 40 rows share their error, so there are 12 independent ones.
  const std::string csv = table_of("x,run,y", 480, [](int i) {
    const int run = i / 40;
    return Numbers{0, 1.0 * run, run * 5 % 12 * 1.0};
  });
  const Json spec = spec_for("EchoValue", R"({"scoring": "neg_mean_absolute_error"})");
  const double by_row = width_of(stub_engine().search(csv, spec));
  for (const auto& [role, noun] :
       {std::pair(R"({"group": "run"})", "12 groups"), {R"({"time": "run"})", "10 periods"}}) {
    const Json result = stub_engine().search(csv, with(spec, role));
    EXPECT_THAT(result["estimate"]["method"].dump(), HasSubstr(noun));
    EXPECT_GT(width_of(result), 4 * by_row);
  }
}

TEST(Estimate, AFlawlessScoreOnFewRowsStillHasAnInterval) {
  const Json estimate = best_guess(30, {1})["estimate"];
  EXPECT_EQ(estimate["score"], 1);
  EXPECT_DOUBLE_EQ(estimate["low"], 0.9);
}

TEST(Warnings, ASoundSearchHasNone) {
  EXPECT_EQ(codes_of(best_guess(600, {0.6, 0.9, 0.7}, R"({"holdout": 0.25, "outer_cv": 3})")),
            Texts());
}

TEST(Warnings, NoEstimateWhenThereIsTooLittleToResample) {
  const Json result = best_guess(4, {1}, R"({"cv": 2})");
  EXPECT_EQ(result["estimate"], nullptr);
  EXPECT_EQ(codes_of(result), Texts{"no_estimate"});
}

TEST(Warnings, NoBetterThanAConstant) {
  EXPECT_EQ(codes_of(best_guess(400, {0.5})), Texts{"no_better_than_constant"});
  EXPECT_EQ(codes_of(best_guess(400, {0.7})), Texts());
  // Nine rows in ten are of one class, which the model always predicts.
  const std::string lopsided =
      table_of("p,y", 200, [](int i) { return Numbers{0, i % 10 == 0 ? 1.0 : 0.0}; });
  EXPECT_EQ(codes_of(stub_engine().search(lopsided, spec_for("EchoProba"))),
            Texts{"no_better_than_constant"});
}

TEST(Warnings, CloseRunnersUpUnlessTheyPredictAlike) {
  EXPECT_THAT(warnings_of(best_guess(200, {0.85, 0.85, 0.85, 0.5}), "close_runners_up").at(0),
              HasSubstr("other candidate"));
  EXPECT_EQ(codes_of(best_guess(200, {1, 1, 0.5})), Texts());
}

TEST(Warnings, TooManyCandidatesForTheRows) {
  const Numbers skill(100, 0.7);
  EXPECT_THAT(warnings_of(best_guess(40, skill), "too_many_candidates").at(0),
              HasSubstr("40 rows are too few to choose among 100 candidates"));
  Numbers one_good = skill;
  one_good[50] = 0.95;
  EXPECT_EQ(codes_of(best_guess(200, one_good)), Texts());
}

TEST(Warnings, HoldoutFarBelowCrossValidation) {
  const auto search = [](int last_right) {
    const std::string csv = table_of("p,y", 200, [&](int i) {
      const bool right = i % 10 != 0 && i <= last_right;
      return Numbers{right ? i % 2 * 1.0 : 1.0 - i % 2, i % 2 * 1.0};
    });
    return stub_engine().search(csv, spec_for("EchoProba", R"({"holdout": {"shuffle": false}})"));
  };
  EXPECT_EQ(codes_of(search(175)), Texts{"holdout_far_below"});
  EXPECT_EQ(codes_of(search(196)), Texts());
}

// The targets are 0 to 20, so the best level is 10.
Texts edges_of(const char* estimator, const std::string& space) {
  return warnings_of(stub_engine().search(counting(21), spec_for(estimator, R"({"cv": "LeaveOneOut",
    "scoring": "neg_mean_squared_error", "space": )" + space + "}")),
                     "edge_of_range");
}

TEST(Warnings, TheBestValueAtTheEdgeSaysWhichWayToWiden) {
  EXPECT_EQ(edges_of("Faulty", R"({"level": [3, 1, 2]})"),
            Texts{"The best level, 3, lies at the high end of its range. Widen it to larger "
                  "values."});
  EXPECT_THAT(
      edges_of("Faulty", R"({"level": {"distribution": "uniform", "low": 15, "high": 30}})").at(0),
      HasSubstr("smaller"));
  EXPECT_EQ(edges_of("Faulty", R"({"level": [5, 9, 20]})"), Texts());
  EXPECT_EQ(edges_of("Faulty", R"({"level": [9, 11, 20]})"), Texts()) << "a tie further in";
  EXPECT_EQ(edges_of("Ridge", R"({"alpha": [0, 1, 10]})"), Texts()) << "it can go no lower";
  EXPECT_EQ(edges_of("Ridge", R"({"alpha": [0.1, 1, 10]})").size(), 1U);
}

TEST(Warnings, ASeedHasNoRangeToWiden) {
  for (int first = 1; first < 20; first += 3) {
    Json spec = spec_for("ExtraTreesRegressor", R"({"space": {"n_estimators": [1]}})");
    spec["space"]["random_state"] = {first, first + 1, first + 2};
    EXPECT_EQ(warnings_of(stub_engine().search(counting(30), spec), "edge_of_range"), Texts());
  }
}

TEST(Warnings, AFitThatDidNotConvergeIsCountedOnceAndSaysIfItWon) {
  const auto unconverged = [](const char* changes) {
    return warnings_of(stub_engine().search(counting(21), spec_for("Faulty", changes)),
                       "not_converged");
  };
  EXPECT_EQ(unconverged(R"({"space": [{"level": [10]}, {"fault": ["warning"], "level": [0, 1]}]})"),
            Texts{"Faulty: it gave up (2 of 3 candidates, not the winner)"});
  EXPECT_THAT(unconverged(R"({"space": {"fault": ["warning"]}})").at(0),
              HasSubstr("including the winner"));
  EXPECT_EQ(unconverged("{}"), Texts());
}

TEST(Warnings, DatedRowsWereShuffledUnlessTheFoldsMoveForward) {
  const std::string csv = make_csv("x,day,y", 18, [](int i) {
    return "1,2024-03-" + std::to_string(10 + i) + "," + std::to_string(i);
  });
  const auto dated = [&](const char* changes) {
    return warnings_of(stub_engine().search(csv, spec_for("EchoValue", changes)),
                       "dated_rows_shuffled");
  };
  EXPECT_THAT(dated("{}").at(0), HasSubstr("set \"time\" to \"day\""));
  EXPECT_EQ(dated(R"({"time": "day"})"), Texts());
  EXPECT_EQ(dated(R"({"cv": "TimeSeriesSplit"})"), Texts());
}

TEST(Warnings, FoldsOfASortedTableDisagreeWithTheirPool) {
  const std::string csv = make_csv(
      "x,y", 200, [](int i) { return std::to_string(i) + "," + std::to_string(i + i * 7 % 30); });
  const Json spec = json(R"({"target": "y", "pipeline": ["LinearRegression"], "space": {}})");
  EXPECT_EQ(warnings_of(engine().search(csv, with(spec, R"({"cv": 5})")), "folds_disagree").size(),
            1);
  EXPECT_EQ(warnings_of(engine().search(csv, spec), "folds_disagree"), Texts());
}

TEST(Warnings, DatePartsWithoutADate) {
  const Json spec = json(R"({"target": "y", "pipeline": ["DateParts", "DummyRegressor"]})");
  EXPECT_THAT(engine().fit("x,y\n1,2\n3,5\n", spec).warnings.dump(), HasSubstr("no_date_column"));
  EXPECT_EQ(engine().fit("x,y\n2024-03-01,2\n2024-04-01,5\n", spec).warnings, Json::array());
}

TEST(Warnings, FoldsOnWhichTheScorerHasNoValueAreLeftOut) {
  const std::string csv =
      table_of("p,y", 30, [](int i) { return Numbers(2, i >= 10 ? i % 2 : 0); });
  const Json result = stub_engine().search(csv, spec_for("EchoProba", R"({"scoring": "roc_auc",
    "cv": {"type": "KFold", "n_splits": 3}})"));
  EXPECT_EQ(result["trials"][0]["test_scores"], json("[null, 1, 1]"));
  EXPECT_EQ(result["best_score"], 1);
  EXPECT_THAT(warnings_of(result, "unscored_folds").at(0), HasSubstr("1 of 3 folds"));
}

TEST(Warnings, TimeRanOutBeforeTheGridDid) {
  const Json result = stub_engine().search(counting(20), spec_for("Faulty", R"({
    "space": {"fault": ["none", "hang"]}, "budget": {"seconds": 0.4}})"));
  EXPECT_EQ(result["ended"], "seconds");
  EXPECT_EQ(warnings_of(result, "out_of_time"), Texts{"Time ran out after 1 of 2 trials."});
}

TEST(Warnings, ACancelledSearchKeepsItsBestSoFar) {
  const auto search = stub_engine().create(
      counting(20), spec_for("Faulty", R"({"space": {"fault": ["none", "hang"]}})"));
  const fw_callbacks callbacks{sizeof(fw_callbacks), nullptr, [](void*, const char* progress) {
                                 return json(progress)["trials_done"] == 1 ? 1 : 0;
                               }};
  check(fw_search_run, search.get(), &callbacks);
  const auto [result, model] = stub_engine().finish(search.get());
  EXPECT_EQ(result["ended"], "cancelled");
  EXPECT_EQ(warnings_of(result, "cancelled"), Texts{"The search was cancelled after 1 trial."});
  EXPECT_EQ(model.predict("x\n1\n"), Numbers{0});
}

TEST(Warnings, AnOuterFoldWhoseCandidatesAllFail) {
  // The run's own folds train on 10 rows, and those inside an outer fold on 5.
  const Json result = stub_engine().search(
      counting(20), spec_for("FirstMean", R"({"space": {"n": [8]}, "cv": 2, "outer_cv": 2})"));
  EXPECT_EQ(result["outer_scores"], json("[null, null]"));
  EXPECT_THAT(warnings_of(result, "outer_fold_failed").at(0),
              HasSubstr("above the number of rows"));
}

TEST(Warnings, AHoldoutThatCannotBeScoredDoesNotCostTheSearch) {
  const auto [result, model] = stub_engine().run(
      counting(20) + ",20\n", spec_for("EchoValue", R"({"holdout": {"shuffle": false}})"));
  EXPECT_EQ(result["holdout_score"], nullptr);
  EXPECT_THAT(warnings_of(result, "holdout_failed").at(0), HasSubstr("missing values"));
  EXPECT_EQ(model.predict("x\n3\n"), Numbers{3});
}

TEST(Racing, DropsOnlyCandidatesThatAreClearlyBehind) {
  const Json result =
      best_guess(1000, {0.55, 0.85, 0.6, 0.85}, R"({"strategy": {"racing": true}})");
  EXPECT_EQ(each_trial(result, "/state"), json(R"(["pruned", "complete", "pruned", "complete"])"));
  EXPECT_EQ(result["trials"][0]["test_scores"][1], nullptr);
  EXPECT_EQ(result["best_score"], best_guess(1000, {0.55, 0.85, 0.6, 0.85})["best_score"]);
}

}  // namespace
}  // namespace foldwise::testing
