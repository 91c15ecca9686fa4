// A dictionary-encoded text column during type inference, with its error and warning reporting.
#pragma once

#include "engine/data/table/type_inference.hpp"

namespace foldwise {

struct DictionaryColumn {
  // Trims the entries, and clears those that match the user's NA values.
  DictionaryColumn(StringDictionary encoded_strings, const ColumnRequest& column_request,
                   const ParseOptions& options, const Table& source_table);

  // The messages of these two name the row in which the entry first occurs.
  [[noreturn]] void fail_at_entry(size_t entry, std::string_view cause) const;
  void warn_at_entry(std::string code, size_t entry, std::string_view cause);

  [[nodiscard]] std::string quote_entry(size_t entry) const;

  // `entry_values` has one element for each of `entries`.
  Column finish(fw_kind kind, const std::vector<double>& entry_values,
                std::vector<std::string> levels = {});

  StringDictionary dictionary;
  std::vector<DictionaryEntry>& entries;
  const ColumnRequest& request;
  const ParseOptions& parse_options;
  const Table& table;
  std::vector<Warning> warnings;
  ColumnFormat format;
};

}  // namespace foldwise
