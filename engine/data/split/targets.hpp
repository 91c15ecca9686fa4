// The targets, weights, groups and times of a set of rows.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace foldwise {

using Rows = std::vector<int32_t>;

struct Split {
  Rows train;
  Rows test;
};

using Classes = std::vector<std::string>;

struct Targets {
  [[nodiscard]] size_t rows() const { return y.size(); }
  [[nodiscard]] size_t class_count() const { return classes ? classes->size() : 0; }
  [[nodiscard]] size_t label(size_t row) const { return static_cast<uint32_t>(y[row]); }
  [[nodiscard]] double weight(size_t row) const { return weights.empty() ? 1.0 : weights[row]; }
  [[nodiscard]] std::vector<size_t> class_sizes() const;
  [[nodiscard]] Targets take(std::span<const int32_t> row_indices) const;

  std::vector<double> y;                   // numbers, or indices into `classes`
  std::shared_ptr<const Classes> classes;  // of the entire dataset, in order; null for regression
  // Each is empty if the run has no such column.
  std::vector<double> weights;
  std::vector<double> groups;
  std::vector<double> times;
};

// The items at `rows`; nothing if there are no items.
template <class T>
std::vector<T> gather(const std::vector<T>& items, std::span<const int32_t> rows) {
  std::vector<T> selected(items.empty() ? 0 : rows.size());
  for (size_t i = 0; i < selected.size(); ++i) selected[i] = items[rows[i]];
  return selected;
}

// 0 to count - 1.
Rows make_row_range(size_t count);

// Each value's position among the distinct values in ascending order.
struct DenseRanks {
  explicit DenseRanks(std::span<const double> values);

  Rows by_row;
  size_t distinct = 0;
};

}  // namespace foldwise
