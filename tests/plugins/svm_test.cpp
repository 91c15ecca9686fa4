// What SVC and SVR do where scikit-learn cannot be the judge.
#include <cmath>
#include <sstream>

#include "tests/support/client.hpp"

namespace foldwise::testing::svm {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

Json alone(std::string_view component) {
  return {{"target", "y"}, {"pipeline", {json(component)}}, {"space", Json::object()}};
}

// Overlapping classes on a grid of eighths, so that adding `offset` is exact.
std::string overlapping(int rows, double offset = 0, int cols = 2, int classes = 2) {
  std::string header = "y";
  for (int col = 0; col < cols; ++col) header += ",x" + std::to_string(col);
  return make_csv(header, rows, [&](int row) {
    std::ostringstream line;
    line.precision(17);
    line << row % classes;
    for (int col = 0; col < cols; ++col) {
      const double noise = std::round(12 * std::sin(1.0 + row * row * (col + 1.5))) / 8;
      line << ',' << offset + noise + (col == 0 ? row % classes : 0);
    }
    return line.str();
  });
}

std::vector<double> decisions(const std::string& csv, std::string_view component) {
  return engine().fit(csv, alone(component)).predict(csv, FW_DECISION);
}

TEST(Svm, TwoRowsGiveTheHardMargin) {
  const Model model =
      engine().fit("x,y\n1,a\n5,b\n", alone(R"({"type": "SVC", "kernel": "linear", "C": "inf"})"));
  EXPECT_THAT(model.predict("x\n1\n3\n9\n", FW_DECISION), Pointwise(DoubleNear(1e-6), {-1, 0, 3}));
  const Json learned = model.describe()["fitted"]["estimator"]["attributes"];
  EXPECT_NEAR(learned["coef"][0], 0.5, 1e-6);
  EXPECT_NEAR(learned["intercept"][0], -1.5, 1e-6);
}

// As gamma goes to zero, the RBF kernel with C = c / (2 gamma) becomes the linear one with C = c.
TEST(Svm, TinyGammaWithHugeCIsTheLinearKernel) {
  const std::string csv = overlapping(80);
  EXPECT_THAT(decisions(csv, R"({"type": "SVC", "gamma": 1e-15, "C": 5e14, "tol": 1e-6})"),
              Pointwise(DoubleNear(1e-3),
                        decisions(csv, R"({"type": "SVC", "kernel": "linear", "tol": 1e-6})")));
}

TEST(Svm, DistanceFromTheOriginChangesNothing) {
  for (const char* svc :
       {R"({"type": "SVC", "gamma": 0.5})", R"({"type": "SVC", "kernel": "linear"})"}) {
    EXPECT_EQ(decisions(overlapping(80, 1e12), svc), decisions(overlapping(80), svc)) << svc;
  }
}

// Single precision could not tell the rows of the far cluster apart.
TEST(Svm, AFarClusterIsFittedAsIfAlone) {
  const std::string near = overlapping(60);
  const std::string far = overlapping(60, 1e9);
  const std::string both = near + far.substr(far.find('\n') + 1);
  const std::string svc = R"({"type": "SVC", "gamma": 0.5, "tol": 1e-6})";
  const Model model = engine().fit(both, alone(svc));
  for (const std::string& csv : {near, far}) {
    EXPECT_THAT(model.predict(csv, FW_DECISION), Pointwise(DoubleNear(1e-4), decisions(near, svc)));
  }
  const Json spec = with(alone(svc), R"({"return_train_score": true, "scoring": "roc_auc"})");
  EXPECT_GT(engine().search(both, spec)["trials"][0]["mean_train_score"], 0.8);
}

// Without a tube or a bound every row is a free support vector, and the fit passes through it.
TEST(Svm, ThousandsOfFreeVariablesInterpolate) {
  const std::string csv = overlapping(2600, 0, 20, 7);
  const Model model = engine().fit(
      csv, alone(R"({"type": "SVR", "C": "inf", "epsilon": 0, "gamma": 0.15, "tol": 1e-4})"));
  const std::vector<double> predicted = model.predict(csv);
  for (size_t row = 0; row < predicted.size(); ++row) ASSERT_NEAR(predicted[row], row % 7, 2e-4);
}

TEST(Svm, LargeTargetsConverge) {
  const auto csv = [](double base) {
    return make_csv("x,y", 60, [&](int row) {
      return std::to_string(row / 10.0) + "," + std::to_string(base + row * row % 7 + row);
    });
  };
  const Json spec = alone(R"({"type": "SVR", "C": 10, "tol": 1e-5})");
  const Model far = engine().fit(csv(1e9), spec);
  std::vector<double> expected = engine().fit(csv(0), spec).predict(csv(0));
  for (double& value : expected) value += 1e9;
  EXPECT_THAT(far.predict(csv(0)), Pointwise(DoubleNear(1e-3), expected));
  EXPECT_THAT(far.warnings.dump(), ::testing::Not(HasSubstr("not_converged")));
}

TEST(Svm, AWideTubeLeavesOnlyTheBias) {
  const Model model =
      engine().fit("x,y\n0,1.5\n1,2.5\n2,5.5\n", alone(R"({"type": "SVR", "epsilon": 10})"));
  EXPECT_THAT(engine().load(model.bytes()).predict("x\n7\n"), ElementsAre(3.5));
}

TEST(Svm, AClassWithoutWeightIsNeverPredicted) {
  const std::string csv = overlapping(60, 0, 2, 3);
  const Model model = engine().fit(csv, alone(R"({"type": "SVC", "class_weight": {"1": 0}})"));
  EXPECT_THAT(model.predict(csv), ::testing::Each(::testing::Ne(1)));
}

TEST(Svm, AFitThatIsCutShortWarns) {
  const Json result = engine().search(overlapping(80), alone(R"({"type": "SVC", "max_iter": 3})"));
  EXPECT_FALSE(warnings_of(result, "not_converged").empty());
}

TEST(Svm, TheDefaultLimitEndsAHopelessFit) {
  const Model model =
      engine().fit(overlapping(24), alone(R"({"type": "SVC", "kernel": "linear", "C": "inf"})"));
  EXPECT_THAT(model.warnings.dump(), HasSubstr("not_converged"));
}

TEST(Svm, AnOverflowingKernelFailsItsCandidateAlone) {
  const Json result =
      engine().search(overlapping(40, 100), with(alone(R"({"type": "SVC", "kernel": "poly",
          "gamma": 0.01})"),
                                                 R"({"space": {"degree": [1, 200]}})"));
  EXPECT_EQ(result["trials"][0]["state"], "complete");
  EXPECT_THAT(result["trials"][1]["error"].dump(), HasSubstr("the kernel overflows"));
}

TEST(Svm, ProbabilityPointsToCalibration) {
  const Refusal refusal = refusal_of(
      [] { engine().fit(overlapping(20), alone(R"({"type": "SVC", "probability": true})")); });
  EXPECT_EQ(refusal.status, FW_BAD_SPEC);
  EXPECT_THAT(refusal.message, HasSubstr("CalibratedClassifierCV"));
}

// Wide enough for shared distances, and long enough that a small budget evicts kernel rows.
TEST(Svm, MemoryChangesNoResult) {
  for (const int classes : {2, 3}) {
    const std::string csv = overlapping(3200, 0, 20, classes);
    const Json spec = with(alone(R"({"type": "SVC"})"), R"({"cv": 2, "return_train_score": true,
        "space": {"C": [1, 30], "gamma": [0.15]}})");
    const Searched roomy = engine().run(csv, spec);
    const Searched tight = engine().run(csv, with(spec, R"({"budget": {"memory_mb": 16}})"));
    EXPECT_EQ(timeless(tight.result)["trials"], timeless(roomy.result)["trials"]);
    EXPECT_EQ(tight.model.predict(csv, FW_DECISION), roomy.model.predict(csv, FW_DECISION));
  }
}

TEST(Svm, TrainingScoresAreThoseOfPredicting) {
  const std::string csv = overlapping(120);
  const Json spec = with(alone(R"({"type": "SVC", "C": 5})"), R"({"return_train_score": true,
      "scoring": "roc_auc", "cv": {"type": "KFold", "n_splits": 2}})");
  const size_t rows_start = csv.find('\n') + 1;
  const std::string first = overlapping(60);
  const std::string second = csv.substr(0, rows_start) + csv.substr(first.size());
  double expected = 0;
  for (const std::string& half : {first, second}) {
    const std::vector<double> scores = decisions(half, R"({"type": "SVC", "C": 5})");
    for (size_t positive = 1; positive < 60; positive += 2) {
      for (size_t negative = 0; negative < 60; negative += 2) {
        const double margin = scores[positive] - scores[negative];
        expected += (margin > 0 ? 1.0 : margin == 0 ? 0.5 : 0.0) / (2 * 30 * 30);
      }
    }
  }
  // Free support vectors lie on the margin, so rounding may swap a few of them.
  EXPECT_NEAR(engine().search(csv, spec)["trials"][0]["mean_train_score"], expected, 2e-3);
}

}  // namespace foldwise::testing::svm
