// Ties, precision and failures of the nearest-neighbour models.
#include <algorithm>
#include <cmath>

#include "tests/support/client.hpp"

namespace foldwise::testing::neighbors {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

Json regressor(std::string_view params) {
  return {{"target", "y"}, {"pipeline", {with({{"type", "KNeighborsRegressor"}}, params)}}};
}

TEST(Neighbors, TooManyNeighboursFailAlone) {
  const Json result = engine().search(sample_table("binary"), json(R"({
      "target": "target", "drop": ["weight"], "pipeline": [{"type": "KNeighborsClassifier"}],
      "space": {"n_neighbors": [97, 3, 96]}, "cv": {"type": "KFold", "n_splits": 2}})"));
  EXPECT_THAT(result["trials"][0]["error"].dump(),
              HasSubstr("n_neighbors is 97, but there are only 96 training rows"));
  EXPECT_EQ(result["trials"][1]["state"], "complete");
  EXPECT_EQ(result["trials"][2]["state"], "complete");
}

// Points on a small lattice, so that nearly every list ends in a tie. The larger table gets a tree.
TEST(Neighbors, TheEarlierRowWinsATieInScanAndTree) {
  constexpr int kNeighbors = 7;
  const auto a = [](int row) { return row * 7 % 13; };
  const auto b = [](int row) { return row * row % 11; };
  const auto line = [&](int row) {
    return std::to_string(a(row)) + "," + std::to_string(b(row)) + "," + std::to_string(row);
  };
  for (const int rows : {100, 2500}) {
    for (const int p : {1, 2, 3}) {
      std::vector<double> expected;
      for (int query = 0; query < 20; ++query) {
        std::vector<std::pair<double, int>> ranked;
        ranked.reserve(rows);
        for (int row = 0; row < rows; ++row) {
          ranked.emplace_back(
              std::pow(std::abs(a(row) - a(query)), p) + std::pow(std::abs(b(row) - b(query)), p),
              row);
        }
        std::partial_sort(ranked.begin(), ranked.begin() + kNeighbors, ranked.end());
        double sum = 0;
        for (int k = 0; k < kNeighbors; ++k) sum += ranked[k].second;
        expected.push_back(sum / kNeighbors);
      }
      const Json spec = regressor(Json{{"n_neighbors", kNeighbors}, {"p", p}}.dump());
      const Model model = engine().fit(make_csv("a,b,y", rows, line), spec);
      EXPECT_EQ(model.predict(make_csv("a,b,y", 20, line)), expected) << rows << " rows, p " << p;
    }
  }
}

// With 24 columns the rows are screened in single precision. That cannot tell the rows of a far
// cluster apart, nor hold the squares of the last two scales.
TEST(Neighbors, ScreeningInSinglePrecisionLosesNoNeighbour) {
  constexpr int kRows = 700;
  constexpr int kCols = 24;
  std::string header = "y";
  for (int j = 0; j < kCols; ++j) header += ",x" + std::to_string(j);
  for (const double scale : {1.0, 0x1p-90, 0x1p70}) {
    const auto cell = [&](int row, int j) {
      return scale * ((row * (j + 3) + row * row / (j + 7)) % 4 + (row % 3 == 0 ? 1e6 : 0));
    };
    const auto line = [&](int row) {
      std::string text = std::to_string(row);
      for (int j = 0; j < kCols; ++j) text += "," + Json(cell(row, j)).dump();
      return text;
    };
    for (const int k : {1, 8, 600}) {
      std::vector<double> expected;
      for (int query = kRows; query < kRows + 15; ++query) {
        std::vector<std::pair<double, int>> ranked(kRows);
        for (int row = 0; row < kRows; ++row) {
          ranked[row].second = row;
          for (int j = 0; j < kCols; ++j)
            ranked[row].first += std::pow(cell(row, j) - cell(query, j), 2);
        }
        std::sort(ranked.begin(), ranked.end());
        double sum = 0;
        for (int at = 0; at < k; ++at) sum += ranked[at].second;
        expected.push_back(sum / k);
      }
      const Model model =
          engine().fit(make_csv(header, kRows, line), regressor(Json{{"n_neighbors", k}}.dump()));
      EXPECT_EQ(model.predict(make_csv(header, 15, [&](int i) { return line(kRows + i); })),
                expected)
          << "scale " << scale << ", k " << k;
    }
  }
}

TEST(Neighbors, CoincidingRowsTakeAllTheWeightEvenFarFromTheOrigin) {
  const Model model = engine().fit("x,y\n1000000000000,1.5\n1000000000000,2.5\n1000000000004,8\n",
                                   regressor(R"({"n_neighbors": 3, "weights": "distance"})"));
  EXPECT_THAT(model.predict("x\n1000000000000\n1000000000003\n"),
              Pointwise(DoubleNear(1e-12), {2.0, (4.0 / 3 + 8) / (2.0 / 3 + 1)}));
}

TEST(Neighbors, ARowOfZerosIsAtRightAnglesToAll) {
  const Model model = engine().fit("a,b,y\n-1,0,1.5\n0,0,2.5\n1,3,8\n",
                                   regressor(R"({"n_neighbors": 1, "metric": "cosine"})"));
  // The query (1, 0) is 0.68 from the last row, 1 from the zeros and 2 from the first row.
  EXPECT_THAT(model.predict("a,b\n0,0\n1,0\n1,-1\n"), ElementsAre(1.5, 8, 2.5));
}

TEST(Neighbors, AnOverflowingDistanceIsAnError) {
  const Model model =
      engine().fit("x,y\n0,1.5\n1,2.5\n", regressor(R"({"n_neighbors": 1, "p": 50})"));
  EXPECT_THAT(refusal_of([&] { return model.predict("x\n1e30\n"); }).message,
              HasSubstr("a distance overflows"));
}

}  // namespace foldwise::testing::neighbors
