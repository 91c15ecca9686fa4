// Chooses a column's bins and looks values up in them.
#include "boosting/binner.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace foldwise::boosting {
namespace {

constexpr size_t kQuantileSample = 200'000;

struct WeightedValue {
  double value;
  double weight;
};

// The distinct values, ascending, among about `limit` rows. The same rows serve every column.
std::vector<WeightedValue> collect_distinct_values(
    const sdk::Dataset& train, const std::vector<tree_building::ColumnEntry>& nonzeros,
    size_t limit) {
  const uint64_t hash_threshold = (uint64_t{limit} << 32) / train.rows();
  const auto is_sampled = [&](uint64_t row) {
    return (row * 0x9e3779b97f4a7c15 >> 32) < hash_threshold;
  };
  std::vector<tree_building::ColumnEntry> entries;
  entries.reserve(std::min(limit, nonzeros.size()));
  double zero_weight = 0;
  size_t row = 0;
  const auto count_zeros_to = [&](size_t end) {
    if (train.weights.empty() && limit >= train.rows()) {
      zero_weight += static_cast<double>(end - row);
    } else {
      for (; row < end; ++row) zero_weight += is_sampled(row) ? train.weight(row) : 0;
    }
    row = end + 1;
  };
  for (const tree_building::ColumnEntry& nonzero : nonzeros) {
    count_zeros_to(nonzero.row);
    if (is_sampled(nonzero.row) && !std::isnan(nonzero.value) && train.weight(nonzero.row) > 0) {
      entries.push_back(nonzero);
    }
  }
  count_zeros_to(train.rows());
  tree_building::sort_by_value(entries);

  std::vector<WeightedValue> distinct_values;
  for (const auto& [value, entry_row] : entries) {
    if (distinct_values.empty() || distinct_values.back().value != value)
      distinct_values.push_back({value, 0});
    distinct_values.back().weight += train.weight(entry_row);
  }
  if (zero_weight > 0) {
    distinct_values.insert(
        std::ranges::lower_bound(distinct_values, 0.0, {}, &WeightedValue::value),
        {0, zero_weight});
  }
  return distinct_values;
}

std::vector<double> compute_bin_edges(const std::vector<WeightedValue>& distinct_values,
                                      size_t max_bins) {
  const auto get_midpoint = [&](size_t i) {
    return (distinct_values[i].value + distinct_values[i + 1].value) / 2;
  };
  std::vector<double> edges;
  if (distinct_values.size() <= max_bins) {
    for (size_t i = 0; i + 1 < distinct_values.size(); ++i) edges.push_back(get_midpoint(i));
    return edges;
  }
  double total = 0;
  for (const WeightedValue& distinct_value : distinct_values) total += distinct_value.weight;
  size_t i = 0;
  double cumulative_weight = distinct_values[0].weight;
  for (size_t k = 1; k < max_bins; ++k) {
    // Rounded as NumPy's percentiles are, because an exact hit averages two values.
    const double percent = static_cast<double>(k) * (100 / static_cast<double>(max_bins));
    const double target = percent / 100 * total;
    while (cumulative_weight < target && i + 1 < distinct_values.size())
      cumulative_weight += distinct_values[++i].weight;
    const double edge = cumulative_weight == target && i + 1 < distinct_values.size()
                            ? get_midpoint(i)
                            : distinct_values[i].value;
    if (edges.empty() || edges.back() != edge) edges.push_back(edge);
  }
  return edges;
}

// Binary searches without branches, several at once so that their loads overlap.
template <size_t kCount>
void bin_ordered(std::span<const double> edges, const double* values, uint8_t* bins) {
  std::array<size_t, kCount> below{};
  for (size_t length = edges.size(); length > 0; length /= 2) {
    const size_t step = (length + 1) / 2;
#pragma GCC unroll 8
    for (size_t i = 0; i < kCount; ++i) {
      below[i] += step & (0 - static_cast<size_t>(edges[below[i] + step - 1] < values[i]));
    }
  }
  for (size_t i = 0; i < kCount; ++i) bins[i] = std::isnan(values[i]) ? kMissingBin : below[i];
}

template <class Category, class Value>
uint8_t find_category_bin(const std::vector<Category>& categories, const Value& value,
                          bool has_other_bin) {
  const auto found = std::lower_bound(categories.begin(), categories.end(), value);
  if (found != categories.end() && *found == value) return found - categories.begin();
  return has_other_bin ? categories.size() : kMissingBin;
}

}  // namespace

Binner Binner::fit(const sdk::Dataset& train, size_t column,
                   const std::vector<tree_building::ColumnEntry>& nonzeros, bool categorical,
                   size_t max_bins) {
  Binner binner{.column = static_cast<uint32_t>(column)};
  if (!categorical) {
    // Rare values of a mostly empty column would be missed by a sample.
    const size_t limit = nonzeros.size() <= kQuantileSample ? train.rows() : kQuantileSample;
    binner.numbers = compute_bin_edges(collect_distinct_values(train, nonzeros, limit), max_bins);
    return binner;
  }
  std::vector<WeightedValue> distinct_values =
      collect_distinct_values(train, nonzeros, train.rows());
  if (distinct_values.size() > max_bins) {
    std::ranges::sort(distinct_values, {},
                      [](WeightedValue t) { return std::pair(-t.weight, t.value); });
    distinct_values.resize(max_bins - 1);
    binner.has_other_bin = true;
  }
  for (const WeightedValue& distinct_value : distinct_values)
    binner.numbers.push_back(distinct_value.value);
  std::sort(binner.numbers.begin(), binner.numbers.end());
  binner.kind = Kind::kNumberCategories;
  if (sdk::holds_strings(train.x.kind(column))) {
    binner.kind = Kind::kStringCategories;
    for (const double level : std::exchange(binner.numbers, {})) {
      binner.strings.emplace_back(sdk::view(train.x.levels(column)[static_cast<size_t>(level)]));
    }
  }
  return binner;
}

size_t Binner::bin_count() const {
  return numbers.size() + strings.size() + (has_other_bin || !is_categorical() ? 1 : 0);
}

void Binner::assign_bins(std::span<const double> values, std::span<const fw_string> levels,
                         uint8_t* bins) const {
  size_t i = 0;
  if (kind == Kind::kOrdered) {
    for (; i + 8 <= values.size(); i += 8) bin_ordered<8>(numbers, &values[i], bins + i);
    for (; i < values.size(); ++i) bin_ordered<1>(numbers, &values[i], bins + i);
    return;
  }
  const auto find_level_bin = [&](size_t level) {
    return find_category_bin(strings, sdk::view(levels[level]), has_other_bin);
  };
  std::vector<uint8_t> level_bins(levels.size() < values.size() ? levels.size() : 0);
  for (size_t level = 0; level < level_bins.size(); ++level)
    level_bins[level] = find_level_bin(level);
  for (; i < values.size(); ++i) {
    const double value = values[i];
    bins[i] = kMissingBin;
    if (kind == Kind::kNumberCategories) {
      if (!std::isnan(value)) bins[i] = find_category_bin(numbers, value, has_other_bin);
    } else if (value >= 0 && value < static_cast<double>(levels.size())) {
      const auto level = static_cast<size_t>(value);
      bins[i] = level_bins.empty() ? find_level_bin(level) : level_bins[level];
    }
  }
}

}  // namespace foldwise::boosting
