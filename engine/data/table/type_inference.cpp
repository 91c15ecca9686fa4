#include "engine/data/table/type_inference.hpp"

#include <algorithm>

#include "engine/data/table/century.hpp"
#include "engine/data/table/dates.hpp"
#include "engine/data/table/levels.hpp"

namespace foldwise {
namespace {

constexpr size_t kMaxTypoEntries = 3;
// A kind is ruled out if more than this many entries fail to parse before any succeeds.
constexpr size_t kMaxInitialInvalidEntries = 100;

// The result of parsing a column's entries in one format. A value is NaN if its entry is missing or
// invalid.
struct ParseResult {
  std::vector<double> entry_values;
  size_t valid_rows = 0;  // rows that parse
  size_t valid_entries = 0;
  size_t invalid_rows = 0;  // rows that neither parse nor are missing
  std::vector<size_t> invalid_entries;
};

class ColumnTypeInferrer {
 public:
  explicit ColumnTypeInferrer(DictionaryColumn& column)
      : column_(column),
        entries_(column.entries),
        request_(column.request),
        parse_options_(column.parse_options),
        table_(column.table) {}

  Column infer() && {
    if (!request_.kind || request_.kind == FW_KIND_NUMBER) {
      if (const auto entry_values = try_numbers())
        return column_.finish(FW_KIND_NUMBER, *entry_values);
    }
    column_.format = {};
    if ((!request_.kind && !request_.labels) || request_.kind == FW_KIND_DATE) {
      if (const auto entry_values = try_dates()) return column_.finish(FW_KIND_DATE, *entry_values);
    }
    column_.format = {};
    return read_levels(column_);
  }

 private:
  // Stops early, with fewer values than entries, once the invalid entries rule out the kind.
  template <class Parse>
  [[nodiscard]] ParseResult parse_entries(const Parse& parse) const {
    ParseResult result;
    for (size_t i = 0; i < entries_.size(); ++i) {
      if (result.invalid_rows * 2 > table_.rows() &&
          result.invalid_entries.size() > kMaxTypoEntries)
        break;
      if (result.valid_rows == 0 && result.invalid_entries.size() > kMaxInitialInvalidEntries)
        break;
      result.entry_values.push_back(kMissing);
      if (const std::optional<double> value = parse(entries_[i].text)) {
        result.entry_values[i] = *value;
        result.valid_rows += entries_[i].count;
        ++result.valid_entries;
      } else if (!is_numeric_na_marker(entries_[i].text)) {
        result.invalid_entries.push_back(i);
        result.invalid_rows += entries_[i].count;
      }
    }
    return result;
  }

  // The index of the first entry that has different values in `a` and `b`.
  static std::optional<size_t> find_first_conflict(const ParseResult& a, const ParseResult& b) {
    for (size_t i = 0; i < std::min(a.entry_values.size(), b.entry_values.size()); ++i) {
      if (std::islessgreater(a.entry_values[i], b.entry_values[i])) return i;
    }
    return std::nullopt;
  }

  // Whether the invalid entries are typos in a column of this kind, rather than levels such as
  // "5more" beside 2, 3 and 4, or codes of which some happen to be numbers.
  static bool are_invalid_entries_typos(const ParseResult& parsed) {
    const bool rare = parsed.invalid_rows * 20 <= parsed.valid_rows;
    const bool is_mostly_valid = parsed.valid_rows >= 3 && parsed.valid_rows > parsed.invalid_rows;
    const bool few_levels =
        parsed.valid_entries <= 8 && parsed.invalid_rows >= 3 * parsed.invalid_entries.size();
    return rare ||
           (is_mostly_valid && parsed.invalid_entries.size() <= kMaxTypoEntries && !few_levels) ||
           (parsed.valid_entries > 20 && parsed.invalid_entries.size() == 1);
  }

  // Whether the column is of `kind`. Throws if it should be, but has invalid entries.
  [[nodiscard]] bool accept_kind(const ParseResult& parsed, fw_kind kind) {
    if (parsed.invalid_entries.empty()) return true;
    const size_t first_invalid = parsed.invalid_entries[0];
    if (!request_.kind &&
        (!are_invalid_entries_typos(parsed) || (request_.labels && parsed.valid_entries <= 20))) {
      const bool is_categorical =
          parsed.valid_entries <= 8 && parsed.invalid_rows * 4 >= parsed.valid_rows;
      if (parsed.valid_rows > parsed.invalid_rows && !is_categorical) {
        column_.warn_at_entry(
            "mixed_column", first_invalid,
            fmt::format("{} is not a {}, so the column is not read as {}s although most of its "
                        "cells are; the spec's column_types settles it",
                        column_.quote_entry(first_invalid), get_kind_name(kind),
                        get_kind_name(kind)));
      }
      return false;
    }
    std::string remedy = "correct it";
    if (parse_options_.from_file)
      remedy += fmt::format(", or pass --missing {}", column_.quote_entry(first_invalid));
    if (!request_.kind) remedy += R"(, or make the column a "category" in the spec's column_types)";
    column_.fail_at_entry(
        first_invalid,
        fmt::format("{} is not a {}, in a column of {}s; {}", column_.quote_entry(first_invalid),
                    get_kind_name(kind), get_kind_name(kind), remedy));
  }

  [[nodiscard]] ParseResult parse_numbers(char decimal) const {
    std::string_view unit;
    return parse_entries([&](std::string_view text) -> std::optional<double> {
      const std::optional<ParsedNumber> number = parse_number(text, decimal);
      if (!number) return request_.kind ? std::optional<double>(parse_boolean(text)) : std::nullopt;
      if (unit.empty()) unit = number->unit;
      if (!number->unit.empty() && number->unit != unit) return std::nullopt;
      return number->value;
    });
  }

  // Reads numbers with the decimal mark that fits them best.
  [[nodiscard]] ParseResult parse_numbers_best_decimal() {
    if (parse_options_.decimal) return parse_numbers(*parse_options_.decimal);
    ParseResult point = parse_numbers('.');
    ParseResult comma = parse_numbers(',');
    const auto choose = [&](char mark) {
      column_.format.decimal = mark;
      return std::move(mark == '.' ? point : comma);
    };
    if (point.valid_rows != comma.valid_rows)
      return choose(point.valid_rows > comma.valid_rows ? '.' : ',');
    const std::optional<size_t> conflict = find_first_conflict(point, comma);
    if (!conflict || !point.invalid_entries.empty()) return point;
    if (request_.expected.decimal != 0) return choose(request_.expected.decimal);
    const char mark = entries_[*conflict].text.find(',') == std::string_view::npos ? '.' : ',';
    if (mark == parse_options_.default_decimal) return choose(mark);
    column_.fail_at_entry(
        *conflict,
        fmt::format("{} may be {} or {}; {}", column_.quote_entry(*conflict),
                    point.entry_values[*conflict], comma.entry_values[*conflict],
                    parse_options_.from_file
                        ? R"(pass --decimal "." for the first or --decimal "," for the second)"
                        : "pass the column as numbers"));
  }

  [[nodiscard]] std::optional<std::vector<double>> try_numbers() {
    if (!request_.kind) {
      ParseResult booleans = parse_entries(parse_boolean);
      if (booleans.valid_rows > 0 && booleans.invalid_entries.empty()) {
        if (request_.labels) return std::nullopt;
        return std::move(booleans.entry_values);
      }
    }
    ParseResult parsed = parse_numbers_best_decimal();
    if (!accept_kind(parsed, FW_KIND_NUMBER)) return std::nullopt;
    if (!request_.kind && parsed.valid_rows == 0 &&
        !std::ranges::all_of(entries_, is_na_marker, &DictionaryEntry::text)) {
      return std::nullopt;
    }
    for (size_t i = 0; i < entries_.size(); ++i) {
      if (exceeds_float_range(parsed.entry_values[i])) {
        fail_out_of_range(table_, entries_[i].first_row, request_.index);
      }
    }
    return std::move(parsed.entry_values);
  }

  // Whether the column holds spreadsheet serial dates. Other programs count days from 1960 or 1970,
  // and will not reach such numbers before the 2040s.
  [[nodiscard]] bool holds_serial_dates() const {
    constexpr double kMarch1982 = 383'788'800;
    if (request_.expected.uses_serial_dates) return true;
    return request_.kind && std::ranges::any_of(entries_, [&](const DictionaryEntry& entry) {
             return parse_serial_date(entry.text).value_or(0) >= kMarch1982;
           });
  }

  [[nodiscard]] ParseResult parse_dates(bool day_first) const {
    return parse_entries([&](std::string_view text) {
      std::optional<double> date = parse_date(text, day_first, century_start_);
      if (date || !request_.kind) return date;
      if (uses_serial_dates_) date = parse_serial_date(text);
      return date ? date : parse_digits_as_date(text);
    });
  }

  // Reads dates in the order of day and month that fits them best.
  [[nodiscard]] ParseResult parse_dates_best_order() {
    const auto get_separator = [](const DictionaryEntry& entry) {
      return find_date_separator(entry.text);
    };
    ParseResult first = parse_dates(parse_options_.day_first.value_or(true));
    const auto tried = std::span(entries_).first(first.entry_values.size());
    const auto first_ordered_date = std::ranges::find_if(tried, get_separator);
    if (first_ordered_date == tried.end()) return first;
    const auto choose = [&](bool day_first, ParseResult parsed) {
      column_.format = {.date_separator = get_separator(*first_ordered_date),
                        .day_first = day_first};
      return parsed;
    };
    if (const auto order_option = parse_options_.day_first)
      return choose(*order_option, std::move(first));
    ParseResult& day = first;
    ParseResult month = parse_dates(false);
    bool day_first = day.valid_rows > month.valid_rows;
    if (day.valid_rows == month.valid_rows) {
      const std::optional<size_t> conflict = find_first_conflict(day, month);
      if (!conflict || !month.invalid_entries.empty()) return first;
      // A different separator suggests a different locale, so the expected order does not apply.
      if (request_.expected.date_separator != get_separator(entries_[*conflict])) {
        column_.fail_at_entry(
            *conflict,
            fmt::format("{} may be {} or {}; {}", column_.quote_entry(*conflict),
                        format_date(day.entry_values[*conflict]),
                        format_date(month.entry_values[*conflict]),
                        parse_options_.from_file
                            ? "pass --day-first for the first or --month-first for the second"
                            : "pass the column as dates, or write the year first"));
      }
      day_first = request_.expected.day_first;
    }
    return choose(day_first, std::move(day_first ? day : month));
  }

  // Chooses century_start_ from the two-digit years among the dates `parsed`. Returns whether it
  // differs from the default, under which they were parsed.
  bool choose_century(const ParseResult& parsed) {
    // Dates from this year on are less common in a table than those of 100 years earlier.
    constexpr int kFirstWarnedYear = 2040;
    std::bitset<100> years;
    // The entry with the latest year in the default window, which is the most likely to be misread.
    size_t latest = 0;
    int latest_year = 0;
    for (size_t i = 0; i < parsed.entry_values.size(); ++i) {
      if (std::isnan(parsed.entry_values[i])) continue;
      const std::optional<int> year = find_two_digit_year(entries_[i].text);
      if (!year) continue;
      years.set(*year);
      const int full_year = *year + (*year < kDefaultCenturyStart % 100 ? 2000 : 1900);
      if (full_year <= latest_year) continue;
      latest = i;
      latest_year = full_year;
    }
    if (years.none()) return false;
    const char* const remedy =
        parse_options_.from_file
            ? "pass --century-start YEAR, the first of the 100 years they denote"
            : "pass the column as dates, or write four-digit years";
    const std::optional<int> start = infer_century_start(years);
    if (!start) {
      column_.fail_at_entry(
          latest, fmt::format("{} may be in {} or {}, and the column's two-digit years do not "
                              "show which; {}",
                              column_.quote_entry(latest), latest_year - 100, latest_year, remedy));
    }
    century_start_ = *start;
    const bool changed = *start != kDefaultCenturyStart;
    if (changed || latest_year >= kFirstWarnedYear) {
      column_.warn_at_entry(
          "two_digit_years", latest,
          fmt::format("two-digit years, as in {}, are read as {} to {}; otherwise {}",
                      column_.quote_entry(latest), *start, *start + 99, remedy));
    }
    return changed;
  }

  [[nodiscard]] std::optional<std::vector<double>> try_dates() {
    const int requested_start = parse_options_.get_century_start(request_);
    if (requested_start != 0) century_start_ = requested_start;
    uses_serial_dates_ = holds_serial_dates();
    ParseResult parsed = parse_dates_best_order();
    if (!accept_kind(parsed, FW_KIND_DATE) || (!request_.kind && parsed.valid_rows == 0))
      return std::nullopt;
    const bool inferred = requested_start == 0 && choose_century(parsed);
    if (inferred) {
      parsed = parse_dates(column_.format.date_separator == 0 || column_.format.day_first);
      // 29 February exists in 2000, but not in 1900.
      if (!accept_kind(parsed, FW_KIND_DATE)) return std::nullopt;
    }
    column_.format.uses_serial_dates = uses_serial_dates_;
    if (inferred || requested_start != 0) column_.format.century_start = century_start_;
    return std::move(parsed.entry_values);
  }

  DictionaryColumn& column_;
  const std::vector<DictionaryEntry>& entries_;
  const ColumnRequest& request_;
  const ParseOptions& parse_options_;
  const Table& table_;
  int century_start_ = kDefaultCenturyStart;
  bool uses_serial_dates_ = false;
};

}  // namespace

Column infer_typed_column(StringDictionary dictionary, const ColumnRequest& request,
                          const ParseOptions& parse_options, const Table& table) {
  DictionaryColumn column(std::move(dictionary), request, parse_options, table);
  return ColumnTypeInferrer(column).infer();
}

}  // namespace foldwise
