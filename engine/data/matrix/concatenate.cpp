#include "engine/data/matrix/concatenate.hpp"

#include <algorithm>

#include "engine/data/matrix/slice.hpp"

namespace foldwise {
namespace {

MatrixBuffer join_dense(std::span<const FramePtr> parts, std::span<const double> factors,
                        size_t rows, size_t cols) {
  MatrixBuffer buffer = MatrixBuffer::dense(rows, cols);
  size_t first = 0;
  for (size_t p = 0; p < parts.size(); first += parts[p++]->cols()) {
    const sdk::Matrix x = parts[p]->view();
    densify(x, factors[p], buffer.column(first));
    for (size_t col = 0; col < x.cols() && parts[p]->schema()->first_string_column(); ++col) {
      buffer.set_levels(first + col, parts[p]->levels(col));
    }
  }
  return buffer;
}

MatrixBuffer join_sparse(std::span<const FramePtr> parts, std::span<const double> factors,
                         size_t rows, size_t cols) {
  size_t max_entries = 0;
  for (const FramePtr& part : parts) max_entries += part->view().values().size();
  MatrixBuffer buffer = MatrixBuffer::sparse(rows, cols, max_entries);
  std::vector<fw_matrix> matrices;
  for (const FramePtr& part : parts) matrices.push_back(*part->abi());
  int32_t* const to_indices = buffer.indices.get();
  double* const to_values = buffer.values.get();
  int64_t next = 0;
  for (size_t row = 0; row < rows; ++row) {
    size_t first = 0;
    for (size_t p = 0; p < parts.size(); first += matrices[p++].cols) {
      const auto append_entry = [&, factor = factors[p]](size_t col, double value) {
        to_indices[next] = static_cast<int32_t>(first + col);
        to_values[next] = factor * value;
        next += value != 0 ? 1 : 0;
      };
      const fw_matrix x = matrices[p];
      if (x.row_starts != nullptr) {
        const int64_t end = x.row_starts[row + 1];
        for (int64_t k = x.row_starts[row]; k < end; ++k) append_entry(x.indices[k], x.values[k]);
      } else {
        for (size_t col = 0; col < x.cols; ++col) append_entry(col, x.values[col * rows + row]);
      }
    }
    buffer.row_starts[row + 1] = next;
  }
  return buffer;
}

}  // namespace

FramePtr concatenate_frames(std::span<const FramePtr> parts, std::span<const double> factors,
                            size_t rows, bool sparse, SchemaPtr schema) {
  const bool missing = std::any_of(parts.begin(), parts.end(),
                                   [](const FramePtr& part) { return part->may_be_missing(); });
  MatrixBuffer buffer = (sparse ? join_sparse : join_dense)(parts, factors, rows, schema->cols());
  return std::make_shared<Frame>(std::move(schema), std::move(buffer), missing);
}

}  // namespace foldwise
