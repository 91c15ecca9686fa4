// What a search and a model report: several scorers, nested folds, descriptions and importances.
#include "tests/engine/stub_plugins.hpp"

namespace foldwise::testing {
namespace {

TEST(Result, TheFirstOfSeveralScorersRanks) {
  // The median is 0 and the mean is 2.
  const std::string csv =
      table_of("x,y", 50, [](int i) { return Numbers{0, i % 5 == 0 ? 10.0 : 0.0}; });
  const Json spec = spec_for("Faulty", R"({"space": {"level": [0, 2]}, "cv": 2,
    "holdout": {"test_size": 10, "shuffle": false}, "return_train_score": true,
    "scoring": ["neg_mean_absolute_error", "neg_mean_squared_error"]})");
  const Json result = stub_engine().search(csv, spec);
  EXPECT_EQ(result["best_params"]["level"], 0);
  EXPECT_EQ(each_trial(result, "/mean_test_score"), json("[-2, -3.2]"));
  EXPECT_EQ(each_trial(result, "/scores/neg_mean_squared_error/mean_train_score"),
            json("[-20, -16]"));
  EXPECT_EQ(result["holdout_scores"],
            json(R"({"neg_mean_absolute_error": -2, "neg_mean_squared_error": -20})"));
  const char* swapped = R"({"scoring": ["neg_mean_squared_error", "neg_mean_absolute_error"]})";
  EXPECT_EQ(stub_engine().search(csv, with(spec, swapped))["best_params"]["level"], 2);
}

TEST(Result, EachOuterFoldHasAWinnerOfItsOwn) {
  // One half has the target 1 and the other 5, so each half's winner is wrong by 4 on the other.
  const std::string csv = table_of("x,y", 20, [](int i) { return Numbers{0, i < 10 ? 1.0 : 5.0}; });
  const Json result =
      stub_engine().search(csv, spec_for("Faulty", R"({"space": {"level": [1, 3, 5]},
    "cv": 2, "outer_cv": 2, "scoring": "neg_mean_squared_error"})"));
  EXPECT_EQ(result["outer_scores"], json("[-16, -16]"));
  EXPECT_EQ(result["outer_folds"][0]["best_params"]["level"], 5);
  EXPECT_EQ(result["outer_folds"][1]["best_params"]["level"], 1);
  EXPECT_EQ(result["best_params"]["level"], 3);
}

TEST(Result, ClassesKeepTheirSpellingAndNumbersTheirOrder) {
  const std::string csv =
      make_csv("a,b,c,y", 15, [](int i) { return "0,0,1," + Texts{"10", "9", "-2"}[i % 3]; });
  const auto [result, model] = stub_engine().run(csv, spec_for("EchoProba"));
  EXPECT_EQ(result["classes"], json(R"(["-2", "9", "10"])"));
  EXPECT_EQ(model.predict_csv("a,b,c\n.25,.25,.5\n"), "prediction\n10\n");
  EXPECT_EQ(model.predict_csv("a,b,c\n.25,.25,.5\n", json(R"({"proba": true})")),
            "-2,9,10\n0.25,0.25,0.5\n");
}

TEST(Result, ClassesThatAreOneNumberAsDoublesStayApart) {
  for (const Texts& labels : {Texts{"01", "1"}, Texts{"9007199254740992", "9007199254740993"}}) {
    const std::string csv =
        make_csv("x,y", 20, [&](int i) { return std::to_string(i % 2) + "," + labels[i % 2]; });
    const auto fitted = [&](const Json& estimator) {
      return engine().fit(csv, {{"target", "y"}, {"pipeline", Json::array({estimator})}});
    };
    EXPECT_EQ(fitted("DecisionTreeClassifier").score(csv)["accuracy"], 1.0);
    EXPECT_EQ(
        fitted({{"type", "DummyClassifier"}, {"strategy", "constant"}, {"constant", labels[1]}})
            .predict("x\n0\n"),
        Numbers{1});
    const Json weighted{{"type", "DecisionTreeClassifier"},
                        {"min_samples_split", 50},
                        {"class_weight", {{labels[1], 3}}}};
    EXPECT_EQ(fitted(weighted).predict("x\n0\n", FW_PROBA), (Numbers{0.25, 0.75}));
  }
}

// A search keeps the predictions of about 50,000 rows.
TEST(OutputDirectory, OutOfFoldPredictionsCoverEveryRowOfALongTable) {
  constexpr int kRows = 60'000;
  const Scratch folder;
  const std::string csv = make_csv("x,y", kRows, [](int i) {
    return std::to_string(i) + "," + std::to_string(i < kRows / 2 ? 2 : 7);
  });
  engine().run(csv,
               json(R"({"target": "y", "pipeline": ["DummyRegressor"], "space": {}, "cv": 2})"),
               {{"folder", folder.path()}, {"out_of_fold", true}});
  EXPECT_TRUE(read_file(folder.path("out_of_fold.csv")) ==
              make_csv("row,fold,target,prediction", kRows, [](int i) {
                return std::to_string(i) + (i < kRows / 2 ? ",0,2,7" : ",1,7,2");
              }));
}

TEST(OutputDirectory, TheBestSpecRepeatsTheWinnersScoresAndModel) {
  const Scratch scratch;
  const std::string csv = sample_table("binary");
  const auto [result, model] = stub_engine().run(csv, json(R"({"target": "target", "threshold": 0.4,
    "pipeline": [{"type": "MinMaxScaler", "name": "scale"}, "KNeighborsClassifier"],
    "space": {"scale": ["StandardScaler", "passthrough"], "n_neighbors": [3, 9]}})"),
                                                 Json{{"folder", scratch.path()}});
  EXPECT_EQ(json(read_file(scratch.path("result.json"))), result);
  EXPECT_TRUE(read_file(scratch.path("model.fw")) == model.bytes());
  const Json best = json(read_file(scratch.path("best_spec.json")));
  EXPECT_EQ(stub_engine().search(csv, best)["best_score"], result["best_score"]);
  EXPECT_TRUE(stub_engine().fit(csv, best).bytes() == model.bytes());
}

// y = 3a + 1, whatever b is.
std::string one_useful_column() {
  return table_of("b,a,y", 60,
                  [](int i) { return Numbers{i * i % 11 * 1.0, 1.0 * i, 3.0 * i + 1}; });
}

TEST(Show, GivesStepsFeatureNamesCoefficientsAndPlugins) {
  const Json about = stub_engine()
                         .fit(one_useful_column(), json(R"({"target": "y", "pipeline": [
    {"type": "ColumnTransformer", "transformers": [
      {"type": "passthrough", "name": "raw", "columns": ["a"]}]}, "LinearRegression"]})"))
                         .describe();
  EXPECT_EQ(about["columns"], json(R"([{"name": "a", "type": "number"}])"));
  EXPECT_EQ(about["pipeline"][1]["type"], "LinearRegression");
  EXPECT_EQ(about["fitted"]["feature_names"], json(R"(["raw__a"])"));
  EXPECT_NEAR(about["fitted"]["estimator"]["attributes"]["coef"][0], 3, 1e-9);
  EXPECT_EQ(about["plugins"].back()["plugin"], "linear");
}

TEST(Explain, RanksColumnsByWhatShufflingThemCosts) {
  const Model model = stub_engine().fit(one_useful_column(), spec_for("LinearRegression"));
  const Json found = model.explain(one_useful_column(), json(R"({"repeats": 50})"));
  // Shuffled, an exact prediction has twice the target's variance as its error.
  EXPECT_EQ(found["importances"][0]["column"], "a");
  EXPECT_NEAR(found["importances"][0]["mean"], 2, 0.15);
  EXPECT_NEAR(found["importances"][1]["mean"], 0, 1e-9);
  EXPECT_EQ(found, model.explain(one_useful_column(), json(R"({"repeats": 50})")));
}

TEST(ModelFile, AnyChangedByteOrLostEndIsRefused) {
  const std::string bytes = stub_engine().fit(counting(10), spec_for("Ridge")).bytes();
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] ^= 1;
    ASSERT_TRUE(refused(FW_BAD_MODEL, {}, [&] { stub_engine().load(changed); })) << at;
    ASSERT_TRUE(refused(FW_BAD_MODEL, {}, [&] { stub_engine().load(bytes.substr(0, at)); })) << at;
  }
}

// A tree of transformers of numbers, with composites down to `depth`.
Json random_step(sdk::Random& random, int depth) {
  const Texts leaves{"StandardScaler", "MinMaxScaler", "passthrough", "RobustScaler", "Normalizer"};
  const uint64_t kind = depth == 0 ? 3 : random.below(4);
  if (kind == 3) return {{"type", leaves[random.below(leaves.size())]}};
  Json step{{"type", Texts{"Pipeline", "FeatureUnion", "ColumnTransformer"}[kind]}};
  for (uint64_t count = 1 + random.below(3); count-- > 0;) {
    Json child = random_step(random, depth - 1);
    if (kind == 2) child["columns"] = Json::array({random.below(2) == 0 ? 0 : -1});
    step[Texts{"steps", "transformer_list", "transformers"}[kind]].push_back(child);
  }
  if (kind == 2 && random.below(2) == 0) step["remainder"] = random_step(random, 0);
  return step;
}

TEST(RoundTripProperty, RandomPipelinesSurviveSavingAndTheirOwnDescription) {
  const std::string csv = sample_table("regression");
  Json fold = json(R"({"train": [], "test": []})");
  for (int row = 0; row < 192; ++row) fold[row < 150 ? "train" : "test"].push_back(row);
  for (int seed = 0; seed < 40; ++seed) {
    sdk::Random random(seed);
    Json spec = json(R"({"target": "target", "space": {},
                         "holdout": {"test_size": 42, "shuffle": false}})");
    spec["pipeline"] = {random_step(random, 3), random_step(random, 1), "KNeighborsRegressor"};
    SCOPED_TRACE(spec.dump());
    const auto [result, model] = stub_engine().run(csv, spec);
    EXPECT_EQ(stub_engine().load(model.bytes()).predict(csv), model.predict(csv));
    // A search shares steps through a graph of its own, and must agree with the model's.
    spec.erase("holdout");
    spec["cv"] = Json::array({fold});
    spec["pipeline"] = model.describe()["pipeline"];
    EXPECT_EQ(stub_engine().search(csv, spec)["best_score"], result["holdout_score"]);
  }
}

}  // namespace
}  // namespace foldwise::testing
