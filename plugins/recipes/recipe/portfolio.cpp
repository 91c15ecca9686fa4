#include "recipe/portfolio.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/predictions.hpp>
#include <set>

namespace foldwise::recipe {
namespace {

constexpr double kNanosecond = 1e-9;

Json make_log_uniform(double low, double high) {
  return {{"distribution", "loguniform"}, {"low", low}, {"high", high}};
}

Json make_uniform(double low, double high) {
  return {{"distribution", "uniform"}, {"low", low}, {"high", high}};
}

Json make_log_int(int64_t low, int64_t high) {
  return {{"distribution", "int"}, {"low", low}, {"high", high}, {"log", true}};
}

// Builds the portfolio entry of each estimator. Cost estimates follow the algorithms' complexity,
// with constants for a recent x86 core; the strategy corrects them as it measures.
class EntryFactory {
 public:
  EntryFactory(const ColumnRoles& roles, double budget_seconds)
      : roles_(roles),
        budget_seconds_(budget_seconds),
        rows_(static_cast<double>(roles.rows)),
        outputs_(static_cast<double>(sdk::output_count(roles.classes))) {}

  [[nodiscard]] std::string get_estimator_name(const std::string& prefix) const {
    return prefix + (roles_.classes > 0 ? "Classifier" : "Regressor");
  }

  [[nodiscard]] PortfolioEntry make_boosting(double rate, int leaves, int min_samples_leaf,
                                             double feature_fraction,
                                             const Json& overrides = Json::object()) const {
    // Many rows need many trees at any rate, so they get a higher one.
    rate *= std::clamp(std::pow(rows_ / 50'000, 0.3), 1.0, 2.5);
    const int patience = static_cast<int>(std::clamp(2.5 / rate, 10.0, 120.0));
    Json estimator{
        {"type", get_estimator_name("HistGradientBoosting")},
        {"learning_rate", rate},
        {"max_iter", static_cast<int>(120 / rate)},
        {"max_leaf_nodes", leaves},
        {"min_samples_leaf", std::min(min_samples_leaf, 1 + static_cast<int>(rows_ / 40))},
        {"max_features", feature_fraction},
        {"l2_regularization", 1.0},
        {"early_stopping", true},
        {"n_iter_no_change", patience},
        {"keep_best_iteration", true}};
    // On separable classes, the loss keeps decreasing slightly for thousands of iterations.
    if (outputs_ > 1) estimator["tol"] = 2e-4;
    // With a tree for each class on few rows, scanning bins is most of the work.
    const double bins = outputs_ > 1 && rows_ < 20'000 ? 63 : 255;
    estimator["max_bins"] = static_cast<int>(bins);
    estimator.update(overrides);
    const double width = estimate_width(PreprocessingPreset::kNative, roles_);
    const double trees = patience + std::clamp(7 * std::log10(rows_) - 17, 3.0, 25.0) / rate;
    const double used_leaves = std::min<double>(leaves, rows_ / min_samples_leaf);
    const double per_tree =
        rows_ * (10 + 0.9 * width) + used_leaves * width * std::min(rows_, bins);
    return {std::move(estimator), PreprocessingPreset::kNative, Json::object(),
            outputs_ * trees * per_tree * kNanosecond};
  }

  [[nodiscard]] PortfolioEntry make_tuned_boosting() const {
    PortfolioEntry entry = make_boosting(0.04, 24, 12, 0.5);
    entry.ranges = {{"max_leaf_nodes", make_log_int(3, rows_ > 5000 ? 160 : 48)},
                    {"min_samples_leaf", make_log_int(2, 60)},
                    {"max_features", make_uniform(0.1, 0.9)},
                    {"subsample", make_uniform(0.5, 1)},
                    {"l2_regularization", make_log_uniform(0.01, 50)},

                    {"extra_trees", {true, false}}};
    if (entry.estimator["max_bins"] == 255) entry.ranges["max_bins"] = {63, 255};
    // With so few rows the early-stopping score is too noisy, so max_iter is tuned instead.
    if (rows_ < 2500) {
      entry.estimator["early_stopping"] = false;
      entry.ranges["max_iter"] = make_log_int(40, 500);
    }
    return entry;
  }

  [[nodiscard]] bool is_applicable(DerivedFeatures derived) const {
    return estimate_width(derived, roles_) > 0;
  }

  // Returns `entry` unchanged if `derived` is not applicable to the table.
  [[nodiscard]] PortfolioEntry with_derived_features(DerivedFeatures derived,
                                                     PortfolioEntry entry) const {
    if (!is_applicable(derived)) return entry;
    const double width = estimate_width(entry.preset, roles_);
    const double width_ratio = (width + estimate_width(derived, roles_)) / std::max(width, 1.0);
    entry.derived_features = {derived};
    entry.seconds *=
        std::pow(width_ratio, entry.preset == PreprocessingPreset::kOneHot ? 0.2 : 0.7);
    if (entry.preset == PreprocessingPreset::kOrdinal)
      entry.estimator["max_features"] =
          entry.estimator["max_features"].get<double>() / std::sqrt(width_ratio);
    return entry;
  }

  // Makes the derived features a tuned choice. The first trial uses kTargetEncoded if that is
  // applicable, and otherwise kNone.
  [[nodiscard]] PortfolioEntry with_tuned_derived_features(DerivedFeatures other,
                                                           PortfolioEntry entry) const {
    entry = with_derived_features(DerivedFeatures::kTargetEncoded, std::move(entry));
    if (is_applicable(DerivedFeatures::kTargetEncoded))
      entry.derived_features.insert(entry.derived_features.begin(), DerivedFeatures::kNone);
    if (is_applicable(other))
      entry.derived_features.insert(is_applicable(DerivedFeatures::kTargetEncoded)
                                        ? entry.derived_features.end()
                                        : entry.derived_features.begin(),
                                    other);
    return entry;
  }

  // Leaves are bounded, so that the fold models stay small and quick.
  [[nodiscard]] PortfolioEntry make_forest(const char* prefix, double feature_fraction) const {
    const double width = estimate_width(PreprocessingPreset::kOrdinal, roles_);
    const int min_samples_leaf = static_cast<int>(
        std::ceil(rows_ * std::sqrt(outputs_) / (roles_.classes > 0 ? 16'000 : 4'000)));
    const int trees = rows_ > 12'000 ? 32 : rows_ > 2'000 ? 48 : 64;
    Json estimator{{"type", get_estimator_name(prefix)},
                   {"n_estimators", trees},
                   {"min_samples_leaf", min_samples_leaf}};
    const double features_per_split =
        std::max(1.0, std::min(feature_fraction * width, 4 * std::sqrt(width)));
    estimator["max_features"] = features_per_split / width;
    if (roles_.classes > 0) estimator["criterion"] = "entropy";
    return {std::move(estimator), PreprocessingPreset::kOrdinal, Json::object(),
            trees * rows_ * std::log2(rows_) * (4 + 2.5 * features_per_split) * kNanosecond, 1.1};
  }

  [[nodiscard]] PortfolioEntry make_tuned_forest() const {
    PortfolioEntry entry = make_forest("ExtraTrees", 0.5);
    const int64_t min_leaf_size = (entry.estimator["min_samples_leaf"].get<int64_t>() + 1) / 2;
    entry.ranges = {{"min_samples_leaf", make_log_int(min_leaf_size, 8 * min_leaf_size)}};
    if (estimate_width(PreprocessingPreset::kOrdinal, roles_) < 100)
      entry.ranges["max_features"] = make_uniform(0.15, 1);
    return entry;
  }

  // `epoch_multiplier` scales the epoch count, which decreases with the row count. If training
  // would take over 30% of the budget, `units` is halved; epochs are then reduced towards 20% of
  // it.
  [[nodiscard]] PortfolioEntry make_mlp(int units, int layers, int frequency_count,
                                        double epoch_multiplier, double dropout) const {
    const double width = estimate_width(PreprocessingPreset::kOneHot, roles_);
    const auto embedded =
        static_cast<double>(roles_.non_binary_count + 4 * roles_.date_columns.size());
    if (embedded > 100) frequency_count = 0;
    const auto epoch_seconds = [&] {
      const double weights =
          units * (width + 2 * frequency_count * embedded + (layers - 1) * units + outputs_);
      return rows_ * (200 + 0.08 * weights) * kNanosecond;
    };
    const double target_epochs =
        epoch_multiplier * 25 * std::pow(std::clamp(rows_, 4000.0, 1e9) / 10'000, -0.3);
    if (target_epochs * epoch_seconds() > 0.3 * budget_seconds_) units /= 2;
    const int epochs = static_cast<int>(std::clamp(0.2 * budget_seconds_ / epoch_seconds(),
                                                   std::max(3.0, target_epochs / 3),
                                                   std::max(3.0, target_epochs)));
    Json estimator{{"type", get_estimator_name("MLP")},
                   {"hidden_layer_sizes", std::vector<int>(layers, units)},
                   {"standardize", true},
                   {"schedule", "one_cycle"},
                   {"batch_size", "scaled"},
                   {"max_iter", epochs},
                   {"learning_rate_init", 0.005},
                   {"alpha", 0.0},
                   {"weight_decay", 0.02},
                   {"dropout", dropout},
                   {"embedding_frequencies", frequency_count}};
    return {std::move(estimator), PreprocessingPreset::kOneHot, Json::object(),
            epochs * epoch_seconds(), 0.9};
  }

  // Uses a constant learning rate and weight averaging until the validation loss stops improving.
  // This is more robust than a one-cycle schedule if the target is noisy.
  [[nodiscard]] static PortfolioEntry with_early_stopping(PortfolioEntry entry) {
    entry.estimator.update({{"schedule", "constant"},
                            {"average", true},
                            {"early_stopping", true},
                            {"validation_score", "loss"},
                            {"n_iter_no_change", 4},
                            {"beta_2", 0.99},
                            {"weight_decay", 0.1},
                            {"max_iter", entry.estimator["max_iter"].get<int>() * 3 / 2}});
    return entry;
  }

  [[nodiscard]] PortfolioEntry make_tuned_mlp() const {
    PortfolioEntry entry = make_mlp(128, 2, 4, 1, 0.15);
    const auto epochs = entry.estimator["max_iter"].get<int64_t>();
    entry.ranges = {{"max_iter", make_log_int(std::max<int64_t>(2, epochs / 4), 4 * epochs)},
                    {"learning_rate_init", make_log_uniform(0.001, 0.025)},
                    {"weight_decay", make_log_uniform(0.003, 1)},
                    {"dropout", make_uniform(0, 0.4)},
                    {"embedding_scale", make_log_uniform(0.02, 2)}};
    return entry;
  }

  [[nodiscard]] PortfolioEntry make_linear(PreprocessingPreset preset) const {
    const double width = estimate_width(preset, roles_);
    const double solves = roles_.classes > 0 ? 8 + 4 * outputs_ : 1;
    PortfolioEntry entry{{{"type", roles_.classes > 0 ? "LogisticRegression" : "Ridge"}}, preset};
    entry.ranges[roles_.classes > 0 ? "C" : "alpha"] = make_log_uniform(0.002, 500);
    entry.seconds = rows_ * width * (30 + solves * std::min(width / 8 + 3, 60.0)) * kNanosecond;
    return entry;
  }

  // Larger tables get smaller patches, since the cost of a row grows with the square of patch_rows.
  [[nodiscard]] PortfolioEntry make_adaptive_kernel(PreprocessingPreset preset,
                                                    const Json& overrides = Json::object()) const {
    const double patch = rows_ > 12'000 ? 1536 : 2560;
    const double width = estimate_width(preset, roles_);
    const auto estimate_solve_seconds = [&](double rows) {
      return rows * rows * (rows / 200 + 1 + width / 25 + outputs_ / 8) * kNanosecond;
    };
    const double solved_rows = std::min(rows_, 0.78 * patch);
    PortfolioEntry entry{
        {{"type", get_estimator_name("AdaptiveKernel")}, {"patch_rows", static_cast<int>(patch)}},
        preset};
    entry.estimator.update(overrides);
    entry.seconds = 8 * estimate_solve_seconds(std::min(0.8 * rows_, 1280.0)) +
                    std::pow(rows_ / solved_rows, 1.16) * estimate_solve_seconds(solved_rows) +
                    rows_ * width * 1e-7;
    return entry;
  }

  [[nodiscard]] PortfolioEntry make_tuned_adaptive_kernel() const {
    PortfolioEntry entry = make_adaptive_kernel(PreprocessingPreset::kScaled);
    entry.ranges = {{"kernel", {"laplacian", "matern"}},
                    {"bandwidth", make_log_uniform(0.1, 2.5)},
                    {"shrinkage", make_log_uniform(0.01, 1)},
                    {"metric_rounds", make_log_int(1, 8)}};
    return entry;
  }

  [[nodiscard]] PortfolioEntry make_svm() const {
    const double width = estimate_width(PreprocessingPreset::kScaled, roles_);
    // One-hot columns add little to a squared distance, so they count for less.
    const double effective_width =
        std::max(1.0, estimate_width(PreprocessingPreset::kOrdinal, roles_));
    PortfolioEntry entry{{{"type", roles_.classes > 0 ? "SVC" : "SVR"}},
                         PreprocessingPreset::kScaled};
    entry.ranges = {{"C", make_log_uniform(0.2, 200)},
                    {"gamma", make_log_uniform(0.03 / effective_width, 30 / effective_width)}};
    entry.seconds = rows_ * rows_ * (2 + width / 12) * kNanosecond;
    entry.cost_exponent = 2;
    return entry;
  }

  [[nodiscard]] PortfolioEntry make_knn() const {
    PortfolioEntry entry{{{"type", get_estimator_name("KNeighbors")}, {"weights", "distance"}},
                         PreprocessingPreset::kQuantile};
    entry.ranges = {
        {"n_neighbors", make_log_int(2, std::clamp<int64_t>(std::llround(rows_ / 5), 3, 80))},
        {"p", {2, 1}}};
    entry.seconds = rows_ * rows_ *
                        (0.1 + estimate_width(PreprocessingPreset::kQuantile, roles_) / 60) *
                        kNanosecond +
                    rows_ * 2e-6;
    entry.cost_exponent = 2;
    return entry;
  }

 private:
  const ColumnRoles& roles_;
  double budget_seconds_;
  double rows_;
  double outputs_;
};

bool has_ability(const Json& manifest, const char* ability) {
  const Json abilities = manifest.value("abilities", Json::array());
  return std::find(abilities.begin(), abilities.end(), ability) != abilities.end();
}

// Builds entries from the manifest alone: one for each of its "starts", then one that tunes its
// default search ranges.
std::vector<PortfolioEntry> make_manifest_entries(const Json& manifest, const ColumnRoles& roles) {
  const PreprocessingPreset preset =
      !has_ability(manifest, "missing")  ? PreprocessingPreset::kScaled
      : has_ability(manifest, "strings") ? PreprocessingPreset::kNative
                                         : PreprocessingPreset::kOrdinal;
  const PortfolioEntry default_entry{
      {{"type", manifest["name"]}},
      preset,
      Json::object(),
      static_cast<double>(roles.rows) * estimate_width(preset, roles) * 200 * kNanosecond};
  std::vector<PortfolioEntry> entries;
  for (const Json& start : manifest.value("starts", Json::array({Json::object()}))) {
    entries.push_back(default_entry);
    entries.back().estimator.update(start);
  }
  PortfolioEntry tuned = default_entry;
  const Json params = manifest.value("params", Json::object());
  for (const auto& [name, param] : params.items()) {
    if (param.contains("search")) tuned.ranges[name] = param["search"];
  }
  if (!tuned.ranges.empty()) entries.push_back(std::move(tuned));
  return entries;
}

// A classifier without probabilities gets them by calibration. Returns false if it has no decision
// scores either.
bool ensure_probabilities(PortfolioEntry& entry, const Json& manifest) {
  if (has_ability(manifest, "proba")) return true;
  entry.estimator = {{"type", "CalibratedClassifierCV"},
                     {"estimator", entry.estimator},
                     {"cv", 3},
                     {"ensemble", false}};
  Json ranges = Json::object();
  for (const auto& [name, values] : entry.ranges.items()) ranges["estimator__" + name] = values;
  entry.ranges = std::move(ranges);
  entry.seconds *= 2.5;
  return has_ability(manifest, "decision");
}

std::vector<PortfolioEntry> make_builtin_entries(const ColumnRoles& roles, double budget_seconds) {
  const EntryFactory factory(roles, budget_seconds);
  const bool has_sparse_features = !roles.text_columns.empty() || roles.sparse_column_count > 0;
  const Json random_splits{{"extra_trees", true}, {"subsample", 0.9}};
  std::vector<PortfolioEntry> entries;
  const auto add_if = [&](bool is_applicable, PortfolioEntry entry) {
    if (is_applicable) entries.push_back(std::move(entry));
  };
  const auto add = [&](PortfolioEntry entry) { add_if(true, std::move(entry)); };
  const auto add_with = [&](DerivedFeatures derived, PortfolioEntry entry) {
    add_if(factory.is_applicable(derived),
           factory.with_derived_features(derived, std::move(entry)));
  };
  const bool dense =
      roles.sparse_column_count == 0 && estimate_width(PreprocessingPreset::kScaled, roles) <= 600;
  // Boosting grows a tree for each class, so with many classes an MLP gives a first model sooner.
  add_if(roles.classes > 4, factory.make_mlp(128, 2, 4, 1, 0.15));
  // The first entry must finish quickly on any data.
  add(factory.make_boosting(0.15, 24, 20, 0.6, {{"max_iter", roles.classes > 4 ? 100 : 300}}));
  add(factory.make_linear(has_sparse_features || roles.selected_count > 0 ||
                                  !roles.high_cardinality_columns.empty()
                              ? PreprocessingPreset::kSparse
                              : PreprocessingPreset::kScaled));
  add_if(roles.selected_count > 0, factory.make_linear(PreprocessingPreset::kScaled));
  add_with(DerivedFeatures::kTargetEncoded, factory.make_boosting(0.08, 16, 10, 0.4));
  add_if(roles.classes <= 4,
         factory.with_derived_features(
             DerivedFeatures::kTargetEncoded,
             EntryFactory::with_early_stopping(factory.make_mlp(128, 2, 6, 1, 0.1))));
  add_if(dense && roles.classes > 2, factory.make_adaptive_kernel(PreprocessingPreset::kScaled));
  add(factory.make_forest("ExtraTrees", 0.6));
  add_with(
      DerivedFeatures::kPairwise,
      factory.make_boosting(0.06, 31, 15, 1, {{"colsample_bytree", 0.35}, {"subsample", 0.85}}));
  add_if(roles.has_non_negative_target,
         factory.make_boosting(0.06, 40, 10, 0.7, {{"loss", "poisson"}, {"subsample", 0.85}}));
  add_if(dense && roles.classes <= 2, factory.make_adaptive_kernel(PreprocessingPreset::kScaled));
  add_with(DerivedFeatures::kWhitened,
           EntryFactory::with_early_stopping(factory.make_mlp(128, 2, 0, 2, 0.1)));
  add(factory.make_boosting(0.06, 31, 10, 0.8, random_splits));
  add(factory.make_boosting(0.05, 8, 5, 0.4));
  add_if(dense, factory.make_adaptive_kernel(
                    PreprocessingPreset::kQuantile,
                    {{"kernel", "laplacian"}, {"bandwidth", 2}, {"shrinkage", 1}}));
  add(factory.make_knn());
  add_with(DerivedFeatures::kPairwise, factory.make_forest("ExtraTrees", 0.6));
  add(EntryFactory::with_early_stopping(factory.make_mlp(128, 3, 0, 2, 0.05)));
  add(factory.make_boosting(0.04, 48, 10, 0.35, {{"subsample", 0.85}}));
  add(factory.with_derived_features(DerivedFeatures::kTargetEncoded,
                                    factory.make_boosting(0.08, 4, 10, 0.3, {{"subsample", 0.6}})));
  add(factory.make_forest("RandomForest", 0.3));
  add(factory.with_tuned_derived_features(DerivedFeatures::kPairwise,
                                          factory.make_tuned_boosting()));
  add(factory.with_tuned_derived_features(DerivedFeatures::kWhitened, factory.make_tuned_mlp()));
  add_if(dense, factory.make_tuned_adaptive_kernel());
  add(factory.make_tuned_forest());
  // SVR needs a target of unit scale, which is not guaranteed.
  add_if(roles.classes > 0, factory.make_svm());
  add(EntryFactory::with_early_stopping(factory.make_mlp(256, 2, 8, 2, 0.15)));
  add_with(DerivedFeatures::kPairwise, factory.make_boosting(0.03, 48, 10, 0.5, random_splits));
  add(factory.make_boosting(0.02, 96, 5, 0.3, {{"subsample", 0.8}}));
  return entries;
}

}  // namespace

std::vector<PortfolioEntry> build_portfolio(const Json& estimators, const ColumnRoles& roles,
                                            double budget_seconds) {
  // Bundled plugins that the built-in entries already cover. Their other estimators are added only
  // if requested by name.
  const std::set<std::string> covered_plugins{"linear",      "trees", "dummy",
                                              "naive_bayes", "svm",   "kernel_ridge"};
  const auto find_manifest = [&](const PortfolioEntry& entry) {
    return std::find_if(estimators.begin(), estimators.end(), [&](const Json& manifest) {
      return manifest["name"] == entry.estimator["type"];
    });
  };
  std::vector<PortfolioEntry> entries = make_builtin_entries(roles, budget_seconds);
  std::erase_if(entries, [&](const PortfolioEntry& entry) {
    return find_manifest(entry) == estimators.end();
  });
  std::vector<PortfolioEntry> manifest_entries;
  for (const Json& manifest : estimators) {
    const auto matches_manifest = [&](const PortfolioEntry& entry) {
      return entry.estimator["type"] == manifest["name"];
    };
    if (std::any_of(entries.begin(), entries.end(), matches_manifest) ||
        (!manifest["requested"] && covered_plugins.contains(manifest["plugin"])))
      continue;
    for (PortfolioEntry& entry : make_manifest_entries(manifest, roles))
      manifest_entries.push_back(std::move(entry));
  }
  // Inserted after the first four fast entries, so that a user's estimator is tried even in a short
  // run.
  entries.insert(entries.begin() + std::min<ptrdiff_t>(4, std::ssize(entries)),
                 manifest_entries.begin(), manifest_entries.end());
  std::vector<PortfolioEntry> usable;
  for (PortfolioEntry& entry : entries) {
    if (roles.classes == 0 || ensure_probabilities(entry, *find_manifest(entry)))
      usable.push_back(std::move(entry));
  }
  return usable;
}

}  // namespace foldwise::recipe
