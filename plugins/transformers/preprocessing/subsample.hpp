// The rows that a quantile is estimated from, when a table has more than are needed.
#pragma once

#include <cmath>
#include <foldwise/sdk/random.hpp>
#include <foldwise/sdk/value.hpp>
#include <span>
#include <vector>

namespace foldwise::preprocessing {

class Subsample {
 public:
  // At most `limit` of `rows` rows, or all if it is null.
  Subsample(size_t rows, sdk::Value limit, uint64_t seed) {
    const size_t sample_size = limit.is_null() || limit.number() > rows ? rows : limit.count();
    rows_.reserve(sample_size);
    sdk::Random(seed).sample(rows, sample_size,
                             [&](size_t i) { rows_.push_back(static_cast<int32_t>(i)); });
  }

  [[nodiscard]] size_t size() const { return rows_.size(); }

  // The non-missing values of `column` in the sampled rows.
  [[nodiscard]] std::vector<double> gather_non_missing(std::span<const double> column) const {
    std::vector<double> values;
    values.reserve(size());
    for (const int32_t row : rows_) {
      if (!std::isnan(column[row])) values.push_back(column[row]);
    }
    return values;
  }

 private:
  std::vector<int32_t> rows_;
};

}  // namespace foldwise::preprocessing
