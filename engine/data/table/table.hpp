// A user's table: named columns whose kinds are determined when they are read.
#pragma once

#include <foldwise/types.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/platform/message/error.hpp"

namespace foldwise {

constexpr size_t kMaxColumns = 1'000'000;

class NaValues;

// The number and date format of a column, from its values or an option. Unknown members are zero.
struct ColumnFormat {
  bool operator==(const ColumnFormat&) const = default;

  char decimal = 0;
  char date_separator = 0;  // between day and month, where both are numbers that precede the year
  bool day_first = false;
  bool uses_serial_dates = false;  // dates are a spreadsheet's serial day numbers
  int century_start = 0;           // the first of the 100 years that two-digit years denote
};

// The format of an entire file.
struct FileFormat {
  char delimiter = 0;
  char decimal = 0;
  std::vector<std::string> missing;  // the user's missing-value markers
};

struct Column {
  [[nodiscard]] size_t missing() const;

  fw_kind kind = FW_KIND_NUMBER;
  // One per row, NaN where missing. For categories and text, indices into `levels`.
  std::vector<double> values;
  std::vector<std::string> levels;  // distinct, valid UTF-8, in byte order
  std::vector<Warning> warnings;    // about ambiguities in parsing it
  ColumnFormat format;
  std::optional<size_t> deferred_index;  // the column's index, if copy_rows must read it
};

struct ColumnRequest {
  size_t index = 0;
  std::optional<fw_kind> kind;  // from the spec or a model; else inferred
  bool labels = false;          // it is the target, so near-duplicate levels are an error
  // The levels or classes that a model learned for this column. A value that matches one of them
  // takes its text, and they decide whether "NA" is a level. Must outlive the call.
  std::span<const std::string> known_levels;
  // Only the kind, the warnings and the missing rows are required, so the levels of an id or text
  // column are not sorted.
  bool summary = false;
  // A column that is already stored as numbers is not copied; the caller will use copy_rows.
  bool allow_deferred = false;
  // Resolves ambiguous values, if neither the column's other values nor an option does.
  ColumnFormat expected;
  const NaValues* missing = nullptr;  // instead of the table's own
  // A fitted model reads the column, so its levels are not inferred from the fields.
  bool for_model = false;
};

// Unnamed numeric features in CSR form, which follow a table's named columns.
struct SparseBlock {
  size_t cols = 0;
  std::span<const double> values;
  std::span<const int64_t> row_starts;
  std::span<const int32_t> indices;
};

// Immutable, so safe to use from many threads. An invalid value is reported only when its column is
// read.
class Table {
 public:
  virtual ~Table() = default;

  [[nodiscard]] virtual size_t rows() const = 0;
  // Distinct and not empty.
  [[nodiscard]] virtual std::span<const std::string> names() const = 0;
  // Throws FW_BAD_DATA, with the location and the cause, rather than guess or lose a value.
  [[nodiscard]] virtual std::vector<Column> read(std::span<const ColumnRequest> requests) const = 0;
  // Copies the rows [begin, end) of deferred columns (Column::deferred_index) to `to`, in
  // column-major order with the columns `stride` elements apart. Returns false if some value may be
  // NaN or outside the range of float; the caller must then search for it.
  virtual bool copy_rows(std::span<const size_t> /*columns*/, size_t /*begin*/, size_t /*end*/,
                         double* /*to*/, size_t /*stride*/) const {
    return true;
  }
  // A field exactly as the user wrote it.
  [[nodiscard]] virtual std::string get_field_text(size_t row, size_t column) const = 0;
  // A row's location for messages, such as "line 12".
  [[nodiscard]] virtual std::string describe_row(size_t row) const = 0;
  // Warnings about how the table was parsed.
  [[nodiscard]] virtual std::vector<Warning> warnings() const { return {}; }
  // Throws FW_BAD_DATA if a skipped line may be a record. Predictions are matched to records by
  // position, so a missing one would shift the rest.
  virtual void require_every_record() const {}
  // How a file was read, as pairs such as {"delimiter", ";"}.
  [[nodiscard]] virtual std::vector<std::pair<std::string, std::string>> layout() const {
    return {};
  }
  [[nodiscard]] virtual FileFormat get_file_format() const { return {}; }
  [[nodiscard]] virtual const SparseBlock* sparse() const { return nullptr; }

  // An exact match, else the only name that differs just in case, Unicode normalization or
  // surrounding spaces.
  [[nodiscard]] std::optional<size_t> find(std::string_view name) const;
};

// Table::find's rule, for any list of names.
std::optional<size_t> find_name(std::span<const std::string> names, std::string_view name);

// A blank name becomes "column_N", counting from 1; a repeated "x" becomes "x_2", "x_3" and so on.
// A name that the user gave only once never changes.
std::vector<std::string> make_names_unique(std::vector<std::string> names);

// `cause`, prefixed with the row's location and the column's name.
std::string format_field_message(const Table& table, size_t row, size_t column,
                                 std::string_view cause);

// Throws FW_BAD_DATA with format_field_message.
[[noreturn]] void fail_at_field(const Table& table, size_t row, size_t column,
                                std::string_view cause);

// Throws FW_BAD_DATA for a value that is infinite, or would be in single precision.
[[noreturn]] void fail_out_of_range(const Table& table, size_t row, size_t column);

// "number", "category", "text" or "date".
std::string_view get_kind_name(fw_kind kind);

}  // namespace foldwise
