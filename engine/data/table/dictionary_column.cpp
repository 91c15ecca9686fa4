#include "engine/data/table/dictionary_column.hpp"

#include "engine/data/table/unicode.hpp"
#include "engine/platform/parallel/blocks.hpp"

namespace foldwise {

DictionaryColumn::DictionaryColumn(StringDictionary encoded_strings,
                                   const ColumnRequest& column_request, const ParseOptions& options,
                                   const Table& source_table)
    : dictionary(std::move(encoded_strings)),
      entries(dictionary.get_entries()),
      request(column_request),
      parse_options(options),
      table(source_table) {
  const NaValues& na_values = parse_options.get_na_values(request);
  parallel_for_blocks(entries.size(), get_items_per_block(4), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      std::string_view& text = entries[i].text;
      // A file's entire text is validated when it is read.
      if (!parse_options.from_file && count_valid_utf8_bytes(text) < text.size()) {
        fail_at_entry(i, "the text is not UTF-8");
      }
      if (parse_options.verbatim) continue;
      text = trim(text);
      if (na_values.matches(text)) text = {};
    }
  });
}

void DictionaryColumn::fail_at_entry(size_t entry, std::string_view cause) const {
  fail_at_field(table, entries[entry].first_row, request.index, cause);
}

void DictionaryColumn::warn_at_entry(std::string code, size_t entry, std::string_view cause) {
  warnings.push_back({std::move(code),
                      format_field_message(table, entries[entry].first_row, request.index, cause)});
}

std::string DictionaryColumn::quote_entry(size_t entry) const {
  return format_excerpt(entries[entry].text);
}

Column DictionaryColumn::finish(fw_kind kind, const std::vector<double>& entry_values,
                                std::vector<std::string> levels) {
  return {kind, std::move(dictionary).decode(entry_values), std::move(levels), std::move(warnings),
          format};
}

}  // namespace foldwise
