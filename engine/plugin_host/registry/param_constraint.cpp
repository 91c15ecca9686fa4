#include "engine/plugin_host/registry/param_constraint.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/number.hpp>

namespace foldwise {
namespace {

Interval parse_interval(const Json& json, const std::string& path) {
  Interval interval{.text = as_string(json, path)};
  std::string text = interval.text;
  std::erase(text, ' ');
  const size_t comma = text.find(',');
  const auto parse_bound = [&](size_t begin, size_t end, double& value) {
    const auto number = sdk::number_in(std::string_view(text).substr(begin, end - begin));
    value = number.value_or(0);
    return number.has_value();
  };
  if (comma == std::string::npos || (text.front() != '[' && text.front() != '(') ||
      (text.back() != ']' && text.back() != ')') || !parse_bound(1, comma, interval.low) ||
      !parse_bound(comma + 1, text.size() - 1, interval.high)) {
    fail_expected(path, "an interval such as \"(0, 1]\"", json);
  }
  interval.includes_low = text.front() == '[';
  interval.includes_high = text.back() == ']';
  return interval;
}

std::string describe_range(std::string_view noun, const Interval& interval) {
  return interval.text.empty() ? std::string(noun) : fmt::format("{} in {}", noun, interval.text);
}

std::string describe_length(size_t min_items, size_t max_items) {
  if (min_items == max_items) return fmt::format(" of {}", max_items);
  if (max_items == std::numeric_limits<size_t>::max()) return "";
  return min_items == 0 ? fmt::format(" of at most {} items", max_items)
                        : fmt::format(" of {} to {} items", min_items, max_items);
}

}  // namespace

const std::vector<std::string>& ParamConstraint::keys() {
  static const std::vector<std::string> all{"type",      "choices", "range",
                                            "int_range", "items",   "length"};
  return all;
}

ParamConstraint::ParamConstraint(const Fields& entry) : choices_(entry.texts("choices")) {
  for (const std::string& type : entry.texts("type")) {
    types_ |= 1U << as_choice_index(type, entry.path("type"),
                                    {"null", "bool", "int", "float", "string", "list", "object"});
  }
  if (const Json* range = entry.find("range")) {
    int_range_ = range_ = parse_interval(*range, entry.path("range"));
  }
  if (const Json* range = entry.find("int_range")) {
    int_range_ = parse_interval(*range, entry.path("int_range"));
  }
  if (const Json* items = entry.find("items")) {
    items_ = std::make_shared<ParamConstraint>(Fields(*items, entry.path("items"), keys()));
  }
  if (const Json* length = entry.find("length")) {
    const std::string path = entry.path("length");
    if (!length->is_array() || length->size() != 2) fail_expected(path, "[least, most]", *length);
    min_items_ = as_integer(length->front(), path, 0);
    max_items_ = as_integer(length->back(), path, 0);
  }
}

bool ParamConstraint::is_infinity(const Json& value) const {
  return allows_type(kFloat) && range_.includes_high && std::isinf(range_.high) &&
         value.is_string() && value.get_ref<const std::string&>() == "inf";
}

bool ParamConstraint::accepts(const Json& value) const {
  if (value.is_null()) return allows_type(kNull);
  if (value.is_boolean()) return allows_type(kBool);
  if (value.is_number_float()) return allows_type(kFloat) && range_.contains(value.get<double>());
  if (value.is_number()) {
    const auto number = value.get<double>();
    if (allows_type(kInt))
      return std::abs(number) <= kMaxJsonInteger && int_range_.contains(number);
    return allows_type(kFloat) && range_.contains(number);
  }
  if (value.is_string()) {
    // With choices, the type "string" means those strings.
    const auto& word = value.get_ref<const std::string&>();
    return is_infinity(value) || (allows_type(kString) && choices_.empty()) ||
           std::find(choices_.begin(), choices_.end(), word) != choices_.end();
  }
  return allows_type(value.is_array() ? kList : kObject) && value.size() >= min_items_ &&
         value.size() <= max_items_ &&
         (!items_ || std::all_of(value.begin(), value.end(),
                                 [&](const Json& item) { return items_->accepts(item); }));
}

std::string ParamConstraint::describe() const {
  std::vector<std::string> alternatives;
  if (allows_type(kInt)) alternatives.push_back(describe_range("an integer", int_range_));
  if (allows_type(kFloat))
    alternatives.push_back(describe_range(allows_type(kInt) ? "a decimal" : "a number", range_));
  if (allows_type(kBool)) alternatives.insert(alternatives.end(), {"true", "false"});
  if (allows_type(kString) && choices_.empty()) alternatives.emplace_back("a string");
  for (const std::string& choice : choices_) alternatives.push_back('"' + choice + '"');
  const std::string count = describe_length(min_items_, max_items_);
  const std::string each = items_ ? " (each " + items_->describe() + ")" : "";
  if (allows_type(kList)) alternatives.push_back("a list" + count + each);
  if (allows_type(kObject)) alternatives.push_back("an object" + count + each);
  if (allows_type(kNull)) alternatives.emplace_back("null");
  std::string text;
  for (size_t i = 0; i < alternatives.size(); ++i) {
    text += (i == 0 ? "" : i + 1 == alternatives.size() ? " or " : ", ") + alternatives[i];
  }
  return text;
}

}  // namespace foldwise
