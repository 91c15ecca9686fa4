// Tables and candidates that have broken other tools.
#include "tests/engine/stub_plugins.hpp"

namespace foldwise::testing {
namespace {

using std::to_string;

void expect_all_complete(const Json& result) {
  for (const Json& trial : result["trials"]) {
    EXPECT_EQ(trial["state"], "complete") << trial["error"];
    for (const Json& score : trial["test_scores"]) EXPECT_TRUE(score.is_number()) << trial;
  }
}

TEST(Case01, AClassOfOneRowGivesFiniteScoresAndOneWarning) {
  const std::string csv = make_csv("x,y", 12, [](int i) {
    return to_string(i) + (i < 6 ? ",cat" : i < 11 ? ",dog" : ",ant");
  });
  for (const char* estimator :
       {"LogisticRegression", "KNeighborsClassifier", "DecisionTreeClassifier", "GaussianNB"}) {
    const auto [result, model] =
        stub_engine().run(csv, spec_for(estimator, R"({"cv": 4, "scoring": "neg_log_loss"})"));
    expect_all_complete(result);
    EXPECT_EQ(result["classes"], json(R"(["ant", "cat", "dog"])"));
    EXPECT_EQ(model.predict("x\n3\n", FW_PROBA).size(), 3U);
    ASSERT_EQ(warnings_of(result, "rare_class").size(), 1U);
    EXPECT_THAT(warnings_of(result, "rare_class")[0], HasSubstr(": \"ant\" (1 row)."));
  }
}

TEST(Case01, AClassAbsentFromAFoldHasProbabilityZeroInItsOwnColumn) {
  // Row 4, of the first class, is tested. Brier's score is 1 + 0.25^2 + 0.75^2.
  const Json result = stub_engine().search("p,y\n.75,b\n.75,c\n.75,b\n.75,c\n.75,a\n",
                                           spec_for("EchoProba", R"({"cv": [[[0, 1, 2, 3], [4]]],
                                      "scoring": "neg_brier_score", "refit": false})"));
  EXPECT_EQ(result["best_score"], -1.625);
}

TEST(Case03, ACategoryThatIsRareOrNewFailsNothing) {
  const std::string csv = make_csv("colour,y", 20, [](int i) {
    return (i == 7 ? "teal," : i % 2 == 0 ? "blue," : "red,") + to_string(i % 2);
  });
  for (const auto& [encoder, unknown] :
       {std::pair("OneHotEncoder", "[0.0,0.0,0.0]"), {"OrdinalEncoder", "[-1.0]"}}) {
    Json spec = spec_for("ProbeClassifier");
    spec["pipeline"].insert(spec["pipeline"].begin(), encoder);
    const auto [result, model] = stub_engine().run(csv, spec);
    expect_all_complete(result);
    take_sightings();
    static_cast<void>(model.predict("colour\nmauve\n"));
    EXPECT_EQ(Json(take_sightings().predictions.at(0)->cells).dump(), unknown);
  }
}

TEST(Case04, AColumnFilledInOneValidationFoldKeepsTheWidth) {
  const std::string csv = make_csv(
      "a,b,y", 12, [](int i) { return to_string(i) + (i < 4 ? ",5," : ",,") + to_string(i); });
  take_sightings();
  expect_all_complete(stub_engine().search(
      csv,
      spec_for("ProbeRegressor", R"({"cv": 3, "pipeline": ["SimpleImputer", "ProbeRegressor"]})")));
  const Sightings seen = take_sightings();
  ASSERT_EQ(seen.predictions.size(), 3U);
  for (const auto& scored : seen.predictions) {
    EXPECT_EQ(scored->cols, 2U);
    EXPECT_EQ(scored->fitted_on->cols, 2U);
  }
}

TEST(Case05, ACandidateThatAlwaysFailsRanksLastAndIsNotRefitted) {
  const auto [result, model] = stub_engine().run(counting(20), spec_for("Faulty", R"({"space": [
    {"fault": ["exception"], "level": [10]}, {"level": [-1000, 12]}]})"));
  EXPECT_EQ(each_trial(result, "/rank"), json("[3, 2, 1]"));
  EXPECT_EQ(result["trials"][0]["state"], "failed");
  EXPECT_EQ(result["trials"][0]["mean_test_score"], nullptr);
  EXPECT_EQ(model.predict("x\n1\n"), Numbers{12});
  EXPECT_EQ(warnings_of(result, "failed_candidates"),
            Texts{"1 of 3 candidates failed:\n  Faulty: the stub broke (1 candidate)"});
}

TEST(Case05, IfAllFailTheErrorGivesTheCauses) {
  EXPECT_TRUE(refused(FW_FIT_FAILED, {"the stub broke (2 candidates)", "not all finite"}, [] {
    stub_engine().search(counting(20),
                         spec_for("Faulty", R"({"space": {"fault": ["exception", "nan"],
                                                                 "level": [1, 2]}})"));
  }));
}

TEST(Case12, ColumnsAreFoundByNameAtPrediction) {
  const auto cells = [](int i) { return Numbers{1.0 * i, i * i % 7 * 1.0, i % 3 * 1.0}; };
  const std::string train = table_of("x,y,z,t", 20, [&](int i) {
    const Numbers v = cells(i);
    return Numbers{v[0], v[1], v[2], v[0] + 10 * v[1] + 100 * v[2]};
  });
  const Model model = stub_engine().fit(train, spec_for("LinearRegression", R"({"target": "t"})"));
  const Numbers predicted = model.predict("x,y,z\n1,2,3\n");
  EXPECT_NEAR(predicted[0], 321, 1e-6);
  EXPECT_EQ(model.predict("z,x,y,w\n3,1,2,word\n"), predicted);
  EXPECT_TRUE(refused(FW_BAD_DATA, {"no column \"y\""},
                      [&] { static_cast<void>(model.predict("z,x,w\n3,1,2\n")); }));
}

TEST(Case13, AHugeOrInfiniteCellIsRefusedWithItsPlace) {
  const Model model = stub_engine().fit(counting(10), spec_for("Ridge"));
  for (const std::string cell : {"1e39", "inf", "-inf"}) {
    const std::string csv = counting(10) + cell + ",3\n";
    EXPECT_TRUE(refused_at_once(FW_BAD_DATA, {"line 12", "\"x\""}, csv, spec_for("Ridge")));
    EXPECT_TRUE(refused_at_once(FW_BAD_DATA, {"line 12", "\"y\""},
                                counting(10) + "3," + cell + "\n", spec_for("Ridge")));
    EXPECT_TRUE(
        refused(FW_BAD_DATA, {"line 12", "\"x\""}, [&] { static_cast<void>(model.predict(csv)); }));
  }
}

TEST(Case13, AStepThatOverflowsNamesTheColumn) {
  const Model model = stub_engine().fit(
      counting(10), spec_for("Ridge", R"({"pipeline": ["PolynomialFeatures", "Ridge"]})"));
  EXPECT_TRUE(refused(FW_BAD_DATA, {"PolynomialFeatures", "\"x^2\""},
                      [&] { static_cast<void>(model.predict("x\n1e30\n")); }));
}

TEST(Case14, TextOfOneLetterWordsGivesNoFeaturesAndAWarning) {
  const std::string csv = make_csv("note,x,y", 30, [](int i) {
    return std::string{static_cast<char>('a' + i % 26), ' ', 'b', ','} + to_string(i) +
           (i < 15 ? ",0" : ",1");
  });
  const auto [result, model] =
      stub_engine().run(csv, spec_for("LogisticRegression", R"({"pipeline": [
    {"type": "ColumnTransformer", "remainder": "passthrough",
     "transformers": [{"type": "CountVectorizer", "columns": ["note"]}]}, "LogisticRegression"]})"));
  EXPECT_GT(result["best_score"], 0.9);
  EXPECT_EQ(model.describe()["fitted"]["feature_names"], json(R"(["remainder__x"])"));
  EXPECT_THAT(result["warnings"].dump(), HasSubstr("token_pattern"));
}

TEST(Case15, CandidatesThatAskForMoreThanAFoldHoldsFailAlone) {
  const std::string csv =
      table_of("a,b,y", 20, [](int i) { return Numbers{1.0 * i, i % 3 * 1.0, 2.0 * i}; });
  const Json result = stub_engine().search(csv, json(R"({"target": "y", "cv": 2,
    "pipeline": ["PCA", "KNeighborsRegressor"],
    "space": {"n_neighbors": [10, 11], "pca__n_components": [2, 3]}})"));
  EXPECT_EQ(each_trial(result, "/state"), json(R"(["complete", "failed", "failed", "failed"])"));
  EXPECT_THAT(result["trials"][1]["error"].dump(), HasSubstr("n_components"));
  EXPECT_THAT(result["trials"][2]["error"].dump(), HasSubstr("n_neighbors"));
}

TEST(Case18, RowsWithoutATargetAreLeftOutAndCounted) {
  const std::string csv = make_csv("x,y", 25, [](int i) {
    return to_string(i) + "," +
           (i < 20 ? Texts{"no", "yes"}[i % 2] : Texts{"", "nan", "NA"}[i % 3]);
  });
  const Json result = stub_engine().search(csv, spec_for("ProbeClassifier"));
  EXPECT_EQ(result["classes"], json(R"(["no", "yes"])"));
  EXPECT_EQ(result["rows"], 20);
  EXPECT_THAT(warnings_of(result, "missing_target").at(0), HasSubstr("5 of 25 rows"));
}

TEST(Case18, ListedFoldsStillNumberTheTablesRows) {
  take_sightings();
  stub_engine().search(
      "x,y\n0,1\n1,\n2,2\n3,3\n4,5\n",
      spec_for("ProbeRegressor", R"({"cv": [[[0, 1, 2], [3, 4]]], "refit": false})"));
  const auto scored = take_sightings().predictions.at(0);
  EXPECT_EQ(scored->fitted_on->column(0), (Numbers{0, 2}));
  EXPECT_EQ(scored->column(0), (Numbers{3, 4}));
}

TEST(Case20, OneClassTooFewRowsAndNoTimeEachHaveTheirOwnError) {
  EXPECT_TRUE(refused_at_once(FW_BAD_DATA, {"only one class", "\"a\""}, "x,y\n1,a\n2,a\n",
                              spec_for("ProbeClassifier")));
  EXPECT_TRUE(refused_at_once(FW_BAD_DATA, {"5 folds need at least 5 rows", "there are 3"},
                              counting(3), spec_for("Faulty")));
  EXPECT_TRUE(refused(FW_NO_TRIAL, {"ended before any trial did"}, [] {
    stub_engine().search(counting(10), spec_for("Faulty", R"({"space": {"fault": ["hang"]},
                                                       "budget": {"seconds": 0.02}})"));
  }));
}

TEST(Case22, AnEmptyRecordOfOneTextColumnStillGetsItsRow) {
  const Model model = stub_engine().fit("note,y\ngood day,up\nbad day,down\nbad news,down\n",
                                        json(R"({"target": "y", "column_types": {"note": "text"},
                                          "pipeline": ["CountVectorizer", "MultinomialNB"]})"));
  for (const std::string empty : {"", "\"\""}) {
    EXPECT_EQ(model.predict_csv("note\ngood good\n" + empty + "\nbad\n"),
              "prediction\nup\ndown\ndown\n");
  }
}

TEST(Case22, IdsAndKeptColumnsComeBackAsWritten) {
  const Model model =
      stub_engine().fit("id,x,y\n1,1,1\n2,2,2\n", spec_for("EchoValue", R"({"id": "id"})"));
  EXPECT_EQ(model.predict_csv("x,note,id\n1.50,\"a, \"\"b\"\"\",00123\n2,NA,9223372036854775807\n",
                              json(R"({"keep": ["note", "x"]})")),
            "id,note,x,prediction\n00123,\"a, \"\"b\"\"\",1.50,1.5\n9223372036854775807,NA,2,2\n");
}

}  // namespace
}  // namespace foldwise::testing
