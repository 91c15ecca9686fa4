// Reads a CSV file of any size as a sequence of small tables.
#pragma once

#include "engine/data/csv/context_rows.hpp"
#include "engine/data/csv/row_reader.hpp"

namespace foldwise {

struct BatchOptions {
  struct TypedColumn {
    std::string name;
    fw_kind kind = FW_KIND_TEXT;
  };

  std::vector<TypedColumn> columns;     // those that the caller reads from each batch
  std::vector<std::string> na_markers;  // which the caller adds to its requests
  size_t block_bytes = 0;               // of text, read at one time
  size_t max_row_count = 0;             // in a batch, beside its context rows
};

struct Batch {
  std::unique_ptr<Table> table;
  // The number of leading rows of `table` that are ContextRows or padding, not part of this batch.
  size_t context_row_count = 0;
};

// The batches hold the rows that read_csv gives, with the same values and line numbers, and the
// last has its warnings. An error may be thrown after some batches have been returned.
class BatchReader {
 public:
  // The path "-" is standard input.
  BatchReader(const std::string& path, CsvOptions options, BatchOptions batch_options);
  BatchReader(const BatchReader&) = delete;
  BatchReader& operator=(const BatchReader&) = delete;

  // Returns nullopt at the end. A table without rows gives one empty batch.
  std::optional<Batch> read_batch();

 private:
  void read_rows();
  [[nodiscard]] bool has_unresolved_name(const RowReader& reader) const;
  void track_columns();
  template <class Visit>
  void read_ahead(const Visit& visit);

  std::string source_name_;
  CsvOptions options_;
  BatchOptions batch_options_;
  TextSource source_;
  RowReader reader_;
  ContextRows context_;
  bool is_started_ = false;
  bool needs_context_ = false;
  bool is_context_complete_ = false;  // a lookahead has scanned the file to its end
  std::vector<Record> rows_;
  size_t next_row_ = 0;
  size_t total_row_count_ = 0;  // in the batches so far
};

}  // namespace foldwise
