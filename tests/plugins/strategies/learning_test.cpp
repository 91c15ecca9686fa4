// The model-based strategies learn: where the optimum lies, and what fails.
#include <span>

#include "tests/plugins/strategies/study.hpp"

namespace foldwise::testing::learning {

double best_value(const Json& spec, const Loss& loss, size_t at_once = 1) {
  Study study(spec);
  study.run(loss, at_once);
  return study.result()["best_value"];
}

class EveryModel : public ::testing::TestWithParam<const char*> {};

// A ball of radius 0.1 is a two-thousandth of this cube, so chance does it one time in twenty.
TEST_P(EveryModel, ClosesInOnAnOptimumOneOrEightAtATime) {
  for (const int seed : {0, 1, 2}) {
    for (const size_t at_once : {1, 8}) {
      EXPECT_LT(best_value(study_spec(GetParam(), unit_cube(4), 100, seed), cone, at_once), 0.1);
    }
  }
}

TEST_P(EveryModel, FindsTheBestBranchAndTunesIt) {
  const char* space = R"([
    {"model": ["a"], "x": {"distribution": "uniform", "low": 0, "high": 1}},
    {"model": ["b"], "rate": {"distribution": "loguniform", "low": 1e-4, "high": 10},
     "depth": {"distribution": "int", "low": 1, "high": 12}},
    {"model": ["c"]}])";
  const Loss loss = [](const Json& params) {
    if (params["model"] != "b") return 5 + cone(params);
    return std::abs(std::log10(params["rate"].get<double>()) + 3) +
           std::abs(params["depth"].get<double>() - 9) / 4;
  };
  EXPECT_LT(best_value(study_spec(GetParam(), space, 80), loss), 0.1);
}

TEST_P(EveryModel, AvoidsAValueThatAlwaysFailsEvenIfAllElseScoresTheSame) {
  Json space = json(unit_cube(2));
  space["solver"] = {"sound", "broken", "other"};
  for (const bool flat : {false, true}) {
    for (const int seed : {0, 1, 2}) {
      const Loss loss = [&](const Json& params) {
        return params["solver"] == "broken" ? NAN : flat ? 1.0 : cone(params);
      };
      const auto trials = Study(study_spec(GetParam(), space.dump(), 80, seed)).run(loss);
      ASSERT_EQ(trials.size(), 80);
      // Chance would fail 20 times in the last 60.
      EXPECT_LE(std::count_if(trials.begin() + 20, trials.end(),
                              [&](const Json& trial) { return std::isnan(loss(trial["params"])); }),
                5)
          << "flat " << flat << ", seed " << seed;
    }
  }
}

TEST_P(EveryModel, FinishesASearchInWhichEveryScoreIsOne) {
  const std::string csv = make_csv("x,target", 60, [](int row) {
    return std::to_string(row % 2 * 1000 + row) + "," + std::to_string(row % 2);
  });
  Json spec = json(R"({"target": "target", "pipeline": [{"type": "KNeighborsClassifier"}],
    "space": {"p": {"distribution": "uniform", "low": 1, "high": 3}}, "budget": {"trials": 30}})");
  spec["strategy"] = GetParam();
  const Json result = engine().search(csv, spec);
  EXPECT_EQ(result["trials"].size(), 30);
  for (const Json& trial : result["trials"]) EXPECT_EQ(trial["mean_test_score"], 1.0);
}

INSTANTIATE_TEST_SUITE_P(Learning, EveryModel, ::testing::Values("gp", "tpe", "bayes"),
                         [](const auto& tested) { return tested.param; });

TEST(Gp, StillLearnsOnceItModelsOnlyASubsetOfTheTrials) {
  const Json spec = study_spec({{"type", "gp"}, {"start_trials", 1000}}, unit_cube(6), 1030);
  const auto trials = Study(spec).run(cone);
  const auto least = [&](size_t first, size_t end) {
    double loss = HUGE_VAL;
    for (const Json& trial : std::span(trials).subspan(first, end - first))
      loss = std::min(loss, cone(trial["params"]));
    return loss;
  };
  EXPECT_LT(least(1000, 1030), least(0, 1000) / 4);
}

TEST(Bayes, StartsAsGpInASmallSpaceAndIsTpeInAHugeOne) {
  const auto trials = [](const char* type, int dimensions) {
    return Study(study_spec(type, unit_cube(dimensions), 6)).run(cone);
  };
  EXPECT_EQ(trials("bayes", 5), trials("gp", 5));
  EXPECT_EQ(trials("bayes", 100), trials("tpe", 100));
  EXPECT_NE(trials("gp", 100), trials("tpe", 100));
}

TEST(Bayes, IsTheDefaultAndStartsFromThePipelineAsWrittenAndScoresSiblings) {
  const Json result = engine().search(sample_table("binary"), json(R"({
    "target": "target", "drop": ["weight"], "budget": {"trials": 8},
    "pipeline": [{"type": "KNeighborsClassifier", "n_neighbors": 11}],
    "space": {"n_neighbors": {"distribution": "int", "low": 1, "high": 40},
              "p": {"distribution": "uniform", "low": 1, "high": 3}}})"));
  const Json& trials = result["trials"];
  EXPECT_EQ(result["strategy"], "bayes");
  EXPECT_EQ(trials[0]["params"]["n_neighbors"], 11);
  const auto is_proposed = [](const Json& trial) { return !trial.contains("sibling"); };
  EXPECT_EQ(std::count_if(trials.begin(), trials.end(), is_proposed), 8);
  EXPECT_GT(trials.size(), 30);
}

}  // namespace foldwise::testing::learning
