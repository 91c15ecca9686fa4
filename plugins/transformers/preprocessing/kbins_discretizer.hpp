// Cuts each column into intervals.
#pragma once

#include <foldwise/sdk/plugin.hpp>
#include <utility>

#include "columns/statistics.hpp"
#include "preprocessing/indicators.hpp"
#include "preprocessing/quantiles.hpp"
#include "preprocessing/subsample.hpp"

namespace foldwise::preprocessing {

using namespace sdk;
using namespace columns;

inline std::vector<double> compute_midpoints(std::span<const double> points) {
  std::vector<double> midpoints(points.size() - 1);
  for (size_t k = 0; k < midpoints.size(); ++k) midpoints[k] = (points[k] + points[k + 1]) / 2;
  return midpoints;
}

// Lloyd's k-means in one dimension from ascending `centers`, with KMeans's stopping rule. An empty
// cluster takes the value that is farthest from its own centre.
inline std::vector<double> fit_kmeans_1d(std::span<const double> values,
                                         std::vector<double> centers, const Context& context) {
  const double tolerance = 1e-4 * compute_moments(values).variance;
  std::vector<double> distances(values.size());
  for (int iteration = 0; iteration < 300; ++iteration) {
    // A value on a boundary belongs to the cluster below it.
    std::vector<double> boundaries = compute_midpoints(centers);
    for (double& edge : boundaries) edge = std::nextafter(edge, HUGE_VAL);
    std::vector<double> sums(centers.size());
    std::vector<double> counts(centers.size());
    const auto add = [&](size_t k, double value, double weight) {
      sums[k] += weight * value;
      counts[k] += weight;
    };
    for (size_t i = 0; i < values.size(); ++i) {
      const size_t k = count_at_most(boundaries, values[i]);
      add(k, values[i], 1);
      distances[i] = std::abs(values[i] - centers[k]);
    }
    for (size_t k = 0; k < centers.size(); ++k) {
      context.check_stop();
      if (counts[k] > 0) continue;
      const size_t farthest = std::ranges::max_element(distances) - distances.begin();
      if (std::exchange(distances[farthest], 0) == 0) break;
      add(count_at_most(boundaries, values[farthest]), values[farthest], -1);
      add(k, values[farthest], 1);
    }
    double shift = 0;
    for (size_t k = 0; k < centers.size(); ++k) {
      const double center = counts[k] > 0 ? sums[k] / counts[k] : centers[k];
      shift += (center - centers[k]) * (center - centers[k]);
      centers[k] = center;
    }
    std::sort(centers.begin(), centers.end());
    if (shift <= tolerance) break;
  }
  return centers;
}

class KBinsDiscretizer {
 public:
  static constexpr const char* manifest = R"json({
    "name": "KBinsDiscretizer", "kind": "transformer", "agreement": "exactly",
    "doc": "Cuts each column into bins, and gives the bin's number or a column for each bin.",
    "abilities": [],
    "differences": [
      "Above subsample rows, rows are drawn without replacement and are not scikit-learn's.",
      "Under kmeans, bins may differ if a cluster falls empty or a value is midway between two."],
    "params": {
      "n_bins": {"type": ["int", "list"], "range": "[2, 1000000]",
        "items": {"type": "int", "range": "[2, 1000000]"}, "default": 5,
        "doc": "The bins for all columns, or for each; those with no width are removed."},
      "encode": {"choices": ["onehot", "onehot-dense", "ordinal"], "default": "onehot",
        "doc": "A sparse or dense column for each bin, or the bin's number."},
      "strategy": {"choices": ["uniform", "quantile", "kmeans"], "default": "quantile",
        "doc": "Bins of equal width, of equal count, or around clusters."},
      "quantile_method": {"choices": ["inverted_cdf", "averaged_inverted_cdf",
          "closest_observation", "interpolated_inverted_cdf", "hazen", "weibull", "linear",
          "median_unbiased", "normal_unbiased"],
        "default": "averaged_inverted_cdf", "when": {"strategy": ["quantile"]},
        "doc": "The definition of a quantile, by NumPy's name."},
      "isolate_maximum": {"type": "bool", "default": false, "ours": true,
        "when": {"strategy": ["quantile", "kmeans"]},
        "doc": "Keep a last bin of zero width, for the maximum, as scikit-learn 1.10 does."},
      "dtype": {"type": ["null", "string"], "default": null, "role": "inert",
        "doc": "Has no effect."},
      "subsample": {"type": ["null", "int"], "range": "[1, inf)", "default": 200000,
        "doc": "The most rows to find the bins from."},
      "random_state": {"type": ["null", "int"], "range": "[0, inf)", "default": null,
        "doc": "Seeds the subsample."}}})json";

  static KBinsDiscretizer fit(Params params, const Dataset& train, const Context& context) {
    const Matrix& x = train.x;
    const Value bins = params["n_bins"];
    if (bins.is_list() && bins.size() != x.cols()) {
      throw Failure("n_bins has " + std::to_string(bins.size()) + " numbers for " +
                    std::to_string(x.cols()) + " columns");
    }
    const Subsample sample(x.rows(), params["subsample"], context.seed());
    KBinsDiscretizer model;
    model.ordinal_ = params["encode"] == "ordinal";
    model.sparse_ = params["encode"] == "onehot";
    model.inner_edges_.resize(x.cols());
    runtime::parallel_for_each(context, x.cols(), 15 * sample.size() * x.cols(), [&](size_t j) {
      const size_t count = (bins.is_list() ? bins.item(j) : bins).count();
      model.inner_edges_[j] =
          find_bin_edges(sample.gather_non_missing(x.column(j)), count, params, context);
    });
    model.compute_output_offsets();
    return model;
  }

  void transform(const Matrix& x, const Output& out, const Context& context) const {
    const auto bin = [&](size_t row, size_t j) {
      return static_cast<int32_t>(count_at_most(inner_edges_[j], x(row, j)));
    };
    if (!ordinal_) return write_indicators(x.rows(), output_offsets_, sparse_, out, context, bin);
    const DenseOutput dense = out.dense(x.cols());
    runtime::parallel_for_elements(context, x.rows(), x.cols(), 4,
                                   [&](size_t j, size_t i, size_t end) {
                                     for (; i < end; ++i) dense.column(j)[i] = bin(i, j);
                                   });
  }

  void columns(const Shape& input, const Columns& out) const {
    for (size_t j = 0; j < input.cols(); ++j) {
      const std::string name(input.name(j));
      if (ordinal_) out.add(name);
      for (size_t bin = 0; !ordinal_ && bin <= inner_edges_[j].size(); ++bin) {
        out.add(name + '_' + std::to_string(bin) + ".0");
      }
    }
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(inner_edges_, ordinal_, sparse_);
  }

  void restore(const Shape& input) {
    require_state(inner_edges_.size() == input.cols());
    compute_output_offsets();
  }

 private:
  // The edges between bins. A constant column has one bin.
  static std::vector<double> find_bin_edges(std::vector<double> values, size_t bins, Params params,
                                            const Context& context) {
    const ValueRange range = compute_range(values);
    if (range.low >= range.high) return {};
    const Value strategy = params["strategy"];
    std::vector<double> edges = linspace(range.low, range.high, bins + 1);
    if (strategy == "quantile") {
      edges =
          compute_percentiles(values, linspace(0, 100, bins + 1), params["quantile_method"].text());
    } else if (strategy == "kmeans") {
      if (values.size() < bins) {
        throw Failure("n_bins is " + std::to_string(bins) + ", but k-means has only " +
                      std::to_string(values.size()) + " training rows");
      }
      std::ranges::copy(compute_midpoints(fit_kmeans_1d(values, compute_midpoints(edges), context)),
                        &edges[1]);
    }
    std::vector<double> inner_edges;
    const bool isolate_maximum = params["isolate_maximum"].flag();
    for (size_t k = 1; k <= bins; ++k) {
      const bool has_width = edges[k] - edges[k - 1] > 1e-8;
      if (strategy == "uniform" || has_width || (k == bins && isolate_maximum)) {
        inner_edges.push_back(edges[k]);
      }
    }
    if (!inner_edges.empty()) inner_edges.pop_back();
    return inner_edges;
  }

  void compute_output_offsets() {
    output_offsets_ = {0};
    for (const auto& inner_edges : inner_edges_)
      output_offsets_.push_back(output_offsets_.back() + inner_edges.size() + 1);
  }

  std::vector<std::vector<double>> inner_edges_;
  bool ordinal_ = false;
  bool sparse_ = true;
  std::vector<size_t> output_offsets_;
};

}  // namespace foldwise::preprocessing
