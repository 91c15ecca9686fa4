// Automatic mode and ensembles. Budgets are in trials, so that nothing depends on the clock.
#include <cmath>
#include <foldwise/sdk/plugin.hpp>
#include <foldwise/sdk/random.hpp>
#include <set>

#include "tests/support/client.hpp"
#include "tests/support/probe.hpp"

namespace foldwise::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

const Json kAutomatic = json(R"({"target": "y", "budget": {"trials": 4}, "cv": 3})");

double noise(int row, int stream) {
  return sdk::Random(sdk::derive_seed(stream, row)).normal();
}

// Sorted by the target, of which `signal` tells something. `extra` gives one more column.
std::string sorted_table(const std::string& name, const std::function<std::string(int)>& extra) {
  return make_csv(name + ",signal,other,y", 200, [&](int row) {
    return extra(row) + "," + std::to_string((row < 100 ? 0 : 1) + noise(row, 1)) + "," +
           std::to_string(noise(row, 2)) + (row < 100 ? ",no" : ",yes");
  });
}

std::string plain_table() {
  return sorted_table("colour", [](int row) { return row % 3 == 0 ? "red" : "blue"; });
}

std::vector<std::string> model_columns(const Model& model) {
  std::vector<std::string> names;
  const Json about = model.describe();
  for (const Json& column : about["columns"]) names.push_back(column["name"]);
  return names;
}

TEST(Automatic, Case16LeavesOutTheRowNumberOfASortedTable) {
  const std::string table = sorted_table("n", [](int row) { return std::to_string(row); });
  const auto [result, model] = engine().run(table, kAutomatic);
  EXPECT_THAT(warnings_of(result, "column_left_out"),
              ElementsAre(HasSubstr("\"n\" is left out because it is a row number")));
  EXPECT_THAT(model_columns(model), ElementsAre("signal", "other"));
  // Two unit normals one apart give an ROC AUC of 0.76.
  EXPECT_NEAR(result["estimate"]["score"].get<double>(), 0.76, 0.1);

  const Json kept =
      engine().search(table, with(kAutomatic, R"({"column_types": {"n": "number"}})"));
  EXPECT_THAT(warnings_of(kept, "column_left_out"), IsEmpty());
  EXPECT_THAT(warnings_of(kept, "target_leak"), ElementsAre(HasSubstr("\"n\"")));
}

TEST(Automatic, LeavesOutIdentifiersAndConstants) {
  for (const auto& column :
       {std::function([](int row) { return "u" + std::to_string(row * 7919 % 1009); }),
        std::function([](int) { return std::string("5"); })}) {
    EXPECT_THAT(model_columns(engine().run(sorted_table("extra", column), kAutomatic).model),
                ElementsAre("signal", "other"));
  }
}

TEST(Automatic, Case17NamesAColumnThatCopiesTheTarget) {
  const Json leaky = engine().search(
      sorted_table("paid", [](int row) { return row < 100 ? "0" : "1"; }), kAutomatic);
  EXPECT_THAT(warnings_of(leaky, "target_leak"), ElementsAre(HasSubstr("\"paid\"")));
  const std::string scaled = make_csv("cents,x,y", 200, [](int row) {
    return std::to_string(100 * noise(row, 1)) + "," + std::to_string(noise(row, 2)) + "," +
           std::to_string(noise(row, 1));
  });
  EXPECT_THAT(warnings_of(engine().search(scaled, kAutomatic), "target_leak"),
              ElementsAre(HasSubstr("\"cents\"")));
  const Json clean = engine().search(plain_table(), kAutomatic);
  EXPECT_THAT(warnings_of(clean, "target_leak"), IsEmpty());
  EXPECT_THAT(warnings_of(clean, "repeated_rows"), IsEmpty());
}

TEST(Automatic, Case17CountsRowsThatRepeat) {
  const std::string table = make_csv("x,y", 150, [](int row) {
    return std::to_string(noise(row % 120, 1)) + (noise(row % 120, 2) > 0 ? ",a" : ",b");
  });
  EXPECT_THAT(warnings_of(engine().search(table, kAutomatic), "repeated_rows"),
              ElementsAre(HasSubstr("30 of 150 rows")));
}

TEST(Automatic, InfersTheTaskAndItsScorer) {
  const auto inferred = [](const std::function<double(int)>& target) {
    const Json result = engine().search(make_csv("x,y", 300,
                                                 [&](int row) {
                                                   return std::to_string(noise(row, 1)) + "," +
                                                          std::to_string(target(row));
                                                 }),
                                        with(kAutomatic, R"({"budget": {"trials": 1}})"));
    return result["task"].get<std::string>() + " " + result["scoring"][0].get<std::string>();
  };
  EXPECT_EQ(inferred([](int row) { return row % 2; }), "classification roc_auc");
  EXPECT_EQ(inferred([](int row) { return row % 30; }), "classification neg_log_loss");
  EXPECT_EQ(inferred([](int row) { return std::round(40 + 10 * noise(row, 3)); }), "regression r2");
}

TEST(Automatic, IsTheSameAtAnyThreadCountWithABudgetOfTrials) {
  const Json spec =
      json(R"({"target": "target", "drop": ["weight"], "budget": {"trials": 24}, "cv": 3})");
  const Searched one = Engine(Json{{"threads", 1}}).run(sample_table("mixed"), spec);
  const Searched four =
      Engine(Json{{"threads", 4}, {"oversubscribe", true}}).run(sample_table("mixed"), spec);
  EXPECT_EQ(timeless(one.result), timeless(four.result));
  EXPECT_TRUE(one.model.bytes() == four.model.bytes());
  EXPECT_THAT(warnings_of(one.result, "failed_candidates"), IsEmpty());
  EXPECT_EQ(engine().load(one.model.bytes()).predict(sample_table("mixed"), FW_PROBA),
            one.model.predict(sample_table("mixed"), FW_PROBA));
}

// The class follows from a code's value but not from its order, and one row in ten is flipped, so
// the best ROC AUC is 0.9.
TEST(Automatic, LearnsWhatEachRecurringNumberMeans) {
  const std::string table = make_csv("code,y", 2000, [](int row) {
    const int code = row % 80;
    return std::to_string(code) + ((noise(code, 1) > 0) == (noise(row, 2) < 1.28) ? ",a" : ",b");
  });
  const Json result = engine().search(table, kAutomatic);
  EXPECT_THAT(result["decisions"].dump(), HasSubstr("code: also by target statistics"));
  EXPECT_THAT(result["trials"][3]["params"].dump(), HasSubstr("TargetEncoder"));
  EXPECT_NEAR(result["trials"][3]["mean_test_score"].get<double>(), 0.9, 0.03);
}

TEST(Automatic, TunesTheThresholdOnlyForAScorerOfLabels) {
  EXPECT_FALSE(engine().search(plain_table(), kAutomatic).contains("threshold"));
  const auto [result, model] =
      engine().run(plain_table(), with(kAutomatic, R"({"scoring": "f1"})"));
  const std::vector<double> proba = model.predict(plain_table(), FW_PROBA);
  const std::vector<double> labels = model.predict(plain_table());
  for (size_t row = 0; row < labels.size(); ++row) {
    EXPECT_EQ(labels[row] == 1, proba[2 * row + 1] >= result["threshold"].get<double>());
  }
}

TEST(Automatic, WritesASpecThatGivesTheSameMembers) {
  const Scratch scratch;
  const Json result =
      engine().run(plain_table(), kAutomatic, {{"folder", scratch.path("run")}}).result;
  const Json again =
      engine().search(plain_table(), json(read_file(scratch.path("run/best_spec.json"))));
  const Json& members = result["ensemble"]["members"];
  ASSERT_EQ(again["trials"].size(), members.size());
  for (size_t m = 0; m < members.size(); ++m) {
    EXPECT_EQ(again["trials"][m]["test_scores"],
              result["trials"][members[m]["trial"].get<size_t>()]["test_scores"]);
  }
}

struct FirstColumn {
  static constexpr const char* manifest = R"({"name": "FirstColumn", "kind": "regressor"})";

  static FirstColumn fit(sdk::Params /*params*/, const sdk::Dataset& /*train*/,
                         const sdk::Context& /*context*/) {
    return {};
  }

  static void predict(const sdk::Matrix& x, const sdk::Predictions& out,
                      const sdk::Context& /*context*/) {
    for (size_t row = 0; row < x.rows(); ++row) out.set_value(row, x(row, 0));
  }

  template <class Archive>
  void state(Archive& /*archive*/) {}
};

TEST(Automatic, TriesAUsersEstimatorUnlessItIsExcluded) {
  const Engine own;
  check(fw_engine_register, own.get(), sdk::plugin<FirstColumn>("own", "1"));
  const auto tried = [&](const char* estimators) {
    Json spec =
        json(R"({"target": "target", "drop": ["weight"], "budget": {"trials": 8}, "cv": 2})");
    spec["estimators"] = json(estimators);
    const Json result = own.search(sample_table("regression"), spec);
    std::set<std::string> names;
    for (const Json& trial : result["trials"]) names.insert(trial["estimator"].get<std::string>());
    return names;
  };
  EXPECT_TRUE(tried("{}").contains("FirstColumn"));
  EXPECT_FALSE(tried(R"({"exclude": ["FirstColumn"]})").contains("FirstColumn"));
  EXPECT_THAT(tried(R"(["Lasso", "FirstColumn"])"), ElementsAre("FirstColumn", "Lasso"));
  EXPECT_THAT(refusal_of([&] { tried(R"(["Laso"])"); }).message,
              HasSubstr("did you mean \"Lasso\""));
}

TEST(Automatic, GivesOnePipelineOnRequest) {
  const auto [result, model] =
      engine().run(plain_table(), with(kAutomatic, R"({"ensemble": false})"));
  EXPECT_FALSE(result.contains("ensemble"));
  EXPECT_EQ(model.describe()["fitted"]["type"], "Pipeline");
}

// The target is a + b, and each candidate sees only one of them, so the best weights are equal.
const Json kHalves = json(R"({"target": "y", "ensemble": true, "cv": 4,
  "pipeline": [{"type": "passthrough", "name": "pick"}, {"type": "LinearRegression"}],
  "space": {"pick": [{"type": "ColumnTransformer", "transformers": [{"type": "passthrough", "columns": ["a"]}]},
                     {"type": "ColumnTransformer", "transformers": [{"type": "passthrough", "columns": ["b"]}]}]}})");

std::string sum_table() {
  return make_csv("a,b,day,y", 2000, [](int row) {
    return std::to_string(noise(row, 1)) + "," + std::to_string(noise(row, 2)) + "," +
           std::to_string(row) + "," + std::to_string(noise(row, 1) + noise(row, 2));
  });
}

TEST(Ensemble, FindsTheWeightsThatTheoryGives) {
  const auto [result, model] = engine().run(sum_table(), kHalves);
  EXPECT_NEAR(result["best_score"].get<double>(), 0.5, 0.05);
  EXPECT_NEAR(result["ensemble"]["members"][0]["weight"].get<double>(), 0.5, 0.05);
  // The average is (a + b) / 2, which leaves a quarter of the variance.
  EXPECT_NEAR(result["estimate"]["score"].get<double>(), 0.75, 0.03);
  EXPECT_NEAR(model.predict("a,b\n2,4\n").front(), 3, 0.25);
}

TEST(Ensemble, WithTimeFitsItsMembersOnEveryRow) {
  const auto [result, model] = engine().run(sum_table(), with(kHalves, R"({"time": "day"})"));
  double expected = 0;
  for (const Json& member : result["ensemble"]["members"]) {
    Json single = with(kHalves, R"({"space": null, "ensemble": null})");
    single["pipeline"][0] = kHalves["space"]["pick"][member["trial"].get<size_t>()];
    expected += member["weight"].get<double>() *
                engine().fit(sum_table(), single).predict("a,b\n2,4\n").front();
  }
  EXPECT_NEAR(model.predict("a,b\n2,4\n").front(), expected, 1e-12);
}

TEST(Ensemble, RefitsTheFoldModelsOfCandidatesThatSharedAFit) {
  const Json spec = json(R"({"target": "target", "drop": ["weight"], "ensemble": true,
    "pipeline": [{"type": "KNeighborsClassifier"}], "space": {"n_neighbors": [1, 5, 25]}, "scoring": "neg_log_loss"})");
  // A limit on prediction time fits each candidate alone, and so keeps its models.
  const Json alone = with(spec, R"({"budget": {"predict_seconds": 1000}})");
  const std::string table = sample_table("multiclass");
  EXPECT_EQ(engine().run(table, spec).model.predict(table, FW_PROBA),
            engine().run(table, alone).model.predict(table, FW_PROBA));
}

TEST(Ensemble, EstimateStaysNearChanceOnShuffledLabels) {
  double estimates = 0;
  double own_scores = 0;
  constexpr int kTables = 30;
  for (int table = 0; table < kTables; ++table) {
    const std::string csv = make_csv("a,b,c,y", 60, [&](int row) {
      std::string cells;
      for (int col = 0; col < 3; ++col) cells += std::to_string(noise(row, 3 * table + col)) + ",";
      return cells + std::to_string(row % 2);
    });
    const Json result =
        engine().search(csv, json(R"({"target": "y", "ensemble": true, "scoring": "roc_auc",
      "pipeline": [{"type": "DecisionTreeClassifier", "splitter": "random", "max_depth": 3}],
      "space": {"random_state": {"distribution": "int", "low": 1, "high": 40}}})"));
    estimates += result["estimate"]["score"].get<double>() / kTables;
    own_scores += result["ensemble"]["score"].get<double>() / kTables;
  }
  EXPECT_GT(own_scores, 0.58);
  EXPECT_NEAR(estimates, 0.5, 0.04);
}

TEST(Ensemble, LeavesOutAMemberThatMemoryCannotHoldAndSaysSo) {
  const Json spec = json(R"({"target": "y", "drop": ["day"], "ensemble": true, "cv": 4,
    "pipeline": [{"type": "ExtraTreesRegressor", "n_estimators": 150}],
    "space": {"min_samples_leaf": [1, 200]}})");
  const Json roomy = engine().search(sum_table(), spec);
  EXPECT_EQ(roomy["ensemble"]["members"][0]["trial"], 0);
  EXPECT_THAT(warnings_of(roomy, "memory_short"), IsEmpty());
  const Json tight = engine().search(sum_table(), with(spec, R"({"budget": {"memory_mb": 32}})"));
  ASSERT_EQ(tight["ensemble"]["members"].size(), 1);
  EXPECT_EQ(tight["ensemble"]["members"][0]["trial"], 1);
  EXPECT_THAT(warnings_of(tight, "memory_short").at(0), HasSubstr("for the ensemble"));
}

TEST(Ensemble, NeedsProbabilities) {
  const Refusal refusal = refusal_of([] {
    engine().search(
        plain_table(),
        json(
            R"({"target": "y", "drop": ["colour"], "ensemble": true, "pipeline": [{"type": "SVC"}], "space": {}})"));
  });
  EXPECT_THAT(refusal.message, HasSubstr("wrap it in CalibratedClassifierCV"));
}

TEST(PairwiseFeatures, GivesRatiosOfPositiveColumnsAndSumsOfOthers) {
  const std::string table = "a,b,c,flag,y\n1,2,-2,0,1\n2,8,0,1,2\n3,4,2,0,4\n";
  const Model model = engine().fit(
      table,
      json(
          R"({"target": "y", "pipeline": [{"type": "PairwiseFeatures"}, {"type": "ProbeRegressor"}]})"));
  EXPECT_EQ(model.describe()["fitted"]["feature_names"],
            json(R"(["a / b", "a + c", "a - c", "b + c", "b - c"])"));
  const auto seen = take_sightings().fits.back();
  EXPECT_THAT(seen->column(0), ElementsAre(0.5, 0.25, 0.75));
  // c spreads twice as widely as a, so counts half.
  EXPECT_THAT(seen->column(1), ElementsAre(0, 2, 4));
}

}  // namespace
}  // namespace foldwise::testing
