// Quantiles by scikit-learn's two rules.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace foldwise::sdk {

// Interpolates between neighbours. It reorders the values, of which there is at least one.
inline double quantile(std::span<double> values, double share) {
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<ptrdiff_t>(position);
  std::ranges::nth_element(values, below);
  if (below + 1 == values.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()),
                   position - std::floor(position));
}

// With weights: the first of the items at which their running total reaches this share of the
// whole. The items, of which there is at least one, ascend and have weight.
template <class Items, class WeightOf>
auto weighted_quantile(const Items& items, double share, const WeightOf& weight_of) {
  double total = 0;
  for (const auto& item : items) total += weight_of(item);
  double reached = 0;
  for (const auto& item : items) {
    reached += weight_of(item);
    if (reached >= share * total) return item;
  }
  return items.back();
}

}  // namespace foldwise::sdk
