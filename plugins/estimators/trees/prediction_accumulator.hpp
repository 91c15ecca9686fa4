// Averages trees' predictions.
#pragma once

#include <foldwise/sdk/context.hpp>
#include <foldwise/sdk/predictions.hpp>

#include "trees/tree.hpp"

namespace foldwise::trees {

// Running sums of trees' predictions for some rows. Trees are added in order, so the sums do not
// depend on how they are batched.
class PredictionAccumulator {
 public:
  PredictionAccumulator(const sdk::Matrix& x, size_t class_count);

  // `columns` are those that the trees test.
  void add(std::span<const Tree> trees, std::span<const uint32_t> columns,
           const sdk::Context& context);
  void write_mean(const sdk::Predictions& out) const;

 private:
  sdk::Matrix x_;
  size_t class_count_;
  size_t width_;  // sums for each row
  size_t trees_ = 0;
  std::vector<double> sums_;
};

}  // namespace foldwise::trees
