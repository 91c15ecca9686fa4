// Halving and Hyperband: who is promoted, and on which rows or resource.
#include <map>
#include <numeric>

#include "tests/plugins/strategies/study.hpp"
#include "tests/support/probe.hpp"

namespace foldwise::testing::halving {

using ::testing::ElementsAre;
using ::testing::Pair;

// How many trials had each amount of the resource "epochs".
std::map<int, int> by_epochs(const std::vector<Json>& trials) {
  std::map<int, int> counts;
  for (const Json& trial : trials) ++counts[trial["params"]["epochs"]];
  return counts;
}

Json over_epochs(const char* type) {
  return {{"type", type}, {"resource", "epochs"}, {"max_resources", 27}};
}

double by_x0(const Json& params) {
  return params["x0"];
}

TEST(Halving, PromotesTheBestThirdToThriceTheResource) {
  const auto trials = Study(study_spec(over_epochs("halving"), unit_cube(1), 27)).run(by_x0);
  ASSERT_THAT(by_epochs(trials), ElementsAre(Pair(3, 27), Pair(9, 9), Pair(27, 3)));
  std::vector<double> entered(27);
  for (size_t i = 0; i < 27; ++i) entered[i] = by_x0(trials[i]["params"]);
  std::ranges::sort(entered);
  for (size_t i = 0; i < 3; ++i) EXPECT_EQ(by_x0(trials[36 + i]["params"]), entered[i]);
}

TEST(Halving, DrawsTheCandidatesOfARandomSearch) {
  const auto halved = Study(study_spec("halving", unit_cube(2), 20, 7)).run(cone);
  const auto drawn = Study(study_spec("random", unit_cube(2), 20, 7)).run(cone);
  for (size_t i = 0; i < 20; ++i) EXPECT_EQ(halved.at(i)["params"], drawn.at(i)["params"]);
}

TEST(Halving, ObeysItsFactorAndLeastResource) {
  const Json strategy =
      with(over_epochs("halving"), R"({"factor": 2, "min_resources": 4, "max_resources": 16})");
  EXPECT_THAT(by_epochs(Study(study_spec(strategy, unit_cube(1), 50)).run(by_x0)),
              ElementsAre(Pair(4, 50), Pair(8, 25), Pair(16, 13)));
}

TEST(Halving, NeverPromotesAFailure) {
  const auto trials = Study(study_spec(over_epochs("halving"), unit_cube(1), 27))
                          .run([told = 0](const Json&) mutable {
                            ++told;
                            return told == 6 || told > 27 ? 1.0 : NAN;
                          });
  EXPECT_THAT(by_epochs(trials), ElementsAre(Pair(3, 27), Pair(9, 1), Pair(27, 1)));
  EXPECT_EQ(trials.back()["number"], 5);
}

TEST(Halving, EverySubsetOfRowsIsStratifiedAndHoldsTheRareClass) {
  const std::string csv = make_csv(
      "x,target", 100, [](int row) { return std::to_string(row) + (row < 10 ? ",1" : ",0"); });
  for (const int least : {2, 20}) {
    Json spec = json(R"({"target": "target", "pipeline": [{"type": "ProbeClassifier"}],
      "space": {"tag": {"distribution": "int", "low": 1, "high": 27}}, "refit": false})");
    spec["strategy"] = {{"type", "halving"}, {"min_resources", least}};
    take_sightings();
    EXPECT_EQ(engine().search(csv, spec)["trials"].size(), 27);
    size_t smallest = SIZE_MAX;
    for (const auto& fit : take_sightings().fits) {
      const double positives = std::accumulate(fit->y.begin(), fit->y.end(), 0.0);
      EXPECT_GE(positives, 1);
      EXPECT_NEAR(positives, 0.1 * static_cast<double>(fit->y.size()), 1.1);
      smallest = std::min(smallest, fit->y.size());
    }
    EXPECT_NEAR(smallest, least == 2 ? 80.0 / 9 : 80.0 / 3, 2);
  }
}

TEST(Hyperband, RunsABracketFromEachStartingResource) {
  // 27 > 9 > 3 > 1, then 12 > 4 > 2, then 6 > 2, then 4.
  EXPECT_THAT(
      by_epochs(Study(study_spec(over_epochs("hyperband"), unit_cube(1), 49)).run(by_x0)),
      ElementsAre(Pair(1, 27), Pair(3, 9 + 12), Pair(9, 3 + 4 + 6), Pair(27, 1 + 2 + 2 + 4)));
}

TEST(Hyperband, BayesianProposalsBeatRandomOnes) {
  const auto best = [](const char* proposals) {
    Study study(study_spec({{"type", "hyperband"}, {"proposals", proposals}}, unit_cube(4), 49));
    study.run(cone);
    return study.result()["best_value"].get<double>();
  };
  EXPECT_LT(best("bayes"), best("random") / 3);
}

}  // namespace foldwise::testing::halving
