// Reads a text source block by block, and yields the rows of its table.
#pragma once

#include "engine/data/csv/layout.hpp"
#include "engine/data/csv/text_source.hpp"

namespace foldwise {

// A copy continues independently from the same offset, which is how a caller reads ahead.
class RowReader {
 public:
  static constexpr size_t kEntireFile = SIZE_MAX;

  // `source` and `options` must outlive it. With `block_bytes` of kEntireFile, the first call of
  // read_rows returns every row. `sums_every_row` is TotalsDetector's.
  RowReader(TextSource& source, const CsvOptions& options, size_t block_bytes, bool sums_every_row);

  // The next rows, which are none only at the end. They point into get_storage() until the next
  // call.
  std::vector<Record> read_rows();

  [[nodiscard]] bool is_finished() const { return is_finished_; }
  [[nodiscard]] char get_delimiter() const { return delimiter_.value_or(0); }
  [[nodiscard]] const std::string& get_encoding() const { return source_->get_encoding(); }
  [[nodiscard]] const RecordStorage& get_storage() const { return storage_; }
  [[nodiscard]] const LayoutDetector& get_layout_detector() const { return layout_detector_; }
  void adopt_columns(const RowReader& other) {
    layout_detector_.adopt_columns(other.layout_detector_);
  }

 private:
  PaddedBuffer read_entire_text();
  [[noreturn]] void reject_oversized_text(PaddedBuffer& sample);
  PaddedBuffer read_next_lines();
  size_t skip_preamble(std::string_view text);
  std::vector<Record> read_records();

  TextSource* source_;
  const CsvOptions* options_;
  size_t block_bytes_;
  size_t offset_ = 0;      // in the source
  std::string remainder_;  // read from the source, but in no record yet
  size_t line_ = 1;        // of remainder_
  size_t lines_to_skip_;
  bool is_finished_ = false;
  std::optional<char> delimiter_;
  RecordStorage storage_;
  LayoutDetector layout_detector_;
};

}  // namespace foldwise
