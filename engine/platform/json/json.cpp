#include "engine/platform/json/json.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>
#include <vector>

namespace foldwise {
namespace {

constexpr size_t kMaxJsonBytes = size_t{256} << 20;
constexpr size_t kMaxJsonDepth = 64;
constexpr size_t kMaxJsonKeys = 20'000;
constexpr size_t kMaxExcerptLength = 60;

// A SAX pass that builds no document, so that rejecting an input is cheap.
class JsonValidator : public nlohmann::json_sax<Json> {
 public:
  JsonValidator(std::string_view what, fw_status status) : what_(what), status_(status) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(int64_t /*value*/) override { return true; }
  bool number_unsigned(uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(size_t /*count*/) override { return open(); }
  bool start_array(size_t /*count*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    if (!keys_.back().insert(name).second) {
      fail(status_, "{} has the key {} twice in one object", what_, format_excerpt(name));
    }
    if (keys_.back().size() > kMaxJsonKeys) {
      fail(status_, "{} has an object with more than {} keys", what_, kMaxJsonKeys);
    }
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::detail::exception& error) override {
    const std::string_view message = error.what();
    fail(status_, "{} is not valid JSON: {}", what_, message.substr(message.find("] ") + 2, 300));
  }

 private:
  bool open() {
    if (keys_.size() == kMaxJsonDepth) {
      fail(status_, "{} is nested more than {} levels deep", what_, kMaxJsonDepth);
    }
    keys_.emplace_back();
    return true;
  }

  bool close() {
    keys_.pop_back();
    return true;
  }

  std::string_view what_;
  fw_status status_;
  std::vector<std::set<std::string>> keys_;
};

}  // namespace

Json parse_json(std::string_view text, std::string_view what, fw_status status) {
  if (text.size() > kMaxJsonBytes) {
    fail(status, "{} is larger than {} MB", what, kMaxJsonBytes >> 20);
  }
  JsonValidator validator(what, status);
  Json::sax_parse(text, &validator);
  return Json::parse(text);
}

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void append_number(std::string& text, double number) {
  if (!std::isfinite(number)) {
    text += "null";
    return;
  }
  std::array<char, 32> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
  text.append(digits.data(), end - digits.data());
  if (std::none_of(digits.data(), end, [](char c) { return c == '.' || c == 'e'; })) text += ".0";
}

std::string format_excerpt(const Json& json) {
  std::string text = to_text(json);
  if (text.size() <= kMaxExcerptLength) return text;
  size_t end = kMaxExcerptLength;
  while ((text[end] & 0xc0) == 0x80) --end;  // not inside a UTF-8 character
  return text.substr(0, end) + "...";
}

const Json* find_member(const Json& object, std::string_view key) {
  if (!object.is_object()) return nullptr;
  for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
    if (name == key) return &value;
  }
  return nullptr;
}

std::string join_json_path(std::string_view parent, std::string_view key) {
  return parent.empty() ? std::string(key) : fmt::format("{}.{}", parent, key);
}

std::string join_json_path(std::string_view parent, size_t index) {
  return fmt::format("{}[{}]", parent, index);
}

}  // namespace foldwise
