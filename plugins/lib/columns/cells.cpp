// Column access for dense and sparse matrices.
#include "columns/cells.hpp"

#include <functional>
#include <numeric>

#include "columns/transpose.hpp"

namespace foldwise::columns {

ByColumn::ByColumn(const sdk::Matrix& x) : x_(x) {
  if (!x.sparse()) return;
  transpose(x.cols(), [&](const auto& visit) { x.for_each(visit); }, starts_, rows_, values_);
}

Cells ByColumn::operator[](size_t col) const {
  if (!x_.sparse()) return {x_.column(col)};
  const size_t count = starts_[col + 1] - starts_[col];
  return {std::span(values_).subspan(starts_[col], count), x_.rows() - count,
          std::span(rows_).subspan(starts_[col], count)};
}

void select_columns(const sdk::Matrix& x, std::span<const uint32_t> selected,
                    const sdk::Output& out, const sdk::Context& context) {
  if (!x.sparse()) {
    const sdk::DenseOutput dense = out.dense(selected.size());
    runtime::parallel_for_elements(
        context, x.rows(), selected.size(), 1, [&](size_t k, size_t begin, size_t end) {
          std::copy_n(&x.column(selected[k])[begin], end - begin, &dense.column(k)[begin]);
        });
    return;
  }
  // A lookup table of output indices pays off only if there are many elements to look up.
  std::vector<int32_t> table(x.values().size() * 16 > x.cols() ? x.cols() : 0, -1);
  for (size_t k = 0; k < selected.size() && !table.empty(); ++k) {
    table[selected[k]] = static_cast<int32_t>(k);
  }
  const auto position = [&](uint32_t col) {
    if (!table.empty()) return table[col];
    const auto found = std::ranges::lower_bound(selected, col);
    return found != selected.end() && *found == col ? static_cast<int32_t>(found - selected.begin())
                                                    : -1;
  };
  std::vector<int64_t> starts(x.rows() + 1);
  runtime::parallel_for_each(context, x.rows(), x.values().size(), [&](size_t i) {
    starts[i + 1] =
        std::ranges::count_if(x.row(i).indices, [&](int32_t j) { return position(j) >= 0; });
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const sdk::SparseOutput sparse = out.sparse(selected.size(), starts.back());
  std::ranges::copy(starts, sparse.row_starts.begin());
  runtime::parallel_for_each(context, x.rows(), 2 * x.values().size(), [&](size_t i) {
    const auto [indices, values] = x.row(i);
    // An element of an unselected column is overwritten by the next one, which avoids a branch.
    for (int64_t k = 0, index = starts[i], end = starts[i + 1]; index < end; ++k) {
      const int32_t col = position(indices[k]);
      sparse.indices[index] = col;
      sparse.values[index] = values[k];
      index += col >= 0 ? 1 : 0;
    }
  });
}

bool are_valid_column_indices(std::span<const uint32_t> selected, size_t cols) {
  return std::ranges::adjacent_find(selected, std::greater_equal()) == selected.end() &&
         (selected.empty() || selected.back() < cols);
}

std::string describe_column(const sdk::Matrix& x, size_t col) {
  return "column \"" + std::string(x.name(col)) + '"';
}

}  // namespace foldwise::columns
