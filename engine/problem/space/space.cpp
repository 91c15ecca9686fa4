#include "engine/problem/space/space.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/random.hpp>
#include <foldwise/sdk/value.hpp>

#include "engine/platform/json/digest.hpp"

namespace foldwise {
namespace {

constexpr size_t kMaxAxes = 10'000;
constexpr uint64_t kMaxParentLevels = 10'000;
constexpr size_t kMaxConditionDepth = 32;

// Summed over the parameters, so that their order does not matter.
uint64_t compute_entry_digest(std::string_view name, uint64_t value) {
  return sdk::derive_seed(Digest().with_bytes(name).low, value);
}

const Dimension& get_dimension(const fw_space* space, size_t index) {
  return static_cast<const Space*>(space->host)->axes()[index].dimension;
}

}  // namespace

Space::Space(const Json& json, const std::string& path) {
  if (!json.is_array()) {
    add_alternative(json, path, 0);
  } else if (json.empty() || json.size() > kMaxAxes) {
    fail_expected(path, fmt::format("1 to {} alternatives", kMaxAxes), json);
  } else {
    alternatives_ = json.size();
    if (alternatives_ > 1) {
      Json names = Json::array();
      for (size_t i = 0; i < alternatives_; ++i) names.push_back(std::to_string(i));
      axes_.push_back({"", path, Dimension(names, path)});
    }
    for (size_t i = 0; i < alternatives_; ++i) add_alternative(json[i], join_json_path(path, i), i);
  }
  for (const Axis& axis : axes_) {
    dimensions_.push_back({sizeof(fw_dimension), sdk::lend(axis.name), axis.dimension.levels(),
                           axis.dimension.ordered() ? 1 : 0, 0, axis.parent,
                           axis.enabled_by.data()});
  }
  for (const fw_dimension& dimension : dimensions_) dimension_list_.push_back(&dimension);
  abi_ = {sizeof(fw_space),
          this,
          axes_.size(),
          dimension_list_.data(),
          [](const fw_space* space, size_t index, double coordinate) {
            return get_dimension(space, index).level_at(coordinate);
          },
          [](const fw_space* space, size_t index, uint64_t level, double* low, double* high) {
            std::tie(*low, *high) = get_dimension(space, index).level_interval(level);
          }};
}

void Space::add_alternative(const Json& json, const std::string& path, size_t alternative) {
  if (!json.is_object()) fail_expected(path, "an object of parameters", json);
  if (axes_.size() + json.size() > kMaxAxes) {
    fail(FW_BAD_SPEC, "{}: a space has at most {} dimensions", path, kMaxAxes);
  }
  std::vector<std::string> names;
  for (const auto& entry : json.get_ref<const Json::object_t&>()) names.push_back(entry.first);
  std::sort(names.begin(), names.end());
  for (const std::string& name : names) add_axis(json, name, path, alternative, 0);
}

void Space::add_axis(const Json& all, const std::string& name, const std::string& path,
                     size_t alternative, size_t depth) {
  if (name.empty()) fail(FW_BAD_SPEC, "{}: a parameter's name is empty", path);
  if (index_of(name, alternative)) return;
  const Json& json = all[name];
  const std::string axis_path = join_json_path(path, name);
  Axis axis{name, axis_path, Dimension(json, axis_path), alternative};
  if (const Json* when = find_member(json, "when")) {
    const std::string at = join_json_path(axis_path, "when");
    if (!when->is_object() || when->size() != 1 || !when->front().is_array() ||
        !all.contains(when->begin().key()) || depth == kMaxConditionDepth) {
      fail_expected(at, "{\"another parameter of this space\": [values]}, without a cycle", *when);
    }
    add_axis(all, when->begin().key(), path, alternative, depth + 1);
    axis.parent = static_cast<int32_t>(*index_of(when->begin().key(), alternative));
    const Dimension& parent = axes_[axis.parent].dimension;
    if (parent.levels() == 0 || parent.levels() > kMaxParentLevels) {
      fail(FW_BAD_SPEC, "{}: a condition needs a parameter with at most {} values", at,
           kMaxParentLevels);
    }
    axis.enabled_by.resize(parent.levels());
    for (const Json& value : when->front()) {
      const std::optional<double> coordinate = parent.find(value);
      if (!coordinate) fail_expected(at, "values that " + when->begin().key() + " takes", value);
      axis.enabled_by[parent.level_at(*coordinate)] = 1;
    }
  } else if (alternatives_ > 1) {
    axis.parent = 0;
    axis.enabled_by.resize(alternatives_);
    axis.enabled_by[alternative] = 1;
  }
  axes_.push_back(std::move(axis));
}

std::optional<size_t> Space::index_of(std::string_view name, size_t alternative) const {
  for (size_t i = axes_.size(); i-- > 0;) {
    if (axes_[i].alternative < alternative) break;
    if (axes_[i].alternative == alternative && axes_[i].name == name) return i;
  }
  return std::nullopt;
}

void Space::mark_shared(size_t axis) {
  dimensions_[axis].shared = 1;
}

double Space::count_points_below(int32_t parent, uint64_t level) const {
  double product = 1;
  for (int32_t i = parent + 1; i < std::ssize(axes_); ++i) {
    const Axis& axis = axes_[i];
    if (axis.parent != parent || (parent >= 0 && axis.enabled_by[level] == 0)) continue;
    const uint64_t levels = axis.dimension.levels();
    double count = levels == 0 ? HUGE_VAL : static_cast<double>(levels);
    if (std::any_of(axes_.begin() + i, axes_.end(),
                    [&](const Axis& other) { return other.parent == i; })) {
      count = 0;
      for (uint64_t axis_level = 0; axis_level < levels; ++axis_level)
        count += count_points_below(i, axis_level);
    }
    product *= count;
  }
  return product;
}

double Space::size() const {
  return count_points_below(-1, 0);
}

Point Space::normalize(std::span<const double> point) const {
  Point normalized(axes_.size());
  for (size_t i = 0; i < axes_.size(); ++i) {
    const Axis& axis = axes_[i];
    const bool active =
        axis.parent < 0 ||
        (!std::isnan(normalized[axis.parent]) &&
         axis.enabled_by[axes_[axis.parent].dimension.level_at(normalized[axis.parent])] != 0);
    normalized[i] = active ? axis.dimension.snap(point[i]) : std::nan("");
  }
  return normalized;
}

Json Space::params(const Point& point) const {
  Json params = Json::object();
  // Growing would copy the members, whose keys cannot be moved.
  params.get_ref<Json::object_t&>().reserve(
      std::count_if(point.begin(), point.end(), [](double at) { return !std::isnan(at); }));
  for (size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].name.empty() || std::isnan(point[i])) continue;
    params[axes_[i].name] = axes_[i].dimension.value_at(point[i]);
  }
  return params;
}

uint64_t Space::digest(const Point& point) const {
  uint64_t sum = 0;
  for (size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].name.empty() || std::isnan(point[i])) continue;
    sum += compute_entry_digest(axes_[i].name, axes_[i].dimension.digest_at(point[i]));
  }
  return sum;
}

uint64_t Space::digest(const Json& params) {
  uint64_t sum = 0;
  for (const auto& [name, value] : params.get_ref<const Json::object_t&>()) {
    sum += compute_entry_digest(name, compute_value_digest(value));
  }
  return sum;
}

Point Space::make_point(size_t alternative,
                        const std::function<double(const Axis&)>& choose) const {
  Point point(axes_.size());
  for (size_t i = 0; i < axes_.size(); ++i) {
    const Axis& axis = axes_[i];
    if (axis.name.empty()) {
      point[i] = axis.dimension.centre(alternative);
    } else if (axis.alternative == alternative) {
      point[i] = choose(axis);
    }
  }
  return normalize(point);
}

Point Space::locate(const Json& params, const std::string& path) const {
  if (!params.is_object()) fail_expected(path, "an object of parameters", params);
  for (size_t alternative = 0; alternative < alternatives_; ++alternative) {
    size_t found = 0;
    Point point = make_point(alternative, [&](const Axis& axis) {
      const Json* value = find_member(params, axis.name);
      const auto coordinate = value != nullptr ? axis.dimension.find(*value) : std::nullopt;
      found += coordinate ? 1 : 0;
      return coordinate.value_or(0);
    });
    const Json point_params = this->params(point);
    const auto is_specified = [&](const auto& entry) { return params.contains(entry.first); };
    const auto& entries = point_params.get_ref<const Json::object_t&>();
    if (found == params.size() && point_params.size() == found &&
        std::all_of(entries.begin(), entries.end(), is_specified)) {
      return point;
    }
  }
  fail(FW_BAD_SPEC, "{}: {} is not in the space; give each parameter a value that the space allows",
       path, format_excerpt(params));
}

}  // namespace foldwise
