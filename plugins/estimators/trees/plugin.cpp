// Decision trees, random forests and extra trees, for both tasks.
#include <foldwise/sdk/class_weight.hpp>
#include <foldwise/sdk/plugin.hpp>

#include "trees/forest.hpp"
#include "trees/manifest.hpp"
#include "trees/prediction_accumulator.hpp"

namespace foldwise::trees {
namespace {

template <class Self, Family kFamily>
struct Trees {
  using Prepared = RankEncodedMatrix;

  static Self fit(sdk::Params params, const sdk::Dataset& train, const sdk::Context& context) {
    const RankEncodedMatrix data(train.x, !uses_random_thresholds(kFamily, params), context);
    return {{fit_forest(kFamily, params, train, data, context)}};
  }

  static RankEncodedMatrix prepare(sdk::Params params, const sdk::Fold& fold,
                                   const sdk::Context& context) {
    return {fold.train.x, !uses_random_thresholds(kFamily, params), context};
  }

  static void fit_chain(const sdk::Members& members, const sdk::Fold& fold,
                        const RankEncodedMatrix& data, const sdk::Context& context) {
    fit_forest_chain(kFamily, members, fold, data, context);
  }

  static size_t footprint(sdk::Params /*params*/, const sdk::Dataset& train) {
    return 2 * estimate_grower_bytes(train);
  }

  void predict(const sdk::Matrix& x, const sdk::Predictions& out,
               const sdk::Context& context) const {
    PredictionAccumulator accumulator(x, out.class_count());
    accumulator.add(forest.trees, forest.used_columns, context);
    accumulator.write_mean(out);
  }

  void attributes(const sdk::Attributes& out) const {
    out.add("feature_importances", forest.importances);
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(forest.trees, forest.importances);
  }

  void restore(const sdk::Shape& shape) {
    sdk::require_state(!forest.trees.empty() && forest.importances.size() == shape.cols());
    for (const Tree& tree : forest.trees) tree.check(shape);
    forest.used_columns = find_tested_columns(forest.trees, shape.cols());
  }

  Forest forest;
};

struct DecisionTreeClassifier : Trees<DecisionTreeClassifier, Family::kSingleTree> {
  static constexpr std::array manifest{R"({"name": "DecisionTreeClassifier"})", kClassifierManifest,
                                       kTreeManifest, kSingleTreeManifest,
                                       sdk::kClassWeightManifest};
};

struct DecisionTreeRegressor : Trees<DecisionTreeRegressor, Family::kSingleTree> {
  static constexpr std::array manifest{R"({"name": "DecisionTreeRegressor"})", kRegressorManifest,
                                       kTreeManifest, kSingleTreeManifest};
};

constexpr auto forest_manifest(const char* name, const char* family, bool is_classifier) {
  return std::array{
      name,          is_classifier ? kClassifierManifest : kRegressorManifest,
      kTreeManifest, kForestManifest,
      family,        is_classifier ? kForestClassifierManifest : kForestRegressorManifest};
}

struct RandomForestClassifier : Trees<RandomForestClassifier, Family::kRandomForest> {
  static constexpr auto manifest =
      forest_manifest(R"({"name": "RandomForestClassifier"})", kRandomForestManifest, true);
};

struct RandomForestRegressor : Trees<RandomForestRegressor, Family::kRandomForest> {
  static constexpr auto manifest =
      forest_manifest(R"({"name": "RandomForestRegressor"})", kRandomForestManifest, false);
};

struct ExtraTreesClassifier : Trees<ExtraTreesClassifier, Family::kExtraTrees> {
  static constexpr auto manifest =
      forest_manifest(R"({"name": "ExtraTreesClassifier"})", kExtraTreesManifest, true);
};

struct ExtraTreesRegressor : Trees<ExtraTreesRegressor, Family::kExtraTrees> {
  static constexpr auto manifest =
      forest_manifest(R"({"name": "ExtraTreesRegressor"})", kExtraTreesManifest, false);
};

}  // namespace
}  // namespace foldwise::trees

FOLDWISE_PLUGIN("trees", FOLDWISE_VERSION, foldwise::trees::DecisionTreeClassifier,
                foldwise::trees::DecisionTreeRegressor, foldwise::trees::RandomForestClassifier,
                foldwise::trees::RandomForestRegressor, foldwise::trees::ExtraTreesClassifier,
                foldwise::trees::ExtraTreesRegressor)
