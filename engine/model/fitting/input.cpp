#include "engine/model/fitting/input.hpp"

#include <algorithm>
#include <cmath>

#include "engine/data/matrix/slice.hpp"

namespace foldwise {

FramePtr validate_input(const Descriptor& component, const FramePtr& x,
                        const ExecutionContext& execution) {
  const Schema& schema = *x->schema();
  if (const auto col = schema.first_string_column();
      col && !component.has_ability(Ability::kStrings)) {
    fail(FW_BAD_DATA,
         "{} takes only numbers, but the column \"{}\" holds words; encode or drop it first",
         component.name, schema.name(*col));
  }
  if (x->may_be_missing() && !component.has_ability(Ability::kMissing) &&
      scan_values(x->view().values()).missing) {
    x->view().for_each([&](size_t, size_t col, double value) {
      if (!std::isnan(value)) return;
      fail(FW_BAD_DATA,
           "{} cannot take missing values, but the column \"{}\" has some; impute them first",
           component.name, schema.name(col));
    });
  }
  if (!x->sparse() || component.has_ability(Ability::kSparse)) return x;
  execution.check_allocation(x->rows() * x->cols() * sizeof(double));
  return to_dense(x);
}

void ClassMap::expand_predictions(const Predictions& present_predictions,
                                  const fw_predictions& all_predictions) const {
  const size_t count = present.size();
  for (size_t row = 0; row < all_predictions.rows; ++row) {
    if (all_predictions.values != nullptr)
      all_predictions.values[row] = present[static_cast<size_t>(present_predictions.values[row])];
    if (all_predictions.proba != nullptr) {
      double* proba = all_predictions.proba + row * all;
      std::fill_n(proba, all, 0.0);
      for (size_t c = 0; c < count; ++c)
        proba[present[c]] = present_predictions.proba[row * count + c];
    }
    if (all_predictions.decision != nullptr && all == 2) {
      all_predictions.decision[row] = present.front() == 1 ? 1 : -1;
    } else if (all_predictions.decision != nullptr) {
      double* decision = all_predictions.decision + row * all;
      std::fill_n(decision, all, kAbsentClassScore);
      for (size_t c = 0; c < count; ++c) {
        decision[present[c]] = count == 2 ? (c == 0 ? -1 : 1) * present_predictions.decision[row]
                                          : present_predictions.decision[row * count + c];
      }
    }
  }
}

TrainingSet::TrainingSet(const Descriptor& component, const FramePtr& x, const Targets& targets,
                         const ExecutionContext& execution)
    : x_(validate_input(component, x, execution)) {
  if (component.is_estimator() && x_->cols() == 0) {
    fail(FW_BAD_DATA, "{} was given no feature columns", component.name);
  }
  const std::vector<size_t> sizes = targets.class_sizes();
  std::vector<double> present_index(sizes.size());
  for (uint32_t c = 0; c < sizes.size(); ++c) {
    if (sizes[c] == 0 && component.is_estimator()) continue;
    present_index[c] = static_cast<double>(labels_.size());
    classes_.present.push_back(c);
    labels_.push_back(sdk::lend((*targets.classes)[c]));
  }
  classes_.all = sizes.size();
  for (size_t row = 0; row < targets.rows() && !classes_.complete(); ++row) {
    remapped_y_.push_back(present_index[targets.label(row)]);
  }
  const bool weighted = !targets.weights.empty() && component.has_ability(Ability::kWeights);
  dataset_ = {sizeof(fw_dataset),
              x_->abi(),
              classes_.complete() ? targets.y.data() : remapped_y_.data(),
              weighted ? targets.weights.data() : nullptr,
              labels_.size(),
              labels_.data()};
}

}  // namespace foldwise
