// Chooses each column's input index and scale, and encodes rows.
#include "mlp/encoder.hpp"

namespace foldwise::mlp {
namespace {

constexpr size_t kDenseInverseDensity =
    12;  // a column is dense if over 1 in this many values is non-zero
// With at most this many columns, a mostly zero column with over two values is still numeric.
constexpr size_t kMaxColumnsForSparseNumeric = 512;

struct ColumnSummary {
  size_t nonzero_count = 0;
  double low = HUGE_VAL;  // of the non-zero values
  double high = -HUGE_VAL;
  bool has_third_value = false;  // a third non-zero value occurs

  void add(double value) {
    if (value == 0) return;
    ++nonzero_count;
    has_third_value |= low < high && value != low && value != high;
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

// The median and the interquartile range, or the standard deviation where that is negligible.
std::pair<double, double> compute_robust_scale(std::vector<double>& values) {
  const auto quartile = [&](size_t which) {
    const auto position = values.begin() + static_cast<ptrdiff_t>(which * (values.size() - 1) / 4);
    std::nth_element(values.begin(), position, values.end());
    return *position;
  };
  const double median = quartile(2);
  const double range = quartile(3) - quartile(1);
  double squares = 0;
  for (const double value : values) squares += (value - median) * (value - median);
  const double deviation = std::sqrt(squares / static_cast<double>(values.size()));
  return {median, range > 1e-6 * deviation ? range : deviation};
}

}  // namespace

Encoder::Encoder(const sdk::Matrix& x, bool standardise)
    : input_indices_(x.cols()),
      centres_(x.cols()),
      scales_(x.cols(), 1.0),
      soft_clips_(standardise) {
  std::vector<ColumnSummary> summaries(x.cols());
  x.for_each([&](size_t, size_t col, double value) { summaries[col].add(value); });
  std::vector<size_t> numeric;
  std::vector<size_t> binary;
  std::vector<size_t> sparse;
  for (size_t j = 0; j < x.cols(); ++j) {
    const auto [nonzero_count, low, high, has_third_value] = summaries[j];
    const bool is_dense = kDenseInverseDensity * nonzero_count > x.rows();
    const bool has_zero = nonzero_count < x.rows();
    if ((has_third_value || (low < high && has_zero)) &&
        (is_dense || x.cols() <= kMaxColumnsForSparseNumeric)) {
      numeric.push_back(j);
      continue;
    }
    (is_dense ? binary : sparse).push_back(j);
    if (!standardise || nonzero_count == 0) continue;
    centres_[j] = has_zero ? 0 : low;
    const double max_deviation =
        std::max(std::abs(low - centres_[j]), std::abs(high - centres_[j]));
    scales_[j] = max_deviation > 1e-300 ? 1 / max_deviation : 0;
  }
  uint32_t next_index = 0;
  for (const auto* group : {&numeric, &binary, &sparse}) {
    for (const size_t j : *group) input_indices_[j] = next_index++;
  }
  numeric_ = static_cast<uint32_t>(numeric.size());
  dense_ = static_cast<uint32_t>(numeric.size() + binary.size());

  if (standardise) {
    // Evenly spaced rows are enough for quartiles, and bound the memory.
    const size_t step = 1 + x.rows() / 50000;
    std::vector<std::vector<double>> samples(numeric_,
                                             std::vector<double>((x.rows() + step - 1) / step));
    x.for_each([&](size_t row, size_t col, double value) {
      if (input_indices_[col] < numeric_ && row % step == 0)
        samples[input_indices_[col]][row / step] = value;
    });
    for (const size_t j : numeric) {
      const auto [median, spread] = compute_robust_scale(samples[input_indices_[j]]);
      centres_[j] = median;
      scales_[j] =
          1 / (spread > 1e-100 ? spread : std::max(summaries[j].high - summaries[j].low, 1e-100));
    }
  }
  restore(x.cols());
}

void Encoder::restore(size_t cols) {
  sdk::require_state(input_indices_.size() == cols && centres_.size() == cols &&
                     scales_.size() == cols && numeric_ <= dense_ && dense_ <= cols);
  zero_row_.assign(pad_count(dense_), 0);
  for (size_t j = 0; j < cols; ++j) {
    sdk::require_state(input_indices_[j] < cols);
    if (input_indices_[j] < dense_) {
      zero_row_[input_indices_[j]] = get_scaling(j)(0);
    } else {
      sparse_sources_.push_back(static_cast<uint32_t>(j));
    }
  }
}

// A few rows at a time, so that the columns are read in runs and the rows are written in order.
void Encoder::encode_dense_columns(const sdk::Matrix& x, size_t begin, size_t end,
                                   float* rows) const {
  constexpr size_t kBlockSize = 16;
  const size_t width = zero_row_.size();
  for (size_t first = begin; first < end; first += kBlockSize) {
    const size_t count = std::min(kBlockSize, end - first);
    for (size_t j = 0; j < x.cols(); ++j) {
      if (input_indices_[j] >= dense_) continue;
      const double* const values = x.column(j).data() + first;
      __builtin_prefetch(x.column(std::min(j + 8, x.cols() - 1)).data() + first + count - 1);
      const Scaling scaling = get_scaling(j);
      std::array<float, kBlockSize> block;
      for (size_t i = 0; i < count; ++i) block[i] = scaling(values[i]);
      float* const to = rows + (first - begin) * width + input_indices_[j];
      for (size_t i = 0; i < count; ++i) to[i * width] = block[i];
    }
  }
}

Inputs Encoder::encode(const sdk::Matrix& x, size_t begin, size_t end,
                       const sdk::Context& context) const {
  constexpr size_t kRowsPerStopCheck = 1024;
  Inputs inputs;
  inputs.dense.reserve((end - begin) * zero_row_.size());
  inputs.starts.reserve(end - begin + 1);
  inputs.starts.push_back(0);
  // Growing the entries by doubling would exceed the declared footprint.
  size_t max_entry_count = 0;
  for (size_t i = begin; x.sparse() && i < end; ++i) max_entry_count += x.row(i).values.size();
  inputs.entries.reserve(max_entry_count);
  for (size_t i = begin; i < end; ++i) {
    if ((i - begin) % kRowsPerStopCheck == 0) context.check_stop();
    const size_t first = inputs.dense.size();
    inputs.dense.insert(inputs.dense.end(), zero_row_.begin(), zero_row_.end());
    const auto set = [&](size_t col, double value) {
      if (value == 0) return;
      if (input_indices_[col] < dense_) {
        inputs.dense[first + input_indices_[col]] = get_scaling(col)(value);
      } else {
        inputs.entries.push_back({input_indices_[col] - dense_, get_scaling(col)(value)});
      }
    };
    if (x.sparse()) {
      const auto [indices, values] = x.row(i);
      for (size_t e = 0; e < values.size(); ++e) set(indices[e], values[e]);
    } else {
      for (const uint32_t j : sparse_sources_) set(j, x(i, j));
    }
    inputs.starts.push_back(inputs.entries.size());
  }
  if (!x.sparse()) encode_dense_columns(x, begin, end, inputs.dense.data());
  return inputs;
}

}  // namespace foldwise::mlp
