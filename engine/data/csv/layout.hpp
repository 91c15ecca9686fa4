// Finds the table among a file's records: its header, its rows and its columns.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/data/csv/csv.hpp"
#include "engine/data/csv/records.hpp"
#include "engine/data/csv/totals.hpp"

namespace foldwise {

struct CsvLayout {
  std::vector<std::string> names;
  std::vector<size_t> field_indices;  // each column's index in a record
  char decimal = 0;                   // the mark that the option or the first rows show, or zero
  size_t header_line = 0;             // zero if there is no header
  size_t empty_rows = 0;              // left out
  size_t gap_line = 0;  // the first delimiter-only row above others, if no option applies
  std::vector<Warning> warnings;
};

// Skips titles, empty rows, repeated headers and columns with neither name nor value. Throws for a
// missing header, rows of another width and a totals row, unless an option resolves them. The
// result does not depend on how the records are divided among the calls of add_records.
class LayoutDetector {
 public:
  // `options` must outlive it. `sums_every_row` is TotalsDetector's.
  LayoutDetector(const CsvOptions& options, bool sums_every_row);

  // Takes the next records, and returns the rows that no later record can affect. `storage` holds
  // `records` and the pending records. `text_bytes` is the size of the text read so far.
  std::vector<Record> add_records(std::vector<Record> records, const RecordStorage& storage,
                                  size_t text_bytes, bool is_last);

  // Of the rows returned so far.
  [[nodiscard]] const CsvLayout& get_layout() const { return layout_; }
  [[nodiscard]] std::span<const Record> get_pending_records() const { return pending_; }
  // Whether a later row may fill a column that has neither a name nor a value so far.
  [[nodiscard]] bool may_gain_columns() const;
  // Takes the columns of a copy that has read further.
  void adopt_columns(const LayoutDetector& other);
  // Whether the last row may hold totals, which only a LayoutDetector that sums every row can
  // decide.
  [[nodiscard]] bool are_totals_undecided() const { return totals_undecided_; }

 private:
  // Where the rows with one number of fields occur.
  struct SizeRange {
    size_t first_line = 0;
    size_t first_index = 0;
    size_t last_index = 0;
  };

  std::optional<size_t> find_header(const RecordStorage& storage, bool is_last);
  void drop_empty_rows_and_headers(size_t retained_count, size_t first_new,
                                   const RecordStorage& storage);
  [[nodiscard]] size_t count_block_titles(std::span<const Record> above) const;
  std::vector<Record> take_final_rows(bool is_last);
  bool check_widths(std::span<const Record> rows, const RecordStorage& storage, size_t text_bytes,
                    bool is_last);
  void reject_units_row(std::span<const Record> rows, const RecordStorage& storage) const;
  void reject_totals_row(std::span<const Record> rows, const RecordStorage& storage);
  [[nodiscard]] std::string get_column_name(size_t field) const;
  void name_columns(std::span<const Record> rows);
  void collect_warnings();

  const CsvOptions* options_;
  CsvLayout layout_;
  std::vector<Record> pending_;

  Record top_;  // the header, or the first row if there is none
  RecordStorage top_storage_;
  size_t top_line_ = 0;
  size_t top_extent_ = 0;
  bool has_header_ = true;
  bool has_titles_ = false;

  size_t rows_to_skip_;
  size_t taken_count_ = 0;  // rows that have left pending_, skipped ones included
  size_t row_count_ = 0;
  size_t gap_line_ = 0;  // the first row of bare delimiters
  size_t rows_above_gap_ = 0;
  size_t repeated_header_line_ = 0;

  size_t width_ = 0;
  std::map<size_t, SizeRange> size_ranges_;
  std::vector<bool> is_column_;  // by field index: it has a name or a value
  std::string name_warning_;
  TotalsDetector totals_;
  bool totals_undecided_ = false;
};

}  // namespace foldwise
