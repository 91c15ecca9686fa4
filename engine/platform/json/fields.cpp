#include "engine/platform/json/fields.hpp"

#include <algorithm>

#include "engine/platform/message/suggest.hpp"

namespace foldwise {

void fail_expected(std::string_view path, std::string_view what, const Json& found) {
  fail(FW_BAD_SPEC, "{}{}expected {}, not {}", path, path.empty() ? "" : ": ", what,
       format_excerpt(found));
}

bool as_bool(const Json& value, std::string_view path) {
  if (!value.is_boolean()) fail_expected(path, "true or false", value);
  return value.get<bool>();
}

double as_number(const Json& value, std::string_view path) {
  if (!value.is_number()) fail_expected(path, "a number", value);
  return value.get<double>();
}

double as_positive(const Json& value, std::string_view path) {
  if (as_number(value, path) <= 0) fail_expected(path, "a number above 0", value);
  return value.get<double>();
}

int64_t as_integer(const Json& value, std::string_view path, int64_t min_value, int64_t max_value) {
  if (!value.is_number_integer()) fail_expected(path, "a whole number", value);
  const auto number = value.get<double>();
  if (number < static_cast<double>(min_value))
    fail_expected(path, fmt::format("{} or more", min_value), value);
  if (number > static_cast<double>(max_value))
    fail_expected(path, fmt::format("{} or less", max_value), value);
  return value.get<int64_t>();
}

const std::string& as_string(const Json& value, std::string_view path) {
  if (!value.is_string()) fail_expected(path, "a string", value);
  return value.get_ref<const std::string&>();
}

std::vector<std::string> as_strings(const Json& value, std::string_view path) {
  if (!value.is_array()) return {as_string(value, path)};
  std::vector<std::string> texts;
  for (const Json& item : value)
    texts.push_back(as_string(item, join_json_path(path, texts.size())));
  return texts;
}

size_t as_choice_index(const Json& value, std::string_view path,
                       const std::vector<std::string>& choices) {
  const std::string& choice = as_string(value, path);
  const auto found = std::find(choices.begin(), choices.end(), choice);
  if (found == choices.end()) {
    fail(FW_BAD_SPEC, "{}: {} is unknown{}", path, format_excerpt(value),
         suggest_name(choice, choices));
  }
  return found - choices.begin();
}

Fields::Fields(const Json& object, std::string path, const std::vector<std::string>& known_keys)
    : object_(object), path_(std::move(path)) {
  if (!object.is_object()) fail_expected(path_, "an object", object);
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    if (std::find(known_keys.begin(), known_keys.end(), key) == known_keys.end()) {
      fail(FW_BAD_SPEC, "{}: unknown key{}", this->path(key), suggest_name(key, known_keys));
    }
  }
}

const Json* Fields::find(std::string_view key) const {
  const Json* value = find_member(object_, key);
  return value == nullptr || value->is_null() ? nullptr : value;
}

const Json& Fields::require(std::string_view key) const {
  const Json* value = find(key);
  if (value == nullptr) fail(FW_BAD_SPEC, "{} is required", path(key));
  return *value;
}

std::optional<bool> Fields::flag(std::string_view key) const {
  if (const Json* value = find(key)) return as_bool(*value, path(key));
  return std::nullopt;
}

std::optional<double> Fields::number(std::string_view key) const {
  if (const Json* value = find(key)) return as_number(*value, path(key));
  return std::nullopt;
}

std::optional<double> Fields::positive(std::string_view key) const {
  if (const Json* value = find(key)) return as_positive(*value, path(key));
  return std::nullopt;
}

std::optional<int64_t> Fields::integer(std::string_view key, int64_t min_value,
                                       int64_t max_value) const {
  if (const Json* value = find(key)) return as_integer(*value, path(key), min_value, max_value);
  return std::nullopt;
}

std::optional<std::string> Fields::text(std::string_view key) const {
  if (const Json* value = find(key)) return as_string(*value, path(key));
  return std::nullopt;
}

std::vector<std::string> Fields::texts(std::string_view key) const {
  if (const Json* value = find(key)) return as_strings(*value, path(key));
  return {};
}

std::optional<size_t> Fields::get_choice_index(std::string_view key,
                                               const std::vector<std::string>& choices) const {
  if (const Json* value = find(key)) return as_choice_index(*value, path(key), choices);
  return std::nullopt;
}

}  // namespace foldwise
