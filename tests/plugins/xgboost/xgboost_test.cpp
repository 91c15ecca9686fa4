// The XGBoost plugin predicts what XGBoost does. The expected values are from its Python package,
// version 3.2.0, with base_score=0.5 for the classifiers.
#include "tests/support/client.hpp"

namespace foldwise::testing {
namespace {

std::vector<double> predict(const char* type, double (*target)(double), const char* rows,
                            fw_response response) {
  const std::string csv = make_csv("a,b,w,y", 90, [&](int i) {
    const int b = i * 7 % 13;
    return std::to_string(i % 10) + "," + (i % 11 == 0 ? "" : std::to_string(b)) + "," +
           std::to_string(1 + i % 3) + "," + Json(target(i % 10 + b * 0.5 + i % 4)).dump();
  });
  Json spec =
      json(R"({"target": "y", "weight": "w", "pipeline": [{"n_estimators": 5, "max_depth": 3}]})");
  spec["pipeline"][0]["type"] = type;
  return engine().fit(csv, spec).predict(rows, response);
}

auto near(const std::vector<double>& expected) {
  return ::testing::Pointwise(::testing::DoubleNear(1e-5), expected);
}

TEST(XGBoost, Regression) {
  EXPECT_THAT(predict(
                  "XGBRegressor", [](double s) { return s; }, "a,b\n1,2\n8,\n5,11\n", FW_VALUES),
              near({4.8360167, 10.9098282, 11.2427225}));
}

TEST(XGBoost, TwoClasses) {
  EXPECT_THAT(
      predict(
          "XGBClassifier", [](double s) { return s > 9 ? 1.0 : 0.0; }, "a,b\n1,2\n8,\n", FW_PROBA),
      near({1 - 0.1165530, 0.1165530, 1 - 0.8821275, 0.8821275}));
}

TEST(XGBoost, ThreeClasses) {
  EXPECT_THAT(predict(
                  "XGBClassifier", [](double s) { return s > 11  ? 2.0
                                                         : s > 7 ? 1.0
                                                                 : 0.0; },
                  "a,b\n8,\n", FW_PROBA),
              near({0.1343708, 0.5787942, 0.2868351}));
}

}  // namespace
}  // namespace foldwise::testing
