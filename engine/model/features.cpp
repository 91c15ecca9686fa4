#include "engine/model/features.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "engine/data/matrix/concatenate.hpp"
#include "engine/data/matrix/slice.hpp"
#include "engine/platform/parallel/blocks.hpp"

namespace foldwise {
namespace {

SchemaPtr slice_schema(const SchemaPtr& schema, size_t begin, size_t end) {
  if (end - begin == schema->cols()) return schema;
  Schema::Builder builder;
  for (size_t col = begin; col < end; ++col) builder.add(schema->name(col), schema->kind(col));
  return builder.build();
}

}  // namespace

Features::Features(const Table& table, std::vector<Column> columns, SchemaPtr schema)
    : table_(table),
      columns_(std::move(columns)),
      table_indices_(columns_.size()),
      schema_(std::move(schema)),
      named_schema_(slice_schema(schema_, 0, columns_.size())) {
  if (table.sparse() != nullptr) {
    if (const auto col = schema_->first_string_column()) {
      fail(FW_BAD_DATA,
           "the column \"{}\" holds words, so it cannot be a feature beside a sparse matrix",
           schema_->name(*col));
    }
    sparse_schema_ = slice_schema(schema_, columns_.size(), schema_->cols());
  }
  for (size_t col = 0; col < columns_.size(); ++col) {
    table_indices_[col] = columns_[col].deferred_index.value_or(0);
    if (!sdk::holds_strings(columns_[col].kind)) continue;
    levels_.resize(columns_.size());
    levels_[col] = Levels::own(std::move(columns_[col].levels));
  }
}

size_t Features::value_count() const {
  return rows() * columns_.size() + (sparse_schema_ ? table_.sparse()->values.size() : 0);
}

template <class Fill>
FramePtr Features::copy_named_columns(size_t begin, size_t end, const Fill& fill) const {
  const size_t rows = end - begin;
  MatrixBuffer buffer = MatrixBuffer::dense(rows, columns_.size());
  buffer.levels = levels_;
  std::vector<size_t> parsed_columns;
  std::atomic<bool> all_fit_float = true;  // each part is checked while it is in the cache
  for (size_t first = 0, last = 0; first < buffer.cols; first = last + 1) {
    for (last = first; last < buffer.cols && columns_[last].deferred_index;) ++last;
    if (last < buffer.cols) parsed_columns.push_back(last);
    if (last == first) continue;
    // Copies entire rows, so that a row-major matrix is fetched from memory once.
    const size_t block = (get_items_per_block(last - first) + 63) / 64 * 64;
    parallel_for_blocks(rows, block, [&](size_t from, size_t to) {
      if (!table_.copy_rows(std::span(table_indices_).subspan(first, last - first), begin + from,
                            begin + to, buffer.column(first) + from, rows))
        all_fit_float = false;
    });
  }
  parallel_for_blocks(
      parsed_columns.size(), get_items_per_block(rows), [&](size_t from, size_t to) {
        for (size_t i = from; i < to; ++i) {
          fill(parsed_columns[i], buffer);
          if (all_fit_float && !are_in_float_range({buffer.column(parsed_columns[i]), rows}))
            all_fit_float = false;
        }
      });
  const ValueScan found =
      all_fit_float ? ValueScan() : scan_values({buffer.values.get(), rows * buffer.cols});
  if (const auto at = found.out_of_range) {
    fail_out_of_range(table_, begin + *at % rows, table_indices_[*at / rows]);
  }
  return std::make_shared<Frame>(named_schema_, std::move(buffer), found.missing);
}

FramePtr Features::append_sparse_part(FramePtr named, MatrixBuffer sparse) const {
  const std::array<FramePtr, 2> parts{
      std::move(named), std::make_shared<Frame>(sparse_schema_, std::move(sparse), false)};
  if (columns_.empty()) return parts[1];
  return concatenate_frames(parts, std::array{1.0, 1.0}, parts[0]->rows(), true, schema_);
}

FramePtr Features::block(size_t begin, size_t end) const {
  FramePtr named = copy_named_columns(begin, end, [&](size_t col, MatrixBuffer& buffer) {
    std::copy_n(columns_[col].values.data() + begin, buffer.rows, buffer.column(col));
    if (!levels_.empty() && levels_[col] && buffer.rows < rows()) {
      buffer.levels[col] = compact_levels(levels_[col], {buffer.column(col), buffer.rows});
    }
  });
  if (!sparse_schema_) return named;
  const SparseBlock& all = *table_.sparse();
  return append_sparse_part(
      std::move(named),
      MatrixBuffer::borrowed(all.cols, all.row_starts.subspan(begin, end - begin + 1),
                             all.indices.data(), all.values.data()));
}

FramePtr Features::to_frame(Ownership ownership) && {
  // Each column is freed as it is copied, so that the table is not held twice.
  FramePtr named = copy_named_columns(0, rows(), [&](size_t col, MatrixBuffer& buffer) {
    std::ranges::copy(std::exchange(columns_[col].values, {}), buffer.column(col));
  });
  if (!sparse_schema_) return named;
  const SparseBlock& all = *table_.sparse();
  if (ownership == Ownership::kBorrowed)
    return append_sparse_part(
        std::move(named),
        MatrixBuffer::borrowed(all.cols, all.row_starts, all.indices.data(), all.values.data()));
  MatrixBuffer buffer = MatrixBuffer::sparse(rows(), all.cols, all.values.size());
  std::ranges::copy(all.row_starts, buffer.row_starts.get());
  parallel_for_blocks(all.values.size(), 4 * get_items_per_block(0), [&](size_t begin, size_t end) {
    std::ranges::copy(all.values.subspan(begin, end - begin), buffer.values.get() + begin);
    std::ranges::copy(all.indices.subspan(begin, end - begin), buffer.indices.get() + begin);
  });
  return append_sparse_part(std::move(named), std::move(buffer));
}

}  // namespace foldwise
