#include "engine/data/matrix/slice.hpp"

#include <algorithm>
#include <cmath>

#include "engine/platform/parallel/blocks.hpp"

namespace foldwise {
namespace {

// For few rows and many levels: the cost does not depend on the number of levels.
LevelsPtr compact_by_sorting(const Levels& levels, std::span<double> codes) {
  std::vector<std::pair<uint32_t, uint32_t>> uses;  // level, row
  for (uint32_t row = 0; row < codes.size(); ++row) {
    if (!std::isnan(codes[row])) uses.emplace_back(static_cast<uint32_t>(codes[row]), row);
  }
  std::ranges::sort(uses);
  auto compacted = std::make_shared<Levels>(Levels{{}, levels.owner});
  for (size_t i = 0; i < uses.size(); ++i) {
    const auto [level, row] = uses[i];
    if (i == 0 || level != uses[i - 1].first) compacted->strings.push_back(levels.strings[level]);
    codes[row] = static_cast<double>(compacted->strings.size() - 1);
  }
  return compacted;
}

MatrixBuffer take_sparse_rows(const sdk::Matrix& x, std::span<const int32_t> rows) {
  size_t entries = 0;
  for (const int32_t row : rows) entries += x.row(row).values.size();
  MatrixBuffer buffer = MatrixBuffer::sparse(rows.size(), x.cols(), entries);
  for (size_t i = 0; i < rows.size(); ++i) {
    buffer.row_starts[i + 1] = buffer.row_starts[i] + std::ssize(x.row(rows[i]).values);
  }
  const size_t block = get_items_per_block(entries / (rows.size() + 1));
  parallel_for_blocks(rows.size(), block, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const auto [indices, values] = x.row(rows[i]);
      std::copy(indices.begin(), indices.end(), buffer.indices.get() + buffer.row_starts[i]);
      std::copy(values.begin(), values.end(), buffer.values.get() + buffer.row_starts[i]);
    }
  });
  return buffer;
}

// fill(from, to) copies the rows of one column.
template <class Fill>
MatrixBuffer take_dense_rows(const Frame& frame, size_t rows, const Fill& fill) {
  MatrixBuffer buffer = MatrixBuffer::dense(rows, frame.cols());
  if (frame.schema()->first_string_column()) buffer.levels.resize(buffer.cols);
  parallel_for_blocks(buffer.cols, get_items_per_block(rows), [&](size_t begin, size_t end) {
    for (size_t col = begin; col < end; ++col) {
      fill(frame.view().column(col).data(), buffer.column(col));
      if (const LevelsPtr levels = frame.levels(col)) {
        buffer.levels[col] = compact_levels(levels, {buffer.column(col), rows});
      }
    }
  });
  return buffer;
}

MatrixBuffer take_sparse_columns(const sdk::Matrix& x, std::span<const uint32_t> cols) {
  std::vector<std::pair<uint32_t, int32_t>> column_map(cols.size());  // source column, new column
  for (size_t j = 0; j < cols.size(); ++j) column_map[j] = {cols[j], static_cast<int32_t>(j)};
  std::sort(column_map.begin(), column_map.end());
  std::vector<std::pair<int32_t, double>> entries;
  std::vector<int64_t> ends(x.rows());
  for (size_t i = 0; i < x.rows(); ++i) {
    const auto [indices, values] = x.row(i);
    const auto start = std::ssize(entries);
    for (size_t k = 0; k < values.size(); ++k) {
      const auto source = static_cast<uint32_t>(indices[k]);
      auto use = std::lower_bound(column_map.begin(), column_map.end(), std::pair(source, 0));
      for (; use != column_map.end() && use->first == source; ++use) {
        entries.emplace_back(use->second, values[k]);
      }
    }
    std::sort(entries.begin() + start, entries.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
    ends[i] = std::ssize(entries);
  }
  MatrixBuffer buffer = MatrixBuffer::sparse(x.rows(), cols.size(), entries.size());
  std::copy(ends.begin(), ends.end(), buffer.row_starts.get() + 1);
  for (size_t k = 0; k < entries.size(); ++k)
    std::tie(buffer.indices[k], buffer.values[k]) = entries[k];
  return buffer;
}

}  // namespace

LevelsPtr compact_levels(const LevelsPtr& levels, std::span<double> codes) {
  if (levels->strings.size() > 32 * codes.size()) return compact_by_sorting(*levels, codes);
  constexpr int32_t kAbsent = -1;
  std::vector<int32_t> renumbered(levels->strings.size(), kAbsent);
  for (const double code : codes) {
    if (!std::isnan(code)) renumbered[static_cast<uint32_t>(code)] = 0;
  }
  if (std::ranges::find(renumbered, kAbsent) == renumbered.end()) return levels;
  auto compacted = std::make_shared<Levels>(Levels{{}, levels->owner});
  for (size_t level = 0; level < renumbered.size(); ++level) {
    if (renumbered[level] == kAbsent) continue;
    renumbered[level] = static_cast<int32_t>(compacted->strings.size());
    compacted->strings.push_back(levels->strings[level]);
  }
  for (double& code : codes) {
    if (!std::isnan(code)) code = renumbered[static_cast<uint32_t>(code)];
  }
  return compacted;
}

FramePtr take_rows(const Frame& frame, std::span<const int32_t> rows) {
  MatrixBuffer buffer =
      frame.sparse() ? take_sparse_rows(frame.view(), rows)
                     : take_dense_rows(frame, rows.size(), [&](const double* from, double* to) {
                         for (size_t i = 0; i < rows.size(); ++i) to[i] = from[rows[i]];
                       });
  return std::make_shared<Frame>(frame.schema(), std::move(buffer), frame.may_be_missing());
}

FramePtr view_rows(const Frame& frame, size_t begin, size_t end) {
  const fw_matrix& x = *frame.abi();
  MatrixBuffer buffer =
      frame.sparse() ? MatrixBuffer::borrowed(x.cols, {x.row_starts + begin, end - begin + 1},
                                              x.indices, x.values)
                     : take_dense_rows(frame, end - begin, [&](const double* from, double* to) {
                         std::copy(from + begin, from + end, to);
                       });
  return std::make_shared<Frame>(frame.schema(), std::move(buffer), frame.may_be_missing());
}

FramePtr take_columns(const Frame& frame, std::span<const uint32_t> cols, SchemaPtr schema) {
  const sdk::Matrix x = frame.view();
  MatrixBuffer buffer =
      x.sparse() ? take_sparse_columns(x, cols) : MatrixBuffer::dense(x.rows(), cols.size());
  if (!x.sparse()) {
    parallel_for_blocks(cols.size(), get_items_per_block(x.rows() / 4),
                        [&](size_t begin, size_t end) {
                          for (size_t j = begin; j < end; ++j)
                            std::ranges::copy(x.column(cols[j]), buffer.column(j));
                        });
  }
  for (size_t j = 0; j < cols.size() && schema->first_string_column(); ++j) {
    buffer.set_levels(j, frame.levels(cols[j]));
  }
  return std::make_shared<Frame>(std::move(schema), std::move(buffer), frame.may_be_missing());
}

void densify(const sdk::Matrix& x, double factor, double* to) {
  const size_t rows = x.rows();
  const size_t block = 4 * get_items_per_block(0);
  if (!x.sparse()) {
    const double* const from = x.values().data();
    parallel_for_blocks(x.values().size(), block, [=](size_t begin, size_t end) {
#pragma omp simd
      for (size_t i = begin; i < end; ++i) to[i] = factor * from[i];
    });
    return;
  }
  parallel_for_blocks(rows * x.cols(), block,
                      [=](size_t begin, size_t end) { std::fill(to + begin, to + end, 0.0); });
  parallel_for_blocks(rows, get_items_per_block(x.values().size() / (rows + 1)),
                      [&](size_t begin, size_t end) {
                        for (size_t row = begin; row < end; ++row) {
                          const auto [indices, values] = x.row(row);
                          for (size_t k = 0; k < values.size(); ++k)
                            to[indices[k] * rows + row] = factor * values[k];
                        }
                      });
}

FramePtr to_dense(const FramePtr& frame) {
  if (!frame->sparse()) return frame;
  MatrixBuffer buffer = MatrixBuffer::dense(frame->rows(), frame->cols());
  densify(frame->view(), 1, buffer.values.get());
  return std::make_shared<Frame>(frame->schema(), std::move(buffer), frame->may_be_missing());
}

}  // namespace foldwise
