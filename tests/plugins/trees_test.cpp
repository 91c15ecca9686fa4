// What trees and forests do that parity cannot show: sparse input, gaps, sizes and errors.
#include <algorithm>
#include <cmath>

#include "tests/support/client.hpp"

namespace foldwise::testing::trees {
namespace {

Json spec(const char* type, std::string_view params = "{}") {
  const Json component = with({{"type", type}, {"random_state", 0}}, params);
  return {{"target", "y"}, {"pipeline", Json::array({component})}};
}

TEST(Trees, SparseAndDenseInputGiveTheSameModel) {
  // Levels from common to rare, so that every way of storing a column occurs.
  const std::string csv = make_csv("word,shade,y", 900, [](int i) {
    const int word = 400 / (1 + i * 37 % 400);
    return "w" + std::to_string(word) + ",s" + std::to_string(i % 7) + ',' +
           std::to_string(word % 5 + i % 7 * 2 + i % 3);
  });
  for (const char* type : {"DecisionTreeRegressor", "RandomForestRegressor", "ExtraTreesRegressor",
                           "HistGradientBoostingRegressor"}) {
    const auto predictions = [&](bool sparse) {
      Json encoded = spec(type);
      const Json encoder{{"type", "OneHotEncoder"}, {"sparse_output", sparse}};
      encoded["pipeline"].insert(encoded["pipeline"].begin(), encoder);
      return engine().fit(csv, encoded).predict(csv);
    };
    EXPECT_EQ(predictions(true), predictions(false)) << type;
  }
}

TEST(Trees, GrowAlikeOnAnyNumberOfThreadsAndInAnyMemory) {
  // Columns with many values, few, gaps and mostly zeros; enough rows for branches to be shared.
  const auto rows = [](int count) {
    return make_csv("a,b,c,d,y", count, [](int i) {
      const int a = i * 7919 % 10'007;
      return std::to_string(a + 1) + ',' + std::to_string(i % 5 + 1) + ',' +
             (i % 9 == 0 ? "" : std::to_string(i * 31 % 211 + 1)) + ',' +
             std::to_string(i % 23 == 0 ? i % 100 : 0) + ',' +
             std::to_string((a / 900 + i % 5 + i % 9 / 8 + i % 1009 / 900) % 4);
    });
  };
  const std::string csv = rows(33'000);
  for (const Json& fitted :
       {spec("DecisionTreeClassifier", R"({"min_samples_leaf": 3, "criterion": "entropy"})"),
        spec("RandomForestRegressor", R"({"n_estimators": 2})")}) {
    const auto search = [&](int threads, int memory) {
      Json limited = with(fitted, R"({"space": {}, "cv": 3, "refit": false})");
      limited["budget"] = {{"memory_mb", memory}};
      return Engine({{"threads", threads}, {"oversubscribe", true}})
          .search(csv, limited)["best_score"];
    };
    EXPECT_EQ(search(1, 24), search(4, 4000)) << fitted;
  }
}

TEST(Trees, SeparateMissingCellsFromAllOthers) {
  const std::string csv = "x,z,y\n0,1,1\n0,1,1\n-2,1,1\n3,1,1\n,1,5\n,1,5\n";
  const Model model = engine().fit(csv, spec("DecisionTreeRegressor", R"({"max_depth": 1})"));
  EXPECT_THAT(model.predict("x,z\n,1\n1e30,1\n-9,1\n"), ::testing::ElementsAre(5, 1, 1));
}

TEST(Trees, SendAGapNeverSeenToTheLargerSide) {
  const Model model = engine().fit("x,z,y\n1,0,1\n2,0,1\n3,0,9\n", spec("DecisionTreeRegressor"));
  EXPECT_THAT(model.predict("x,z\n,0\n2.5,0\n2.6,0\n"), ::testing::ElementsAre(1, 1, 9));
}

TEST(Trees, RandomThresholdsStillSeparateEveryRow) {
  const std::string csv = make_csv("x,z,y", 60, [](int i) {
    return (i == 7 ? "" : std::to_string(i % 2 == 0 ? 0 : i - 30)) + ',' +
           std::to_string(i % 2 == 0 ? i : 0) + ',' + std::to_string(i * i % 11);
  });
  const std::vector<double> predicted =
      engine().fit(csv, spec("ExtraTreesRegressor", R"({"max_features": 1})")).predict(csv);
  for (int i = 0; i < 60; ++i) EXPECT_NEAR(predicted[i], i * i % 11, 1e-12) << i;
}

TEST(Trees, ALargeOffsetInTheTargetDoesNotHideASplit) {
  const std::string csv = "x,y\n1,1e15\n2,1e15\n3,1e15\n4,1000000000000001\n5,1000000000000001\n";
  const Model model = engine().fit(csv, spec("DecisionTreeRegressor", R"({"max_depth": 1})"));
  EXPECT_THAT(model.predict("x\n3\n4\n"), ::testing::ElementsAre(1e15, 1e15 + 1));
}

TEST(Trees, RowsWithoutWeightPlayNoPart) {
  Json weighted = spec("DecisionTreeRegressor");
  weighted["weight"] = "w";
  const Model model = engine().fit("x,w,y\n0,1,0\n1,0,100\n10,1,4\n", weighted);
  EXPECT_THAT(model.predict("x\n1\n5\n5.1\n"), ::testing::ElementsAre(0, 0, 4));
}

TEST(Trees, AHundredClassesCostNoMoreThanTheirNodes) {
  const std::string csv = make_csv(
      "x,y", 500, [](int i) { return std::to_string(i) + ",class" + std::to_string(i % 100); });
  const Model model = engine().fit(csv, spec("ExtraTreesClassifier", R"({"n_estimators": 10})"));
  EXPECT_LT(model.bytes().size(), 10 * 1000 * 13 + 10'000);
  const std::vector<double> proba = model.predict("x\n205\n", FW_PROBA);
  EXPECT_EQ(std::count(proba.begin(), proba.end(), 0.0), 99);
}

TEST(Trees, AForestPredictsARowAloneAsAmongOthers) {
  const auto rows = [](int count) {
    return make_csv("x,y", count,
                    [](int i) { return std::to_string(i) + ',' + std::to_string(i * i % 17); });
  };
  const Model model =
      engine().fit(rows(50), spec("RandomForestRegressor", R"({"n_estimators": 11})"));
  EXPECT_EQ(model.predict(rows(1))[0], model.predict(rows(50))[0]);
}

TEST(Trees, PredictRowsOfEveryDepthInBlocksOfAnySize) {
  // Splits take off the few largest targets, so that some rows end early and others late.
  const auto rows = [](int count) {
    return make_csv("x,z,y", count, [](int i) {
      return (i % 60 == 7 ? "" : std::to_string(i % 60)) + ",0,1e" + std::to_string(i % 60 - 30);
    });
  };
  const Model model = engine().load(engine().fit(rows(60), spec("ExtraTreesRegressor")).bytes());
  for (const int count : {1, 13, 130, 1700}) {
    const std::vector<double> predicted = model.predict(rows(count));
    for (int i = 0; i < count; ++i)
      ASSERT_NEAR(std::log10(predicted[i]), i % 60 - 30, 1e-9) << count;
  }
}

TEST(Trees, ImportancesAreSharesOfTheFallInImpurity) {
  // a explains a variance of 9 and b of 1.
  const Model model =
      engine().fit("a,b,y\n0,0,0\n0,1,2\n1,0,6\n1,1,8\n", spec("DecisionTreeRegressor"));
  EXPECT_THAT(model.describe().dump(), HasSubstr("[0.9,0.1]"));
}

TEST(Trees, NameWhatIsWrongWithTheirParameters) {
  const auto refusal = [](const char* type, const char* params) {
    return refusal_of([&] { engine().fit("x,y\n1,-1\n2,2\n", spec(type, params)); }).message;
  };
  EXPECT_THAT(refusal("ExtraTreesRegressor", R"({"max_samples": 0.5})"),
              HasSubstr("needs bootstrap"));
  EXPECT_THAT(refusal("DecisionTreeRegressor", R"({"criterion": "poisson"})"),
              HasSubstr("never negative"));
}

}  // namespace
}  // namespace foldwise::testing::trees
