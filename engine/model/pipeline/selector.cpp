#include "engine/model/pipeline/selector.hpp"

#include <algorithm>
#include <unordered_map>

#include "engine/data/table/table.hpp"
#include "engine/platform/message/suggest.hpp"

namespace foldwise {

fw_kind as_kind(const Json& value, std::string_view path) {
  return static_cast<fw_kind>(as_choice_index(value, path, {"number", "category", "text", "date"}));
}

Selector::Selector(Json json, std::string path)
    : json_(std::move(json)), path_(std::move(path)), key_(Digest().with_json(json_)) {
  if (json_.is_object()) {
    const Fields fields(json_, path_, {"kinds", "order"});
    sorts_by_name_ = fields.get_choice_index("order", {"table", "name"}) == 1;
    for (const std::string& kind : as_strings(fields.require("kinds"), fields.path("kinds"))) {
      kinds_.push_back(as_kind(kind, fields.path("kinds")));
    }
  } else if (json_.is_array() && !json_.empty() && json_.front().is_number()) {
    for (const Json& item : json_) {
      positions_.push_back(
          as_integer(item, join_json_path(path_, positions_.size()), -kMaxJsonInteger));
    }
  } else {
    names_ = as_strings(json_, path_);
  }
}

std::vector<uint32_t> Selector::find_names(std::span<const std::string> available) const {
  std::unordered_map<std::string_view, size_t> index_by_name;
  for (size_t col = 0; col < available.size(); ++col) index_by_name.emplace(available[col], col);
  std::vector<uint32_t> cols;
  for (const std::string& name : names_) {
    const auto match = index_by_name.find(name);
    const std::optional<size_t> col =
        match != index_by_name.end() ? match->second : find_name(available, name);
    if (!col) {
      fail(FW_BAD_SPEC, "{}: there is no feature column \"{}\"{}", path_, name,
           suggest_name(name, available));
    }
    cols.push_back(static_cast<uint32_t>(*col));
  }
  return cols;
}

std::vector<uint32_t> Selector::select(const Schema& schema) const {
  if (by_name()) return find_names(schema.names());
  std::vector<uint32_t> cols;
  const auto width = static_cast<int64_t>(schema.cols());
  for (const int64_t position : positions_) {
    if (position >= width || position < -width) {
      fail(FW_BAD_SPEC, "{}: there is no column {} among {}", path_, position, width);
    }
    cols.push_back(static_cast<uint32_t>((position + width) % width));
  }
  for (uint32_t col = 0; col < width; ++col) {
    if (std::find(kinds_.begin(), kinds_.end(), schema.kind(col)) != kinds_.end())
      cols.push_back(col);
  }
  if (sorts_by_name_) std::ranges::sort(cols, {}, [&](uint32_t col) { return schema.name(col); });
  return cols;
}

}  // namespace foldwise
