// PCA on matrices whose principal axes are known, by each of its solvers.
#include <cmath>
#include <numbers>

#include "tests/support/client.hpp"
#include "tests/support/probe.hpp"

namespace foldwise::testing::decomposition {

// The k-th cosine of a discrete cosine transform: they are orthonormal, and all but the first sum
// to zero.
double wave(int k, int at, int length) {
  return std::sqrt(2.0 / length) * std::cos(std::numbers::pi * k * (at + 0.5) / length);
}

// The sum of singular[k] times the outer product of the cosines k + 1 along each side.
std::string known_table(int rows, int cols, const std::vector<double>& singular) {
  std::string header = "y";
  for (int j = 0; j < cols; ++j) header += ",x" + std::to_string(j);
  return make_csv(header, rows, [&](int i) {
    std::string line = std::to_string(i);
    for (int j = 0; j < cols; ++j) {
      double cell = 0;
      for (int k = 0; k < std::ssize(singular); ++k) {
        cell += singular[k] * wave(k + 1, i, rows) * wave(k + 1, j, cols);
      }
      line += "," + Json(cell).dump();
    }
    return line;
  });
}

Json spec_with(const Json& pca) {
  return {{"target", "y"},
          {"pipeline", {with(pca, R"({"type": "PCA"})"), {{"type", "ProbeRegressor"}}}}};
}

void expect_coordinates(int rows, int cols, const std::vector<double>& singular, const Json& pca) {
  engine().fit(known_table(rows, cols, singular), spec_with(pca));
  const auto fitted = take_sightings().fits.back();
  for (int k = 0; k < 2; ++k) {
    const std::vector<double> column = fitted->column(k);
    const double sign = std::copysign(1, column[0]);
    for (int i = 0; i < rows; ++i) {
      ASSERT_NEAR(sign * column[i] / singular[k], wave(k + 1, i, rows), 1e-7) << pca << k;
    }
  }
}

TEST(PCA, FindsKnownAxesExactlyAtEverySmallSize) {
  for (int cols = 4; cols < 13; ++cols)
    expect_coordinates(10, cols, {5, 3, 1}, {{"svd_solver", "full"}});
}

// Single precision serves the first spectrum. The others are too small, large or wide for it.
TEST(PCA, IteratesToKnownAxesAtAnyScale) {
  const Json pca{{"svd_solver", "randomized"},
                 {"n_components", 2},
                 {"n_oversamples", 1},
                 {"iterated_power", 4}};
  for (const auto& singular :
       {std::vector{9.0, 5.0, 2.0}, {9e-25, 5e-25, 2e-25}, {9e25, 5e25, 2e25}, {3e3, 1.0, 0.5}}) {
    expect_coordinates(400, 420, singular, pca);
  }
}

}  // namespace foldwise::testing::decomposition
