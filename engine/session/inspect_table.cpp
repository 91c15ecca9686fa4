#include "engine/session/inspect_table.hpp"

#include "engine/data/table/dates.hpp"
#include "engine/model/columns.hpp"
#include "engine/output/result_json.hpp"

namespace foldwise {

CsvOptions parse_csv_options(const Json& json, size_t default_memory_limit) {
  const Fields fields(json, "options",
                      {"delimiter", "header", "skip", "skip_first", "skip_last", "short_rows",
                       "empty_rows", "decimal", "day_first", "century_start", "missing",
                       "label_case", "encoding", "expected_names", "memory_mb"});
  CsvOptions options;
  if (const auto word = fields.text("delimiter")) {
    const std::string mark = *word == "tab" || *word == "\\t" ? "\t"
                             : *word == "none"                ? "\n"
                                                              : *word;
    if (mark.size() != 1 || mark == "\"")
      fail_expected(fields.path("delimiter"), "one character, \"tab\" or \"none\"", *word);
    options.delimiter = mark.front();
  }
  options.header = fields.flag("header");
  options.skip = fields.integer("skip", 0);
  options.skip_first = fields.integer("skip_first", 0);
  options.skip_last = fields.integer("skip_last", 0);
  options.short_rows = fields.flag("short_rows").value_or(false);
  if (const auto choice = fields.get_choice_index("empty_rows", {"skip", "keep"}))
    options.keep_empty_rows = *choice == 1;
  if (const auto mark = fields.get_choice_index("decimal", {".", ","}))
    options.decimal = *mark == 0 ? '.' : ',';
  options.day_first = fields.flag("day_first");
  options.century_start = fields.integer("century_start", 1, kMaxCenturyStart);
  options.missing = fields.texts("missing");
  if (const auto choice = fields.get_choice_index("label_case", {"keep", "merge"}))
    options.merge_label_case = *choice == 1;
  options.encoding = fields.text("encoding").value_or("");
  options.expected_names = fields.texts("expected_names");
  const std::optional<int64_t> memory_mb = fields.integer("memory_mb", 16, int64_t{1} << 40);
  options.memory_limit = memory_mb ? *memory_mb << 20 : default_memory_limit;
  return options;
}

Json inspect_table(const Table& table, const Json& spec) {
  std::vector<ColumnRequest> requests(table.names().size());
  for (size_t col = 0; col < requests.size(); ++col)
    requests[col] = {.index = col, .summary = true};
  const auto find_requests = [&](const char* key) {
    std::vector<ColumnRequest*> named;
    const Json* names = find_member(spec, key);
    if (names == nullptr || names->is_null()) return named;
    for (const std::string& name : as_strings(*names, key)) {
      named.push_back(&requests[require_column(table, name, key, FW_BAD_SPEC)]);
    }
    return named;
  };
  for (ColumnRequest* request : find_requests("target"))
    *request = {.index = request->index, .labels = true};
  for (const char* key : {"drop", "id"}) {
    for (ColumnRequest* request : find_requests(key)) request->kind = FW_KIND_TEXT;
  }
  for (ColumnRequest* request : find_requests("group")) request->kind = FW_KIND_CATEGORY;
  for (const auto& [name, kind] : parse_column_types(find_member(spec, "column_types"))) {
    requests[require_column(table, name, "column_types", FW_BAD_SPEC)].kind = kind;
  }

  Json description{{"rows", table.rows()}, {"columns", Json::array()}, {"layout", Json::object()}};
  std::vector<Warning> warnings = table.warnings();
  for (const Column& column : table.read(requests)) {
    description["columns"].push_back({{"name", table.names()[description["columns"].size()]},
                                      {"type", get_kind_name(column.kind)},
                                      {"missing", column.missing()}});
    warnings.insert(warnings.end(), column.warnings.begin(), column.warnings.end());
  }
  for (const auto& [key, value] : table.layout()) description["layout"][key] = value;
  description["warnings"] = serialize_warnings(warnings);
  return description;
}

}  // namespace foldwise
