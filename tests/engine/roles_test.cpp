// The roles of columns: group, time, weight and id; and the positive class and its threshold.
#include "tests/engine/stub_plugins.hpp"

namespace foldwise::testing {
namespace {

// Calls check(fitted, tested) with the first column on each side of every split that probes met:
// folds, outer folds, the holdout and those inside fits. Gives their number.
size_t for_each_split(const Sightings& seen,
                      const std::function<void(const Numbers&, const Numbers&)>& check_split) {
  size_t count = seen.predictions.size();
  for (const auto& scored : seen.predictions)
    check_split(scored->fitted_on->column(0), scored->column(0));
  for (const auto& fit : seen.fits) {
    const Numbers column = fit->column(0);
    for (const auto& [train, test] : fit->splits) {
      Numbers fitted;
      Numbers tested;
      for (const int32_t row : train) fitted.push_back(column[row]);
      for (const int32_t row : test) tested.push_back(column[row]);
      check_split(fitted, tested);
      ++count;
    }
  }
  return count;
}

TEST(Roles, GroupWeightIdAndDroppedColumnsAreNotFeaturesButTimeIs) {
  const Model model = stub_engine().fit(
      table_of("g,w,i,d,t,x,y", 10, [](int i) { return Numbers(7, i + 1); }),
      spec_for("ProbeRegressor",
               R"({"group": "g", "weight": "w", "id": "i", "drop": ["d"], "time": "t"})"));
  EXPECT_EQ(model.describe()["fitted"]["feature_names"], json(R"(["t", "x"])"));
}

TEST(Roles, AMissingOrNegativeValueIsRefusedWithItsLine) {
  for (const std::string role : {"group", "time", "weight"}) {
    EXPECT_TRUE(refused_at_once(FW_BAD_DATA, {"line 3", role + " is missing"},
                                "r,x,y\n1,1,1\n,2,2\n3,3,3\n",
                                spec_for("EchoValue", "{\"" + role + R"(": "r"})")));
  }
  EXPECT_TRUE(refused_at_once(FW_BAD_DATA, {"line 2", "negative"}, "r,x,y\n-1,1,1\n2,2,2\n",
                              spec_for("EchoValue", R"({"weight": "r"})")));
}

// Two rows in three have the target 0 and the weight 1; the third has 1 and 4.
std::string weighted_rows() {
  return table_of("x,w,y", 30,
                  [](int i) { return i % 3 == 0 ? Numbers{0, 4, 1} : Numbers{0, 1, 0}; });
}

TEST(Case10, WeightsReachTheScoreAndFlipTheWinner) {
  const Json spec = spec_for("DummyRegressor", R"({"scoring": "neg_mean_absolute_error", "cv": 5,
    "space": {"strategy": ["constant"], "constant": [0, 1]}, "drop": ["w"]})");
  EXPECT_EQ(stub_engine().search(weighted_rows(), spec)["best_params"]["constant"], 0);
  const auto [result, model] = stub_engine().run(weighted_rows(), with(spec, R"({"weight": "w"})"));
  EXPECT_EQ(result["best_params"]["constant"], 1);
  EXPECT_DOUBLE_EQ(result["best_score"], -1.0 / 3);
  EXPECT_NEAR(result["estimate"]["score"], -1.0 / 3, 0.08);
  EXPECT_DOUBLE_EQ(model.score(weighted_rows())["neg_mean_absolute_error"], -1.0 / 3);
}

TEST(Case10, WeightsReachTheFitOrTheEstimatorIsRefused) {
  const Json spec = spec_for("DummyRegressor", R"({"weight": "w"})");
  EXPECT_DOUBLE_EQ(stub_engine().run(weighted_rows(), spec).model.predict("x\n0\n")[0], 2.0 / 3);
  EXPECT_TRUE(refused_at_once(FW_BAD_SPEC, {"Faulty cannot take row weights"}, weighted_rows(),
                              spec_for("Faulty", R"({"weight": "w"})")));
}

// The first feature is a copy of the group.
std::string six_groups() {
  return table_of("copy,g,y", 24,
                  [](int i) { return Numbers{i % 6 * 1.0, i % 6 * 1.0, i < 12 ? 0.0 : 1.0}; });
}

TEST(Case11, NoGroupIsOnBothSidesOfAnySplit) {
  const auto apart = [](const Numbers& fitted, const Numbers& tested) {
    EXPECT_TRUE(disjoint(fitted, tested));
  };
  take_sightings();
  const Json result =
      stub_engine().search(six_groups(), spec_for("ProbeClassifier", R"({"group": "g",
    "outer_cv": 3, "cv": 2, "holdout": 0.15})"));
  EXPECT_EQ(result["split_by"], "group");
  EXPECT_EQ(for_each_split(take_sightings(), apart), 2U + 3 * 2 + 3 + 1);
  for (const char* cv : {R"({"cv": 3})", R"({"cv": "KFold"})", R"({"cv": "ShuffleSplit"})",
                         R"({"cv": "LeaveOneOut"})", R"({"cv": "StratifiedShuffleSplit"})"}) {
    stub_engine().search(six_groups(), with(spec_for("ProbeClassifier", R"({"group": "g",
      "space": {"inner_folds": [1, 2]}})"),
                                            cv));
    EXPECT_GT(for_each_split(take_sightings(), apart), 10U);
  }
}

TEST(Case11, TooFewGroupsOrAGroupOnBothSidesIsAnErrorBeforeAnyFit) {
  const Json spec = spec_for("ProbeClassifier", R"({"group": "g"})");
  EXPECT_TRUE(refused_at_once(FW_BAD_DATA, {"cv: 7 folds need at least 7 groups"}, six_groups(),
                              with(spec, R"({"cv": 7})")));
  EXPECT_TRUE(refused_at_once(FW_BAD_DATA, {"5 folds need at least 5 groups, but there are 4"},
                              six_groups(), with(spec, R"({"outer_cv": 3})")));
  EXPECT_TRUE(refused_at_once(FW_BAD_DATA, {"row 6", "group"}, six_groups(),
                              with(spec, R"({"cv": [[[0, 1], [2, 6]]]})")));
}

// Three rows for each of 48 months, in shuffled order.
std::string shuffled_months() {
  return make_csv("month,y", 144, [](int i) {
    const int month = i * 29 % 48;
    return std::to_string(2020 + month / 12) + (month % 12 < 9 ? "-0" : "-") +
           std::to_string(1 + month % 12) + "-01," + std::to_string(i % 5);
  });
}

TEST(Case19, NoFitSeesARowAsLateAsOneThatItIsScoredOn) {
  for (const char* changes :
       {R"({"outer_cv": 2})", R"({"cv": "ShuffleSplit"})",
        R"({"cv": {"type": "KFold", "shuffle": true}})",
        R"({"strategy": "ladder", "cv": 2, "space": {"inner_folds": [1]}})"}) {
    take_sightings();
    const Json result = stub_engine().search(shuffled_months(), with(spec_for("ProbeRegressor", R"({
      "time": "month", "cv": 3, "holdout": 0.2, "space": {"inner_folds": [1, 2]}})"),
                                                                     changes));
    EXPECT_EQ(result["split_by"], "time");
    EXPECT_EQ(result["holdout_rows"], 30);
    const auto forward = [](const Numbers& fitted, const Numbers& tested) {
      EXPECT_LT(*set_of(fitted).rbegin(), *set_of(tested).begin());
    };
    EXPECT_GT(for_each_split(take_sightings(), forward), 5U);
  }
}

TEST(Case19, AGapCountsWholeTimestamps) {
  take_sightings();
  stub_engine().search(
      table_of("t,y", 40, [](int i) { return Numbers{i * 7 % 20 * 1.0, 1.0 * i}; }),
      spec_for("ProbeRegressor", R"({"time": "t",
                  "cv": {"type": "TimeSeriesSplit", "n_splits": 3, "gap": 2}})"));
  const auto two_between = [](const Numbers& fitted, const Numbers& tested) {
    EXPECT_EQ(*set_of(fitted).rbegin() + 3, *set_of(tested).begin());
  };
  EXPECT_EQ(for_each_split(take_sightings(), two_between), 3U);
}

TEST(Case19, OuterFoldsThatMoveForwardMakeTheHoldoutTheLatestRows) {
  take_sightings();
  stub_engine().search(counting(40), spec_for("ProbeRegressor", R"({"cv": 2, "holdout": 0.25,
    "outer_cv": {"type": "TimeSeriesSplit", "n_splits": 2}})"));
  const auto scored = take_sightings().predictions;
  for (size_t from_end = 1; from_end <= 3; ++from_end) {
    EXPECT_EQ(scored[scored.size() - from_end]->column(0).front(), 40 - 10 * from_end);
    EXPECT_EQ(scored[scored.size() - from_end]->fitted_on->column(0).back(), 39 - 10 * from_end);
  }
}

Json positive_of(const Texts& labels, std::string_view changes = "{}") {
  const std::string csv =
      make_csv("x,y", 30, [&](int i) { return "0," + labels[i % 3 == 0 ? 0 : 1]; });
  return stub_engine().search(csv, spec_for("EchoProba", changes))["positive_class"];
}

TEST(PositiveClass, IsOneOrTrueElseTheRarerUnlessNamed) {
  EXPECT_EQ(positive_of({"0", "1"}), "1");
  EXPECT_EQ(positive_of({"-1", "1"}), "1");
  EXPECT_EQ(positive_of({"False", "True"}), "True");
  EXPECT_EQ(positive_of({"fraud", "honest"}), "fraud");
  EXPECT_EQ(positive_of({"spam", "ham"}), "spam");
  EXPECT_EQ(positive_of({"0", "1"}, R"({"positive_class": 0})"), "0");
  EXPECT_TRUE(refused(FW_BAD_SPEC, {"positive_class", "\"spam\""},
                      [] { positive_of({"spam", "ham"}, R"({"positive_class": "spm"})"); }));
}

// "p" is the probability of class 1, which has the 30 rows above 0.2 and the only two above 0.5.
std::string timid_probabilities() {
  return table_of("p,y", 90, [](int i) {
    return i % 3 == 0 ? Numbers{i < 6 ? 0.6 : 0.3, 1} : Numbers{0.1, 0};
  });
}

TEST(Threshold, ANumberDecidesScoresAndPredictionsAndIsStored) {
  const auto [result, model] = stub_engine().run(
      timid_probabilities(), spec_for("EchoProba", R"({"threshold": 0.25, "holdout": 0.2})"));
  EXPECT_EQ(result["best_score"], 1);
  EXPECT_EQ(result["holdout_score"], 1);
  EXPECT_EQ(stub_engine().load(model.bytes()).predict("p\n0.24\n0.25\n"), (Numbers{0, 1}));
}

TEST(Threshold, AppliesToThePositiveClassEvenIfItIsTheFirst) {
  const Model model = stub_engine().fit(
      timid_probabilities(), spec_for("EchoProba", R"({"threshold": 0.8, "positive_class": 0})"));
  EXPECT_EQ(model.predict("p\n0.1\n0.3\n"), (Numbers{0, 1}));
}

TEST(Threshold, IsTunedOnOutOfFoldPredictionsAndInsideEachOuterFold) {
  const auto [result, model] = stub_engine().run(
      timid_probabilities(),
      spec_for("EchoProba", R"({"threshold": "tune", "scoring": "f1", "outer_cv": 3})"));
  EXPECT_DOUBLE_EQ(result["threshold"], 0.2);
  EXPECT_EQ(result["estimate"]["score"], 1);
  EXPECT_EQ(result["outer_scores"], json("[1, 1, 1]"));
  EXPECT_EQ(model.describe()["threshold"], result["threshold"]);
  EXPECT_EQ(model.score(timid_probabilities())["f1"], 1);
}

}  // namespace
}  // namespace foldwise::testing
