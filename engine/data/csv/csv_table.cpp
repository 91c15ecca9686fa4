#include "engine/data/csv/csv_table.hpp"

#include "engine/data/csv/column_reader.hpp"
#include "engine/data/csv/dialect.hpp"
#include "engine/data/csv/memory_limit.hpp"

namespace foldwise {
namespace {

class CsvTable final : public Table {
 public:
  CsvTable(const RowReader& reader, const CsvOptions& options, std::vector<Record> rows,
           RecordStorage storage)
      : storage_(std::move(storage)),
        rows_(std::move(rows)),
        layout_(reader.get_layout_detector().get_layout()),
        encoding_(reader.get_encoding().empty() ? "UTF-8" : reader.get_encoding()),
        delimiter_(reader.get_delimiter()),
        memory_limit_(options.memory_limit) {
    // Files that are delimited by semicolons use either decimal mark.
    const char assumed_decimal = delimiter_ == ';' ? '\0' : '.';
    parse_options_ = {.decimal = options.decimal,
                      .day_first = options.day_first,
                      .century_start = options.century_start,
                      .merge_label_case = options.merge_label_case,
                      .missing = NaValues(options.missing),
                      .default_decimal = layout_.decimal != 0 ? layout_.decimal : assumed_decimal,
                      .from_file = true};
  }

  [[nodiscard]] size_t rows() const override { return rows_.size(); }
  [[nodiscard]] std::span<const std::string> names() const override { return layout_.names; }
  [[nodiscard]] std::vector<Warning> warnings() const override { return layout_.warnings; }

  void require_every_record() const override {
    if (layout_.gap_line == 0) return;
    fail(FW_BAD_DATA,
         "line {} has no values, so it may be a gap or a record; pass --empty-rows skip to "
         "leave such rows out, or --empty-rows keep to predict for them",
         layout_.gap_line);
  }

  [[nodiscard]] std::string get_field_text(size_t row, size_t column) const override {
    return std::string(rows_.at(row)[layout_.field_indices.at(column)]);
  }

  [[nodiscard]] std::string describe_row(size_t row) const override {
    return fmt::format("line {}", storage_.get_line(rows_.at(row)));
  }

  [[nodiscard]] std::vector<std::pair<std::string, std::string>> layout() const override {
    const size_t header = layout_.header_line;
    const std::string mark(1, delimiter_);
    return {{"encoding", encoding_},
            {"delimiter", delimiter_ == kNoDelimiter ? "none" : (mark == "\t" ? "tab" : mark)},
            {"decimal", parse_options_.default_decimal == ',' ? "," : "."},
            {"header", header == 0 ? "none" : fmt::format("line {}", header)},
            {"empty_rows", std::to_string(layout_.empty_rows)}};
  }

  [[nodiscard]] FileFormat get_file_format() const override {
    return {delimiter_, layout_.decimal, parse_options_.missing.texts()};
  }

  [[nodiscard]] std::vector<Column> read(std::span<const ColumnRequest> requests) const override {
    const size_t resident_bytes =
        storage_.count_text_bytes() +
        count_index_bytes(rows_.size(), rows_.size() * layout_.field_indices.size());
    return read_columns(rows_, layout_.field_indices, parse_options_, requests, *this,
                        [&](size_t bytes) {
                          if (resident_bytes + bytes > get_table_allowance(memory_limit_))
                            fail_memory_limit(resident_bytes + bytes, memory_limit_);
                        });
  }

 private:
  RecordStorage storage_;
  std::vector<Record> rows_;
  CsvLayout layout_;
  std::string encoding_;
  char delimiter_;
  size_t memory_limit_;
  ParseOptions parse_options_;
};

}  // namespace

std::unique_ptr<Table> make_csv_table(const RowReader& reader, const CsvOptions& options,
                                      std::vector<Record> rows, RecordStorage storage) {
  return std::make_unique<CsvTable>(reader, options, std::move(rows), std::move(storage));
}

void check_csv_options(const CsvOptions& options) {
  if (options.delimiter && !can_delimit(*options.delimiter)) {
    fail(FW_BAD_DATA, "--delimiter must be an ASCII character other than a quote");
  }
  if (options.decimal && options.decimal != '.' && options.decimal != ',') {
    fail(FW_BAD_DATA, R"(--decimal must be "." or ",")");
  }
}

std::string describe_path(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

}  // namespace foldwise
