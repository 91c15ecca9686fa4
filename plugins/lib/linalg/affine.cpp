// The scores of a block of rows, by the loop that suits its layout and the number of outputs.
#include "linalg/affine.hpp"

#include "linalg/gemm.hpp"

namespace foldwise::linalg {
namespace {

constexpr size_t kMinGemmOutputs = 4;

// Weight j is weights[j * stride].
double compute_sparse_dot(sdk::SparseRow row, const double* weights, size_t stride, double sum) {
  for (size_t e = 0; e < row.values.size(); ++e)
    sum += row.values[e] * weights[row.indices[e] * stride];
  return sum;
}

// Processing four columns at a time saves three of every four passes over `sums`.
void add_columns(const sdk::Matrix& x, size_t begin, const double* weights, size_t stride,
                 std::span<double> sums) {
  const auto add = [&]<size_t Count>(size_t first, std::array<double, Count> factors) {
    for (size_t c = 0; c < Count; ++c) factors[c] = weights[(first + c) * stride];
    if (factors == std::array<double, Count>{}) return;
    const double* const elements = x.column(first).data() + begin;
    const size_t row_count = x.rows();
    double* const __restrict accumulators = sums.data();
    for (size_t i = 0; i < sums.size(); ++i) {
      double sum = accumulators[i];
#pragma GCC unroll 4
      for (size_t c = 0; c < Count; ++c) sum += elements[c * row_count + i] * factors[c];
      accumulators[i] = sum;
    }
  };
  size_t j = 0;
  for (; j + 4 <= x.cols(); j += 4) add(j, std::array<double, 4>{});
  for (; j < x.cols(); ++j) add(j, std::array<double, 1>{});
}

}  // namespace

void Affine::score_block(const sdk::Matrix& x, size_t begin, size_t rows, double* scores,
                         const sdk::Context& context) const {
  const size_t outputs = intercept.size();
  if (outputs < kMinGemmOutputs) {
    std::array<double, kBlockRows> sums;
    for (size_t k = 0; k < outputs; ++k) {
      for (size_t i = 0; i < rows; ++i) {
        sums[i] = x.sparse()
                      ? compute_sparse_dot(x.row(begin + i), coef.data() + k, outputs, intercept[k])
                      : intercept[k];
      }
      if (!x.sparse()) add_columns(x, begin, coef.data() + k, outputs, std::span(sums).first(rows));
      for (size_t i = 0; i < rows; ++i) scores[i * outputs + k] = sums[i];
    }
    return;
  }
  for (size_t i = 0; i < rows; ++i) std::ranges::copy(intercept, scores + i * outputs);
  if (!x.sparse()) {
    const auto elements = linalg::by_column(x.values().data(), x.rows(), x.cols());
    return linalg::multiply(linalg::by_column(coef.data(), outputs, x.cols()),
                            elements.slice_rows(begin, rows).transposed(), {scores, outputs},
                            context, {.accumulate = true});
  }
  for (size_t i = 0; i < rows; ++i) {
    const auto [cols, values] = x.row(begin + i);
    double* const __restrict sums = scores + i * outputs;
    for (size_t e = 0; e < values.size(); ++e) {
      const double* const weights = &coef[cols[e] * outputs];
      for (size_t k = 0; k < outputs; ++k) sums[k] += values[e] * weights[k];
    }
  }
}

}  // namespace foldwise::linalg
