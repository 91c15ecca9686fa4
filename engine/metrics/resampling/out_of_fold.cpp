#include "engine/metrics/resampling/out_of_fold.hpp"

#include <algorithm>

#include "engine/metrics/score/argsort.hpp"

namespace foldwise {
namespace {

// In smaller folds a rank is too coarse to represent a score.
constexpr size_t kMinRankedRows = 10;

// Replaces each of the `width` columns with its mid-ranks, scaled to (0, 1). With `mirrored`, the
// first of two columns follows from the second.
void convert_to_ranks(std::span<double> scores, size_t width, bool mirrored) {
  const size_t rows = scores.size() / width;
  std::vector<double> column_scores(rows);
  std::vector<uint8_t> tied;
  for (size_t column = mirrored ? 1 : 0; column < width; ++column) {
    for (size_t row = 0; row < rows; ++row) column_scores[row] = scores[row * width + column];
    const Rows order = argsort_values(column_scores, &tied);
    for (size_t begin = 0, end = 1; begin < rows; begin = end++) {
      while (end < rows && tied[end] != 0) ++end;
      const double rank = static_cast<double>(begin + end) / static_cast<double>(2 * rows);
      for (size_t i = begin; i < end; ++i) {
        scores[order[i] * width + column] = rank;
        if (mirrored) scores[order[i] * width] = 1 - rank;
      }
    }
  }
}

void append_values(std::vector<double>& to, const std::vector<double>& values) {
  to.insert(to.end(), values.begin(), values.end());
}

}  // namespace

void OutOfFold::add_fold(const Targets& all, const Rows& test_rows) {
  const Targets part = all.take(test_rows);
  y_true.classes = all.classes;
  append_values(y_true.y, part.y);
  append_values(y_true.weights, part.weights);
  append_values(y_true.groups, part.groups);
  append_values(y_true.times, part.times);
  rows.insert(rows.end(), test_rows.begin(), test_rows.end());
}

Predictions OutOfFold::pool(const Scorer& scorer, std::span<const Predictions* const> folds) {
  const bool ranked = scorer.traits().ranks && folds.front()->rows >= kMinRankedRows;
  // A small fold may have kept no rows.
  const bool has_decision =
      std::ranges::any_of(folds, [](auto* fold) { return !fold->decision.empty(); });
  const Outputs read = scorer.get_required_outputs({true, true, has_decision});
  const auto output = read.values  ? &Predictions::values
                      : read.proba ? &Predictions::proba
                                   : &Predictions::decision;
  Predictions pooled(0, folds.front()->classes, {});
  for (const Predictions* fold : folds) pooled.rows += fold->rows;
  const size_t width = read.values  ? 1
                       : read.proba ? pooled.classes
                                    : get_decision_width(pooled.classes);
  std::vector<double>& numbers = pooled.*output;
  numbers.reserve(pooled.rows * width);
  for (const Predictions* fold : folds) {
    append_values(numbers, fold->*output);
    if (ranked)
      convert_to_ranks(std::span(numbers).last((fold->*output).size()), width,
                       read.proba && width == 2);
  }
  return pooled;
}

}  // namespace foldwise
