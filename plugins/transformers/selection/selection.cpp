// The selection plugin: transformers that keep some of their columns.
#include <cmath>
#include <foldwise/sdk/plugin.hpp>
#include <numeric>

#include "columns/statistics.hpp"
#include "selection/scores.hpp"

namespace foldwise::selection {

using namespace sdk;
using namespace columns;

struct Selector {
  void transform(const Matrix& x, const Output& out, const Context& context) const {
    select_columns(x, selected, out, context);
  }

  void columns(const Shape& input, const Columns& out) const {
    for (const size_t j : selected) out.add(input.name(j), input.kind(j));
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(scores, selected);
  }

  void restore(const Shape& input) const {
    require_state(are_valid_column_indices(selected, input.cols()));
  }

  std::vector<double> scores;
  std::vector<uint32_t> selected;
};

struct SelectKBest : Selector {
  static constexpr const char* manifest = R"json({
    "name": "SelectKBest", "kind": "transformer", "agreement": "exactly",
    "doc": "Keeps the k columns that score highest, each on its own, against the target.",
    "abilities": ["sparse"],
    "differences": ["score_func is a name, and for regression it defaults to f_regression."],
    "params": {
      "score_func": {"type": "null", "choices": ["f_classif", "f_regression", "chi2"],
        "default": null, "role": "prepare",
        "doc": "The test; if null, the F test that suits the task."},
      "k": {"type": "int", "range": "[0, inf)", "choices": ["all"], "default": 10,
        "doc": "The most columns to keep. Of those that tie, the later are kept."}}})json";

  struct Prepared {
    [[nodiscard]] size_t bytes() const { return scores.size() * sizeof(double); }

    std::vector<double> scores;
  };

  static Prepared prepare(Params params, const Dataset& train, const Context& context) {
    const Value test = params["score_func"];
    const bool uses_f_regression =
        test == "f_regression" || (test.is_null() && train.classes.empty());
    return {(test == "chi2" ? chi2 : uses_f_regression ? f_regression : f_classif)(train, context)};
  }

  static SelectKBest fit_transform(Params params, const Dataset& train, const Prepared& prepared,
                                   const Output& out, const Context& context) {
    SelectKBest model;
    model.scores = prepared.scores;
    model.selected.resize(train.x.cols());
    std::iota(model.selected.begin(), model.selected.end(), 0);
    if (const Value k = params["k"]; k != "all" && k.number() < model.selected.size()) {
      const auto rank = [&](uint32_t j) {
        return std::pair(std::isnan(model.scores[j]) ? -HUGE_VAL : model.scores[j], j);
      };
      std::ranges::nth_element(model.selected, model.selected.begin() + k.integer(), std::greater(),
                               rank);
      model.selected.resize(k.count());
      std::ranges::sort(model.selected);
    }
    model.transform(train.x, out, context);
    return model;
  }

  void attributes(const Attributes& out) const { out.add("scores", scores); }
};

struct VarianceThreshold : Selector {
  static constexpr const char* manifest = R"json({
    "name": "VarianceThreshold", "kind": "transformer", "agreement": "exactly",
    "doc": "Removes the columns that vary little or not at all.",
    "abilities": ["sparse", "missing"],
    "differences": ["Removing every column gives no columns and a warning instead of failing."],
    "params": {
      "threshold": {"type": "float", "range": "[0, inf)", "default": 0.0,
        "doc": "A column is kept if its variance is above this."}}})json";

  static VarianceThreshold fit(Params params, const Dataset& train, const Context& context) {
    const Matrix& x = train.x;
    VarianceThreshold model;
    bool needs_range_check = false;
    for (const Moments& column : column_moments(x, context)) {
      model.scores.push_back(column.variance);
      needs_range_check |= column.variance > 0 && column.constant();
    }
    // The variance of equal values can be rounding error instead of zero.
    const std::vector<ValueRange> value_ranges =
        needs_range_check ? compute_column_ranges(x, context) : std::vector<ValueRange>();
    for (size_t j = 0; j < value_ranges.size(); ++j) {
      if (value_ranges[j].low == value_ranges[j].high) model.scores[j] = 0;
    }
    const double threshold = params["threshold"].number();
    for (uint32_t j = 0; j < x.cols(); ++j) {
      if (model.scores[j] > threshold) model.selected.push_back(j);
    }
    if (model.selected.empty() && x.cols() > 0) {
      context.warn("no_columns_kept",
                   "no column's variance is above VarianceThreshold's threshold");
    }
    return model;
  }

  void attributes(const Attributes& out) const { out.add("variances", scores); }
};

}  // namespace foldwise::selection

FOLDWISE_PLUGIN("selection", FOLDWISE_VERSION, foldwise::selection::SelectKBest,
                foldwise::selection::VarianceThreshold)
