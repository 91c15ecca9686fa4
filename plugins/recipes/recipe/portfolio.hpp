// The estimators that automatic mode tries, in order, with an estimate of each one's cost.
#pragma once

#include "recipe/features.hpp"

namespace foldwise::recipe {

// One alternative of the space. Its first trial lies at the middle of its ranges.
struct PortfolioEntry {
  Json estimator;  // a component, in the JSON form of a spec
  PreprocessingPreset preset = PreprocessingPreset::kScaled;
  Json ranges = Json::object();  // search ranges, by parameter name
  double seconds = 0;            // for one core to fit it on all rows
  double cost_exponent = 1;
  std::vector<DerivedFeatures> derived_features{
      DerivedFeatures::kNone};  // tuned if there are several
};

// `estimators` holds the manifests of the permitted estimators. One without a built-in entry is
// added with its manifest's starting points and ranges. `budget_seconds` is the total budget, in
// the unit of PortfolioEntry::seconds.
std::vector<PortfolioEntry> build_portfolio(const Json& estimators, const ColumnRoles& roles,
                                            double budget_seconds);

}  // namespace foldwise::recipe
