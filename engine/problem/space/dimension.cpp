#include "engine/problem/space/dimension.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "engine/platform/json/digest.hpp"
#include "engine/problem/space/normal.hpp"

namespace foldwise {
namespace {

constexpr int64_t kMaxListSize = 1'000'000;

// Rounds to 15 digits of `magnitude`, so that three steps of 0.1 give 0.3 and not a neighbour.
double round_to_precision(double value, double magnitude) {
  const int digits = 15 - static_cast<int>(std::ceil(std::log10(magnitude)) -
                                           std::ceil(std::log10(std::abs(value) + 1e-300)));
  if (digits < 1) return 0;
  const std::string text = fmt::format("{:.{}g}", value, std::min(digits, 15));
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

// Strategies often try coordinates 0 and 1, so the tails are truncated at 3.5 standard deviations.
double normal_quantile(double probability) {
  double low = -3.5;
  double high = 3.5;
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = (low + high) / 2;
    (normal_cdf(middle) < probability ? low : high) = middle;
  }
  return high;
}

uint64_t clamp_level(double level, uint64_t levels) {
  return level > 0 ? static_cast<uint64_t>(std::min(level, static_cast<double>(levels - 1))) : 0;
}

}  // namespace

uint64_t compute_value_digest(const Json& value) {
  return Digest().with_json(value).low;
}

Dimension::Dimension(const Json& json, const std::string& path) {
  if (json.is_array()) {
    set_list(json, path);
    return;
  }
  const Json* name = find_member(json, "distribution");
  if (name == nullptr) fail_expected(path, "a list of values or {\"distribution\": ...}", json);
  as_choice_index(
      *name, join_json_path(path, "distribution"),
      {"uniform", "loguniform", "int", "normal", "geom", "linspace", "logspace", "choice"});
  const auto make_fields = [&](std::vector<std::string> keys) {
    keys.insert(keys.end(), {"distribution", "when"});
    return Fields(json, path, keys);
  };
  if (*name == "choice") {
    set_list(make_fields({"values"}).require("values"), join_json_path(path, "values"));
  } else if (*name == "linspace") {
    set_evenly_spaced(make_fields({"start", "stop", "low", "high", "num", "endpoint"}), false);
  } else if (*name == "logspace") {
    set_evenly_spaced(make_fields({"start", "stop", "low", "high", "num", "endpoint", "base"}),
                      true);
  } else if (*name == "normal") {
    const Fields fields = make_fields({"mean", "std"});
    shape_ = Shape::kNormal;
    low_ = as_number(fields.require("mean"), fields.path("mean"));
    high_ = as_positive(fields.require("std"), fields.path("std"));
  } else if (*name == "geom") {
    const Fields fields = make_fields({"p"});
    shape_ = Shape::kGeometric;
    integer_ = true;
    high_ = as_number(fields.require("p"), fields.path("p"));
    if (high_ < 1e-9 || high_ > 1) fail_expected(fields.path("p"), "a number in (0, 1]", high_);
    // The tail with probability below 1e-9 is merged into the last value.
    levels_ = static_cast<uint64_t>(std::max(1.0, std::ceil(std::log(1e-9) / std::log1p(-high_))));
  } else {
    const Fields fields = make_fields({"low", "high", "step", "log"});
    set_range(fields, *name == "int", fields.flag("log").value_or(*name == "loguniform"));
  }
}

void Dimension::set_list(const Json& values, const std::string& path) {
  if (!values.is_array() || values.empty() || values.size() > kMaxListSize) {
    fail_expected(path, fmt::format("a list of 1 to {} values", kMaxListSize), values);
  }
  std::unordered_set<uint64_t> seen;
  for (const Json& value : values) {
    const uint64_t digest = compute_value_digest(value);
    if (!seen.insert(digest).second) continue;
    values_.push_back(value);
    digests_.push_back(digest);
    ordered_ = ordered_ && value.is_number();
  }
  levels_ = values_.size();
  level_of_rank_.resize(levels_);
  rank_of_level_.resize(levels_);
  std::iota(level_of_rank_.begin(), level_of_rank_.end(), 0);
  if (ordered_) {
    std::stable_sort(level_of_rank_.begin(), level_of_rank_.end(), [&](uint64_t a, uint64_t b) {
      return values_[a].get<double>() < values_[b].get<double>();
    });
  }
  for (uint64_t rank = 0; rank < levels_; ++rank) rank_of_level_[level_of_rank_[rank]] = rank;
}

void Dimension::set_range(const Fields& fields, bool integer, bool log) {
  shape_ = Shape::kRange;
  integer_ = integer;
  log_ = log;
  const auto end = [&](const char* key) {
    const Json& value = fields.require(key);
    if (log && as_number(value, fields.path(key)) <= 0) {
      fail_expected(fields.path(key), "a number above 0, since the scale is logarithmic", value);
    }
    return integer ? static_cast<double>(as_integer(value, fields.path(key), -kMaxJsonInteger))
                   : as_number(value, fields.path(key));
  };
  scale_low_ = low_ = end("low");
  scale_high_ = high_ = end("high");
  if (high_ < low_ || !std::isfinite(high_ - low_)) {
    fail_expected(fields.path("high"), fmt::format("at least \"low\", which is {}", low_), high_);
  }
  step_ = integer ? static_cast<double>(fields.integer("step", 1).value_or(1))
                  : fields.positive("step").value_or(low_ == high_ ? 1 : 0);
  if (step_ == 0) return;
  const double steps = std::floor((high_ - low_) / step_ + 1e-9);
  if (steps > 1e15)
    fail_expected(fields.path("step"), "a step that gives at most 1e15 values", step_);
  levels_ = static_cast<uint64_t>(steps) + 1;
  scale_low_ = log && low_ <= step_ / 2 ? low_ : low_ - step_ / 2;
  scale_high_ = scale_low_ + static_cast<double>(levels_) * step_;
}

void Dimension::set_evenly_spaced(const Fields& fields, bool log) {
  const auto end = [&](const char* key, const char* synonym) {
    const char* used = fields.find(synonym) != nullptr ? synonym : key;
    return as_number(fields.require(used), fields.path(used));
  };
  const double start = end("start", "low");
  const double stop = end("stop", "high");
  const int64_t count = fields.integer("num", 1, kMaxListSize).value_or(50);
  const int64_t gaps =
      std::max<int64_t>(1, count - (fields.flag("endpoint").value_or(true) ? 1 : 0));
  const double base = fields.positive("base").value_or(10);
  Json values = Json::array();
  for (int64_t i = 0; i < count; ++i) {
    double value = start + static_cast<double>(i) * ((stop - start) / static_cast<double>(gaps));
    if (log) value = std::pow(base, value);
    if (!std::isfinite(value))
      fail_expected(fields.path("stop"), "an end that gives finite values", stop);
    values.push_back(round_to_precision(
        value, 1e-300 + (log ? value : std::max(std::abs(start), std::abs(stop)))));
  }
  set_list(values, fields.path("num"));
}

double Dimension::from_unit_interval(double coordinate) const {
  return log_ ? std::exp(std::lerp(std::log(scale_low_), std::log(scale_high_), coordinate))
              : std::lerp(scale_low_, scale_high_, coordinate);
}

double Dimension::to_unit_interval(double number) const {
  number = std::clamp(number, scale_low_, scale_high_);
  return log_ ? (std::log(number) - std::log(scale_low_)) /
                    (std::log(scale_high_) - std::log(scale_low_))
              : (number - scale_low_) / (scale_high_ - scale_low_);
}

double Dimension::interval_start(uint64_t rank) const {
  const auto position = static_cast<double>(rank);
  if (rank == 0 || rank >= levels_) return rank == 0 ? 0 : 1;
  if (shape_ == Shape::kGeometric) return -std::expm1(position * std::log1p(-high_));
  return log_ ? to_unit_interval(scale_low_ + position * step_)
              : position / static_cast<double>(levels_);
}

uint64_t Dimension::level_at(double coordinate) const {
  if (levels_ == 0) return 0;
  if (shape_ == Shape::kGeometric) {
    return clamp_level(std::log1p(-std::min(coordinate, 1.0)) / std::log1p(-high_), levels_);
  }
  const uint64_t rank = clamp_level(log_ ? (from_unit_interval(coordinate) - scale_low_) / step_
                                         : coordinate * static_cast<double>(levels_),
                                    levels_);
  return is_list() ? level_of_rank_[rank] : rank;
}

std::pair<double, double> Dimension::level_interval(uint64_t level) const {
  const uint64_t rank = is_list() ? rank_of_level_[std::min(level, levels_ - 1)] : level;
  return {interval_start(rank), interval_start(rank + 1)};
}

double Dimension::centre(uint64_t level) const {
  const auto [low, high] = level_interval(level);
  return (low + high) / 2;
}

double Dimension::snap(double coordinate) const {
  if (levels_ > 0) return centre(level_at(coordinate));
  return coordinate > 0 ? std::min(coordinate, 1.0) : 0;
}

double Dimension::number_at(double coordinate) const {
  if (shape_ == Shape::kNormal) return low_ + high_ * normal_quantile(snap(coordinate));
  if (levels_ == 0) {
    return coordinate >= 1  ? high_
           : coordinate > 0 ? std::clamp(from_unit_interval(coordinate), low_, high_)
                            : low_;
  }
  const auto level = static_cast<double>(level_at(coordinate));
  if (shape_ == Shape::kGeometric) return level + 1;
  const double number = low_ + level * step_;
  return integer_ || level == 0
             ? number
             : round_to_precision(number, std::max(std::abs(low_), std::abs(high_)));
}

Json Dimension::value_at(double coordinate) const {
  if (is_list()) return values_[level_at(coordinate)];
  const double number = number_at(coordinate);
  return integer_ ? Json(static_cast<int64_t>(number)) : Json(number);
}

uint64_t Dimension::digest_at(double coordinate) const {
  return is_list() ? digests_[level_at(coordinate)] : compute_value_digest(value_at(coordinate));
}

std::optional<double> Dimension::nearest(const Json& value) const {
  if (is_list()) {
    auto best = std::find(values_.begin(), values_.end(), value);
    const auto exact = std::find(digests_.begin(), digests_.end(), compute_value_digest(value));
    if (exact != digests_.end()) best = values_.begin() + (exact - digests_.begin());
    if (best == values_.end() && ordered_ && value.is_number()) {
      const auto gap = [&](const Json& other) {
        return std::abs(other.get<double>() - value.get<double>());
      };
      best = std::min_element(values_.begin(), values_.end(),
                              [&](const Json& a, const Json& b) { return gap(a) < gap(b); });
    }
    return best == values_.end() ? std::nullopt : std::optional(centre(best - values_.begin()));
  }
  if (!value.is_number()) return std::nullopt;
  const auto number = value.get<double>();
  if (shape_ == Shape::kNormal) return normal_cdf((number - low_) / high_);
  if (levels_ == 0) return to_unit_interval(number);
  return centre(clamp_level(
      std::round(shape_ == Shape::kGeometric ? number - 1 : (number - low_) / step_), levels_));
}

std::optional<double> Dimension::find(const Json& value) const {
  const std::optional<double> coordinate = nearest(value);
  if (!coordinate || shape_ == Shape::kNormal) return coordinate;
  const bool contains_value = levels_ > 0
                                  ? value_at(*coordinate) == value
                                  : value.get<double>() >= low_ && value.get<double>() <= high_;
  return contains_value ? coordinate : std::nullopt;
}

}  // namespace foldwise
