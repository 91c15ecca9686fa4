// Reads a user's JSON object, checking the types of its members and rejecting unknown keys.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/platform/json/json.hpp"

namespace foldwise {

// The largest integer that a double holds exactly.
constexpr int64_t kMaxJsonInteger = int64_t{1} << 53;

[[noreturn]] void fail_expected(std::string_view path, std::string_view what, const Json& found);

bool as_bool(const Json& value, std::string_view path);
double as_number(const Json& value, std::string_view path);
double as_positive(const Json& value, std::string_view path);
int64_t as_integer(const Json& value, std::string_view path, int64_t min_value,
                   int64_t max_value = kMaxJsonInteger);
const std::string& as_string(const Json& value, std::string_view path);
// A list of strings, or one string.
std::vector<std::string> as_strings(const Json& value, std::string_view path);

// A null member counts as absent.
class Fields {
 public:
  // Throws FW_BAD_SPEC for any key that is not in `known_keys`.
  Fields(const Json& object, std::string path, const std::vector<std::string>& known_keys);

  [[nodiscard]] std::string path(std::string_view key) const { return join_json_path(path_, key); }
  [[nodiscard]] const Json* find(std::string_view key) const;
  [[nodiscard]] const Json& require(std::string_view key) const;

  [[nodiscard]] std::optional<bool> flag(std::string_view key) const;
  [[nodiscard]] std::optional<double> number(std::string_view key) const;
  [[nodiscard]] std::optional<double> positive(std::string_view key) const;
  [[nodiscard]] std::optional<int64_t> integer(std::string_view key, int64_t min_value,
                                               int64_t max_value = kMaxJsonInteger) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
  // The index in `choices` of the member's string.
  [[nodiscard]] std::optional<size_t> get_choice_index(
      std::string_view key, const std::vector<std::string>& choices) const;

 private:
  const Json& object_;
  std::string path_;
};

size_t as_choice_index(const Json& value, std::string_view path,
                       const std::vector<std::string>& choices);

}  // namespace foldwise
