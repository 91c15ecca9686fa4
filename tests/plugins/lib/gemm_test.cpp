// The shared matrix product against its definition, across the edges of its tiles and tasks.
#include "linalg/gemm.hpp"

#include <gtest/gtest.h>

#include <foldwise/sdk/random.hpp>

namespace foldwise::linalg {
namespace {

// Runs tasks in reverse, which must not matter.
constexpr fw_context kHost{
    .size = sizeof(fw_context),
    .should_stop = [](const fw_context*) { return 0; },
    .parallel_for =
        [](const fw_context*, size_t count, void (*task)(void*, size_t), void* user) {
          while (count > 0) task(user, --count);
        },
};
const sdk::Context kContext(kHost);

// Small whole numbers, whose sums are exact in either precision and in any order.
std::vector<double> whole_numbers(size_t count, uint64_t seed) {
  sdk::Random random(seed);
  std::vector<double> numbers(count);
  for (double& number : numbers) number = static_cast<double>(random.below(9)) - 4;
  return numbers;
}

double cell(const View<double>& m, size_t i, size_t j) {
  return m.data[i * m.row_stride + j * m.col_stride] -
         (m.row_shift != nullptr ? m.row_shift[i] : 0) -
         (m.col_shift != nullptr ? m.col_shift[j] : 0);
}

double defined(const View<double>& a, const View<double>& b, size_t i, size_t j) {
  double sum = 0;
  for (size_t k = 0; k < a.cols; ++k) sum += cell(a, i, k) * cell(b, k, j);
  return sum;
}

void expect_product(const View<double>& a, const View<double>& b, Options options) {
  const size_t step = a.rows + 1;
  std::vector<double> out(step * b.cols, 7.0);
  multiply(a, b, {out.data(), step}, kContext, options);
  for (size_t j = 0; j < b.cols; ++j) {
    for (size_t i = options.lower ? j : 0; i < a.rows; ++i) {
      ASSERT_EQ(out[j * step + i], defined(a, b, i, j) + (options.accumulate ? 7 : 0))
          << i << "," << j;
    }
    ASSERT_EQ(out[j * step + a.rows], 7);
  }
}

TEST(Product, FollowsItsDefinitionInEveryLayout) {
  using Sizes = std::array<size_t, 3>;
  for (const auto [rows, depth, cols] :
       {Sizes{1, 1, 1}, {5, 0, 3}, {17, 260, 13}, {300, 3, 8}, {3, 5, 1100}}) {
    const auto left = whole_numbers(rows * depth + 1, 1);
    const auto right = whole_numbers(depth * cols + 1, 2);
    const auto shifts = whole_numbers(1100, 3);
    for (unsigned form = 0; form < 16; ++form) {
      auto a = (form & 1) != 0 ? by_column(left.data(), rows, depth)
                               : by_column(left.data(), depth, rows).transposed();
      auto b = (form & 2) != 0 ? by_column(right.data(), depth, cols)
                               : by_column(right.data(), cols, depth).transposed();
      if ((form & 4) != 0) a.row_shift = a.col_shift = b.row_shift = b.col_shift = shifts.data();
      expect_product(a, b, {.accumulate = (form & 8) != 0});
    }
  }
}

TEST(Product, GivesALowerTriangleAcrossTasksAndSplitSums) {
  for (const auto& [rows, depth] : {std::pair<size_t, size_t>{600, 3}, {20, 9000}}) {
    const auto cells = whole_numbers(rows * depth, 4);
    const auto a = by_column(cells.data(), rows, depth);
    expect_product(a, a.transposed(), {.accumulate = true, .lower = true, .splits = true});
  }
}

TEST(Product, GivesARowTheSameBitsAloneAsAmongOthers) {
  constexpr size_t kRows = 37;
  constexpr size_t kDeep = 700;
  sdk::Random random(5);
  std::vector<double> cells((kRows + 1) * kDeep);
  for (double& value : cells) value = random.normal();
  const auto a = by_column(cells.data(), kRows, kDeep);
  const auto b = by_column(&cells[kRows * kDeep], kDeep, 1);
  std::vector<double> together(kRows);
  multiply(a, b, {together.data(), kRows}, kContext);
  for (size_t i = 0; i < kRows; ++i) {
    double alone = 0;
    multiply(a.slice_rows(i, 1), b, {&alone, 1}, kContext);
    EXPECT_EQ(alone, together[i]);
  }
}

TEST(Product, MultipliesSomeRowsOfAPackedOperand) {
  const auto left = whole_numbers(550 * 300, 6);
  const auto right = whole_numbers(300 * 7, 7);
  const std::vector<float> narrow(right.begin(), right.end());
  const auto a = by_column(left.data(), 300, 550).transposed();
  std::vector<float> out(38 * 7);
  Packed(a, kContext).multiply(512, 38, by_column(narrow.data(), 300, 7), {out.data(), 38});
  for (size_t at = 0; at < out.size(); ++at) {
    EXPECT_EQ(out[at], defined(a, by_column(right.data(), 300, 7), 512 + at % 38, at / 38));
  }
}

}  // namespace
}  // namespace foldwise::linalg
