// The values that spaces give, and the order and number of candidates.
#include <cmath>

#include "tests/engine/stub_plugins.hpp"

namespace foldwise::testing {
namespace {

// The parameters of a study's candidates, until there are `most` or no more.
std::vector<Json> proposals(const Json& space, const char* strategy, size_t most, int seed = 0) {
  const Json spec{{"space", space}, {"strategy", strategy}, {"seed", seed}};
  const auto study =
      obtain(fw_study_release, fw_study_create, stub_engine().get(), spec.dump().c_str());
  std::vector<Json> all;
  while (all.size() < most) {
    const Json trial = json(obtain_text(fw_study_ask, study.get()));
    if (trial.is_null()) break;
    check(fw_study_tell, study.get(), trial["number"].get<size_t>(), 0.0);
    all.push_back(trial["params"]);
  }
  return all;
}

// Ascending. A continuous parameter beside it lets the values of a discrete one repeat.
Numbers draws(const char* distribution, size_t count = 2000) {
  Json space = json(R"({"other": {"distribution": "uniform", "low": 0, "high": 1}})");
  space["v"] = json(distribution);
  Numbers values;
  for (const Json& params : proposals(space, "random", count)) values.push_back(params["v"]);
  std::sort(values.begin(), values.end());
  return values;
}

// By Kolmogorov and Smirnov's test at 0.1%, for draws that follow `share_up_to`.
void expect_distribution(const char* distribution, double (*share_up_to)(double)) {
  const Numbers values = draws(distribution);
  const auto count = static_cast<double>(values.size());
  double furthest = 0;
  for (const double value : values) {
    const auto seen = std::upper_bound(values.begin(), values.end(), value) - values.begin();
    furthest = std::max(furthest, std::abs(static_cast<double>(seen) / count - share_up_to(value)));
  }
  EXPECT_LT(furthest, 1.95 / std::sqrt(count)) << distribution;
}

// As text, which tells 1 from 1.0.
std::string listed(const char* distribution) {
  Json values = Json::array();
  for (const Json& params : proposals({{"v", json(distribution)}}, "grid", 100))
    values.push_back(params["v"]);
  return values.dump();
}

::testing::AssertionResult bad_distribution(const char* distribution, const Texts& phrases) {
  return refused(FW_BAD_SPEC, phrases, [&] { listed(distribution); });
}

TEST(Distributions, DrawsFollowTheirLaws) {
  expect_distribution(R"({"distribution": "uniform", "low": -2, "high": 6})",
                      [](double v) { return (v + 2) / 8; });
  expect_distribution(R"({"distribution": "loguniform", "low": 0.001, "high": 10})",
                      [](double v) { return (std::log10(v) + 3) / 4; });
  expect_distribution(R"({"distribution": "int", "low": -1, "high": 3})",
                      [](double v) { return (v + 2) / 5; });
  expect_distribution(R"({"distribution": "normal", "mean": 5, "std": 2})",
                      [](double v) { return std::erfc((5 - v) / std::sqrt(8.0)) / 2; });
  expect_distribution(R"({"distribution": "geom", "p": 0.2})",
                      [](double v) { return 1 - std::pow(0.8, v); });
  expect_distribution("[30, 10, 20, 40]", [](double v) { return v / 40; });
}

TEST(Distributions, SpacedListsAreNumPys) {
  EXPECT_EQ(listed(R"({"distribution": "linspace", "start": -0.3, "stop": 0.3, "num": 7})"),
            "[-0.3,-0.2,-0.1,0.0,0.1,0.2,0.3]");
  EXPECT_EQ(
      listed(R"({"distribution": "linspace", "start": 0, "stop": 1, "num": 4, "endpoint": false})"),
      "[0.0,0.25,0.5,0.75]");
  EXPECT_EQ(listed(R"({"distribution": "logspace", "start": -3, "stop": 1, "num": 5})"),
            "[0.001,0.01,0.1,1.0,10.0]");
  EXPECT_EQ(listed(R"({"distribution": "logspace", "start": 3, "stop": 1, "num": 3, "base": 2})"),
            "[8.0,4.0,2.0]");
}

TEST(Distributions, MistakesAreNamed) {
  EXPECT_TRUE(bad_distribution(R"({"distribution": "loguniforn"})", {"\"loguniform\"?"}));
  EXPECT_TRUE(bad_distribution(R"({"distribution": "int", "low": 5, "high": 1})", {"v.high"}));
  EXPECT_TRUE(bad_distribution(R"({"distribution": "int", "low": 1.5, "high": 3})", {"v.low"}));
  EXPECT_TRUE(bad_distribution(R"({"distribution": "uniform", "low": 0, "high": 1})", {"finite"}));
  EXPECT_TRUE(bad_distribution("[]", {"space.v"}));
  EXPECT_TRUE(bad_distribution("3", {"space.v", "a list of values"}));
}

TEST(Case07, LogScaledIntegersReachBothEndsAndFavourTheSmall) {
  const Numbers values =
      draws(R"({"distribution": "int", "low": 1, "high": 100, "log": true})", 10'000);
  EXPECT_EQ(values.front(), 1);
  EXPECT_EQ(values.back(), 100);
  EXPECT_LE(values[5000], 10);
  EXPECT_TRUE(bad_distribution(R"({"distribution": "int", "low": 0, "high": 100, "log": true})",
                               {"space.v.low", "above 0"}));
}

TEST(Case08, StepsGiveTheDecimalsThatTheUserMeans) {
  EXPECT_EQ(listed(R"({"distribution": "uniform", "low": 0.1, "high": 0.3, "step": 0.1})"),
            "[0.1,0.2,0.3]");
  EXPECT_EQ(listed(R"({"distribution": "uniform", "low": 0, "high": 1, "step": 0.3})"),
            "[0.0,0.3,0.6,0.9]");
  EXPECT_EQ(listed(R"({"distribution": "int", "low": 1, "high": 8, "step": 3})"), "[1,4,7]");
}

TEST(Case09, ASpaceSmallerThanTheBudgetIsFittedOnceAndSaidToBeExhausted) {
  for (const char* strategy : {"grid", "random", "bayes", "tpe"}) {
    Json spec = spec_for("ProbeRegressor", R"({"cv": 2, "refit": false, "budget": {"trials": 50},
      "space": {"tag": [1, 2, 3, 2], "inner_folds": [0, 2]}})");
    spec["strategy"] = strategy;
    take_sightings();
    const Json result = stub_engine().search(counting(12), spec);
    EXPECT_EQ(take_sightings().fits.size(), 6U * 2) << strategy;
    EXPECT_THAT(warnings_of(result, "space_exhausted").at(0), HasSubstr("6 distinct candidates"));
    spec["budget"]["trials"] = 5;
    EXPECT_EQ(warnings_of(stub_engine().search(counting(12), spec), "space_exhausted"), Texts());
  }
}

TEST(Grid, RunsInParameterGridsOrderWithoutRepeatsAcrossAlternatives) {
  const Json space = json(R"([{"b": [2, 1], "a": ["x", null]}, {"c": [true]}, {},
                              {"a": ["x"], "b": [1, 3]}])");
  EXPECT_EQ(Json(proposals(space, "grid", 100)), json(R"([{"a": "x", "b": 2}, {"a": "x", "b": 1},
    {"a": null, "b": 2}, {"a": null, "b": 1}, {"c": true}, {}, {"a": "x", "b": 3}])"));
}

TEST(Grid, TheFirstOfTheBestWins) {
  const Json result = stub_engine().search(counting(11), spec_for("Faulty", R"({"cv": "LeaveOneOut",
    "scoring": "neg_mean_absolute_error", "space": {"level": [0, 6, 4, 9]}})"));
  EXPECT_EQ(result["best_index"], 1);
  EXPECT_EQ(each_trial(result, "/rank"), json("[4, 1, 1, 3]"));
}

TEST(Space, AListOfComponentsSwapsAStepBeforeItsParametersAreSet) {
  const auto [result, model] = stub_engine().run(counting(20), json(R"({"target": "y",
    "pipeline": [{"type": "Faulty", "name": "last"}],
    "space": [{"last__level": [3]}, {"last": [{"type": "EchoValue"}], "last__column": [1, 0]}]})"));
  EXPECT_EQ(each_trial(result, "/state"), json(R"(["complete", "failed", "complete"])"));
  EXPECT_EQ(model.describe()["pipeline"],
            json(R"([{"type": "EchoValue", "name": "last", "column": 0}])"));
}

TEST(Space, FirstGuessesComeFirstExactlyAsWritten) {
  const Json spec = spec_for("Faulty", R"({"budget": {"trials": 3},
    "space": {"level": {"distribution": "loguniform", "low": 0.01, "high": 100}},
    "strategy": {"type": "random", "initial": [{"level": 0.7}, {"level": 33.3}]}})");
  const Json levels = each_trial(stub_engine().search(counting(10), spec), "/params/level");
  EXPECT_EQ(levels, Json({0.7, 33.3, levels[2]}));
  EXPECT_TRUE(refused_at_once(FW_BAD_SPEC, {"strategy.initial[0]", "not in the space"},
                              counting(10),
                              with(spec, R"({"strategy": {"initial": [{"level": 200}]}})")));
}

TEST(SpaceProperty, EveryStrategyVisitsEachPointOfARandomFiniteSpaceOnce) {
  for (int seed = 0; seed < 20; ++seed) {
    sdk::Random random(seed);
    Json space = Json::array();
    size_t size = 0;
    for (uint64_t alternative = 1 + random.below(3); alternative-- > 0;) {
      const uint64_t low = 1 + random.below(20);
      const uint64_t step = 1 + random.below(4);
      const uint64_t steps = random.below(4);
      const bool whole = random.below(2) == 0;
      Json range{{"distribution", "int"},
                 {"low", low},
                 {"high", low + step * steps + random.below(step)},
                 {"step", step},
                 {"log", random.below(2) == 0}};
      for (const char* key : {"low", "high", "step"}) {
        if (!whole) range[key] = range[key].get<double>() / 10;
      }
      if (!whole) range["distribution"] = "uniform";
      const bool conditional = random.below(2) == 0;
      if (conditional) range["when"] = json(R"({"kind": ["b"]})");
      space.push_back({{"kind", {"a", "b"}}, {"v" + std::to_string(alternative), range}});
      if (conditional) space.back()["own"] = Json::array({alternative});
      size += conditional ? steps + 2 : 2 * (steps + 1);
    }
    std::set<std::string> grid;
    for (const char* strategy : {"grid", "random", "bayes"}) {
      const std::vector<Json> all = proposals(space, strategy, 100, seed);
      std::set<std::string> distinct;
      for (const Json& params : all) distinct.insert(params.dump());
      if (grid.empty()) grid = distinct;
      EXPECT_EQ(all.size(), size) << strategy << " on " << space;
      EXPECT_EQ(distinct.size(), size) << strategy << " on " << space;
      EXPECT_EQ(distinct, grid) << strategy << " on " << space;
    }
  }
}

}  // namespace
}  // namespace foldwise::testing
