// What every strategy must do, in studies and in pipeline searches.
#include <set>

#include "tests/plugins/strategies/study.hpp"
#include "tests/support/probe.hpp"

namespace foldwise::testing::conformance {

// Finite, so that a grid can search it too: 100 * 5 * (1 + 3 + 3 * 4) points.
constexpr const char* kMixedSpace = R"({
  "count": {"distribution": "int", "low": 1, "high": 100, "log": true},
  "share": {"distribution": "uniform", "low": 0.1, "high": 0.5, "step": 0.1},
  "kernel": ["linear", "rbf", "poly"],
  "gamma": {"distribution": "choice", "values": [1, 0.01, 0.1],
            "when": {"kernel": ["rbf", "poly"]}},
  "degree": {"distribution": "int", "low": 2, "high": 5, "when": {"kernel": ["poly"]}}})";

// Every strategy, and the variants that take another path through one.
std::vector<std::string> every_strategy() {
  std::vector<std::string> strategies{R"({"type": "halving", "proposals": "bayes"})",
                                      R"({"type": "hyperband", "proposals": "bayes"})"};
  for (const char* type :
       {"grid", "random", "gp", "tpe", "bayes", "halving", "hyperband", "frugal"}) {
    strategies.push_back(Json{{"type", type}}.dump());
  }
  return strategies;
}

class EveryStrategy : public ::testing::TestWithParam<std::string> {
 protected:
  static Json strategy() { return json(GetParam()); }
  static Json mixed_study(int seed = 0) { return study_spec(strategy(), kMixedSpace, 40, seed); }

  static Json neighbours_search() {
    Json spec = json(R"({"target": "target", "drop": ["weight"], "budget": {"trials": 20},
      "pipeline": [{"type": "KNeighborsClassifier"}],
      "space": {"n_neighbors": {"distribution": "int", "low": 1, "high": 15},
                "weights": ["uniform", "distance"], "p": [1, 2, 3]}})");
    spec["strategy"] = strategy();
    return spec;
  }

  static size_t distinct_params(const Json& trials) {
    std::set<std::string> seen;
    for (const Json& trial : trials) seen.insert(trial["params"].dump());
    return seen.size();
  }
};

TEST_P(EveryStrategy, SpendsItsBudgetOnDistinctCandidatesInsideTheSpace) {
  Study study(mixed_study());
  study.run(cone);
  const Json trials = study.result()["trials"];
  EXPECT_EQ(trials.size(), 40);
  EXPECT_EQ(distinct_params(trials), 40);
  for (const Json& trial : trials) {
    const Json& params = trial["params"];
    EXPECT_TRUE(params["count"].is_number_integer() && params["count"] >= 1 &&
                params["count"] <= 100);
    EXPECT_THAT(params["share"].get<double>(), ::testing::AnyOf(0.1, 0.2, 0.3, 0.4, 0.5));
    EXPECT_EQ(params.contains("gamma"), params["kernel"] != "linear");
    EXPECT_EQ(params.contains("degree"), params["kernel"] == "poly");
  }
}

TEST_P(EveryStrategy, FollowsFromItsSeed) {
  const std::vector<Json> trials = Study(mixed_study(1)).run(cone);
  EXPECT_EQ(trials, Study(mixed_study(1)).run(cone));
  EXPECT_EQ(trials == Study(mixed_study(2)).run(cone), strategy()["type"] == "grid");
}

TEST_P(EveryStrategy, MaximisesAsItMinimises) {
  Study maximising(with(mixed_study(), R"({"direction": "maximize"})"));
  EXPECT_EQ(maximising.run([](const Json& params) { return -cone(params); }),
            Study(mixed_study()).run(cone));
}

TEST_P(EveryStrategy, TriesFirstGuessesFirst) {
  const Json guess = json(R"({"count": 7, "kernel": "linear", "share": 0.4})");
  Json spec = mixed_study();
  spec["strategy"]["initial"].push_back(guess);
  Study study(spec);
  EXPECT_EQ(study.run(cone).front()["params"], guess);
  EXPECT_EQ(distinct_params(study.result()["trials"]), 40);
}

TEST_P(EveryStrategy, TakesResultsLateAndOutOfOrderAndEndsOnTheWholeResource) {
  for (const size_t at_once : {7, 100}) {
    Study study(mixed_study());
    EXPECT_EQ(study.run(cone, at_once).back()["fraction"], 1);
    EXPECT_EQ(distinct_params(study.result()["trials"]), 40);
  }
}

TEST_P(EveryStrategy, FinishesOnConstantExtremeOrFailedResults) {
  const std::vector<std::vector<double>> cycles{
      {1.0}, {NAN}, {1, NAN}, {1.7e308, -1.7e308, 0, INFINITY}, {0, 5e-324, 1e-300, 1e300}};
  for (const std::vector<double>& cycle : cycles) {
    Study study(mixed_study());
    size_t told = 0;
    study.run([&](const Json&) { return cycle[told++ % cycle.size()]; });
    EXPECT_EQ(distinct_params(study.result()["trials"]), 40) << cycle.back();
  }
}

TEST_P(EveryStrategy, ExhaustsASmallSpaceAndFindsItsBest) {
  const std::vector<std::tuple<const char*, size_t, double>> spaces{
      {"{}", 1, 0},
      {R"({"x": [1.3]})", 1, 1},
      {R"([{"x": [1, 2], "y": ["a", "b"]}, {"z": [0.3, 4, 5]}])", 7, 0},
      {R"({"x": {"distribution": "int", "low": 1, "high": 60, "log": true}})", 60, 0.7}};
  for (const auto& [space, size, least] : spaces) {
    Study study(study_spec(strategy(), space, 100));
    study.run(cone);
    EXPECT_EQ(study.result()["trials"].size(), size) << space;
    EXPECT_NEAR(study.result()["best_value"].get<double>(), least, 1e-12) << space;
  }
}

TEST_P(EveryStrategy, FitsSixCandidatesOnceEachAndSaysThatTheSpaceIsExhausted) {
  Json spec = json(R"({"target": "target", "pipeline": [{"type": "ProbeClassifier"}], "cv": 3,
    "space": {"tag": [1, 2, 3, 4, 5, 6]}, "budget": {"trials": 50}, "refit": false})");
  spec["strategy"] = strategy();
  take_sightings();
  const Json result = engine().search(sample_table("binary"), spec);
  EXPECT_EQ(result["trials"].size(), 6);
  EXPECT_EQ(distinct_params(result["trials"]), 6);
  EXPECT_THAT(warnings_of(result, "space_exhausted"), ::testing::SizeIs(1));
  // Those that start on a third of the rows fit two of the candidates again, on all.
  const bool promotes = strategy()["type"] == "halving" || strategy()["type"] == "hyperband";
  EXPECT_EQ(take_sightings().fits.size(), 3 * (promotes ? 8 : 6));
}

TEST_P(EveryStrategy, GivesTheSameSearchOnOneThreadAndOnSeveral) {
  for (const bool racing : {false, true}) {
    Json spec = neighbours_search();
    spec["strategy"]["racing"] = racing;
    EXPECT_EQ(timeless(Engine(Json{{"threads", 1}}).search(sample_table("binary"), spec)),
              timeless(Engine(Json{{"threads", 4}}).search(sample_table("binary"), spec)));
  }
}

TEST_P(EveryStrategy, ReportsTheWinnersOwnCrossValidationScore) {
  Json spec = neighbours_search();
  spec["strategy"]["racing"] = true;
  const Json result = engine().search(sample_table("binary"), spec);
  spec.erase("strategy");
  spec["space"] = Json::object();
  spec["pipeline"][0].update(result["best_params"]);
  EXPECT_EQ(result["best_score"], engine().search(sample_table("binary"), spec)["best_score"]);
}

INSTANTIATE_TEST_SUITE_P(Conformance, EveryStrategy, ::testing::ValuesIn(every_strategy()),
                         [](const auto& tested) {
                           const Json strategy = json(tested.param);
                           return strategy.value("proposals", "") + strategy.value("type", "");
                         });

}  // namespace foldwise::testing::conformance
