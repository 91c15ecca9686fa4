// What boosting does beyond scikit-learn: categories, our own options, large and odd tables.
#include <algorithm>
#include <cmath>
#include <set>

#include "tests/support/client.hpp"

namespace foldwise::testing::boosting {
namespace {

Json spec(std::string_view params, const char* kind = "Regressor") {
  const Json type{{"type", std::string("HistGradientBoosting") + kind}, {"random_state", 0}};
  return {{"target", "y"}, {"pipeline", Json::array({with(type, params)})}};
}

// Spread evenly over 0 to 999, and unrelated for different columns.
int scatter(int row, int column) {
  uint64_t bits = (row * 64 + column + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9;
  return static_cast<int>((bits >> 32) % 1000);
}

// y is a + b plus up to `noise`.
std::string sums(int rows, int noise = 0) {
  return make_csv("a,b,c,y", rows, [&](int i) {
    const int y = scatter(i, 0) + scatter(i, 1) + noise * scatter(i, 3) / 1000;
    return std::to_string(scatter(i, 0)) + ',' + std::to_string(scatter(i, 1)) + ',' +
           std::to_string(scatter(i, 2)) + ',' + std::to_string(y);
  });
}

std::string refusal(const std::string& csv, std::string_view params) {
  return refusal_of([&] { engine().fit(csv, spec(params)); }).message;
}

constexpr const char* kOneFullStep =
    R"({"max_iter": 1, "learning_rate": 1.0, "min_samples_leaf": 1})";

TEST(Boosting, SplitsStringsIntoSetsAndSendsNewOnesWithTheMajority) {
  const std::string csv = make_csv("town,y", 200, [](int i) {
    return std::string(1, "ABCDE"[i % 5]) + (i % 5 == 1 || i % 5 == 3 ? ",10" : ",0");
  });
  const Model model = engine().fit(csv, spec(kOneFullStep));
  EXPECT_THAT(model.predict("town\nD\nC\nB\nZ\n"),
              ::testing::Pointwise(::testing::DoubleNear(1e-6), {10.0, 0.0, 10.0, 0.0}));
}

TEST(Boosting, PoolsTheRarestCategoriesWithThoseNeverSeen) {
  const std::string csv = make_csv("shop,y", 1000, [](int i) {
    return i < 600 ? "big" + std::to_string(i % 3) + ",0" : "small" + std::to_string(i) + ",7";
  });
  Json few_bins = spec(kOneFullStep);
  few_bins["pipeline"][0]["max_bins"] = 4;
  few_bins["column_types"] = {{"shop", "category"}};
  EXPECT_THAT(engine().fit(csv, few_bins).predict("shop\nbig1\nsmall700\nnew\n"),
              ::testing::Pointwise(::testing::DoubleNear(1e-6), {0.0, 7.0, 7.0}));
}

TEST(Boosting, SumsBinsThatHoldManyRowsExactly) {
  const std::string csv = make_csv("flag,y", 70'000, [](int i) {
    return std::string(i % 7 == 0 ? "," : i % 7 < 3 ? "1," : "2,") + std::to_string(i % 7);
  });
  EXPECT_THAT(engine()
                  .fit(csv, spec(with(json(kOneFullStep), R"({"early_stopping": false})").dump()))
                  .predict("flag,other\n,0\n1,0\n2,0\n"),
              ::testing::Pointwise(::testing::DoubleNear(1e-6), {0.0, 1.5, 4.5}));
}

TEST(Boosting, FitsALargeTableAlikeOnAnyNumberOfThreads) {
  const std::string csv = sums(90'000, 500);
  const Json sampled = spec(R"({"max_iter": 4, "subsample": 0.95, "max_features": 0.6})");
  const auto fit = [&](int threads) {
    return Engine({{"threads", threads}, {"oversubscribe", true}})
        .fit(csv, sampled)
        .predict(sums(50));
  };
  EXPECT_EQ(fit(1), fit(4));
}

TEST(Boosting, FitsManyClassesAlikeOnAnyNumberOfThreads) {
  const std::string csv = make_csv("a,b,c,y", 3000, [](int i) {
    return std::to_string(scatter(i, 0)) + ',' + std::to_string(scatter(i, 1)) + ',' +
           std::to_string(scatter(i, 2)) + ",k" + std::to_string(scatter(i, 0) % 12);
  });
  for (const char* params : {R"({"max_iter": 5, "max_features": 0.5, "subsample": 0.8})",
                             R"({"max_iter": 5, "colsample_bytree": 0.6})"}) {
    const auto fit = [&](int threads) {
      return Engine({{"threads", threads}, {"oversubscribe", true}})
          .fit(csv, spec(params, "Classifier"))
          .predict(sums(50), FW_PROBA);
    };
    EXPECT_EQ(fit(1), fit(4)) << params;
  }
}

TEST(Boosting, ATreeOnSampledColumnsIsTheTreeOfThoseColumns) {
  // Any sample of these columns, which are all the same, gives the same tree.
  std::string header = "y";
  for (int j = 0; j < 80; ++j) header += ",x" + std::to_string(j);
  const std::string csv = make_csv(header, 1500, [](int i) {
    std::string row = std::to_string(scatter(i, 0) % 170 + scatter(i, 1));
    for (int j = 0; j < 80; ++j) row += ',' + std::to_string(scatter(i, 0));
    return row;
  });
  EXPECT_EQ(engine().fit(csv, spec(R"({"max_iter": 4, "colsample_bytree": 0.55})")).predict(csv),
            engine().fit(csv, spec(R"({"max_iter": 4})")).predict(csv));
}

TEST(Boosting, SplitsOnAFlagWithJustEnoughRowsAndOnNoRarerOne) {
  const std::string csv = make_csv("rare,enough,y", 100, [](int i) {
    return std::string(i < 4 ? "1,0,0" : i < 9 ? "0,1,19" : "0,0,0");
  });
  const auto predicted = [&](int least) {
    Json one_step = spec(kOneFullStep);
    one_step["pipeline"][0]["min_samples_leaf"] = least;
    return engine().fit(csv, one_step).predict("rare,enough\n0,1\n")[0];
  };
  EXPECT_NEAR(predicted(5), 19, 1e-4);
  EXPECT_NEAR(predicted(6), 0.95, 1e-4);
}

TEST(Boosting, ScoresAlikeWithoutRoomForEveryHistogram) {
  std::string header = "y";
  for (int j = 0; j < 400; ++j) header += ",x" + std::to_string(j);
  const std::string csv = make_csv(header, 600, [](int i) {
    std::string row = std::to_string(scatter(i * 8, 0) + scatter(i * 8, 390));
    for (int j = 0; j < 400; ++j) row += ',' + std::to_string(scatter(i * 8, j));
    return row;
  });
  const Json roomy = with(spec(R"({"max_iter": 2, "min_samples_leaf": 3, "max_features": 0.7})"),
                          R"({"space": {}, "cv": 2, "refit": false})");
  EXPECT_EQ(engine().search(csv, with(roomy, R"({"budget": {"memory_mb": 16}})"))["best_score"],
            engine().search(csv, roomy)["best_score"]);
}

TEST(Boosting, PredictsARowAloneAsAmongOthers) {
  for (const char* params : {R"({"max_iter": 11, "categorical_features": ["c"], "cat_smooth": 1})",
                             R"({"max_iter": 3, "max_leaf_nodes": 400, "min_samples_leaf": 1})"}) {
    const Model model = engine().fit(sums(1000), spec(params));
    const std::vector<double> many = model.predict(sums(100));
    for (const int rows : {1, 5, 13}) {
      EXPECT_EQ(model.predict(sums(rows)), std::vector(many.begin(), many.begin() + rows));
    }
  }
}

TEST(Boosting, EachStyleChangesTheTreesAndStillLearns) {
  const std::string csv = sums(2000);
  std::set<std::vector<double>> predictions;
  for (const char* style :
       {"{}", R"({"subsample": 0.5})", R"({"colsample_bytree": 0.5})", R"({"extra_trees": true})",
        R"({"path_smooth": 50})", R"({"min_child_weight": 100})"}) {
    const Model model = engine().fit(csv, spec(style));
    EXPECT_TRUE(predictions.insert(model.predict(sums(5))).second) << style;
    EXPECT_NEAR(model.predict("a,b,c\n300,400,0\n")[0], 700, 40) << style;
  }
}

TEST(Boosting, PathSmoothingCountsTheParentAsSoManyRows) {
  const Json smoothed = spec(with(json(kOneFullStep), R"({"path_smooth": 2})").dump());
  EXPECT_THAT(engine().fit("x,y\n0,0\n0,0\n1,8\n1,8\n", smoothed).predict("x\n0\n1\n"),
              ::testing::Pointwise(::testing::DoubleNear(1e-6), {2.0, 6.0}));
}

TEST(Boosting, SmoothedAndRandomTreesStayMonotonic) {
  const Model model =
      engine().fit(sums(1000, 3000),
                   spec(R"({"monotonic_cst": {"a": 1}, "path_smooth": 9, "extra_trees": true})"));
  const std::vector<double> curve = model.predict(
      make_csv("a,b,c", 200, [](int i) { return std::to_string(5 * i) + ",500,500"; }));
  EXPECT_TRUE(std::is_sorted(curve.begin(), curve.end()));
  EXPECT_GT(curve.back(), curve.front() + 300);
}

TEST(Boosting, KeepsTheBestIterationHoweverLongItWaits) {
  const auto predictions = [](int patience, bool keep_best) {
    Json stopping = spec(R"({"early_stopping": true, "learning_rate": 0.5, "max_iter": 500})");
    stopping["pipeline"][0].update(
        {{"n_iter_no_change", patience}, {"keep_best_iteration", keep_best}});
    return engine().fit(sums(1000, 3000), stopping).predict(sums(5));
  };
  EXPECT_EQ(predictions(20, true), predictions(40, true));
  EXPECT_NE(predictions(20, true), predictions(20, false));
  EXPECT_NE(predictions(20, false), predictions(40, false));
}

TEST(Boosting, GammaLossPredictsEachGroupsMean) {
  const Model model =
      engine().fit("x,y\n0,1\n0,3\n1,10\n1,30\n",
                   spec(R"({"loss": "gamma", "min_samples_leaf": 1, "max_iter": 200})"));
  EXPECT_THAT(model.predict("x\n0\n1\n"),
              ::testing::Pointwise(::testing::DoubleNear(1e-3), {2.0, 20.0}));
}

TEST(Boosting, PredictsThePriorWhenNothingVaries) {
  const Model model = engine().fit("x,z,y\n1,,a\n1,,b\n1,,b\n1,,c\n",
                                   spec(R"({"min_samples_leaf": 1})", "Classifier"));
  EXPECT_THAT(engine().load(model.bytes()).predict("x,z\n5,\n", FW_PROBA),
              ::testing::Pointwise(::testing::DoubleNear(1e-12), {0.25, 0.5, 0.25}));
}

TEST(Boosting, NamesWhatIsWrongWithItsParameters) {
  const std::string csv = "x,town,y\n1,A,-1\n2,B,2\n3,A,3\n4,B,4\n";
  EXPECT_THAT(refusal(csv, R"({"categorical_features": ["x"]})"),
              HasSubstr("\"town\" holds strings"));
  EXPECT_THAT(refusal(csv, R"({"categorical_features": [2]})"), HasSubstr("only 2"));
  EXPECT_THAT(refusal(csv, R"({"monotonic_cst": [0, 1]})"),
              HasSubstr("\"town\", which is categorical"));
  EXPECT_THAT(refusal(csv, R"({"monotonic_cst": [1]})"), HasSubstr("1 items for 2 columns"));
  EXPECT_THAT(refusal(csv, R"({"loss": "poisson"})"), HasSubstr("never negative"));
  EXPECT_THAT(refusal(csv, R"({"loss": "quantile"})"), HasSubstr("needs quantile"));
  EXPECT_THAT(refusal(sums(100), R"({"learning_rate": 1e6})"), HasSubstr("overflowed"));
}

}  // namespace
}  // namespace foldwise::testing::boosting
