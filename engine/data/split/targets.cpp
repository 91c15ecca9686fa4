#include "engine/data/split/targets.hpp"

#include <algorithm>
#include <numeric>

namespace foldwise {

std::vector<size_t> Targets::class_sizes() const {
  std::vector<size_t> sizes(class_count());
  for (size_t i = 0; i < rows() && classes; ++i) ++sizes[label(i)];
  return sizes;
}

Targets Targets::take(std::span<const int32_t> row_indices) const {
  return {gather(y, row_indices), classes, gather(weights, row_indices),
          gather(groups, row_indices), gather(times, row_indices)};
}

Rows make_row_range(size_t count) {
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

DenseRanks::DenseRanks(std::span<const double> values) : by_row(values.size()) {
  std::vector<double> sorted(values.begin(), values.end());
  std::sort(sorted.begin(), sorted.end());
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  distinct = sorted.size();
  for (size_t i = 0; i < values.size(); ++i) {
    by_row[i] = static_cast<int32_t>(std::lower_bound(sorted.begin(), sorted.end(), values[i]) -
                                     sorted.begin());
  }
}

}  // namespace foldwise
