#include "recipe/features.hpp"

#include <algorithm>
#include <foldwise/sdk/predictions.hpp>

namespace foldwise::recipe {
namespace {

constexpr size_t kMaxDenseVocabularySize = 400;
constexpr size_t kMaxPairwiseColumns = 10;
constexpr double kMaxWhitenedComponents = 32;
constexpr size_t kMinRowsForDerivedFeatures = 500;
// Target encoding outputs one column per class.
constexpr size_t kMaxEncodedClasses = 12;

Json make_pipeline(Json steps) {
  if (steps.empty()) return {{"type", "passthrough"}};
  return steps.size() == 1 ? steps.front()
                           : Json{{"type", "Pipeline"}, {"steps", std::move(steps)}};
}

bool is_for_trees(PreprocessingPreset preset) {
  return preset == PreprocessingPreset::kNative || preset == PreprocessingPreset::kOrdinal;
}

// Appends to `steps` the imputation and scaling that `preset` requires for numeric columns.
Json make_numeric_pipeline(Json steps, PreprocessingPreset preset, bool add_missing_indicator) {
  if (is_for_trees(preset)) return make_pipeline(std::move(steps));
  // Rows to predict may have missing values even if the training rows have none.
  steps.push_back({{"type", "SimpleImputer"},
                   {"strategy", add_missing_indicator ? "median" : "mean"},
                   {"add_indicator", add_missing_indicator}});
  if (preset == PreprocessingPreset::kQuantile) {
    steps.push_back({{"type", "QuantileTransformer"}, {"n_quantiles", 100}});
  }
  if (preset != PreprocessingPreset::kOneHot) steps.push_back({{"type", "StandardScaler"}});
  return make_pipeline(std::move(steps));
}

// Precedes each step that stores categories, so that no model holds one that identifies a row.
Json make_rare_category_grouper() {
  return {{"type", "RareCategoryGrouper"}};
}

Json make_one_hot_encoder(size_t max_categories) {
  return {{"type", "OneHotEncoder"}, {"min_frequency", 3}, {"max_categories", max_categories}};
}

Json make_text_vectorizer(PreprocessingPreset preset) {
  Json vectorizer{
      {"type", "TfidfVectorizer"}, {"ngram_range", {1, 2}}, {"min_df", 2}, {"sublinear_tf", true}};
  vectorizer["max_features"] =
      preset == PreprocessingPreset::kSparse ? 50'000 : kMaxDenseVocabularySize;
  return vectorizer;
}

Json make_sparse_preprocessor(PreprocessingPreset preset, const ColumnRoles& roles) {
  Json steps = Json::array();
  // The named columns go first, in an order that does not depend on the table's.
  if (roles.named_columns.size() > 1) {
    const Json branch{{"type", "passthrough"}, {"name", "named"}, {"columns", roles.named_columns}};
    steps.push_back({{"type", "ColumnTransformer"},
                     {"transformers", Json::array({branch})},
                     {"remainder", "passthrough"},
                     {"sparse_threshold", 1.0}});
  }
  if (!is_for_trees(preset)) {
    steps.push_back({{"type", "SimpleImputer"}});
    steps.push_back({{"type", "MaxAbsScaler"}});
  }
  return make_pipeline(std::move(steps));
}

}  // namespace

double estimate_width(DerivedFeatures derived, const ColumnRoles& roles) {
  if (roles.sparse_column_count > 0 || roles.rows < kMinRowsForDerivedFeatures) return 0;
  const auto non_binary_count = static_cast<double>(roles.non_binary_count);
  const double pairwise_count = std::min<double>(non_binary_count, kMaxPairwiseColumns);
  switch (derived) {
    case DerivedFeatures::kPairwise:
      return 0.7 * pairwise_count * std::max(pairwise_count - 1, 0.0);
    case DerivedFeatures::kTargetEncoded:
      return static_cast<double>(roles.recurring_columns.size() * sdk::output_count(roles.classes));
    case DerivedFeatures::kWhitened:
      return non_binary_count < 4 || roles.numeric_columns.size() > 200
                 ? 0
                 : std::min(non_binary_count - 1, kMaxWhitenedComponents);
    default:
      return 0;
  }
}

Json make_preprocessor(PreprocessingPreset preset, DerivedFeatures derived,
                       const ColumnRoles& roles) {
  if (roles.sparse_column_count > 0) return make_sparse_preprocessor(preset, roles);
  Json branches = Json::array();
  const auto add = [&](const std::string& name, const Names& columns, Json component) {
    if (columns.empty()) return;
    component["name"] = name;
    // Each trial's record repeats its columns, so a long list is replaced by a selector on the
    // column kind.
    const bool by_kind =
        &columns == &roles.numeric_columns && columns.size() > 100 && !roles.has_excluded_columns;
    component["columns"] = by_kind ? Json{{"kinds", {"number"}}, {"order", "name"}} : Json(columns);
    branches.push_back(std::move(component));
  };
  Json selection = Json::array();
  if (roles.selected_count > 0 && preset != PreprocessingPreset::kSparse) {
    selection = {{{"type", "SimpleImputer"}, {"name", "fill"}},
                 {{"type", "SelectKBest"}, {"k", roles.selected_count}}};
  }
  add("numbers", roles.numeric_columns,
      make_numeric_pipeline(std::move(selection), preset, roles.has_missing_numbers));
  const Json encoder{{"type", "TargetEncoder"},
                     {"target_type", roles.classes > 0 ? "auto" : "continuous"}};
  const Json statistics =
      make_numeric_pipeline(Json::array({make_rare_category_grouper(), encoder}), preset, false);
  if (derived == DerivedFeatures::kPairwise)
    add("pairs", roles.numeric_columns,
        {{"type", "PairwiseFeatures"}, {"max_columns", kMaxPairwiseColumns}});
  if (derived == DerivedFeatures::kTargetEncoded)
    add("recurring", roles.recurring_columns, statistics);
  if (derived == DerivedFeatures::kWhitened) {
    const auto components = static_cast<int>(estimate_width(derived, roles));
    add("whitened", roles.numeric_columns,
        make_pipeline({{{"type", "SimpleImputer"}},
                       {{"type", "StandardScaler"}},
                       {{"type", "PCA"}, {"n_components", components}, {"whiten", true}}}));
  }
  add("dates", roles.date_columns, make_numeric_pipeline({{{"type", "DateParts"}}}, preset, false));
  Json category_steps = Json::array();
  if (roles.has_rare_levels) category_steps.push_back(make_rare_category_grouper());
  if (preset != PreprocessingPreset::kNative)
    category_steps.push_back(preset == PreprocessingPreset::kOrdinal
                                 ? Json{{"type", "OrdinalEncoder"}}
                                 : make_one_hot_encoder(64));
  add("categories", roles.categorical_columns, make_pipeline(std::move(category_steps)));
  if (roles.classes <= kMaxEncodedClasses)
    add("statistics", roles.high_cardinality_columns, statistics);
  add("frequent", roles.high_cardinality_columns,
      make_pipeline(Json::array(
          {make_rare_category_grouper(),
           is_for_trees(preset)
               ? Json{{"type", "OrdinalEncoder"}}
               : make_one_hot_encoder(preset == PreprocessingPreset::kSparse ? 5000 : 16)})));
  for (size_t i = 0; i < roles.text_columns.size(); ++i)
    add("text" + std::to_string(i + 1), {roles.text_columns[i]}, make_text_vectorizer(preset));
  return {{"type", "ColumnTransformer"}, {"transformers", std::move(branches)}};
}

double estimate_width(PreprocessingPreset preset, const ColumnRoles& roles) {
  const size_t statistics =
      roles.classes > 2 && roles.classes <= kMaxEncodedClasses ? roles.classes : 1;
  return static_cast<double>(
      (roles.selected_count > 0 && preset != PreprocessingPreset::kSparse
           ? roles.selected_count
           : roles.numeric_columns.size()) +
      4 * roles.date_columns.size() +
      (is_for_trees(preset) || preset == PreprocessingPreset::kSparse
           ? roles.categorical_columns.size()
           : roles.level_count) +
      roles.high_cardinality_columns.size() * (statistics + (is_for_trees(preset) ? 1 : 16)) +
      roles.text_columns.size() *
          (preset == PreprocessingPreset::kSparse ? 30 : kMaxDenseVocabularySize / 2) +
      std::min<size_t>(roles.sparse_column_count, 500));
}

}  // namespace foldwise::recipe
