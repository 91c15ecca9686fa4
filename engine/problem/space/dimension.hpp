// One searched parameter: the map between coordinates in [0, 1] and its values.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/platform/json/fields.hpp"

namespace foldwise {

// A uniform coordinate gives the declared distribution, and ordered values rise with it.
class Dimension {
 public:
  // From a list or a distribution.
  Dimension(const Json& json, const std::string& path);

  // The number of distinct values; 0 if it is continuous.
  [[nodiscard]] uint64_t levels() const { return levels_; }
  [[nodiscard]] bool ordered() const { return ordered_; }
  [[nodiscard]] bool is_list() const { return shape_ == Shape::kList; }
  // Whether its values lie between two ends that the user chose.
  [[nodiscard]] bool bounded() const { return ordered_ && shape_ <= Shape::kRange; }

  [[nodiscard]] uint64_t level_at(double coordinate) const;
  [[nodiscard]] std::pair<double, double> level_interval(uint64_t level) const;
  [[nodiscard]] double centre(uint64_t level) const;
  // The centre of the interval of the coordinate's level, or the coordinate itself if continuous.
  [[nodiscard]] double snap(double coordinate) const;

  [[nodiscard]] Json value_at(double coordinate) const;
  // Equal for equal values, in any dimension.
  [[nodiscard]] uint64_t digest_at(double coordinate) const;

  // The coordinate of `value`, if the dimension contains it.
  [[nodiscard]] std::optional<double> find(const Json& value) const;
  // The coordinate of the value nearest to `value`, if a distance is defined.
  [[nodiscard]] std::optional<double> nearest(const Json& value) const;

 private:
  enum class Shape : uint8_t { kList, kRange, kNormal, kGeometric };

  void set_list(const Json& values, const std::string& path);
  void set_range(const Fields& fields, bool integer, bool log);
  void set_evenly_spaced(const Fields& fields, bool log);
  [[nodiscard]] double number_at(double coordinate) const;
  // For a range: from the unit interval to its scale, and back.
  [[nodiscard]] double from_unit_interval(double coordinate) const;
  [[nodiscard]] double to_unit_interval(double number) const;
  // The coordinate at which the interval of the level with this `rank` begins.
  [[nodiscard]] double interval_start(uint64_t rank) const;

  Shape shape_ = Shape::kList;
  uint64_t levels_ = 0;
  bool ordered_ = true;

  std::vector<Json> values_;
  std::vector<uint64_t> digests_;
  std::vector<uint64_t> level_of_rank_;
  std::vector<uint64_t> rank_of_level_;

  double low_ = 0;   // or the mean
  double high_ = 0;  // or the deviation, or the geometric p
  double step_ = 0;
  double scale_low_ = 0;  // the range, widened so that both end levels have full intervals
  double scale_high_ = 0;
  bool log_ = false;
  bool integer_ = false;
};

uint64_t compute_value_digest(const Json& value);

}  // namespace foldwise
