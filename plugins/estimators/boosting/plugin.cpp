// HistGradientBoostingClassifier and HistGradientBoostingRegressor.
#include <foldwise/sdk/class_weight.hpp>
#include <foldwise/sdk/plugin.hpp>

#include "boosting/boost.hpp"
#include "boosting/manifest.hpp"
#include "boosting/settings.hpp"

namespace foldwise::boosting {
namespace {

BinnedMatrix bin_training_rows(sdk::Params params, const sdk::Dataset& train,
                               const sdk::Context& context) {
  return {train, find_categorical_columns(params["categorical_features"], train.x),
          params["max_bins"].count(), context};
}

template <class Self>
struct Boosting {
  using Prepared = BinnedMatrix;

  static Self fit(sdk::Params params, const sdk::Dataset& train, const sdk::Context& context) {
    return {
        {fit_boosting(params, train, bin_training_rows(params, train, context), context).ensemble}};
  }

  static BinnedMatrix prepare(sdk::Params params, const sdk::Fold& fold,
                              const sdk::Context& context) {
    return bin_training_rows(params, fold.train, context);
  }

  static void fit_chain(const sdk::Members& members, const sdk::Fold& fold,
                        const BinnedMatrix& data, const sdk::Context& context) {
    const auto max_iter = [](sdk::Params params) { return params["max_iter"].count(); };
    const std::vector<size_t> order = members.ordered_by(max_iter);
    const BoostingResult result =
        fit_boosting(members.params(order.back()), fold.train, data, context);
    for (size_t set = 0; set < fold.scored.size(); ++set) {
      std::vector<Stage> stages;
      stages.reserve(order.size());
      for (const size_t member : order) {
        stages.push_back({result.get_retained_iterations(max_iter(members.params(member))),
                          members.predictions(member, set)});
      }
      result.ensemble.predict(fold.scored[set], stages, context);
    }
    for (const size_t member : order) members.finish(member);
  }

  // Scores, row partitions and packed gradients, a tree's repacked columns, and the histograms of
  // one split.
  static size_t footprint(sdk::Params params, const sdk::Dataset& train) {
    const size_t bins = std::min(train.x.values().size(), 256 * train.x.cols());
    const size_t repacked_bytes =
        params["colsample_bytree"].number() < 1 ? train.x.values().size() : 0;
    return train.rows() * (8 * train.classes.size() + 64) + repacked_bytes + 64 * bins;
  }

  void predict(const sdk::Matrix& x, const sdk::Predictions& out,
               const sdk::Context& context) const {
    ensemble.predict(x, std::array{Stage{ensemble.iterations(), out}}, context);
  }

  void attributes(const sdk::Attributes& out) const {
    out.add("n_iter", std::array{static_cast<double>(ensemble.iterations())});
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(ensemble);
  }
  void restore(const sdk::Shape& shape) { ensemble.restore(shape); }

  Ensemble ensemble;
};

struct Classifier : Boosting<Classifier> {
  static constexpr std::array manifest{kBoostingClassifierManifest, kBoostingManifest,
                                       sdk::kClassWeightManifest};
};

struct Regressor : Boosting<Regressor> {
  static constexpr std::array manifest{kBoostingRegressorManifest, kBoostingManifest};
};

}  // namespace
}  // namespace foldwise::boosting

FOLDWISE_PLUGIN("boosting", FOLDWISE_VERSION, foldwise::boosting::Classifier,
                foldwise::boosting::Regressor)
