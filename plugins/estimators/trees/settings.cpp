// Resolves fractions into counts, and checks the parameters against the training rows.
#include "trees/settings.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/class_weight.hpp>
#include <limits>
#include <numeric>

namespace foldwise::trees {
namespace {

size_t resolve_row_count(sdk::Value setting, size_t rows) {
  if (setting.is_int()) return std::min(setting.count(), rows + 1);
  return static_cast<size_t>(std::ceil(setting.number() * static_cast<double>(rows)));
}

size_t resolve_feature_count(sdk::Value setting, size_t cols) {
  if (setting.is_null() || cols == 0) return cols;
  if (setting.is_int()) return setting.count();
  const auto all = static_cast<double>(cols);
  const double count = setting == "sqrt"   ? std::sqrt(all)
                       : setting == "log2" ? std::log2(all)
                                           : setting.number() * all;
  return std::max<size_t>(static_cast<size_t>(count), 1);
}

Impurity parse_impurity(sdk::Value criterion) {
  if (criterion == "gini") return Impurity::kGini;
  if (criterion == "entropy" || criterion == "log_loss") return Impurity::kEntropy;
  if (criterion == "poisson") return Impurity::kPoisson;
  return criterion == "absolute_error" ? Impurity::kAbsolute : Impurity::kSquared;
}

}  // namespace

Limits Limits::read(sdk::Params params, size_t rows) {
  const sdk::Value depth = params["max_depth"];
  return {depth.is_null() ? std::numeric_limits<size_t>::max() : depth.count(),
          resolve_row_count(params["min_samples_split"], rows),
          params["min_impurity_decrease"].number(), params["ccp_alpha"].number()};
}

void Limits::widen_to_include(const Limits& other) {
  max_depth = std::max(max_depth, other.max_depth);
  min_samples_split = std::min(min_samples_split, other.min_samples_split);
  min_impurity_decrease = std::min(min_impurity_decrease, other.min_impurity_decrease);
}

bool uses_random_thresholds(Family family, sdk::Params params) {
  if (family == Family::kSingleTree) return params["splitter"] == "random";
  return family == Family::kExtraTrees;
}

size_t get_tree_count(Family family, sdk::Params params) {
  return family == Family::kSingleTree ? 1 : params["n_estimators"].count();
}

Settings::Settings(Family family, sdk::Params params, const sdk::Dataset& train)
    : impurity(parse_impurity(params["criterion"])),
      random_thresholds(uses_random_thresholds(family, params)),
      max_features(resolve_feature_count(params["max_features"], train.x.cols())),
      benefits_from_presort(!random_thresholds && 10 * max_features >= 3 * train.x.cols()),
      min_samples_leaf(resolve_row_count(params["min_samples_leaf"], train.rows())),
      min_weight_fraction_leaf(params["min_weight_fraction_leaf"].number()),
      max_leaf_nodes(params["max_leaf_nodes"].is_null() ? 0 : params["max_leaf_nodes"].count()),
      weights(train.weights.begin(), train.weights.end()) {
  if (impurity == Impurity::kPoisson &&
      (std::ranges::min(train.y) < 0 || std::ranges::max(train.y) == 0)) {
    throw sdk::Failure("criterion \"poisson\" needs a target that is never negative and not all 0");
  }
  const bool forest = family != Family::kSingleTree;
  const bool bootstrap = forest && params["bootstrap"].flag();
  if (!train.classes.empty()) {
    balance_each_sample = bootstrap && params["class_weight"] == "balanced_subsample";
    if (!balance_each_sample) weights = sdk::row_weights(params["class_weight"], train, forest);
  }
  const double total = sdk::total_weight(weights, train.rows());
  if (!forest) return;

  const sdk::Value samples = params["max_samples"];
  if (!bootstrap) {
    if (!samples.is_null()) throw sdk::Failure("max_samples needs bootstrap to be true");
    return;
  }
  bootstrap_size = samples.is_null() ? train.rows()
                   : samples.is_int()
                       ? samples.count()
                       : static_cast<size_t>(std::clamp(samples.number() * total, 1.0, 1e15));
  cumulative_weights.resize(weights.size());
  std::partial_sum(weights.begin(), weights.end(), cumulative_weights.begin());
}

}  // namespace foldwise::trees
