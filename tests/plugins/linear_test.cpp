// What parity cannot show of the linear models, naive Bayes, the baselines and the perceptrons.
#include <cmath>
#include <foldwise/sdk/random.hpp>

#include "tests/support/client.hpp"

namespace foldwise::testing::linear_models {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::Pointwise;

Json spec_of(const std::string& steps) {
  return json(R"({"target": "y", "pipeline": [)" + steps + "]}");
}

Model fitted(const std::string& csv, const std::string& steps) {
  return engine().fit(csv, spec_of(steps));
}

std::string failure_of(const std::string& csv, const std::string& steps) {
  return refusal_of([&] { fitted(csv, steps); }).message;
}

// Two overlapping classes. Column a is a whole number, written as (a + offset) * 10^exponent.
std::string overlapping(int64_t offset, int exponent) {
  sdk::Random random(1);
  return make_csv("a,b,y", 300, [&](int) {
    const auto a = static_cast<int64_t>(random.below(10));
    const double b = random.normal();
    const bool y = static_cast<double>(a) / 3 + b + random.normal() > 1.5;
    return std::to_string(a + offset) + "e" + std::to_string(exponent) + "," + std::to_string(b) +
           (y ? ",1" : ",0");
  });
}

TEST(LogisticRegression, WithoutAPenaltyIgnoresAColumnsScaleAndOffset) {
  const std::string model = R"({"type": "LogisticRegression", "C": "inf"})";
  const std::string plain = overlapping(0, 0);
  const std::vector<double> expected = fitted(plain, model).predict(plain, FW_PROBA);
  for (const std::string& csv :
       {overlapping(1'700'000'000, 0), overlapping(0, 30), overlapping(5, -20)}) {
    const Model odd = fitted(csv, model);
    EXPECT_THAT(odd.warnings.dump(), ::testing::Not(HasSubstr("not_converged")));
    EXPECT_THAT(odd.predict(csv, FW_PROBA), Pointwise(DoubleNear(1e-6), expected));
  }
}

TEST(LogisticRegression, EndsOnSeparableClassesWithoutAPenalty) {
  const std::string csv = "a,y\n0,0\n1,0\n2,1\n3,1\n4,2\n5,2\n";
  const Model model = fitted(csv, R"({"type": "LogisticRegression", "penalty": null})");
  EXPECT_THAT(model.warnings.dump(), ::testing::Not(HasSubstr("not_converged")));
  EXPECT_EQ(model.predict(csv), (std::vector<double>{0, 0, 1, 1, 2, 2}));
}

TEST(LinearModels, WarnWhenCutShort) {
  for (const std::string type : {"LogisticRegression", "LinearSVC", "MLPClassifier"}) {
    const Model model = fitted(overlapping(0, 0), R"({"max_iter": 1, "type": ")" + type + "\"}");
    EXPECT_THAT(model.warnings.dump(), HasSubstr("not_converged")) << type;
  }
}

TEST(LinearModels, NameTheSettingsThatCannotBeFitted) {
  const std::string csv = "a,y\n-1,0\n1,1\n2,2\n";
  EXPECT_THAT(failure_of(csv, R"({"type": "LogisticRegression", "solver": "liblinear"})"),
              HasSubstr("only two classes"));
  EXPECT_THAT(failure_of(csv, R"({"type": "LinearSVC", "penalty": "l1", "loss": "hinge"})"),
              HasSubstr("needs loss \"squared_hinge\""));
  EXPECT_THAT(failure_of(csv, R"({"type": "MultinomialNB"})"), HasSubstr("column \"a\""));
  EXPECT_THAT(failure_of(csv, R"({"type": "GaussianNB", "priors": [0.5, 0.5]})"),
              HasSubstr("3 classes"));
  EXPECT_THAT(
      failure_of(csv, R"({"type": "DummyClassifier", "strategy": "constant", "constant": 7})"),
      HasSubstr("not a class"));
}

TEST(LinearModels, GiveTheMeanOrThePriorsWhenNoColumnVaries) {
  const std::string csv = "a,b,y\n0.1,0,0\n0.1,0,1\n0.1,0,1\n0.1,0,1\n";
  for (const std::string type : {"LinearRegression", "Ridge", "Lasso", "ElasticNet"}) {
    EXPECT_THAT(fitted(csv, R"({"type": ")" + type + "\"}").predict(csv),
                Each(DoubleNear(0.75, 1e-12)))
        << type;
  }
  for (const std::string type : {"LogisticRegression", "GaussianNB", "MultinomialNB"}) {
    const Model model = fitted(csv, R"({"type": ")" + type + "\"}");
    EXPECT_NEAR(model.predict("a,b\n0.1,0\n", FW_PROBA).back(), 0.75, 0.03) << type;
  }
}

TEST(LinearRegression, SharesAWeightEquallyBetweenCopiesOfAColumn) {
  const Model model =
      fitted("a,b,y\n1,1,5\n2,2,9\n4,4,17\n7,7,29\n", R"({"type": "LinearRegression"})");
  EXPECT_THAT(model.predict("a,b\n1,0\n0,1\n0,0\n"),
              Pointwise(DoubleNear(1e-9), std::vector<double>{3, 3, 1}));
}

TEST(LinearRegression, WarnsOfAColumnTooSmallToCount) {
  EXPECT_THAT(fitted(overlapping(0, 12), R"({"type": "LinearRegression"})").warnings.dump(),
              HasSubstr("badly_scaled"));
}

// 3,000 levels are too many for a Gram matrix. With two rows each, of -1 or of 1, the intercept is
// 0 and a level's prediction follows from its own rows.
TEST(LinearModels, MatchClosedFormsOnThousandsOfSparseColumns) {
  const std::string csv = make_csv("level,y", 6000, [](int i) {
    return "v" + std::to_string(i % 3000) + (i % 2 == 0 ? ",-1" : ",1");
  });
  const std::vector<std::pair<std::string, double>> shrunk{
      {R"({"type": "LinearRegression"})", 1},
      {R"({"type": "Ridge", "alpha": 3})", 2.0 / (2 + 3)},
      {R"({"type": "Lasso", "alpha": 0.0001})", 1 - 0.0001 * 6000 / 2}};
  for (const auto& [model, size] : shrunk) {
    Json spec = spec_of(R"({"type": "OneHotEncoder"},)" + model);
    spec["column_types"] = {{"level", "category"}};
    EXPECT_THAT(engine().fit(csv, spec).predict("level\nv0\nv1\n"),
                Pointwise(DoubleNear(1e-4), std::vector<double>{-size, size}))
        << model;
  }
}

// Correlated normal columns, and a target that `target` makes from a noisy sum of the first few.
struct Correlated {
  template <class Target>
  Correlated(int rows, int cols, const Target& target) {
    sdk::Random random(3);
    std::string header = "y";
    for (int j = 0; j < cols; ++j) header += ",x" + std::to_string(j);
    csv = make_csv(header, rows, [&](int) {
      const double common = random.normal();
      std::vector<double>& row = x.emplace_back();
      std::string cells;
      for (int j = 0; j < cols; ++j) {
        row.push_back(std::round(64 * (common + random.normal())) / 64);
        cells += "," + std::to_string(row.back());
      }
      y.push_back(target(row[0] - row[1] + row[2] + random.normal()));
      return std::to_string(y.back()) + cells;
    });
  }

  // The sum over the rows of column j times cell(row).
  template <class Cell>
  [[nodiscard]] double along(size_t j, const Cell& cell) const {
    double sum = 0;
    for (size_t i = 0; i < x.size(); ++i) sum += x[i][j] * cell(i);
    return sum;
  }

  std::vector<std::vector<double>> x;
  std::vector<double> y;
  std::string csv;
};

Json coefficients(const Model& model) {
  return model.describe()["fitted"]["estimator"]["attributes"]["coef"];
}

// Each level occurs twice in training, so its coefficient is 2 / (2 + alpha) of its target.
TEST(Ridge, SolvesEveryAlphaOfASparseGridAtOnce) {
  const std::string csv = make_csv("level,y", 15'000, [](int i) {
    return "v" + std::to_string(i % 5000) + (i % 2 == 0 ? ",-1" : ",1");
  });
  const Json result = engine().search(csv, with(spec_of(R"("OneHotEncoder", "Ridge")"), R"({
    "column_types": {"level": "category"}, "task": "regression", "cv": 3,
    "scoring": "neg_mean_absolute_error", "space": {"alpha": [8, 0.5, 2]}})"));
  ASSERT_EQ(result["trials"].size(), 3);
  for (const Json& trial : result["trials"]) {
    const double alpha = trial["params"]["alpha"];
    EXPECT_NEAR(trial["mean_test_score"].get<double>(), -alpha / (2 + alpha), 1e-5);
  }
}

// Levels of uneven frequency, in two columns, take many iterations.
TEST(Ridge, ScoresEachAlphaOfASparseGridAsAlone) {
  sdk::Random random(5);
  const std::string csv = make_csv("a,b,y", 12'000, [&](int) {
    const auto a = static_cast<int>(std::pow(9000, random.uniform()));
    const auto b = static_cast<int>(random.below(5000));
    return "v" + std::to_string(a) + ",v" + std::to_string(b) + "," +
           std::to_string(a % 7 + b % 3 + random.normal());
  });
  const auto trials = [&](const Json& alphas) {
    Json spec = with(spec_of(R"("OneHotEncoder", "Ridge")"), R"({"cv": 2, "refit": false,
      "column_types": {"a": "category", "b": "category"}})");
    spec["space"]["alpha"] = alphas;
    return engine().search(csv, spec)["trials"];
  };
  for (const Json& trial : trials({0.1, 1.0, 30.0})) {
    EXPECT_NEAR(trial["mean_test_score"].get<double>(),
                trials(Json::array({trial["params"]["alpha"]}))[0]["mean_test_score"].get<double>(),
                1e-4);
  }
}

// The target is a level's sign plus a column over its scale, so it can be fitted exactly. The
// column is well filled, or mostly zero.
TEST(LinearModels, FitSparseLevelsBesideAColumnOfAFarLargerScale) {
  for (const int period : {1, 11}) {
    sdk::Random random(6);
    const std::string csv = make_csv("level,price,y", 15'000, [&](int i) {
      const int price = i % period == 0 ? static_cast<int>(random.below(8)) : 0;
      return "v" + std::to_string(i % 5000) + "," + std::to_string(price) + "e6," +
             std::to_string(price + (i % 2 == 0 ? -1 : 1));
    });
    const Json spec = with(spec_of(R"({"type": "ColumnTransformer", "remainder": "passthrough",
      "transformers": [{"type": "OneHotEncoder", "columns": ["level"]}]}, {"type": "Ridge", "name": "model"})"),
                           R"({
      "column_types": {"level": "category"}, "task": "regression", "cv": 3, "refit": false,
      "scoring": "neg_mean_absolute_error",
      "space": [{"model__alpha": [0.001, 0.002]}, {"model": ["LinearRegression"]}]})");
    const Json trials = engine().search(csv, spec)["trials"];
    ASSERT_EQ(trials.size(), 3);
    for (const Json& trial : trials)
      EXPECT_GT(trial["mean_test_score"], -0.01) << period << trial["params"];
  }
}

// The rows are read without a copy, in blocks of which the last is ragged.
TEST(LinearRegression, LeavesResidualsAtRightAnglesToEveryColumn) {
  for (const int cols : {3, 7, 30}) {
    const Correlated data(1001, cols, [](double sum) { return std::round(64 * sum) / 64; });
    const std::vector<double> fits = fitted(data.csv, R"("LinearRegression")").predict(data.csv);
    for (int j = 0; j < cols; ++j)
      EXPECT_NEAR(data.along(j, [&](size_t i) { return data.y[i] - fits[i]; }), 0, 1e-8) << cols;
  }
}

// The support nearly exhausts the rows, so coefficients must leave it as others enter.
TEST(ElasticNet, MeetsTheOptimalityConditionsOnWideRowsWithATinyPenalty) {
  const Correlated data(120, 600, [](double sum) { return std::round(64 * sum) / 64; });
  for (const double ratio : {1.0, 0.5}) {
    const Model model = fitted(data.csv, R"({"type": "ElasticNet", "alpha": 1e-4, "tol": 1e-10,
        "l1_ratio": )" + std::to_string(ratio) +
                                             "}");
    const std::vector<double> predicted = model.predict(data.csv);
    const std::vector<double> coef = coefficients(model);
    for (size_t j = 0; j < coef.size(); ++j) {
      const double pull = data.along(j, [&](size_t i) {
        return data.y[i] - predicted[i];
      }) / (120 * 1e-4) - (1 - ratio) * coef[j];
      if (coef[j] == 0) {
        ASSERT_LE(std::abs(pull), ratio + 1e-5) << j;
      } else {
        ASSERT_NEAR(pull, std::copysign(ratio, coef[j]), 1e-5) << j;
      }
    }
  }
}

// The first shape makes the preconditioner sample rows. The second is fitted in its rows' span,
// unless the penalty is too weak for that.
TEST(LogisticRegression, ReachesAZeroGradientWithManyClasses) {
  for (const auto& [rows, cols, c] : {std::tuple(3001, 13, 1.0), {60, 300, 1.0}, {60, 300, 1e6}}) {
    const Correlated data(rows, cols,
                          [](double sum) { return std::clamp(std::round(sum) + 2, 0.0, 4.0); });
    const Model model = fitted(data.csv, R"({"type": "LogisticRegression", "tol": 1e-10, "C": )" +
                                             std::to_string(c) + "}");
    const std::vector<double> proba = model.predict(data.csv, FW_PROBA);
    const Json coef = coefficients(model);
    for (size_t k = 0; k < 5; ++k) {
      const auto error = [&](size_t i) { return (data.y[i] == k ? 1 : 0) - proba[5 * i + k]; };
      double total = 0;
      for (int i = 0; i < rows; ++i) total += error(i);
      ASSERT_NEAR(total, 0, 1e-7) << rows << ", " << c;
      for (int j = 0; j < cols; ++j) {
        ASSERT_NEAR(c * data.along(j, error), coef[k][j], 1e-6) << rows << ", " << c;
      }
    }
  }
}

TEST(MultinomialNB, GivesProbabilitiesWithoutSmoothing) {
  const Model model = fitted("a,b,y\n2,0,0\n0,3,1\n", R"({"type": "MultinomialNB", "alpha": 0})");
  EXPECT_THAT(model.predict("a,b\n1,0\n1,1\n", FW_PROBA),
              Pointwise(DoubleNear(0.11), std::vector<double>{1, 0, 0.5, 0.5}));
}

TEST(Classifiers, PredictARowAloneAsInABatch) {
  const std::string csv = overlapping(0, 0);
  const auto row = [](int i) {
    return std::to_string(i % 10) + "," + std::to_string(i * 0.07 - 1);
  };
  for (
      const char* step :
      {R"({"type": "DummyClassifier", "strategy": "stratified"})", R"({"type": "GaussianNB"})",
       R"({"type": "LogisticRegression"})",
       R"({"type": "MLPClassifier", "max_iter": 3, "activation": "tanh", "embedding_frequencies": 4})"}) {
    const Model model = fitted(csv, step);
    const std::vector<double> batch = model.predict(make_csv("a,b", 31, row), FW_PROBA);
    for (int i = 0; i < 31; ++i) {
      EXPECT_EQ(model.predict("a,b\n" + row(i) + "\n", FW_PROBA)[1], batch[2 * i + 1]) << step;
    }
  }
}

// The r2 on new rows of a perceptron for y = 1e6 (3 + sin(8 a)), with a written in thousands.
double wave_score(const std::string& options) {
  sdk::Random random(2);
  const auto row = [&](int) {
    const double a = 4 * random.uniform();
    return std::to_string(1000 * a) + "," + std::to_string(1e6 * (3 + std::sin(8 * a)));
  };
  const Model model = fitted(make_csv("a,y", 1000, row), R"({"type": "MLPRegressor",
      "standardize": true, "hidden_layer_sizes": [32], "learning_rate_init": 0.01,
      "batch_size": "scaled", "max_iter": 30, )" + options + "}");
  const std::string fresh = make_csv("a", 200, [](int i) { return std::to_string(20 * i); });
  const std::vector<double> predicted = model.predict(fresh);
  double error = 0;
  for (int i = 0; i < 200; ++i) error += std::pow(predicted[i] / 1e6 - 3 - std::sin(0.16 * i), 2);
  return 1 - error / 200 / 0.5;
}

TEST(Perceptron, LearnsAQuickWaveOnlyWithEmbeddings) {
  const std::string embedded = R"("embedding_frequencies": 8, "embedding_scale": 1, )";
  EXPECT_LT(wave_score(R"("schedule": "one_cycle")"), 0.7);
  EXPECT_GT(wave_score(embedded + R"("schedule": "one_cycle")"), 0.98);
  EXPECT_GT(wave_score(embedded + R"("average": true, "dropout": 0.1, "early_stopping": true,
                                    "validation_score": "loss")"),
            0.95);
  EXPECT_LT(wave_score(embedded + R"("weight_decay": 90)"), 0.5);
}

TEST(Perceptron, FitsEachCycleToItsOwnLength) {
  const Json spec = with(spec_of(R"({"type": "MLPClassifier", "schedule": "one_cycle"})"),
                         R"({"scoring": "neg_log_loss", "cv": 2, "refit": false})");
  const std::string csv = overlapping(0, 0);
  const Json both = engine().search(csv, with(spec, R"({"space": {"max_iter": [3, 8]}})"));
  const Json alone = engine().search(csv, with(spec, R"({"space": {"max_iter": [8]}})"));
  EXPECT_EQ(both["trials"][1]["test_scores"], alone["trials"][0]["test_scores"]);
}

TEST(Perceptron, FitsEachRareLevelsMeanUnderThePoissonLoss) {
  const std::string csv = make_csv("level,y", 400, [](int i) {
    return "v" + std::to_string(i % 20) + "," + std::to_string(i % 20 + 2 * (i / 20 % 2));
  });
  const Model model = fitted(csv, R"({"type": "OneHotEncoder"}, {"type": "MLPRegressor",
      "loss": "poisson", "solver": "lbfgs", "hidden_layer_sizes": 8, "activation": "tanh"})");
  EXPECT_THAT(model.predict("level\nv0\nv7\nv19\n"),
              Pointwise(DoubleNear(0.1), std::vector<double>{1, 8, 20}));
}

TEST(Perceptron, SaysWhatToDoWhenItOverflows) {
  EXPECT_THAT(failure_of(overlapping(0, 30), R"({"type": "MLPRegressor"})"),
              HasSubstr("standardize"));
}

}  // namespace foldwise::testing::linear_models
