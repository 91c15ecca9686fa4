// The values that a parameter accepts, as its manifest declares them.
#pragma once

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "engine/platform/json/fields.hpp"

namespace foldwise {

struct Interval {
  [[nodiscard]] bool contains(double value) const {
    return (value > low || (includes_low && value == low)) &&
           (value < high || (includes_high && value == high));
  }

  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool includes_low = false;
  bool includes_high = false;
  std::string text;
};

class ParamConstraint {
 public:
  // The keys of a manifest entry that the constructor reads.
  static const std::vector<std::string>& keys();

  explicit ParamConstraint(const Fields& entry);

  [[nodiscard]] bool accepts(const Json& value) const;
  [[nodiscard]] bool accepts_integers() const { return allows_type(kInt); }
  // Whether the value is the word "inf", standing for the number.
  [[nodiscard]] bool is_infinity(const Json& value) const;
  // Such as `a number in (0, inf) or "scale"`.
  [[nodiscard]] std::string describe() const;

 private:
  enum Type : uint8_t { kNull, kBool, kInt, kFloat, kString, kList, kObject };
  [[nodiscard]] bool allows_type(Type type) const { return (types_ >> type & 1U) != 0; }

  unsigned types_ = 0;
  std::vector<std::string> choices_;
  Interval range_;
  Interval int_range_;
  std::shared_ptr<const ParamConstraint> items_;
  size_t min_items_ = 0;
  size_t max_items_ = std::numeric_limits<size_t>::max();
};

}  // namespace foldwise
