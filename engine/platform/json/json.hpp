// JSON, parsed strictly and printed safely. All JSON text passes through here.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "engine/platform/message/error.hpp"

namespace foldwise {

using Json = nlohmann::ordered_json;

// Rejects duplicate keys and input that exceeds the limits in docs/limits.md. `what` names the
// input in error messages.
Json parse_json(std::string_view text, std::string_view what, fw_status status = FW_BAD_SPEC);

// NaN and infinity print as null, and bytes that are not UTF-8 as U+FFFD.
std::string to_text(const Json& json, int indent = -1);

// Appends `number` as to_text formats it, without constructing a Json.
void append_number(std::string& text, double number);

// The value's JSON text, truncated for use in a message.
std::string format_excerpt(const Json& json);

// The member, or nullptr if there is none or `object` is not an object.
const Json* find_member(const Json& object, std::string_view key);

// "a.b" or "a[2]"; the root's path is empty.
std::string join_json_path(std::string_view parent, std::string_view key);
std::string join_json_path(std::string_view parent, size_t index);

}  // namespace foldwise
