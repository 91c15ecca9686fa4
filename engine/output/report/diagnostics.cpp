#include "engine/output/report/diagnostics.hpp"

#include <algorithm>
#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <numeric>

#include "engine/metrics/score/scorer.hpp"

namespace foldwise {
namespace {

constexpr size_t kMaxShownClasses = 20;
constexpr size_t kMaxResidualPoints = 1000;
constexpr size_t kResidualBins = 41;
constexpr size_t kRowsPerOutlier = 200;
constexpr size_t kCalibrationBins = 10;
constexpr double kCurveResolution = 0.004;

// Which of `bins` equal parts of [0, 1] holds `fraction`. The end bins take out-of-range values.
size_t find_bin(double fraction, size_t bins) {
  const auto count = static_cast<double>(bins);
  return fraction > 0 ? static_cast<size_t>(std::min(fraction * count, count - 1)) : 0;
}

// "counts" has a row for each true class and a column for each predicted one. "classes" lists the
// indices of the most frequent; any others share one more row and column.
Json compute_confusion_matrix(const Targets& y_true, const Predictions& predictions) {
  const std::vector<size_t> sizes = y_true.class_sizes();
  Rows shown = make_row_range(sizes.size());
  std::stable_sort(shown.begin(), shown.end(),
                   [&](int32_t a, int32_t b) { return sizes[a] > sizes[b]; });
  shown.resize(std::min(shown.size(), kMaxShownClasses));
  std::sort(shown.begin(), shown.end());
  std::vector<size_t> matrix_index(sizes.size(), shown.size());
  for (size_t i = 0; i < shown.size(); ++i) matrix_index[shown[i]] = i;

  const size_t width = std::min(sizes.size(), kMaxShownClasses + 1);
  std::vector counts(width, std::vector<double>(width));
  for (size_t row = 0; row < y_true.rows(); ++row) {
    const auto predicted = static_cast<size_t>(predictions.values[row]);
    counts[matrix_index[y_true.label(row)]][matrix_index[predicted]] += y_true.weight(row);
  }
  return {{"classes", shown}, {"counts", counts}};
}

// "points" are [recall, precision] as the threshold falls, each visibly apart from the last.
Json compute_precision_recall(const Targets& y_true, const Predictions& predictions,
                              size_t positive) {
  struct Ranked {
    double score;
    double weight;  // negated for a row of the other class
  };
  std::vector<Ranked> rows;
  rows.reserve(y_true.rows());
  double positives = 0;
  for (size_t row = 0; row < y_true.rows(); ++row) {
    const double weight = y_true.weight(row);
    if (weight == 0) continue;
    const bool is_positive = y_true.label(row) == positive;
    rows.push_back({predictions.proba.empty() ? (positive == 1 ? 1 : -1) * predictions.decision[row]
                                              : predictions.proba[2 * row + positive],
                    is_positive ? weight : -weight});
    positives += is_positive ? weight : 0;
  }
  if (positives == 0) return {};
  boost::sort::pdqsort_branchless(
      rows.begin(), rows.end(), [](const Ranked& a, const Ranked& b) { return a.score > b.score; });

  std::vector<std::array<double, 2>> points;
  double true_positives = 0;
  double predicted_positives = 0;
  double recall = 0;
  double average = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    true_positives += std::max(rows[i].weight, 0.0);
    predicted_positives += std::abs(rows[i].weight);
    const bool last = i + 1 == rows.size();
    if (!last && rows[i + 1].score == rows[i].score) continue;
    const double precision = true_positives / predicted_positives;
    average += (true_positives / positives - recall) * precision;
    recall = true_positives / positives;
    if (last || points.empty() ||
        recall - points.back()[0] + std::abs(precision - points.back()[1]) >= kCurveResolution) {
      points.push_back({recall, precision});
    }
  }
  return {{"points", points}, {"average_precision", average}};
}

// For each non-empty probability bin: the mean predicted probability and the observed frequency.
Json compute_calibration(const Targets& y_true, const Predictions& predictions, size_t positive) {
  struct Bin {
    double weight = 0;
    double predicted = 0;
    double observed = 0;
  };
  std::array<Bin, kCalibrationBins> bins{};
  for (size_t row = 0; row < y_true.rows(); ++row) {
    const double probability = predictions.proba[2 * row + positive];
    const double weight = y_true.weight(row);
    Bin& bin = bins[find_bin(probability, bins.size())];
    bin.weight += weight;
    bin.predicted += weight * probability;
    bin.observed += y_true.label(row) == positive ? weight : 0;
  }
  Json filled = Json::array();
  for (const Bin& bin : bins) {
    if (bin.weight == 0) continue;
    filled.push_back({{"predicted", bin.predicted / bin.weight},
                      {"observed", bin.observed / bin.weight},
                      {"rows", bin.weight}});
  }
  return filled;
}

// "points" are [prediction, residual] for evenly spaced rows. "counts" is a histogram of all the
// residuals over [-"reach", "reach"], whose end bins also count the outliers.
Json summarize_residuals(const Targets& y_true, const Predictions& predictions) {
  const size_t rows = y_true.rows();
  const auto residual = [&](size_t row) { return y_true.y[row] - predictions.values[row]; };
  std::vector<std::array<double, 2>> points(std::min(rows, kMaxResidualPoints));
  for (size_t i = 0; i < points.size(); ++i) {
    const size_t row = i * rows / points.size();
    points[i] = {predictions.values[row], residual(row)};
  }

  std::vector<double> sizes(rows);
  for (size_t row = 0; row < rows; ++row) sizes[row] = std::abs(residual(row));
  const auto edge = sizes.end() - 1 - static_cast<ptrdiff_t>(rows / kRowsPerOutlier);
  std::nth_element(sizes.begin(), edge, sizes.end());
  const double max_residual = *edge > 0 ? *edge : 1;

  std::vector<double> counts(kResidualBins);
  double absolute = 0;
  double squared = 0;
  for (size_t row = 0; row < rows; ++row) {
    const double weight = y_true.weight(row);
    const double error = residual(row);
    counts[find_bin((error / max_residual + 1) / 2, counts.size())] += weight;
    absolute += weight * std::abs(error);
    squared += weight * error * error;
  }
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  return {{"points", points},
          {"reach", max_residual},
          {"counts", counts},
          {"mean_absolute", absolute / total},
          {"root_mean_square", std::sqrt(squared / total)}};
}

}  // namespace

Json compute_diagnostics(Targets y_true, const Predictions& predictions, size_t positive) {
  // Totals are shown as counts of rows, which weights that add up to 1 would round to nothing.
  const double mean = std::accumulate(y_true.weights.begin(), y_true.weights.end(), 0.0) /
                      static_cast<double>(y_true.rows());
  for (double& weight : y_true.weights) weight /= mean > 0 && mean < 1 ? mean : 1;
  Json json{{"rows", y_true.rows()}, {"weighted", !y_true.weights.empty()}};
  if (y_true.class_count() == 0) {
    json["residuals"] = summarize_residuals(y_true, predictions);
    return json;
  }
  json["confusion"] = compute_confusion_matrix(y_true, predictions);
  if (y_true.class_count() != 2) return json;
  if (!predictions.proba.empty() || !predictions.decision.empty())
    json["precision_recall"] = compute_precision_recall(y_true, predictions, positive);
  if (!predictions.proba.empty())
    json["calibration"] = compute_calibration(y_true, predictions, positive);
  return json;
}

}  // namespace foldwise
