#include "engine/problem/automatic/profile.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/random.hpp>

#include "engine/data/matrix/slice.hpp"
#include "engine/platform/parallel/threads.hpp"

namespace foldwise {
namespace {

constexpr size_t kSampledRows = 10'000;
constexpr size_t kMinRowsPerValue = 20;

double compute_mean_word_count(std::span<const fw_string> levels) {
  double words = 0;
  for (const fw_string level : levels) {
    const std::string_view text = sdk::view(level);
    words += 1 + static_cast<double>(std::count(text.begin(), text.end(), ' '));
  }
  return words / std::max(1.0, static_cast<double>(levels.size()));
}

// Integers in a narrow range are marked in a bitmap; other values are sorted.
size_t count_distinct(std::span<const double> column) {
  std::vector<double> values(column.begin(), column.end());
  std::erase_if(values, [](double value) { return std::isnan(value); });
  const auto [low, high] = std::ranges::minmax(values);
  if (high - low < 64 * static_cast<double>(values.size()) &&
      std::ranges::all_of(values, [](double value) { return value == std::floor(value); })) {
    std::vector<bool> seen(static_cast<size_t>(high - low) + 1);
    size_t count = 0;
    for (const double value : values) {
      auto bit = seen[static_cast<size_t>(value - low)];
      count += bit ? 0 : 1;
      bit = true;
    }
    return count;
  }
  std::ranges::sort(values);
  return std::ranges::unique(values).begin() - values.begin();
}

Json profile_column(const Dataset& data, const sdk::Matrix& sample, size_t col) {
  std::vector<double> values(sample.column(col).begin(), sample.column(col).end());
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::sort(values.begin(), values.end());
  const size_t present = values.size();
  values.erase(std::unique(values.begin(), values.end()), values.end());

  const sdk::Matrix all = data.x->view();
  const std::span<const double> column_values = all.sparse() ? sample.column(col) : all.column(col);
  const auto differs = [&](double value) {
    return std::isnan(value) ? !std::isnan(column_values[0]) : value != column_values[0];
  };
  Json profile{{"name", std::string(sample.name(col))},
               {"type", get_kind_name(sample.kind(col))},
               {"constant", std::none_of(column_values.begin(), column_values.end(), differs)},
               {"missing", std::count_if(column_values.begin(), column_values.end(),
                                         [](double value) { return std::isnan(value); })},
               {"sampled", present},
               {"distinct", values.size()}};
  if (sdk::holds_strings(sample.kind(col))) {
    std::vector<size_t> row_counts = count_level_rows(all, col);
    std::erase(row_counts, 0);
    profile["levels"] = all.levels(col).size();
    profile["cardinality"] = row_counts.size();
    profile["single_row_levels"] = std::ranges::count(row_counts, 1);
    profile["words"] = compute_mean_word_count(sample.levels(col));
  } else if (!values.empty()) {
    const bool integral = std::ranges::all_of(values, [](double v) { return v == std::floor(v); });
    profile["low"] = values.front();
    profile["high"] = values.back();
    profile["whole"] = integral;
    // Only where the sample cannot tell an identifier from a code with many recurring values.
    if (integral && kMinRowsPerValue * values.size() >= present && !all.sparse())
      profile["cardinality"] =
          column_values.size() == sample.rows() ? values.size() : count_distinct(column_values);
  }
  return profile;
}

}  // namespace

Rows sample_row_indices(size_t rows) {
  Rows order = make_row_range(rows);
  sdk::Random(0).shuffle(order);
  order.resize(std::min(rows, kSampledRows));
  return order;
}

FramePtr make_sample_frame(const Dataset& data, const Rows& rows) {
  const size_t named = data.signature.inputs.named.size();
  FramePtr sample = take_rows(*data.x, rows);
  if (!sample->sparse()) return sample;
  const Rows first = make_row_range(named);
  return to_dense(take_columns(*sample, std::vector<uint32_t>(first.begin(), first.end()),
                               Inputs{data.signature.inputs.named, 0}.schema()));
}

std::vector<size_t> count_level_rows(const sdk::Matrix& x, size_t col) {
  std::vector<size_t> row_counts(x.levels(col).size());
  for (const double code : x.column(col)) {
    if (!std::isnan(code)) ++row_counts[static_cast<size_t>(code)];
  }
  return row_counts;
}

Json profile_columns(const Dataset& data) {
  const FramePtr sample = make_sample_frame(data, sample_row_indices(data.rows()));
  Rows order = make_row_range(sample->cols());
  std::ranges::sort(order, {}, [&](int32_t col) { return sample->schema()->name(col); });
  std::vector<Json> profiles(order.size());
  parallel_for(profiles.size(),
               [&](size_t i) { profiles[i] = profile_column(data, sample->view(), order[i]); });
  return profiles;
}

}  // namespace foldwise
