#include "engine/model/parsing_defaults.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/archive.hpp>

#include "engine/data/table/century.hpp"
#include "engine/data/table/dates.hpp"
#include "engine/data/table/unicode.hpp"
#include "engine/platform/json/fields.hpp"

namespace foldwise {
namespace {

void put_mark(Json& object, const char* key, char mark) {
  if (mark != 0) object[key] = std::string(1, mark);
}

char get_mark(const Fields& fields, const char* key, std::string_view allowed) {
  const std::string mark = fields.text(key).value_or("");
  sdk::require_state(mark.empty() || (mark.size() == 1 && allowed.find(mark) != allowed.npos));
  return mark[0];
}

void apply_history(const ColumnFormat& earlier, ColumnFormat& expected) {
  if (earlier.decimal != 0) expected.decimal = earlier.decimal;
  if (earlier.date_separator != 0) {
    expected.date_separator = earlier.date_separator;
    expected.day_first = earlier.day_first;
  }
  expected.uses_serial_dates |= earlier.uses_serial_dates;
}

// The decimal mark with which `column` was read, or zero if none mattered.
char find_used_decimal(const Column& column, const ColumnFormat& expected, const FileFormat& file) {
  if (column.format.decimal != 0) return column.format.decimal;
  // A file's plain numbers are parsed with the expected mark, and leave no notation.
  const auto has_fraction = [](double value) { return std::abs(value - std::trunc(value)) > 0; };
  if (file.delimiter == 0 || column.kind != FW_KIND_NUMBER ||
      std::ranges::none_of(column.values, has_fraction)) {
    return 0;
  }
  return expected.decimal != 0 ? expected.decimal : (file.decimal != 0 ? file.decimal : '.');
}

// Throws FW_BAD_DATA if the notation `used` for a batch contradicts that of the `earlier` ones.
void update_history(const Table& batch, std::string_view name, const ColumnFormat& used,
                    ColumnFormat& earlier) {
  const auto throw_format_conflict = [&](std::string_view subject, std::string_view options) {
    fail(FW_BAD_DATA, "column {}: from {} on, {} differs from that of the earlier rows; {}",
         format_excerpt(name), batch.describe_row(0), subject,
         batch.get_file_format().delimiter != 0 ? options : "pass the column as numbers or dates");
  };
  if (used.decimal != 0 && earlier.decimal != 0 && used.decimal != earlier.decimal) {
    throw_format_conflict("the decimal mark", R"(pass --decimal "." or --decimal ",")");
  }
  if (used.date_separator != 0 && earlier.date_separator != 0 &&
      used.day_first != earlier.day_first) {
    throw_format_conflict("the order of day and month", "pass --day-first or --month-first");
  }
  apply_history(used, earlier);
}

}  // namespace

ParsingDefaults::ParsingDefaults(FileFormat file)
    : delimiter_(file.delimiter == ',' || file.delimiter == ';' ? file.delimiter : '\0'),
      decimal_(file.decimal),
      missing_(std::move(file.missing)) {}

ParsingDefaults ParsingDefaults::load(const Json& stored) try {
  const Fields file(stored, "written", {"delimiter", "decimal", "missing", "columns"});
  ParsingDefaults parsing_defaults(
      {get_mark(file, "delimiter", ",;"), get_mark(file, "decimal", ".,"), file.texts("missing")});
  const Json* columns = find_member(stored, "columns");
  if (columns == nullptr) return parsing_defaults;
  sdk::require_state(columns->is_array());
  for (const Json& entry : *columns) {
    const Fields column(
        entry, "written.columns",
        {"name", "decimal", "date_mark", "day_first", "day_numbers", "century_start"});
    parsing_defaults.set_column_format(
        column.text("name").value_or(""),
        {get_mark(column, "decimal", ".,"), get_mark(column, "date_mark", "-/."),
         column.flag("day_first").value_or(false), column.flag("day_numbers").value_or(false),
         static_cast<int>(column.integer("century_start", 1, kMaxCenturyStart).value_or(0))});
  }
  return parsing_defaults;
} catch (const Failure& failure) {
  throw Failure(FW_BAD_MODEL, failure.what());
}

Json ParsingDefaults::save() const {
  Json stored = Json::object();
  put_mark(stored, "delimiter", delimiter_);
  put_mark(stored, "decimal", decimal_);
  if (!missing_.texts().empty()) stored["missing"] = missing_.texts();
  for (const auto& [name, format] : columns_) {
    Json column{{"name", name}};
    put_mark(column, "decimal", format.decimal);
    put_mark(column, "date_mark", format.date_separator);
    if (format.date_separator != 0) column["day_first"] = format.day_first;
    if (format.uses_serial_dates) column["day_numbers"] = true;
    if (format.century_start != 0) column["century_start"] = format.century_start;
    stored["columns"].push_back(std::move(column));
  }
  return stored;
}

void ParsingDefaults::learn(const std::string& name, const Column& column) {
  ColumnFormat column_format = column.format;
  if (column_format.decimal == decimal_) column_format.decimal = 0;
  if (column.kind == FW_KIND_DATE && column_format.century_start == 0) {
    column_format.century_start = fit_century_start(column.values);
  }
  if (column_format.century_start == kDefaultCenturyStart) column_format.century_start = 0;
  if (column_format != ColumnFormat()) set_column_format(name, column_format);
}

void ParsingDefaults::set_column_format(const std::string& name, const ColumnFormat& format) {
  columns_[name] = format;
  // The numbers of a table in memory get a decimal point when it is written to a file.
  const char table_decimal = decimal_ == 0 && delimiter_ == 0 ? '.' : decimal_;
  mixed_decimals_ |= table_decimal != 0 && format.decimal != 0 && format.decimal != table_decimal;
}

ColumnFormat ParsingDefaults::get_expected_format(std::string_view name,
                                                  const FileFormat& file_format) const {
  const auto found = columns_.find(name);
  ColumnFormat format = found != columns_.end() ? found->second : ColumnFormat();
  // Inferring the window from a new table would make a row's year depend on the other rows.
  if (format.century_start == 0) format.century_start = kDefaultCenturyStart;
  if (format.decimal == 0) format.decimal = decimal_;
  // If the training file used both marks, the majority in a new one depends on which rows it has.
  if (mixed_decimals_ && (file_format.delimiter == delimiter_ || delimiter_ == 0)) return format;
  if (format.decimal == 0) return format;
  // Spreadsheets delimit fields with semicolons exactly in the locales that use decimal commas.
  const bool is_other_locale =
      file_format.decimal != 0 ? file_format.decimal != (decimal_ != 0 ? decimal_ : format.decimal)
                               : (delimiter_ == ',' && file_format.delimiter == ';') ||
                                     (delimiter_ == ';' && file_format.delimiter == ',');
  if (is_other_locale) format.decimal = file_format.decimal;
  return format;
}

std::vector<Column> ParsingDefaults::read(const Table& table, std::vector<ColumnRequest> requests,
                                          std::span<const std::string_view> names,
                                          FormatHistory* history) const {
  if (history != nullptr) history->resize(requests.size());
  FileFormat file_format = table.get_file_format();
  file_format.missing.insert(file_format.missing.end(), missing_.texts().begin(),
                             missing_.texts().end());
  const NaValues na_values(file_format.missing);
  for (size_t i = 0; i < requests.size(); ++i) {
    requests[i].expected = get_expected_format(names[i], file_format);
    if (history != nullptr) apply_history((*history)[i], requests[i].expected);
    requests[i].missing = &na_values;
    requests[i].for_model = true;
  }
  std::vector<Column> columns = table.read(requests);

  // If one date column contradicts its default day/month order, the others are reread in its order.
  size_t changed = 0;
  const auto matches_default = [&](size_t i) {
    const ColumnFormat& expected_format = requests[i].expected;
    const ColumnFormat& actual_format = columns[i].format;
    return actual_format.date_separator == 0 ||
           (expected_format.date_separator != 0 &&
            actual_format.day_first == expected_format.day_first);
  };
  while (changed < columns.size() && matches_default(changed)) ++changed;
  for (size_t i = 0; i < columns.size() && changed < columns.size(); ++i) {
    const bool day_first = columns[changed].format.day_first;
    if (columns[i].format.date_separator == 0 || columns[i].format.day_first == day_first) continue;
    requests[i].expected.day_first = day_first;
    columns[i] = std::move(table.read({&requests[i], 1}).front());
  }
  for (size_t i = 0; history != nullptr && i < columns.size(); ++i) {
    ColumnFormat used = columns[i].format;
    used.decimal = find_used_decimal(columns[i], requests[i].expected, file_format);
    update_history(table, names[i], used, (*history)[i]);
  }
  return columns;
}

Column ParsingDefaults::read(const Table& table, const ColumnRequest& request,
                             std::string_view name) const {
  return std::move(read(table, std::vector{request}, {&name, 1}).front());
}

}  // namespace foldwise
