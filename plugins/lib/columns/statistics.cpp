// Column statistics that skip missing values.
#include "columns/statistics.hpp"

#include <cmath>
#include <functional>

namespace foldwise::columns {
namespace {

template <class Reduce>
auto reduce_columns(const sdk::Matrix& x, const sdk::Context& context, const Reduce& reduce) {
  return reduce_row_blocks(x, context, [&](size_t col, size_t begin, size_t end) {
    return reduce(x.column(col).subspan(begin, end - begin));
  });
}

struct ColumnTotals {
  void operator+=(const ColumnTotals& other) {
    sum += other.sum;
    stored += other.stored;
    missing += other.missing;
  }

  double sum = 0;
  uint32_t stored = 0;
  uint32_t missing = 0;
};

struct StoredRange {
  void operator+=(const StoredRange& other) {
    range += other.range;
    stored += other.stored;
  }

  ValueRange range;
  size_t stored = 0;
};

}  // namespace

std::vector<double> collect_non_missing_values(const Cells& elements) {
  std::vector<double> values(elements.zeros + elements.stored.size());
  size_t count = elements.zeros;
  for (const double value : elements.stored) {
    values[count] = value;
    count += std::isnan(value) ? 0 : 1;
  }
  values.resize(count);
  return values;
}

void Moments::operator+=(const Moments& other) {
  if (other.count == 0) return;
  const double other_fraction = other.count / (count + other.count);
  const double mean_delta = other.mean - mean;
  variance = (1 - other_fraction) * (variance + other_fraction * mean_delta * mean_delta) +
             other_fraction * other.variance;
  mean += other_fraction * mean_delta;
  count += other.count;
}

// Two passes, so that a large mean does not cancel the variance.
Moments compute_moments(std::span<const double> elements) {
  const auto total = [&](const auto& term) {
    return sum_of(elements.size(), [&](size_t i) { return term(elements[i]); });
  };
  const auto reduce = [&](double count, double sum, const auto& present) -> Moments {
    if (count == 0) return {};
    const double mean = sum / count;
    return {count, mean, total([=](double v) { return present((v - mean) * (v - mean)); }) / count};
  };
  const double sum = total(std::identity());
  if (!std::isnan(sum)) return reduce(static_cast<double>(elements.size()), sum, std::identity());
  const auto present = [](double value) { return std::isnan(value) ? 0.0 : value; };
  return reduce(total([](double v) { return std::isnan(v) ? 0.0 : 1.0; }), total(present), present);
}

std::vector<Moments> column_moments(const sdk::Matrix& x, const sdk::Context& context) {
  if (!x.sparse()) return reduce_columns(x, context, compute_moments);
  const auto sums = tally<ColumnTotals>(x, context, [](size_t, size_t, double value) {
    return std::isnan(value) ? ColumnTotals{0, 1, 1} : ColumnTotals{value, 1, 0};
  });
  std::vector<double> means(x.cols());
  for (size_t j = 0; j < x.cols(); ++j) {
    means[j] = sums[j].sum / std::max<double>(x.rows() - sums[j].missing, 1);
  }
  const auto squares = tally<double>(x, context, [&](size_t, size_t j, double value) {
    return std::isnan(value) ? 0 : (value - means[j]) * (value - means[j]);
  });
  std::vector<Moments> columns(x.cols());
  for (size_t j = 0; j < x.cols(); ++j) {
    const auto count = static_cast<double>(x.rows() - sums[j].missing);
    const auto zeros = static_cast<double>(x.rows() - sums[j].stored);
    if (count > 0)
      columns[j] = {count, means[j], (squares[j] + zeros * means[j] * means[j]) / count};
  }
  return columns;
}

ValueRange compute_range(std::span<const double> elements) {
  return sum_of(elements.size(), [&](size_t i) { return ValueRange{elements[i], elements[i]}; });
}

std::vector<ValueRange> compute_column_ranges(const sdk::Matrix& x, const sdk::Context& context) {
  std::vector<ValueRange> columns;
  if (x.sparse()) {
    const auto term = [](size_t, size_t, double value) { return StoredRange{{value, value}, 1}; };
    for (auto [column, stored] : tally<StoredRange>(x, context, term)) {
      if (stored < x.rows()) column += {0, 0};
      columns.push_back(column);
    }
  } else {
    columns = reduce_columns(x, context, compute_range);
  }
  for (ValueRange& column : columns) column = column.low <= column.high ? column : ValueRange{0, 0};
  return columns;
}

std::vector<double> compute_class_feature_counts(const sdk::Dataset& train,
                                                 const char* component_name,
                                                 const sdk::Context& context) {
  std::vector<double> counts = sum_by_class(train, context, [&](size_t i, size_t, double value) {
    return value < 0 ? NAN : train.weight(i) * value;
  });
  const auto first_invalid =
      std::ranges::find_if(counts, [](double count) { return std::isnan(count); });
  if (first_invalid == counts.end()) return counts;
  throw sdk::Failure(
      std::string(component_name) + " takes no negative values, but " +
      describe_column(train.x, (first_invalid - counts.begin()) / train.classes.size()) +
      " has some");
}

}  // namespace foldwise::columns
