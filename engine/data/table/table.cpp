#include "engine/data/table/table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "engine/data/matrix/float_range.hpp"
#include "engine/data/table/string_dictionary.hpp"
#include "engine/data/table/unicode.hpp"

namespace foldwise {
namespace {

bool are_distinct(const std::vector<std::string>& names) {
  StringDictionary dictionary(names.size());
  dictionary.add_all([&](size_t i) { return trim(names[i]); });
  const std::vector<DictionaryEntry>& found = dictionary.get_entries();
  return found.size() == names.size() && std::ranges::count(found, "", &DictionaryEntry::text) == 0;
}

}  // namespace

size_t Column::missing() const {
  return are_in_float_range(values)
             ? 0
             : std::ranges::count_if(values, [](double value) { return std::isnan(value); });
}

std::optional<size_t> find_name(std::span<const std::string> names, std::string_view name) {
  const auto exact = std::ranges::find(names, name);
  if (exact != names.end()) return exact - names.begin();
  for (const auto normalize : {normalize_nfc, fold_case}) {
    const std::string normalized_name = normalize(trim(name));
    const auto matches = [&](const std::string& other) {
      return normalize(trim(other)) == normalized_name;
    };
    const auto first = std::ranges::find_if(names, matches);
    if (first == names.end()) continue;
    if (std::any_of(first + 1, names.end(), matches)) break;
    return first - names.begin();
  }
  return std::nullopt;
}

std::vector<std::string> make_names_unique(std::vector<std::string> names) {
  if (are_distinct(names)) return names;
  std::unordered_map<std::string, size_t> uses;
  for (const std::string& name : names) uses.emplace(name, 0);
  for (size_t i = 0; i < names.size(); ++i) {
    std::string& name = names[i];
    const bool blank = trim(name).empty();
    if (!blank && ++uses[name] == 1) continue;
    name = blank ? fmt::format("column_{}", i + 1) : fmt::format("{}_{}", name, uses[name]);
    while (!uses.emplace(name, 1).second) name += '_';
  }
  return names;
}

std::optional<size_t> Table::find(std::string_view name) const {
  return find_name(names(), name);
}

std::string format_field_message(const Table& table, size_t row, size_t column,
                                 std::string_view cause) {
  return fmt::format("{}, column {}: {}", table.describe_row(row),
                     format_excerpt(table.names()[column]), cause);
}

void fail_at_field(const Table& table, size_t row, size_t column, std::string_view cause) {
  throw Failure(FW_BAD_DATA, format_field_message(table, row, column, cause));
}

void fail_out_of_range(const Table& table, size_t row, size_t column) {
  fail_at_field(table, row, column,
                fmt::format("{} is infinite or beyond 3.4e38; correct it, or leave the cell empty",
                            format_excerpt(table.get_field_text(row, column))));
}

std::string_view get_kind_name(fw_kind kind) {
  constexpr std::array<std::string_view, 4> kNames{"number", "category", "text", "date"};
  return kNames.at(kind);
}

}  // namespace foldwise
