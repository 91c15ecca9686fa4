// The adaptive kernel: its exact solution, its metric, its patches and its probabilities.
#include <cmath>
#include <foldwise/sdk/random.hpp>

#include "tests/support/client.hpp"

namespace foldwise::testing::kernel_ridge {

using ::testing::DoubleNear;
using ::testing::Pointwise;

Json spec_of(const char* type, std::string_view params) {
  return {{"target", "y"},
          {"pipeline", {with({{"type", type}}, params)}},
          {"space", Json::object()},
          {"cv", 3}};
}

double draw(int row, int stream) {
  return sdk::Random(sdk::derive_seed(stream, row)).normal();
}

// Two points lie sqrt(2) root mean square distances apart. By symmetry their coefficients are
// opposite, so the fit there is the mean -+ (1 - k) / (1 + alpha - k) of half their difference.
TEST(AdaptiveKernel, SolvesTwoRowsAsByHand) {
  const double distance = std::sqrt(2.0);
  for (const auto& [kernel, value] : {std::pair("laplacian", std::exp(-distance)),
                                      {"matern", (1 + distance) * std::exp(-distance)}}) {
    Json spec = spec_of("AdaptiveKernelRegressor", R"({"alpha": 0.5, "bandwidth": 1})");
    spec["pipeline"][0]["kernel"] = kernel;
    const double reach = 2 * (1 - value) / (1.5 - value);
    EXPECT_THAT(engine()
                    .fit("x,y\n1000000.5,1.5\n1000003.5,5.5\n", spec)
                    .predict("x\n1000000.5\n1000002\n1000003.5\n"),
                Pointwise(DoubleNear(1e-5), {3.5 - reach, 3.5, 3.5 + reach}));
  }
}

TEST(AdaptiveKernel, FindsTheOneDirectionThatMatters) {
  const std::string table = make_csv("a,b,c,d,e,f,g,h,i,j,y", 600, [](int row) {
    std::string line;
    double sum = 0;
    for (int col = 0; col < 10; ++col) {
      line += std::to_string(draw(row, col)) + ",";
      sum += draw(row, col);
    }
    return line + std::to_string(std::sin(sum / 1.5));
  });
  const auto r2 = [&](std::string_view params) {
    return engine().search(table, spec_of("AdaptiveKernelRegressor", params))["best_score"];
  };
  EXPECT_LT(r2(R"({"metric_rounds": 0})"), 0.5);
  EXPECT_GT(r2(R"({"metric_rounds": 4, "shrinkage": 0})"), 0.9);
}

TEST(AdaptiveKernel, PatchesJoinIntoOneSurface) {
  const std::string table = make_csv("a,b,y", 1500, [](int row) {
    const double a = draw(row, 1);
    const double b = draw(row, 2);
    return std::to_string(a) + "," + std::to_string(b) + "," + std::to_string(std::sin(2 * a) + b);
  });
  const Json spec = spec_of("AdaptiveKernelRegressor", R"({"patch_rows": 100})");
  EXPECT_GT(engine().search(table, spec)["best_score"], 0.99);
}

// Two unit normals two apart have the log-odds 2x.
TEST(AdaptiveKernel, GivesCalibratedProbabilities) {
  const std::string table = make_csv("x,y", 10000, [](int row) {
    return std::to_string(draw(row, 1) + (row % 2 == 0 ? -1 : 1)) + (row % 2 == 0 ? ",a" : ",b");
  });
  const std::vector<double> proba = engine()
                                        .fit(table, spec_of("AdaptiveKernelClassifier", "{}"))
                                        .predict("x\n-1\n0\n0.5\n", FW_PROBA);
  EXPECT_NEAR(proba[1], 1 / (1 + std::exp(2)), 0.05);
  EXPECT_NEAR(proba[3], 0.5, 0.05);
  EXPECT_NEAR(proba[5], 1 / (1 + std::exp(-1)), 0.05);
}

}  // namespace foldwise::testing::kernel_ridge
