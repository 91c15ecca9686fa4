// The losses: their starting scores, derivatives and values.
#pragma once

#include <foldwise/sdk/context.hpp>
#include <foldwise/sdk/data.hpp>
#include <span>
#include <vector>

#include "boosting/fixed_point.hpp"

namespace foldwise::boosting {

// How scores become predictions.
enum class Link : uint8_t { kIdentity, kLog, kLogit, kSoftmax };

// Scores are passed output by output: row i of output k is scores[k * rows + i].
class Loss {
 public:
  Loss(sdk::Params params, const sdk::Dataset& train);

  [[nodiscard]] Link link() const;
  // The number of trees per iteration.
  [[nodiscard]] size_t outputs() const { return outputs_; }
  // The best constant score of each output.
  [[nodiscard]] std::vector<double> compute_baseline(std::span<const uint32_t> rows) const;
  // The weighted mean, apart from terms that no score changes. Call after begin_iteration.
  [[nodiscard]] double compute_mean(const double* scores, std::span<const uint32_t> rows,
                                    const sdk::Context& context) const;

  // Call before an iteration's first tree. An output's derivatives then read only its own scores.
  void begin_iteration(const double* scores, const sdk::Context& context);
  // Fills `out` for every row, and returns the format.
  FixedPoint compute_derivatives(const double* scores, size_t output, PackedGradient* out,
                                 const sdk::Context& context) const;

  // True if the loss has no curvature, so that a leaf's value must come from
  // compute_residual_quantile.
  [[nodiscard]] bool refits_leaves() const { return kind_ == kAbsolute || kind_ == kQuantile; }
  // The quantile of the rows' residuals; of their targets, if `scores` is null.
  [[nodiscard]] double compute_residual_quantile(const double* scores,
                                                 std::span<const uint32_t> rows) const;

 private:
  enum Kind : uint8_t { kSquared, kAbsolute, kQuantile, kPoisson, kGamma, kBinomial, kMultinomial };

  [[nodiscard]] double weight(size_t row) const { return weights_.empty() ? 1 : weights_[row]; }
  // The weighted loss of one block of rows.
  [[nodiscard]] double compute_block_sum(const double* scores,
                                         std::span<const uint32_t> rows) const;
  void compute_block_derivatives(const double* scores, size_t output, size_t begin, size_t count,
                                 float* gradients, float* hessians) const;

  Kind kind_ = kSquared;
  size_t outputs_ = 1;
  double quantile_ = 0.5;
  std::span<const double> y_;
  std::vector<double> weights_;      // empty when all are 1
  std::vector<double> normalizers_;  // each row's log-sum-exp, for the multinomial loss
};

}  // namespace foldwise::boosting
