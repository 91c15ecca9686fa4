#include "engine/data/matrix/predictions.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/predictions.hpp>

#include "engine/data/matrix/float_range.hpp"
#include "engine/platform/message/error.hpp"
#include "engine/platform/parallel/huge_pages.hpp"

namespace foldwise {
namespace {

// Buffers start as NaN so that a row that an estimator leaves unset is caught.
std::vector<double> make_nan_buffer(bool is_requested, size_t count) {
  return make_large_vector<double>(is_requested ? count : 0, std::nan(""));
}

std::vector<double> gather_rows(const std::vector<double>& all, std::span<const int32_t> rows,
                                size_t width, bool is_requested) {
  std::vector<double> selected(is_requested && !all.empty() ? rows.size() * width : 0);
  for (size_t i = 0; i * width < selected.size(); ++i) {
    for (size_t k = 0; k < width; ++k) selected[i * width + k] = all[rows[i] * width + k];
  }
  return selected;
}

double* get_data_or_null(std::vector<double>& buffer) {
  return buffer.empty() ? nullptr : buffer.data();
}

}  // namespace

Predictions::Predictions(size_t row_count, size_t class_count, Outputs outputs)
    : rows(row_count),
      classes(class_count),
      values(make_nan_buffer(outputs.values, rows)),
      proba(make_nan_buffer(outputs.proba, rows * classes)),
      decision(make_nan_buffer(outputs.decision, rows * get_decision_width(classes))) {}

fw_predictions Predictions::abi() {
  return {
      sizeof(fw_predictions),    rows, classes, get_data_or_null(values), get_data_or_null(proba),
      get_data_or_null(decision)};
}

Predictions Predictions::take(std::span<const int32_t> row_indices, Outputs outputs) const {
  Predictions selected(row_indices.size(), classes, {});
  selected.values = gather_rows(values, row_indices, 1, outputs.values);
  selected.proba = gather_rows(proba, row_indices, classes, outputs.proba);
  selected.decision =
      gather_rows(decision, row_indices, get_decision_width(classes), outputs.decision);
  return selected;
}

void Predictions::append(const Predictions& other) {
  rows += other.rows;
  classes = other.classes;
  values.insert(values.end(), other.values.begin(), other.values.end());
  proba.insert(proba.end(), other.proba.begin(), other.proba.end());
  decision.insert(decision.end(), other.decision.begin(), other.decision.end());
}

Outputs get_outputs(const fw_predictions& buffers) {
  return {buffers.values != nullptr, buffers.proba != nullptr, buffers.decision != nullptr};
}

fw_predictions slice_predictions(const fw_predictions& buffers, size_t begin, size_t end) {
  const auto from = [&](double* buffer, size_t width) {
    return buffer != nullptr ? buffer + begin * width : nullptr;
  };
  const size_t classes = buffers.class_count;
  return {sizeof(fw_predictions),
          end - begin,
          classes,
          from(buffers.values, 1),
          from(buffers.proba, classes),
          from(buffers.decision, get_decision_width(classes))};
}

void check_predictions(const fw_predictions& buffers) {
  const auto all = [&](const double* buffer, size_t width, auto valid) {
    return buffer == nullptr || std::all_of(buffer, buffer + buffers.rows * width, valid);
  };
  const size_t classes = buffers.class_count;
  const auto finite = [&](const double* buffer, size_t width) {
    return buffer == nullptr || are_in_float_range({buffer, buffers.rows * width}) ||
           all(buffer, width, [](double value) { return std::isfinite(value); });
  };
  const auto is_class = [&](double value) {
    return value >= 0 && value < static_cast<double>(classes);
  };
  if (!(classes == 0 ? finite(buffers.values, 1) : all(buffers.values, 1, is_class)) ||
      !finite(buffers.proba, classes) || !finite(buffers.decision, get_decision_width(classes))) {
    fail(FW_FIT_FAILED, "its predictions are not all finite; the features may need scaling");
  }
}

void write_ensemble_predictions(std::span<double> sum, double inverse_temperature,
                                const fw_predictions& buffers) {
  const sdk::Predictions out(buffers);
  const size_t classes = buffers.class_count;
  for (size_t row = 0; row < buffers.rows; ++row) {
    if (classes == 0) {
      out.set_value(row, sum[row]);
      continue;
    }
    const std::span<double> proba = sum.subspan(row * classes, classes);
    if (inverse_temperature != 1) {
      double total = 0;
      for (double& p : proba) total += p = std::pow(p, inverse_temperature);
      for (double& p : proba) p /= total;
    }
    out.set_proba(row, proba);
  }
}

void apply_threshold(const fw_predictions& buffers, size_t positive, double threshold) {
  for (size_t row = 0; row < buffers.rows; ++row) {
    const bool reached = buffers.proba[2 * row + positive] >= threshold;
    buffers.values[row] = static_cast<double>(reached ? positive : 1 - positive);
  }
}

}  // namespace foldwise
