// The formats of a model's training table. They resolve what is ambiguous in a later table, such as
// 01/02/2024 in a file of one row.
#pragma once

#include <map>

#include "engine/data/table/numbers.hpp"
#include "engine/data/table/table.hpp"
#include "engine/platform/json/json.hpp"

namespace foldwise {

// The format in which each column was read in the earlier batches of one stream. With it, a stream
// is either parsed as its complete table would be or rejected, wherever its batch boundaries are.
using FormatHistory = std::vector<ColumnFormat>;

class ParsingDefaults {
 public:
  ParsingDefaults() = default;
  explicit ParsingDefaults(FileFormat file);

  // Throws FW_BAD_MODEL unless `stored` is what save() gives.
  static ParsingDefaults load(const Json& stored);
  [[nodiscard]] Json save() const;

  void learn(const std::string& name, const Column& column);

  [[nodiscard]] const NaValues& missing() const { return missing_; }

  // Table::read, for the columns that were called `names` in training. The table's own evidence and
  // its options take precedence over the defaults. `history` is passed for a batch of a stream, and
  // updated.
  [[nodiscard]] std::vector<Column> read(const Table& table, std::vector<ColumnRequest> requests,
                                         std::span<const std::string_view> names,
                                         FormatHistory* history = nullptr) const;
  [[nodiscard]] Column read(const Table& table, const ColumnRequest& request,
                            std::string_view name) const;

  // The format to assume for the column `name` in a table whose own format is `file_format`.
  [[nodiscard]] ColumnFormat get_expected_format(std::string_view name,
                                                 const FileFormat& file_format) const;

 private:
  void set_column_format(const std::string& name, const ColumnFormat& format);

  char delimiter_ = 0;
  char decimal_ = 0;
  bool mixed_decimals_ = false;  // some column's decimal mark differs from decimal_
  NaValues missing_;
  std::map<std::string, ColumnFormat, std::less<>> columns_;  // those that differ from the file's
};

}  // namespace foldwise
