// Learns a column's categories, merges the rare ones and maps values to codes.
#include "preprocessing/categories.hpp"

#include <charconv>
#include <functional>
#include <numeric>

#include "columns/cells.hpp"
#include "preprocessing/quantiles.hpp"

namespace foldwise::preprocessing {
namespace {

bool is_integer(double number) {
  return number == std::floor(number) && std::abs(number) < 1e16;
}

std::string format_category(sdk::Value value) {
  return value.is_string() ? std::string(value.text())
                           : format_number(value.number(), value.is_int());
}

// A direct-mapped cache of recent values removes most duplicates before the sort.
std::vector<double> find_distinct_numbers(std::span<const double> elements) {
  std::array<double, 256> recent;
  recent.fill(NAN);
  std::vector<double> numbers;
  for (const double element : elements) {
    double& cached = recent[(std::bit_cast<uint64_t>(element) * 0x9e3779b97f4a7c15) >> 56];
    if (cached != element && !std::isnan(element)) numbers.push_back(cached = element);
  }
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

// Sorts `values` and the parallel array `codes`. Returns false if a value repeats.
template <class T>
bool sort_with_codes(std::vector<T>& values, std::vector<int32_t>& codes) {
  std::vector<std::pair<T, int32_t>> pairs;
  pairs.reserve(values.size());
  for (size_t k = 0; k < values.size(); ++k) pairs.emplace_back(std::move(values[k]), codes[k]);
  std::sort(pairs.begin(), pairs.end());
  for (size_t k = 0; k < values.size(); ++k) std::tie(values[k], codes[k]) = std::move(pairs[k]);
  return std::adjacent_find(values.begin(), values.end()) == values.end();
}

}  // namespace

std::string format_number(double number, bool as_integer) {
  const double size = std::abs(number);
  const bool fixed = size == 0 || (size >= 1e-4 && size < 1e16);
  std::array<char, 40> buffer{};
  const auto format = fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::string text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number, format).ptr);
  return !as_integer && is_integer(number) ? text + ".0" : text;
}

Categories Categories::learn(const sdk::Matrix& x, size_t col, sdk::Value specified) {
  Categories categories;
  if (specified.is_list()) {
    categories.assign_specified(x, col, specified);
  } else {
    categories.collect_observed(x, col);
  }
  return categories;
}

Categories Categories::learn_frequent(const sdk::Matrix& x, size_t col, size_t min_row_count) {
  Categories all;
  all.collect_observed(x, col);
  const std::vector<double> counts = all.count_rows(x, col);
  Categories frequent;
  for (const int32_t code : all.codes_) {
    if (counts[code] < static_cast<double>(min_row_count)) continue;
    if (all.strings_.empty()) {
      frequent.numbers_.push_back(all.numbers_[code]);
    } else {
      frequent.strings_.push_back(std::move(all.strings_[code]));
    }
    frequent.codes_.push_back(frequent.size_++);
  }
  return frequent;
}

std::vector<double> Categories::count_rows(const sdk::Matrix& x, size_t col) const {
  std::vector<double> counts(size());
  const CodeReader codes(*this, x, col);
  for (size_t i = 0; i < x.rows(); ++i) {
    if (const int32_t code = codes[i]; code != kUnknown) ++counts[code];
  }
  return counts;
}

void Categories::collect_observed(const sdk::Matrix& x, size_t col) {
  const auto elements = x.column(col);
  if (sdk::holds_strings(x.kind(col))) {
    for (const fw_string level : x.levels(col)) strings_.emplace_back(sdk::view(level));
  } else {
    numbers_ = find_distinct_numbers(elements);
  }
  codes_.resize(strings_.size() + numbers_.size());
  std::iota(codes_.begin(), codes_.end(), 0);
  size_ = static_cast<int32_t>(codes_.size());
  if (std::ranges::any_of(elements, [](double element) { return std::isnan(element); }))
    missing_ = size_++;
}

void Categories::assign_specified(const sdk::Matrix& x, size_t col, sdk::Value specified) {
  const auto throw_invalid_categories = [&](const char* reason) {
    throw sdk::Failure("the categories given for " + columns::describe_column(x, col) + reason);
  };
  for (size_t k = 0; k < specified.size(); ++k, ++size_) {
    const sdk::Value value = specified.item(k);
    if (value.is_null()) {
      if (k + 1 < specified.size()) throw_invalid_categories(" may have null only at the end");
      missing_ = size_;
      continue;
    }
    if (sdk::holds_strings(x.kind(col))) {
      strings_.push_back(format_category(value));
    } else {
      if (value.is_string()) throw_invalid_categories(" must be numbers, as its cells are");
      numbers_.push_back(value.number());
    }
    codes_.push_back(size_);
  }
  if (!sort_with_codes(strings_, codes_) || !sort_with_codes(numbers_, codes_)) {
    throw_invalid_categories(" repeat a value");
  }
}

void Categories::merge_rare(const sdk::Matrix& x, size_t col, sdk::Value min_frequency,
                            sdk::Value max_categories, bool keep_missing_separate) {
  if (min_frequency.is_null() && max_categories.is_null()) return;
  std::vector<double> counts = count_rows(x, col);
  const bool is_missing_separate = keep_missing_separate && missing_ != kUnknown;
  if (is_missing_separate) counts.pop_back();

  double min_count = min_frequency.is_null() ? 0 : min_frequency.number();
  if (min_frequency.is_float()) min_count *= static_cast<double>(x.rows());
  size_t frequent_count =
      std::ranges::count_if(counts, [&](double count) { return count >= min_count; });
  if (!max_categories.is_null())
    frequent_count = std::min(frequent_count, max_categories.count() - 1);
  if (frequent_count == counts.size()) return;

  // Of equally frequent categories, the later is kept.
  std::vector<std::pair<double, int32_t>> order;
  order.reserve(counts.size());
  for (const double count : counts) order.emplace_back(count, order.size());
  std::sort(order.begin(), order.end());
  std::vector<int32_t> merged(counts.size(), kUnknown);
  rare_ = static_cast<int32_t>(frequent_count);
  for (size_t k = 0; k < counts.size() - frequent_count; ++k) merged[order[k].second] = rare_;
  int32_t next = 0;
  for (int32_t& code : merged) code = code == kUnknown ? next++ : code;

  for (int32_t& code : codes_) code = merged[code];
  size_ = rare_ + 1;
  if (missing_ != kUnknown) missing_ = is_missing_separate ? size_++ : merged[missing_];
}

int32_t Categories::find_string_code(std::string_view word) const {
  const auto found = std::lower_bound(strings_.begin(), strings_.end(), word);
  return found != strings_.end() && *found == word ? codes_[found - strings_.begin()] : kUnknown;
}

int32_t Categories::find_number_code(double number) const {
  const size_t count = count_at_most(numbers_, number);
  return count > 0 && numbers_[count - 1] == number ? codes_[count - 1] : kUnknown;
}

int32_t Categories::find_code(sdk::Value value) const {
  if (value.is_null()) return missing_;
  return value.is_number() && strings_.empty() ? find_number_code(value.number())
                                               : find_string_code(format_category(value));
}

std::vector<std::string> Categories::labels() const {
  // A data frame holds a column as integers only if all its values are integers and none is
  // missing.
  const bool as_integer = missing_ == kUnknown && std::ranges::all_of(numbers_, is_integer);
  std::vector<std::string> labels(size());
  for (size_t k = 0; k < codes_.size(); ++k) {
    labels[codes_[k]] = strings_.empty() ? format_number(numbers_[k], as_integer) : strings_[k];
  }
  if (missing_ != kUnknown) labels[missing_] = "nan";
  if (rare_ != kUnknown) labels[rare_] = "infrequent_sklearn";
  return labels;
}

std::string Categories::describe_first_unknown(const sdk::Matrix& x, size_t col) const {
  const CodeReader codes(*this, x, col);
  size_t first = 0;
  while (first < x.rows() && codes[first] != kUnknown) ++first;
  if (first == x.rows()) return "";
  const double element = x(first, col);
  std::string description = "a missing cell";
  if (!std::isnan(element)) {
    description =
        sdk::holds_strings(x.kind(col))
            ? '"' + std::string(sdk::view(x.levels(col)[static_cast<size_t>(element)])) + '"'
            : format_number(element, true);
  }
  return columns::describe_column(x, col) + " has " + description +
         ", which is not among the categories that were fitted";
}

bool Categories::is_valid() const {
  const auto in_range = [&](int32_t code) { return code >= 0 && code < size_; };
  return (strings_.empty() || numbers_.empty()) &&
         codes_.size() == strings_.size() + numbers_.size() && size_ >= 0 &&
         size() <= codes_.size() + 1 && std::ranges::all_of(codes_, in_range) &&
         (missing_ == kUnknown || in_range(missing_)) && (rare_ == kUnknown || in_range(rare_));
}

CodeReader::CodeReader(const Categories& categories, const sdk::Matrix& x, size_t col)
    : categories_(&categories),
      elements_(x.column(col).data()),
      level_count_(static_cast<double>(x.levels(col).size())) {
  if (!sdk::holds_strings(x.kind(col))) return;
  codes_by_level_.reserve(x.levels(col).size() + 1);
  for (const fw_string level : x.levels(col))
    codes_by_level_.push_back(categories.find_string_code(sdk::view(level)));
  codes_by_level_.push_back(categories.missing_);
}

std::vector<CodeReader> make_code_readers(std::span<const Categories> features,
                                          const sdk::Matrix& x) {
  std::vector<CodeReader> codes;
  codes.reserve(x.cols());
  for (size_t j = 0; j < x.cols(); ++j) codes.emplace_back(features[j], x, j);
  return codes;
}

std::vector<Categories> learn_categories(const sdk::Matrix& x, sdk::Value specified,
                                         const sdk::Context& context) {
  if (specified.is_list() && specified.size() != x.cols()) {
    throw sdk::Failure("categories has " + std::to_string(specified.size()) + " lists for " +
                       std::to_string(x.cols()) + " columns");
  }
  std::vector<Categories> features(x.cols());
  runtime::parallel_for_each(context, x.cols(), x.values().size(), [&](size_t j) {
    features[j] = Categories::learn(x, j, specified.is_list() ? specified.item(j) : specified);
  });
  return features;
}

void throw_if_unknown(std::span<const Categories> features, const sdk::Matrix& x) {
  for (size_t j = 0; j < x.cols(); ++j) {
    const std::string unknown = features[j].describe_first_unknown(x, j);
    if (unknown.empty()) continue;
    throw sdk::Failure(FW_BAD_DATA, unknown + ", and handle_unknown is \"error\"");
  }
}

void require_categories(std::span<const Categories> features, const sdk::Shape& input) {
  sdk::require_state(features.size() == input.cols() &&
                     std::ranges::all_of(features, &Categories::is_valid));
}

}  // namespace foldwise::preprocessing
