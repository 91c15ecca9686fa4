// Maps each column through its own cumulative distribution.
#pragma once

#include <foldwise/sdk/plugin.hpp>

#include "columns/cells.hpp"
#include "preprocessing/quantiles.hpp"
#include "preprocessing/subsample.hpp"

namespace foldwise::preprocessing {

using namespace sdk;
using namespace columns;

// The interpolated empirical CDF of `value` on the ascending `quantiles`, from 0 to 1. A value
// equal to several quantiles maps to their midpoint, and one within `margin` of an end maps to that
// end.
inline double evaluate_ecdf(std::span<const double> quantiles, double value, double margin) {
  if (quantiles.size() == 1 && margin == 0) return 0;
  if (value <= quantiles.front() || value - margin < quantiles.front()) return 0;
  if (value >= quantiles.back() || value + margin > quantiles.back()) return 1;
  const size_t last = count_at_most(quantiles, value) - 1;
  auto position = static_cast<double>(last);
  if (quantiles[last] < value) {
    position += (value - quantiles[last]) / (quantiles[last + 1] - quantiles[last]);
  } else {
    const size_t first = count_at_most(quantiles.first(last), std::nextafter(value, -HUGE_VAL));
    position = (position + static_cast<double>(first)) / 2;
  }
  return position / static_cast<double>(quantiles.size() - 1);
}

class QuantileTransformer {
 public:
  static constexpr const char* manifest = R"json({
    "name": "QuantileTransformer", "kind": "transformer", "agreement": "exactly",
    "doc": "Makes each column uniform or normal by replacing its values with their ranks.",
    "abilities": ["missing"],
    "differences": ["Above subsample rows, the rows drawn are not those that scikit-learn draws.",
                    "Sparse input is made dense."],
    "params": {
      "n_quantiles": {"type": "int", "range": "[1, inf)", "default": 1000,
        "doc": "The points that describe each distribution; under \"linear\", at most one per row."},
      "quantile_method": {"choices": ["linear", "averaged_inverted_cdf"], "default": "linear",
        "ours": true,
        "doc": "The definition of a quantile, by NumPy's name: scikit-learn 1.9's, or 1.10's."},
      "output_distribution": {"choices": ["uniform", "normal"], "default": "uniform",
        "doc": "The distribution of the output."},
      "ignore_implicit_zeros": {"type": "bool", "default": false, "implemented": false,
        "doc": "Leave a sparse matrix's zeros out of the quantiles."},
      "subsample": {"type": ["null", "int"], "range": "[1, inf)", "default": 10000,
        "doc": "The most rows to estimate the quantiles from."},
      "random_state": {"type": ["null", "int"], "range": "[0, inf)", "default": null,
        "doc": "Seeds the subsample."},
      "copy": {"type": "bool", "default": true, "role": "inert", "doc": "Has no effect."}}})json";

  static QuantileTransformer fit(Params params, const Dataset& train, const Context& context) {
    const Matrix& x = train.x;
    const Value limit = params["subsample"];
    if (!limit.is_null() && params["n_quantiles"].number() > limit.number()) {
      throw Failure("n_quantiles must not be greater than subsample");
    }
    const Value method = params["quantile_method"];
    size_t quantile_count = params["n_quantiles"].count();
    if (method == "linear") quantile_count = std::min(quantile_count, x.rows());
    std::vector<double> percents = linspace(0, 1, std::max<size_t>(quantile_count, 1));
    for (double& percent : percents) percent *= 100;
    const Subsample sample(x.rows(), limit, context.seed());
    QuantileTransformer model;
    model.normal_ = params["output_distribution"] == "normal";
    model.quantiles_.resize(x.cols());
    runtime::parallel_for_each(context, x.cols(), 25 * sample.size() * x.cols(), [&](size_t j) {
      std::vector<double> values = sample.gather_non_missing(x.column(j));
      model.quantiles_[j] = compute_percentiles(values, percents, method.text());
    });
    return model;
  }

  void transform(const Matrix& x, const Output& out, const Context& context) const {
    const DenseOutput dense = out.dense(x.cols());
    runtime::parallel_for_elements(context, x.rows(), x.cols(), normal_ ? 40 : 15,
                                   [&](size_t j, size_t i, size_t end) {
                                     for (; i < end; ++i)
                                       dense.column(j)[i] = transform_value(quantiles_[j], x(i, j));
                                   });
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(quantiles_, normal_);
  }

  void restore(const Shape& input) const {
    require_state(quantiles_.size() == input.cols());
    const auto in_range = [](double value) {
      return std::abs(value) <= std::numeric_limits<float>::max();
    };
    for (const std::vector<double>& column : quantiles_) {
      require_state(!column.empty() && std::ranges::all_of(column, in_range));
    }
  }

 private:
  [[nodiscard]] double transform_value(std::span<const double> quantiles, double value) const {
    constexpr double kMargin = 1e-7;
    constexpr double kTail = kMargin - std::numeric_limits<double>::epsilon();
    if (std::isnan(value)) return value;
    if (!normal_) return evaluate_ecdf(quantiles, value, 0);
    return normal_quantile(std::clamp(evaluate_ecdf(quantiles, value, kMargin), kTail, 1 - kTail));
  }

  std::vector<std::vector<double>> quantiles_;
  bool normal_ = false;
};

}  // namespace foldwise::preprocessing
