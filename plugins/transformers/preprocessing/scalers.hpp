// The scalers. Each computes (x - center) / scale per column; they differ in how they fit center
// and scale.
#pragma once

#include <cmath>
#include <foldwise/sdk/plugin.hpp>

#include "columns/statistics.hpp"
#include "preprocessing/quantiles.hpp"

namespace foldwise::preprocessing {

using namespace sdk;
using namespace columns;

class Scaler {
 public:
  void transform(const Matrix& x, const Output& out, const Context& context) const {
    if (!x.sparse()) {
      const DenseOutput dense = out.dense(x.cols());
      runtime::parallel_for_elements(context, x.rows(), x.cols(), 1,
                                     [&](size_t j, size_t begin, size_t end) {
                                       const double* const from = x.column(j).data();
                                       double* const __restrict to = dense.column(j).data();
                                       for (size_t i = begin; i < end; ++i)
                                         to[i] = scale_value(j, from[i]);
                                     });
    } else if (centers_) {
      const DenseOutput dense = out.dense(x.cols());
      runtime::parallel_for_each(context, x.cols(), dense.values.size(), [&](size_t j) {
        std::ranges::fill(dense.column(j), scale_value(j, 0));
      });
      x.for_each(
          [&](size_t i, size_t j, double value) { dense.column(j)[i] = scale_value(j, value); });
    } else {
      transform_sparse_rows(x, out, context,
                            [&](std::span<const int32_t> cols, std::span<double> values) {
                              for (size_t k = 0; k < cols.size(); ++k)
                                values[k] = scale_value(cols[k], values[k]);
                            });
    }
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(center_, scale_, centers_, low_, high_);
  }

  void restore(const Shape& input) const {
    require_state(center_.size() == input.cols() && scale_.size() == input.cols());
  }

  void attributes(const Attributes& out) const {
    out.add("center", center_);
    out.add("scale", scale_);
  }

 protected:
  static constexpr const char* kCommonManifest = R"json({
    "kind": "transformer", "agreement": "exactly", "abilities": ["sparse", "missing"],
    "params": {"copy": {"type": "bool", "default": true, "role": "inert",
      "doc": "Has no effect."}}})json";

  struct Affine {
    double center;
    double scale;
  };

  // Returns 1 for a spread that is within rounding error of zero.
  static double replace_zero_scale(double spread) {
    return spread < 10 * std::numeric_limits<double>::epsilon() ? 1 : spread;
  }

  // Sets each column's center and scale to get_affine(statistic).
  template <class Statistic, class GetAffine>
  void learn(const std::vector<Statistic>& statistics, bool centers, const GetAffine& get_affine) {
    centers_ = centers;
    for (const Statistic& statistic : statistics) {
      const Affine affine = get_affine(statistic);
      center_.push_back(centers ? affine.center : 0);
      scale_.push_back(affine.scale);
    }
  }

  void clip_to(double low, double high) {
    low_ = low;
    high_ = high;
  }

 private:
  // The order of the comparisons lets NaN through.
  [[nodiscard]] double scale_value(size_t col, double value) const {
    return std::min(std::max((value - center_[col]) / scale_[col], low_), high_);
  }

  std::vector<double> center_;
  std::vector<double> scale_;
  bool centers_ = false;
  double low_ = -std::numeric_limits<double>::infinity();
  double high_ = std::numeric_limits<double>::infinity();
};

struct StandardScaler : Scaler {
  static constexpr std::array manifest{kCommonManifest, R"json({
    "name": "StandardScaler",
    "doc": "Gives each column a mean of 0 and a variance of 1.",
    "differences": ["Centring sparse input makes it dense instead of failing.",
                    "A column with no values in the training rows is left as it is."],
    "params": {
      "with_mean": {"type": "bool", "default": true, "doc": "Subtract the mean."},
      "with_std": {"type": "bool", "default": true,
        "doc": "Divide by the standard deviation."}}})json"};

  static StandardScaler fit(Params params, const Dataset& train, const Context& context) {
    const bool with_scaling = params["with_std"].flag();
    StandardScaler model;
    model.learn(column_moments(train.x, context), params["with_mean"].flag(), [&](Moments column) {
      return Affine{column.mean,
                    with_scaling && !column.constant() ? std::sqrt(column.variance) : 1};
    });
    return model;
  }
};

struct MinMaxScaler : Scaler {
  static constexpr std::array manifest{kCommonManifest, R"json({
    "name": "MinMaxScaler",
    "doc": "Maps each column's least and greatest training values to the ends of a range.",
    "differences": ["Sparse input is made dense instead of failing."],
    "params": {
      "feature_range": {"type": "list", "items": {"type": "float"}, "length": [2, 2],
        "default": [0, 1], "doc": "The range to map to."},
      "clip": {"type": "bool", "default": false,
        "doc": "Keep new values inside the range."}}})json"};

  static MinMaxScaler fit(Params params, const Dataset& train, const Context& context) {
    const double low = params["feature_range"].item(0).number();
    const double high = params["feature_range"].item(1).number();
    if (low >= high) throw Failure("feature_range must start below its end");
    MinMaxScaler model;
    if (params["clip"].flag()) model.clip_to(low, high);
    model.learn(compute_column_ranges(train.x, context), true, [&](ValueRange column) {
      const double scale = replace_zero_scale(column.high - column.low) / (high - low);
      return Affine{column.low - low * scale, scale};
    });
    return model;
  }
};

struct MaxAbsScaler : Scaler {
  static constexpr std::array manifest{kCommonManifest, R"json({
    "name": "MaxAbsScaler",
    "doc": "Divides each column by its greatest magnitude, which keeps sparse input sparse.",
    "params": {
      "clip": {"type": "bool", "default": false,
        "doc": "Keep new values between -1 and 1."}}})json"};

  static MaxAbsScaler fit(Params params, const Dataset& train, const Context& context) {
    MaxAbsScaler model;
    if (params["clip"].flag()) model.clip_to(-1, 1);
    model.learn(compute_column_ranges(train.x, context), false, [](ValueRange column) {
      return Affine{0, replace_zero_scale(std::max(-column.low, column.high))};
    });
    return model;
  }
};

struct RobustScaler : Scaler {
  static constexpr std::array manifest{kCommonManifest, R"json({
    "name": "RobustScaler",
    "doc": "Subtracts each column's median and divides by its interquartile range.",
    "differences": ["Centring sparse input makes it dense instead of failing.",
                    "A column with no values in the training rows is left as it is."],
    "params": {
      "with_centering": {"type": "bool", "default": true, "doc": "Subtract the median."},
      "with_scaling": {"type": "bool", "default": true, "doc": "Divide by the quantile range."},
      "quantile_range": {"type": "list", "items": {"type": "float", "range": "[0, 100]"},
        "length": [2, 2], "default": [25.0, 75.0],
        "doc": "The percentiles whose distance is the scale."},
      "unit_variance": {"type": "bool", "default": false,
        "doc": "Scale so that a normal column has a variance of 1."}}})json"};

  static RobustScaler fit(Params params, const Dataset& train, const Context& context) {
    const std::array range{params["quantile_range"].item(0).number(),
                           params["quantile_range"].item(1).number()};
    if (range[0] > range[1]) throw Failure("quantile_range must not start above its end");
    const bool with_scaling = params["with_scaling"].flag();
    double unit = 1;
    if (with_scaling && params["unit_variance"].flag()) {
      if (range[0] == 0 || range[1] == 100 || range[0] == range[1]) {
        throw Failure("unit_variance needs two different percentiles between 0 and 100");
      }
      unit = normal_quantile(range[1] / 100) - normal_quantile(range[0] / 100);
    }
    const ByColumn by_column(train.x);
    std::vector<Affine> columns(train.x.cols());
    runtime::parallel_for_each(
        context, columns.size(), 10 * train.rows() * columns.size(), [&](size_t j) {
          std::vector<double> values = collect_non_missing_values(by_column[j]);
          const std::vector<double> ends = compute_percentiles(values, range);
          columns[j] = {compute_median(values),
                        with_scaling ? replace_zero_scale(ends[1] - ends[0]) / unit : 1};
        });
    RobustScaler model;
    model.learn(columns, params["with_centering"].flag(), std::identity());
    return model;
  }
};

}  // namespace foldwise::preprocessing
