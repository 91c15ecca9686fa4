// Scorers that are a function of sums over rows. Resampling one takes a matrix product with each
// block's sums, and no further pass over the rows.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "engine/metrics/score/scorer.hpp"

namespace foldwise {

// The sums of each block of rows.
class BlockAccumulator {
 public:
  BlockAccumulator(const Rows* block_of_row, size_t blocks)
      : block_of_row_(block_of_row), blocks_(blocks) {}

  void reset(size_t width) {
    width_ = width;
    sums_.assign(blocks_ * width, 0.0);
  }
  double* get_row_sums(size_t row) {
    return &sums_[block_of_row_ != nullptr ? (*block_of_row_)[row] * width_ : 0];
  }
  // Resets the sums, and adds the array terms(row) for every row.
  template <class Terms>
  void add_rows(size_t rows, const Terms& terms) {
    constexpr size_t kWidth = std::tuple_size_v<std::invoke_result_t<Terms, size_t>>;
    const auto add = [&](size_t row, double* sums) {
      const std::array<double, kWidth> row_terms = terms(row);
#pragma GCC unroll 8
      for (size_t k = 0; k < kWidth; ++k) sums[k] += row_terms[k];
    };
    reset(kWidth);
    if (block_of_row_ != nullptr) {
      for (size_t row = 0; row < rows; ++row) add(row, &sums_[(*block_of_row_)[row] * kWidth]);
      return;
    }
    std::array<double, kWidth> in_registers{};
    for (size_t row = 0; row < rows; ++row) add(row, in_registers.data());
    for (size_t k = 0; k < kWidth; ++k) sums_[k] = in_registers[k];
  }
  // The total of each sum under each resample: element [k * resamples.count + r] is sum k in
  // resample r.
  [[nodiscard]] std::vector<double> compute_totals(const Resamples& resamples) const;
  [[nodiscard]] std::span<const double> get_block(size_t block) const {
    return std::span(sums_).subspan(block * width_, width_);
  }

 private:
  const Rows* block_of_row_;
  size_t blocks_;
  size_t width_ = 0;
  std::vector<double> sums_;
};

class AdditiveScorer : public Scorer {
 public:
  using AccumulateFunction = void (*)(const Targets& y_true, const Predictions& predictions,
                                      BlockAccumulator& accumulator);
  using FinishFunction = std::function<double(std::span<const double> sums, size_t positive)>;

  AdditiveScorer(Traits traits, AccumulateFunction accumulate, FinishFunction finish)
      : Scorer(std::move(traits)), accumulate_(accumulate), finish_(std::move(finish)) {}

  [[nodiscard]] double score(const Targets& y_true, const Predictions& predictions,
                             size_t positive) const override;
  [[nodiscard]] std::vector<double> resample(const Targets& y_true, const Predictions& predictions,
                                             size_t positive,
                                             const Resamples& resamples) const override;

 private:
  AccumulateFunction accumulate_;
  FinishFunction finish_;
};

// Sums each row's weight, and its weight times Term(y_true, predictions, row).
template <auto Term>
void accumulate_mean(const Targets& y_true, const Predictions& predictions,
                     BlockAccumulator& accumulator) {
  accumulator.add_rows(y_true.rows(), [&](size_t row) {
    const double weight = y_true.weight(row);
    return std::array{weight, weight * Term(y_true, predictions, row)};
  });
}

inline double finish_mean(std::span<const double> sums, size_t /*positive*/) {
  return sums[1] / sums[0];
}

inline double finish_negated_mean(std::span<const double> sums, size_t /*positive*/) {
  return -sums[1] / sums[0];
}

}  // namespace foldwise
