// Builds the preprocessing pipeline for each kind of estimator.
#pragma once

#include "recipe/columns.hpp"

namespace foldwise::recipe {

enum class PreprocessingPreset : uint8_t {
  kNative,    // categories and missing values are passed through
  kOrdinal,   // for trees: ordinal codes, with missing values passed through
  kOneHot,    // imputed and one-hot encoded, for an estimator that scales its inputs
  kScaled,    // as kOneHot, and standardised
  kQuantile,  // as kScaled, after a quantile transform that limits the effect of outliers
  kSparse,    // as kScaled, with a large text vocabulary
};

// Features that are derived from the numeric columns and appended to them.
enum class DerivedFeatures : uint8_t {
  kNone,
  kPairwise,       // ratios or sums, which give trees oblique splits
  kTargetEncoded,  // the mean target at each recurring value
  kWhitened,       // whitened principal components, which expose differences of correlated columns
};

// Returns the preprocessing transformer in the JSON form of a spec.
Json make_preprocessor(PreprocessingPreset preset, DerivedFeatures derived,
                       const ColumnRoles& roles);

// Estimates how many columns `derived` adds; 0 if it is not applicable to the table.
double estimate_width(DerivedFeatures derived, const ColumnRoles& roles);

// Estimates how many columns `preset` outputs; for sparse output, the non-zeros per row.
double estimate_width(PreprocessingPreset preset, const ColumnRoles& roles);

}  // namespace foldwise::recipe
