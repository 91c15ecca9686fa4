// Read access to a component's parameters.
#pragma once

#include <foldwise/plugin.h>

#include <foldwise/sdk/failure.hpp>
#include <string>
#include <string_view>

namespace foldwise::sdk {

inline std::string_view view(fw_string text) {
  return {text.data, text.length};
}

inline fw_string lend(std::string_view text) {
  return {text.data(), text.size()};
}

// The host has checked each value against the manifest, so accessors do not check again.
class Value {
 public:
  explicit Value(const fw_value& value) : value_(&value) {}

  [[nodiscard]] bool is_null() const { return value_->type == FW_VALUE_NULL; }
  [[nodiscard]] bool is_bool() const { return value_->type == FW_VALUE_BOOL; }
  [[nodiscard]] bool is_int() const { return value_->type == FW_VALUE_INT; }
  [[nodiscard]] bool is_float() const { return value_->type == FW_VALUE_FLOAT; }
  [[nodiscard]] bool is_number() const { return is_int() || is_float(); }
  [[nodiscard]] bool is_string() const { return value_->type == FW_VALUE_STRING; }
  [[nodiscard]] bool is_list() const { return value_->type == FW_VALUE_LIST; }
  [[nodiscard]] bool is_object() const { return value_->type == FW_VALUE_OBJECT; }

  [[nodiscard]] bool flag() const { return value_->number != 0; }
  [[nodiscard]] double number() const { return value_->number; }
  [[nodiscard]] int64_t integer() const { return static_cast<int64_t>(value_->number); }
  // For an integer whose declared range excludes negatives.
  [[nodiscard]] size_t count() const { return static_cast<size_t>(value_->number); }
  [[nodiscard]] std::string_view text() const { return view(value_->text); }
  bool operator==(std::string_view word) const { return is_string() && text() == word; }

  // The items of a list or an object.
  [[nodiscard]] size_t size() const { return value_->count; }
  [[nodiscard]] Value item(size_t index) const { return Value(value_->items[index]); }
  [[nodiscard]] std::string_view key(size_t index) const { return view(value_->keys[index]); }

  // Looks through the keys, so read parameters once, outside loops.
  Value operator[](std::string_view name) const {
    for (size_t i = 0; i < size(); ++i) {
      if (key(i) == name) return item(i);
    }
    throw Failure(FW_BAD_PLUGIN, "the manifest declares no parameter \"" + std::string(name) + '"');
  }

 private:
  const fw_value* value_;
};

using Params = Value;

}  // namespace foldwise::sdk
