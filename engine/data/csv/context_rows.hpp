// Collects the few rows of a file that decide how its other numbers and dates are read.
#pragma once

#include <cstdint>
#include <map>

#include "engine/data/csv/csv.hpp"
#include "engine/data/csv/records.hpp"
#include "engine/data/table/numbers.hpp"

namespace foldwise {

// A column's decimal mark and its order of day and month follow from all of its fields: "1,5" on
// the last line decides "1,234" on the first. For each column, this class copies the first row
// that shows each kind of evidence. A batch that is preceded by those rows is typed as the whole
// file would be, provided that has_undecided_column() is false or the whole file was scanned.
class ContextRows {
 public:
  // `na_markers` apply in addition to those of `options`.
  ContextRows(const CsvOptions& options, std::vector<std::string> na_markers);

  // Columns of other kinds than FW_KIND_NUMBER and FW_KIND_DATE need no context, and are ignored.
  void add_column(size_t field_index, fw_kind kind);
  void scan_rows(std::span<const Record> rows, const RecordStorage& storage, char delimiter);
  // Whether a column has an ambiguous field, and no field that decides it.
  [[nodiscard]] bool has_undecided_column() const;

  // In file order.
  [[nodiscard]] std::vector<Record> get_rows() const;
  [[nodiscard]] const RecordStorage& get_storage() const { return storage_; }

 private:
  // Bit flags: what a field shows.
  enum Evidence : uint8_t {
    kAmbiguous = 1,        // "1,234" or "01/02/2024"
    kDecisive = 2,         // "1,5" or "13/02/2024"
    kUnit = 4,             // "$5", after which another currency is an error
    kAmbiguousDigits = 8,  // "2024" as a date, which is a year or a spreadsheet's day number
    kSerialDate = 16,      // "45352"
  };
  struct TrackedColumn {
    size_t field_index;
    bool is_date;
    unsigned evidence = 0;
  };
  struct Finding {
    size_t row_index;
    size_t column_index;
    unsigned evidence;
  };

  [[nodiscard]] std::vector<Finding> find_evidence(std::span<const Record> rows,
                                                   char delimiter) const;
  void scan_in_parallel(std::span<const Record> rows, const RecordStorage& storage, char delimiter);
  static unsigned classify_number(std::string_view field, unsigned known_evidence);
  static unsigned classify_date(std::string_view field, unsigned known_evidence);

  bool has_decimal_option_;
  bool has_date_order_option_;
  NaValues na_markers_;
  std::vector<TrackedColumn> columns_;
  std::map<size_t, Record> rows_by_line_;
  RecordStorage storage_;
};

}  // namespace foldwise
