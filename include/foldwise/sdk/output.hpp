// The storage that a transformer fills, and the description of its columns.
#pragma once

#include <foldwise/ext/transformer.h>

#include <algorithm>
#include <foldwise/sdk/data.hpp>
#include <span>
#include <string_view>

namespace foldwise::sdk {

// Uninitialised, column by column.
struct DenseOutput {
  [[nodiscard]] std::span<double> column(size_t col) const {
    return values.subspan(col * rows, rows);
  }

  std::span<double> values;
  size_t rows;
};

// Uninitialised CSR. Fewer entries may be used than were asked for.
struct SparseOutput {
  std::span<double> values;
  std::span<int64_t> row_starts;
  std::span<int32_t> indices;
};

class Output {
 public:
  Output(const fw_output& output, size_t rows) : output_(&output), rows_(rows) {}

  [[nodiscard]] DenseOutput dense(size_t cols) const {
    double* values = nullptr;
    granted(output_->dense(output_, cols, &values));
    return {{values, rows_ * cols}, rows_};
  }

  [[nodiscard]] SparseOutput sparse(size_t cols, size_t entries) const {
    double* values = nullptr;
    int64_t* row_starts = nullptr;
    int32_t* indices = nullptr;
    granted(output_->sparse(output_, cols, entries, &values, &row_starts, &indices));
    return {{values, entries}, {row_starts, rows_ + 1}, {indices, entries}};
  }

  // A copy of `x` in its own layout, with its strings. Gives the stored values to change in place.
  [[nodiscard]] std::span<double> copy(const Matrix& x) const {
    const auto from = x.values();
    std::span<double> values;
    if (x.sparse()) {
      const SparseOutput out = sparse(x.cols(), from.size());
      std::copy_n(x.raw().row_starts, rows_ + 1, out.row_starts.begin());
      std::copy_n(x.raw().indices, from.size(), out.indices.begin());
      values = out.values;
    } else {
      values = dense(x.cols()).values;
      for (size_t j = 0; j < x.cols(); ++j) {
        if (holds_strings(x.kind(j))) set_levels(j, x.levels(j));
      }
    }
    std::copy(from.begin(), from.end(), values.begin());
    return values;
  }

  // The strings, in byte order, of a dense category or text column.
  void set_levels(size_t col, std::span<const fw_string> levels) const {
    granted(output_->levels(output_, col, levels.data(), levels.size()));
  }

 private:
  static void granted(fw_status status) {
    if (status != FW_OK) throw Failure(status, "the transformed matrix is too large");
  }

  const fw_output* output_;
  size_t rows_;
};

// Receives a transformer's output columns, in order.
class Columns {
 public:
  Columns(void (*add)(void*, fw_string, fw_kind), void* sink) : add_(add), sink_(sink) {}

  void add(std::string_view name, fw_kind kind = FW_KIND_NUMBER) const {
    add_(sink_, lend(name), kind);
  }

 private:
  void (*add_)(void*, fw_string, fw_kind);
  void* sink_;
};

}  // namespace foldwise::sdk
