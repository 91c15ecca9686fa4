// A search space: dimensions, some of which apply only given the values of others.
#pragma once

#include <foldwise/ext/strategy.h>

#include <foldwise/sdk/search.hpp>
#include <functional>

#include "engine/problem/space/dimension.hpp"

namespace foldwise {

using sdk::Point;

struct Axis {
  std::string name;  // empty for the axis that chooses among alternative spaces
  std::string path;
  Dimension dimension;
  size_t alternative = 0;
  int32_t parent = -1;
  std::vector<uint8_t> enabled_by;
};

class Space {
 public:
  // From an object of dimensions, or a list of alternative such objects. Within each, axes are in
  // the order of their names, except that a conditional one follows its parent.
  Space(const Json& json, const std::string& path);
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] const fw_space* abi() const { return &abi_; }
  [[nodiscard]] size_t alternatives() const { return alternatives_; }
  [[nodiscard]] std::optional<size_t> index_of(std::string_view name, size_t alternative) const;
  // Marks an axis on which the fit for a proposed value also scores smaller values at little cost.
  void mark_shared(size_t axis);
  [[nodiscard]] bool shared(size_t axis) const { return dimensions_[axis].shared != 0; }
  // The number of points, which is infinite if a dimension is continuous.
  [[nodiscard]] double size() const;

  // Discrete coordinates move to the centres of their intervals, and inactive ones become NaN.
  [[nodiscard]] Point normalize(std::span<const double> point) const;
  // These take a normalised point. Equal parameters have equal digests.
  [[nodiscard]] Json params(const Point& point) const;
  [[nodiscard]] uint64_t digest(const Point& point) const;
  static uint64_t digest(const Json& params);

  // The point with exactly these parameters. Throws FW_BAD_SPEC, naming `path`, if there is none.
  [[nodiscard]] Point locate(const Json& params, const std::string& path) const;
  // The point of an alternative whose coordinates are choose(axis).
  [[nodiscard]] Point make_point(size_t alternative,
                                 const std::function<double(const Axis&)>& choose) const;

 private:
  void add_alternative(const Json& json, const std::string& path, size_t alternative);
  void add_axis(const Json& all, const std::string& name, const std::string& path,
                size_t alternative, size_t depth);
  [[nodiscard]] double count_points_below(int32_t parent, uint64_t level) const;

  std::vector<Axis> axes_;
  size_t alternatives_ = 1;
  std::vector<fw_dimension> dimensions_;
  std::vector<const fw_dimension*> dimension_list_;
  fw_space abi_{};
};

}  // namespace foldwise
