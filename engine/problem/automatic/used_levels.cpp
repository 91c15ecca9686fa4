#include "engine/problem/automatic/used_levels.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_set>

#include "engine/model/fitting/plugin_model.hpp"
#include "engine/problem/automatic/profile.hpp"

namespace foldwise {
namespace {

using LevelSet = std::unordered_set<std::string_view>;

// Erases each level that `state` contains as an archived string: a 64-bit length, then the bytes.
void erase_stored_levels(std::string_view state, size_t max_length, LevelSet& levels) {
  for (uint64_t length = 0; state.size() > sizeof(length); state.remove_prefix(1)) {
    std::memcpy(&length, state.data(), sizeof(length));
    if (length > 0 && length <= max_length) levels.erase(state.substr(sizeof(length), length));
  }
}

void erase_recurring_levels(const sdk::Matrix& x, LevelSet& levels) {
  for (size_t col = 0; col < x.cols(); ++col) {
    if (x.kind(col) != FW_KIND_CATEGORY) continue;
    const std::vector<size_t> row_counts = count_level_rows(x, col);
    for (size_t level = 0; level < row_counts.size(); ++level) {
      if (row_counts[level] > 1) levels.erase(sdk::view(x.levels(col)[level]));
    }
  }
}

}  // namespace

void remove_unused_levels(const Dataset& data, const Predictor& predictor, Inputs& inputs) {
  LevelSet unused;
  size_t max_length = 0;
  for (const Inputs::Named& column : data.signature.inputs.named) {
    for (const std::string& level : column.levels) {
      // A level such as "NA" records that this string is not a missing value in this column.
      if (!is_na_marker(level)) unused.insert(level);
      max_length = std::max(max_length, level.size());
    }
  }
  bool has_opaque_state = false;
  predictor.visit_components([&](const PluginModel& component) {
    if (unused.empty() || !component.descriptor().has_ability(Ability::kStrings)) return;
    has_opaque_state |= !component.descriptor().has_ability(Ability::kStoresLevels);
    erase_stored_levels(component.save().bytes(), max_length, unused);
  });
  if (has_opaque_state) erase_recurring_levels(data.x->view(), unused);
  for (Inputs::Named& column : inputs.named)
    std::erase_if(column.levels, [&](const std::string& level) { return unused.contains(level); });
}

}  // namespace foldwise
