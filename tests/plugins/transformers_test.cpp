// What the transformers do where scikit-learn fails, leaves a tie to chance or has no such class.
#include <array>
#include <cmath>
#include <set>

#include "tests/support/client.hpp"
#include "tests/support/probe.hpp"

namespace foldwise::testing::transformers {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

// Every table here has the target "y".
Json spec_of(std::string_view steps, std::string_view more = "{}") {
  Json spec{{"target", "y"}, {"pipeline", json("[" + std::string(steps) + "]")}};
  spec["pipeline"].push_back({{"type", "ProbeRegressor"}});
  return with(spec, more);
}

struct Fitted {
  Fitted(const std::string& csv, std::string_view steps, std::string_view more = "{}")
      : model(engine().fit(csv, spec_of(steps, more))),
        names(model.describe()["fitted"]["feature_names"]),
        train(take_sightings().fits.back()) {}

  [[nodiscard]] Json cells() const { return train->cells; }
  [[nodiscard]] Json transform(const std::string& csv) const {
    static_cast<void>(model.predict(csv));
    return take_sightings().predictions.back()->cells;
  }
  [[nodiscard]] std::vector<std::string> warnings(std::string_view code) const {
    return warnings_of({{"warnings", model.warnings}}, code);
  }

  Model model;
  Json names;
  std::shared_ptr<const Sighting> train;
};

std::string why_refused(const std::string& csv, std::string_view steps,
                        std::string_view more = "{}") {
  return refusal_of([&] { engine().fit(csv, spec_of(steps, more)); }).message;
}

// `step` on the column "t", beside the other columns as they are.
std::string on_t(std::string_view step) {
  Json steps = json(R"({"type": "ColumnTransformer", "remainder": "passthrough"})");
  steps["transformers"].push_back(with(json(step), R"({"columns": ["t"]})"));
  return steps.dump();
}

const std::string kPets = "pet,y\ncat,1\ndog,2\ncat,3\ndog,4\ncat,5\neel,9\n";
constexpr std::string_view kText = R"({"column_types": {"t": "text"}})";

TEST(Encoders, GiveAnUnseenCategoryADefinedEncoding) {
  const std::string unseen = "pet\nfox\ndog\n";
  EXPECT_EQ(Fitted(kPets, R"({"type": "OneHotEncoder"})").transform(unseen),
            json("[0, 0, 0, 0, 1, 0]"));
  EXPECT_EQ(Fitted(kPets, R"({"type": "OneHotEncoder", "min_frequency": 2})").transform(unseen),
            json("[0, 0, 1, 0, 1, 0]"));
  EXPECT_EQ(Fitted(kPets, R"({"type": "OrdinalEncoder"})").transform(unseen), json("[-1, 1]"));
  EXPECT_EQ(Fitted(kPets, R"({"type": "TargetEncoder", "cv": 2, "smooth": 0})").transform(unseen),
            json("[4, 3]"));
}

TEST(Encoders, FailNoFoldForACategoryThatOccursOnce) {
  for (const char* step : {R"({"type": "OneHotEncoder"})", R"({"type": "OrdinalEncoder"})",
                           R"({"type": "TargetEncoder", "cv": 2})"}) {
    const Json result = engine().search(kPets, spec_of(step, R"({"space": {}, "cv": 3})"));
    EXPECT_EQ(result["trials"][0]["state"], "complete") << step;
  }
}

TEST(Encoders, ObeyAnExplicitErrorAndNameTheCategory) {
  for (const std::string type : {"OneHotEncoder", "OrdinalEncoder"}) {
    const Fitted fitted(kPets, R"({"handle_unknown": "error", "type": ")" + type + "\"}");
    EXPECT_THAT(refusal_of([&] { static_cast<void>(fitted.transform("pet\nfox\n")); }).message,
                HasSubstr(R"(column "pet" has "fox")"));
  }
}

TEST(TargetEncoder, LeaksNoTargetThroughACategoryPerRow) {
  const auto row = [](int i) { return "c" + std::to_string(i) + "," + std::to_string(i); };
  const Fitted fitted(make_csv("c,y", 4, row),
                      R"({"type": "TargetEncoder", "cv": 2, "shuffle": false, "smooth": 0})");
  EXPECT_EQ(fitted.cells(), json("[2.5, 2.5, 0.5, 0.5]"));
}

TEST(TargetEncoder, UsesNoLaterTargetWhenRowsAreDated) {
  const auto row = [](int i) { return "a," + std::to_string(i) + "," + std::to_string(10 * i); };
  const Fitted fitted(make_csv("c,when,y", 6, row),
                      R"({"type": "ColumnTransformer", "transformers": [
          {"type": "TargetEncoder", "cv": 2, "smooth": 0, "columns": ["c"]}]})",
                      R"({"time": "when"})");
  EXPECT_EQ(fitted.cells(), json("[5, 5, 5, 5, 15, 15]"));
}

TEST(SimpleImputer, KeepsTheWidthWhenAColumnIsEmptyInAFold) {
  const auto row = [](int i) {
    return std::to_string(i) + (i < 3 ? ",7," : ",,") + std::to_string(i);
  };
  const auto widths = [&](std::string_view imputer) {
    take_sightings();
    engine().search(make_csv("a,b,y", 9, row),
                    spec_of(imputer, R"({"space": {}, "cv": 3, "refit": false})"));
    std::multiset<size_t> seen;
    for (const auto& fit : take_sightings().fits) seen.insert(fit->cols);
    return seen;
  };
  EXPECT_THAT(widths(R"({"type": "SimpleImputer"})"), ElementsAre(2, 2, 2));
  EXPECT_THAT(widths(R"({"type": "SimpleImputer", "keep_empty_features": false})"),
              ElementsAre(1, 2, 2));
}

TEST(SimpleImputer, FillsWithAStringThatTheNewRowsLack) {
  const Fitted fitted("pet,n,y\ndog,1,1\ndog,2,2\ncat,2,3\n",
                      R"({"type": "SimpleImputer", "strategy": "most_frequent"})");
  EXPECT_EQ(fitted.transform("pet,n\neel,\n,5\nant,6\n"),
            json(R"(["eel", 2, "dog", 5, "ant", 6])"));
}

TEST(SimpleImputer, SaysThatStringsHaveNoMean) {
  EXPECT_THAT(why_refused(kPets, R"({"type": "SimpleImputer"})"),
              HasSubstr(R"(column "pet" holds strings, which have no mean)"));
}

TEST(Scalers, CentreSparseInput) {
  const Fitted fitted("pet,y\ncat,1\ndog,2\n",
                      R"({"type": "OneHotEncoder"}, {"type": "StandardScaler"})");
  EXPECT_EQ(fitted.cells(), json("[1, -1, -1, 1]"));
}

TEST(Scalers, DoNotAmplifyTheRoundingErrorOfAConstantColumn) {
  const std::string csv = make_csv("a,y", 21, [](int i) { return "0.1," + std::to_string(i); });
  for (const std::string type : {"StandardScaler", "MinMaxScaler", "RobustScaler"}) {
    EXPECT_THAT(Fitted(csv, R"({"type": ")" + type + "\"}").train->column(0),
                Each(::testing::DoubleNear(0, 1e-15)));
  }
}

// Long enough to be measured in several runs, of which the first is all missing.
TEST(Scalers, PoolTheRunsOfALongColumn) {
  const auto row = [](int i) {
    return i < 20000 ? ",1" : i < 40000 ? "1000000007,2" : "1000000001,3";
  };
  const auto last = [&](const char* step) {
    return Fitted(make_csv("a,y", 60000, row), step).train->column(0).back();
  };
  EXPECT_NEAR(last(R"({"type": "SimpleImputer"}, {"type": "StandardScaler"})"), -std::sqrt(1.5),
              1e-7);
  EXPECT_NEAR(
      last(R"({"type": "MinMaxScaler", "feature_range": [2, 3]}, {"type": "SimpleImputer"})"), 2,
      1e-7);
}

TEST(PolynomialFeatures, RefusesAnOutputThatIsTooWideOrTooLarge) {
  EXPECT_THAT(why_refused("a,b,c,d,e,y\n1,2,3,4,5,6\n2,3,4,5,6,7\n",
                          R"({"type": "PolynomialFeatures", "degree": 50})"),
              HasSubstr("degree 50 of 5 columns gives more than 1,000,000"));
  EXPECT_THAT(why_refused("a,y\n1e30,1\n2,2\n", R"({"type": "PolynomialFeatures"})"),
              HasSubstr("a^2"));
}

TEST(DateParts, KeepsThePartsThatVary) {
  const Fitted fitted("d,n,y\n2024-02-29,7,1\n2024-12-01,8,2\n,9,3\n", R"({"type": "DateParts"})");
  EXPECT_EQ(fitted.names, json(R"(["d_month", "d_day", "d_weekday", "d_timestamp", "n"])"));
  EXPECT_EQ(fitted.cells(), json(R"([2, 29, 3, 1709164800, 7,  12, 1, 6, 1733011200, 8,
                                     null, null, null, null, 9])"));
}

TEST(DateParts, ReadsTimesBefore1970) {
  const Fitted fitted("d,y\n1969-12-31T23:30:00,1\n2001-03-04T05:00:00,2\n",
                      R"({"type": "DateParts", "parts": ["year", "weekday", "hour"]})");
  EXPECT_EQ(fitted.cells(), json("[1969, 2, 23, 2001, 6, 5]"));
}

TEST(Vectorizers, GoOnWithoutTextFeaturesWhenEveryWordIsOneLetter) {
  const auto row = [](int i) { return "a b," + std::to_string(i) + "," + std::to_string(i); };
  const Searched searched =
      engine().run(make_csv("t,n,y", 10, row),
                   spec_of(on_t(R"({"type": "TfidfVectorizer"})"), R"({"space": {}})"));
  EXPECT_EQ(searched.model.describe()["fitted"]["feature_names"], json(R"(["remainder__n"])"));
  EXPECT_THAT(warnings_of(searched.result, "empty_vocabulary"),
              ElementsAre(HasSubstr("no word of two or more letters")));
}

TEST(Vectorizers, GiveTheRealCauseOfAnEmptyVocabulary) {
  for (const auto& [params, cause] : {std::pair(R"("stop_words": "english")", "stop words"),
                                      {R"("ngram_range": [3, 3])", "shorter than ngram_range"},
                                      {R"("token_pattern": "[0-9]+")", "matches token_pattern"},
                                      {R"("min_df": 2)", "min_df and max_df"}}) {
    const Fitted fitted("t,n,y\nof the,1,1\nand so,2,2\n",
                        on_t(R"({"type": "CountVectorizer", )" + std::string(params) + "}"), kText);
    EXPECT_EQ(fitted.names, json(R"(["remainder__n"])"));
    EXPECT_THAT(fitted.warnings("empty_vocabulary"), ElementsAre(HasSubstr(cause)));
  }
}

TEST(Vectorizers, BreakTiesAtTheCutAlphabetically) {
  const Fitted fitted("t,y\nzz dd cc,1\nzz bb ee,2\n",
                      R"({"type": "CountVectorizer", "max_features": 3})", kText);
  EXPECT_EQ(fitted.names, json(R"(["bb", "cc", "zz"])"));
}

TEST(Vectorizers, CountRepeatedRowsEachTimeAndMissingOnesAsEmpty) {
  const Fitted fitted("t,y\naa aa bb,1\n,2\naa aa bb,3\ncc,4\n",
                      R"({"type": "CountVectorizer", "min_df": 2})", kText);
  EXPECT_EQ(fitted.cells(), json("[2, 1, 0, 0, 2, 1, 0, 0]"));
}

// Enough text for several runs of documents and several ranges of the alphabet.
TEST(Vectorizers, MergeTheVocabulariesOfALongText) {
  constexpr int kRows = 3000;
  const auto row = [](int i) {
    std::string text = "pair" + std::to_string(i % 1500 < 3 ? i % 1500 : i + kRows);
    for (int k = 0; k < 25; ++k) text += " " + std::to_string(k) + "only" + std::to_string(i);
    return text + " all," + std::to_string(i);
  };
  const Fitted fitted(make_csv("t,y", kRows, row), R"({"type": "CountVectorizer", "min_df": 2})",
                      kText);
  EXPECT_EQ(fitted.names, json(R"(["all", "pair0", "pair1", "pair2"])"));
  EXPECT_THAT(fitted.train->column(0), Each(1.0));
  std::vector<double> expected(kRows);
  expected[2] = expected[1502] = 1;
  EXPECT_EQ(fitted.train->column(3), expected);
}

TEST(Transformers, ScoreTheSameFromASharedPreparationAsAlone) {
  const auto expect_same = [](const std::string& table, const Json& first, const char* key,
                              const char* values) {
    const auto trials = [&](const Json& some) {
      return engine().search(table, {{"target", "target"},
                                     {"drop", {"weight"}},
                                     {"pipeline", {first, {{"type", "GaussianNB"}}}},
                                     {"scoring", "neg_log_loss"},
                                     {"space", {{key, some}}}})["trials"];
    };
    for (const Json& trial : trials(json(values))) {
      EXPECT_EQ(trial["state"], "complete");
      EXPECT_EQ(trial["test_scores"],
                trials(Json::array({trial["params"][key]}))[0]["test_scores"]);
    }
  };
  expect_same(sample_table("binary"), {{"type", "PCA"}}, "pca__n_components", "[1, 3, 0.9]");
  expect_same(sample_table("mixed"),
              json(R"({"type": "ColumnTransformer", "name": "c", "transformers": [
                  {"type": "TfidfVectorizer", "name": "t", "columns": ["text"]}]})"),
              "c__t__max_features", "[3, 10, null]");
}

TEST(Vectorizers, LowerCaseAsPythonDoes) {
  const Fitted fitted("t,y\nΟΔΟΣ ΣΟΦΟΣ. İKİ,1\nSTRAẞE 中文 x²,2\n",
                      R"({"type": "CountVectorizer"})", kText);
  EXPECT_EQ(fitted.names, json(R"(["ki", "straße", "x²", "οδος", "σοφος", "中文"])"));
}

TEST(Vectorizers, SayWhatIsWrongWithTheirInput) {
  const char* const plain = R"({"type": "CountVectorizer"})";
  EXPECT_THAT(why_refused("t,u,y\naa,bb,1\ncc,dd,2\n", plain), HasSubstr("one text column, not 2"));
  EXPECT_THAT(why_refused("t,y\n10,1\n20,2\n", plain), HasSubstr("column_types"));
  EXPECT_THAT(why_refused(kPets, R"({"type": "CountVectorizer", "token_pattern": "[a"})"),
              HasSubstr("token_pattern is not a supported Python regular expression"));
}

TEST(Decompositions, FailOnlyTheCandidatesThatAskForTooManyComponents) {
  for (const std::string type : {"PCA", "TruncatedSVD"}) {
    const Json trials = engine().search(sample_table("regression"),
                                        spec_of(R"({"name": "p", "type": ")" + type + "\"}",
                                                R"({"target": "target", "drop": ["weight"],
                    "space": {"p__n_components": [7, 6]}})"))["trials"];
    EXPECT_THAT(trials[0]["error"].dump(),
                HasSubstr("n_components is 7, but the training data has only 6 columns"));
    EXPECT_EQ(trials[1]["state"], "complete");
  }
}

TEST(Decompositions, WhitenADirectionWithNoVarianceToZero) {
  const Fitted fitted("a,b,y\n0.1,0.3,1\n0.2,0.6,2\n0.7,2.1,3\n",
                      R"({"type": "PCA", "whiten": true})");
  EXPECT_THAT(fitted.train->column(1), Each(0.0));
}

TEST(Decompositions, WhitenARatioBesideTimestamps) {
  const Fitted fitted("ms,ratio,y\n1.70e12,0.1,1\n1.70e12,0.2,2\n1.73e12,0.1,3\n1.73e12,0.2,4\n",
                      R"({"type": "PCA", "whiten": true})");
  for (const double cell : fitted.train->column(1))
    EXPECT_NEAR(std::abs(cell), std::sqrt(0.75), 1e-3);
}

// One-hot columns are orthogonal, so the leading axes are the most frequent categories.
TEST(Decompositions, FindTheLeadingAxesByRandomizedIteration) {
  const auto row = [](int i) {
    return "c" + std::to_string(i < 400 ? 0 : i < 600 ? 1 : i) + "," + std::to_string(i);
  };
  const Fitted fitted(make_csv("c,y", 1000, row),
                      R"({"type": "OneHotEncoder"}, {"type": "TruncatedSVD"})");
  const Json cells = fitted.transform("c\nc0\nc1\nc700\n");
  const std::array expected{1, 0, 0, 1, 0, 0};
  for (size_t k = 0; k < expected.size(); ++k)
    EXPECT_NEAR(cells[k].get<double>(), expected[k], 1e-9);
}

TEST(Selectors, UseTheRegressionTestForANumericTarget) {
  const Fitted fitted("far,near,flat,y\n3,1,5,1\n1,2,5,2\n4,3,5,3\n1,5,5,4\n",
                      R"({"type": "SelectKBest", "k": 1})");
  EXPECT_EQ(fitted.names, json(R"(["near"])"));
}

TEST(Selectors, WarnWhenNoColumnVaries) {
  const Fitted fitted("t,n,y\n0.1,1,1\n0.1,2,2\n0.1,3,3\n",
                      on_t(R"({"type": "VarianceThreshold"})"));
  EXPECT_EQ(fitted.names, json(R"(["remainder__n"])"));
  EXPECT_EQ(fitted.warnings("no_columns_kept").size(), 1);
}

}  // namespace
}  // namespace foldwise::testing::transformers
