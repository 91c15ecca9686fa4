// Splits a matrix into the dense and sparse parts of its points.
#include "kernels/points.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <foldwise/sdk/archive.hpp>
#include <numeric>

#include "columns/sums.hpp"

namespace foldwise::kernels {
namespace {

// Calls visit(row, col, value) for the stored elements of rows [begin, end): all of them if `x` is
// sparse, otherwise those in `column_indices`.
template <class Visit>
void for_each_element(const sdk::Matrix& x, std::span<const int32_t> column_indices, size_t begin,
                      size_t end, const Visit& visit) {
  constexpr size_t kRows = 128;
  for (size_t row = begin; x.sparse() && row < end; ++row) {
    const auto [cols, elements] = x.row(row);
    for (size_t k = 0; k < elements.size(); ++k) visit(row, cols[k], elements[k]);
  }
  for (size_t first = begin; !x.sparse() && first < end; first += kRows) {
    const size_t last = std::min(end, first + kRows);
    for (const int32_t col : column_indices) {
      const double* const elements = x.column(col).data();
      for (size_t row = first; row < last; ++row) visit(row, col, elements[row]);
    }
  }
}

// Copies rows [begin, end) of the columns `column_indices` of a dense matrix to row-major `output`.
// Eight columns at a time are few enough to stream from memory, and fill a cache line.
void transpose_columns(const sdk::Matrix& x, std::span<const int32_t> column_indices, size_t begin,
                       size_t end, double* __restrict output) {
  constexpr size_t kCols = 8;
  constexpr size_t kRows = 512;
  const size_t width = column_indices.size();
  for (size_t first = begin; first < end; first += kRows) {
    const size_t last = std::min(end, first + kRows);
    for (size_t first_col = 0; first_col < width; first_col += kCols) {
      const size_t count = std::min(kCols, width - first_col);
      std::array<const double*, kCols> sources{};
      for (size_t c = 0; c < count; ++c)
        sources[c] = x.column(column_indices[first_col + c]).data();
      for (size_t row = first; row < last; ++row) {
        double* const output_row = output + row * width + first_col;
        __builtin_prefetch(output_row + 2 * kCols, 1);
#pragma GCC unroll 8
        for (size_t c = 0; c < kCols; ++c) {
          if (c < count) output_row[c] = sources[c][row];
        }
      }
    }
  }
}

}  // namespace

Layout Layout::make_all_dense(size_t cols) {
  Layout layout{std::vector<int32_t>(cols), cols};
  std::iota(layout.dense_indices.begin(), layout.dense_indices.end(), 0);
  return layout;
}

// A sparse column costs a scattered addition for each pair of its nonzero elements, some thirty
// times what a dense column costs for any pair.
Layout Layout::from_density(const sdk::Matrix& x, const sdk::Context& context) {
  constexpr size_t kMaxAlwaysDenseColumns = 16;
  constexpr size_t kRowsPerNonzero = 7;
  if (x.cols() <= kMaxAlwaysDenseColumns) return make_all_dense(x.cols());
  const size_t min_dense_nonzeros = (x.rows() + kRowsPerNonzero - 1) / kRowsPerNonzero;
  const auto is_nonzero = [](double value) { return value != 0; };
  std::vector<size_t> nonzeros(x.cols());
  if (x.sparse()) {
    nonzeros = columns::tally<size_t>(
        x, context, [&](size_t, size_t, double value) { return is_nonzero(value); });
  } else {
    runtime::parallel_for_each(context, x.cols(), x.values().size() / 4, [&](size_t col) {
      const auto elements = x.column(col);
      nonzeros[col] = std::ranges::count_if(elements.first(min_dense_nonzeros), is_nonzero);
      if (nonzeros[col] < min_dense_nonzeros)
        nonzeros[col] += std::ranges::count_if(elements.subspan(min_dense_nonzeros), is_nonzero);
    });
  }
  Layout layout;
  for (const size_t count : nonzeros) {
    layout.dense_indices.push_back(
        count >= min_dense_nonzeros ? static_cast<int32_t>(layout.width++) : kSparse);
  }
  return layout;
}

Points::Points(const sdk::Matrix& x, const Layout& layout, const sdk::Context& context)
    : width(layout.width), dense(x.rows() * width), starts(x.rows() + 1) {
  std::vector<int32_t> dense_cols(x.sparse() ? 0 : width);
  std::vector<int32_t> sparse_cols;
  for (int32_t col = 0; !x.sparse() && col < std::ssize(layout.dense_indices); ++col) {
    if (layout.dense_indices[col] == Layout::kSparse) {
      sparse_cols.push_back(col);
    } else {
      dense_cols[layout.dense_indices[col]] = col;
    }
  }
  const size_t work = x.values().size() + dense.size();
  runtime::parallel_for_blocks(context, x.rows(), work, [&](size_t begin, size_t end) {
    if (x.sparse()) std::fill_n(dense.data() + begin * width, (end - begin) * width, 0.0);
    transpose_columns(x, dense_cols, begin, end, dense.data());
    for_each_element(x, sparse_cols, begin, end, [&](size_t row, size_t col, double value) {
      if (const int32_t dense_index = layout.dense_indices[col]; dense_index != Layout::kSparse) {
        dense[row * width + dense_index] = value;
      } else if (value != 0) {
        ++starts[row + 1];
      }
    });
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  if (starts.back() == 0) return;
  columns.resize(starts.back());
  values.resize(starts.back());
  std::vector<size_t> next = starts;
  runtime::parallel_for_blocks(context, x.rows(), work, [&](size_t begin, size_t end) {
    for_each_element(x, sparse_cols, begin, end, [&](size_t row, size_t col, double value) {
      if (value == 0 || layout.dense_indices[col] != Layout::kSparse) return;
      columns[next[row]] = static_cast<int32_t>(col);
      values[next[row]++] = value;
    });
  });
}

size_t Points::bytes() const {
  return (dense.size() + starts.size() + values.size()) * sizeof(double) +
         columns.size() * sizeof(int32_t);
}

double Points::compute_squared_norm(size_t point) const {
  double sum = 0;
  for (const double value : dense_part(point)) sum += value * value;
  for (const double value : sparse_part(point).values) sum += value * value;
  return sum;
}

std::vector<double> Points::compute_median_point(size_t sample_count) const {
  std::vector<double> median(width);
  std::vector<double> sample(std::min(size(), sample_count));
  for (size_t col = 0; col < width; ++col) {
    for (size_t k = 0; k < sample.size(); ++k)
      sample[k] = dense_part(k * size() / sample.size())[col];
    std::ranges::nth_element(sample, sample.begin() + std::ssize(sample) / 2);
    median[col] = sample[sample.size() / 2];
  }
  return median;
}

Points Points::subset(std::span<const int32_t> point_indices) const {
  Points part;
  part.width = width;
  part.dense.reserve(point_indices.size() * width);
  for (const int32_t point : point_indices) {
    const auto elements = dense_part(point);
    const sdk::SparseRow sparse_row = sparse_part(point);
    part.dense.insert(part.dense.end(), elements.begin(), elements.end());
    part.columns.insert(part.columns.end(), sparse_row.indices.begin(), sparse_row.indices.end());
    part.values.insert(part.values.end(), sparse_row.values.begin(), sparse_row.values.end());
    part.starts.push_back(part.values.size());
  }
  return part;
}

void Points::normalize(const sdk::Context& context) {
  runtime::parallel_for_each(context, size(), 2 * (dense.size() + values.size()),
                             [&](size_t point) {
                               const double length = std::sqrt(compute_squared_norm(point));
                               if (length == 0) return;
                               for (size_t k = point * width; k < (point + 1) * width; ++k)
                                 dense[k] /= length;
                               for (size_t k = starts[point]; k < starts[point + 1]; ++k)
                                 values[k] /= length;
                             });
}

void Points::check(const Layout& layout, size_t cols) const {
  using sdk::require_state;

  require_state(layout.dense_indices.size() == cols && layout.width == width && width <= cols);
  for (const int32_t dense_index : layout.dense_indices) {
    require_state(dense_index == Layout::kSparse || static_cast<size_t>(dense_index) < width);
  }
  require_state(!starts.empty() && starts.front() == 0 && std::ranges::is_sorted(starts));
  require_state(starts.back() == values.size() && columns.size() == values.size());
  require_state(dense.size() == size() * width);
  for (const int32_t col : columns) {
    require_state(static_cast<size_t>(col) < cols && layout.dense_indices[col] == Layout::kSparse);
  }
  sdk::require_finite_state(dense);
  sdk::require_finite_state(values);
}

}  // namespace foldwise::kernels
