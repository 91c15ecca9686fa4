// The "columns" of a ColumnTransformer's branch.
#pragma once

#include <string>
#include <vector>

#include "engine/data/matrix/frame.hpp"
#include "engine/platform/json/digest.hpp"
#include "engine/platform/json/fields.hpp"

namespace foldwise {

// A name, a list of names or of positions, or {"kinds": ["number", ...], "order": "name"}.
class Selector {
 public:
  Selector(Json json, std::string path);

  [[nodiscard]] const Json& json() const { return json_; }
  [[nodiscard]] Digest key() const { return key_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  // Whether it selects by name alone.
  [[nodiscard]] bool by_name() const { return positions_.empty() && kinds_.empty(); }

  // Throws FW_BAD_SPEC for a name that is not among `available`.
  [[nodiscard]] std::vector<uint32_t> find_names(std::span<const std::string> available) const;
  [[nodiscard]] std::vector<uint32_t> select(const Schema& schema) const;

 private:
  Json json_;
  std::string path_;
  Digest key_;
  std::vector<std::string> names_;
  std::vector<int64_t> positions_;
  std::vector<fw_kind> kinds_;
  bool sorts_by_name_ = false;
};

// "number", "category", "text" or "date".
fw_kind as_kind(const Json& value, std::string_view path);

}  // namespace foldwise
