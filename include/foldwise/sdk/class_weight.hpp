// scikit-learn's class_weight parameter: null, "balanced", or an object from label to weight.
#pragma once

#include <foldwise/sdk/labels.hpp>
#include <foldwise/sdk/weights.hpp>
#include <optional>
#include <vector>

namespace foldwise::sdk {

inline constexpr const char* kClassWeightManifest = R"json({"params": {
  "class_weight": {"type": ["null", "object"], "choices": ["balanced"], "default": null,
    "items": {"type": "float", "range": "[0, inf)"},
    "doc": "A weight per label, or \"balanced\" for weights inverse to the class frequencies."}}})json";

// One weight per class. "balanced" counts each row at its weight unless `weighted` is false.
inline std::vector<double> class_weights(Value setting, const Dataset& train,
                                         bool weighted = true) {
  const size_t classes = train.classes.size();
  std::vector<double> weights(classes, 1.0);
  if (setting.is_string()) {
    const std::vector<double> totals = class_totals(train, weighted);
    const double total = std::accumulate(totals.begin(), totals.end(), 0.0);
    for (size_t c = 0; c < classes; ++c) {
      if (totals[c] > 0) weights[c] = total / (static_cast<double>(classes) * totals[c]);
    }
    return weights;
  }
  size_t matched = 0;
  std::optional<std::string_view> unknown;
  for (size_t k = 0; k < setting.size(); ++k) {
    if (const auto c = find_label(train.classes, setting.key(k), view)) {
      weights[*c] = setting.item(k).number();
      ++matched;
    } else {
      unknown = setting.key(k);
    }
  }
  // A label may be absent from one fold; it is a mistake only if some class went without a weight.
  if (unknown && matched < classes) {
    throw Failure("class_weight names \"" + std::string(*unknown) + "\", which is not a class");
  }
  return weights;
}

// Each row's weight times its class's. Empty when all are 1.
inline std::vector<double> row_weights(Value setting, const Dataset& train, bool weighted = true) {
  if (setting.is_null()) return {train.weights.begin(), train.weights.end()};
  const std::vector<double> per_class = class_weights(setting, train, weighted);
  std::vector<double> weights(train.rows());
  for (size_t i = 0; i < train.rows(); ++i)
    weights[i] = train.weight(i) * per_class[train.label(i)];
  return weights;
}

}  // namespace foldwise::sdk
