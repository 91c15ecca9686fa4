// The rule that maps one column's values to at most 255 bins and a bin for missing values.
#pragma once

#include <cstdint>
#include <foldwise/sdk/data.hpp>
#include <string>
#include <vector>

#include "tree_building/nonzeros.hpp"

namespace foldwise::boosting {

inline constexpr uint8_t kMissingBin = 255;

struct Binner {
  enum class Kind : uint8_t { kOrdered, kNumberCategories, kStringCategories };

  // Ordered bins are scikit-learn's: one per value if they fit, else weighted quantiles.
  static Binner fit(const sdk::Dataset& train, size_t column,
                    const std::vector<tree_building::ColumnEntry>& nonzeros, bool categorical,
                    size_t max_bins);

  [[nodiscard]] bool is_categorical() const { return kind != Kind::kOrdered; }
  // Not counting the missing bin.
  [[nodiscard]] size_t bin_count() const;
  // `levels` are those of the matrix that the values come from.
  void assign_bins(std::span<const double> values, std::span<const fw_string> levels,
                   uint8_t* bins) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(column, kind, numbers, strings, has_other_bin);
  }

  uint32_t column = 0;
  Kind kind = Kind::kOrdered;
  std::vector<double> numbers;       // ascending: each bin's upper edge, or each category
  std::vector<std::string> strings;  // ascending: each category
  bool has_other_bin = false;        // other categories share a last bin, or else are missing
};

}  // namespace foldwise::boosting
