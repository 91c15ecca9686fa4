#include "engine/conformance/outputs.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/data.hpp>

#include "engine/platform/json/digest.hpp"

namespace foldwise::conformance {
namespace {

// Beyond the range of float, so never a valid element; NaN would be read as a missing value.
constexpr double kUnwritten = -1e300;
constexpr size_t kMaxElements = size_t{1} << 26;

bool is_close(double a, double b, double tolerance) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) && std::isnan(b);
  return std::abs(a - b) <= tolerance * std::max({1.0, std::abs(a), std::abs(b)});
}

}  // namespace

std::optional<std::string> find_difference(const OutputMatrix& expected, const OutputMatrix& actual,
                                           Tolerance tolerance) {
  std::optional<std::string> first;
  double differing = 0;
  for (size_t row = 0; row < expected.size(); ++row) {
    const std::vector<double>& expected_row = expected[row];
    if (actual[row].size() != expected_row.size()) {
      return fmt::format("a row has {} outputs, not {}", actual[row].size(), expected_row.size());
    }
    const auto [a, b] =
        std::mismatch(expected_row.begin(), expected_row.end(), actual[row].begin(),
                      [&](double x, double y) { return is_close(x, y, tolerance.max_difference); });
    if (a == expected_row.end()) continue;
    ++differing;
    if (first) continue;
    first = fmt::format("output {} of row {} is {}, not {}", a - expected_row.begin(), row, *b, *a);
  }
  const double allowed = tolerance.row_fraction * static_cast<double>(expected.size());
  return differing > allowed ? first : std::nullopt;
}

void require_same(const OutputMatrix& expected, const OutputMatrix& actual, Tolerance tolerance,
                  std::string_view what) {
  const std::optional<std::string> where = find_difference(expected, actual, tolerance);
  require(!where, "{}, {}", what, where.value_or(""));
}

OutputMatrix to_output_matrix(const Predictions& predictions) {
  OutputMatrix outputs(predictions.rows);
  const auto append = [&](const std::vector<double>& buffer, const char* name) {
    const size_t width = buffer.size() / predictions.rows;
    for (size_t i = 0; i < buffer.size(); ++i) {
      require(std::isfinite(buffer[i]), "\"{}\" of row {} is not finite, or was not written", name,
              i / width);
      outputs[i / width].push_back(buffer[i]);
    }
  };
  append(predictions.values, "values");
  append(predictions.proba, "proba");
  append(predictions.decision, "decision");
  const auto classes = static_cast<double>(predictions.classes);
  for (const double label : predictions.values) {
    require(classes == 0 || (label >= 0 && label < classes && label == std::floor(label)),
            "it predicts {}, which is not the index of one of {} classes", label, classes);
  }
  return outputs;
}

fw_status OutputCollector::allocate_dense(const fw_output* output, size_t cols, double** values) {
  OutputCollector& self = from_abi(output);
  if (cols > kMaxElements / self.rows_) return FW_OUT_OF_MEMORY;
  self.cols_ = cols;
  self.values_.assign(self.rows_ * cols, kUnwritten);
  *values = self.values_.data();
  return FW_OK;
}

fw_status OutputCollector::allocate_sparse(const fw_output* output, size_t cols, size_t entries,
                                           double** values, int64_t** row_starts,
                                           int32_t** indices) {
  OutputCollector& self = from_abi(output);
  if (cols > kMaxElements / self.rows_ || entries > kMaxElements) return FW_OUT_OF_MEMORY;
  self.cols_ = cols;
  self.values_.assign(entries, kUnwritten);
  self.row_starts_.assign(self.rows_ + 1, -1);
  self.indices_.assign(entries, -1);
  *values = self.values_.data();
  *row_starts = self.row_starts_.data();
  *indices = self.indices_.data();
  return FW_OK;
}

fw_status OutputCollector::set_levels(const fw_output* output, size_t col, const fw_string* levels,
                                      size_t count) {
  const std::lock_guard lock(from_abi(output).mutex_);
  std::vector<std::string>& copies = from_abi(output).levels_[col];
  copies.resize(count);
  std::transform(levels, levels + count, copies.begin(), sdk::view);
  return FW_OK;
}

void OutputCollector::densify(OutputMatrix& outputs) const {
  require(row_starts_.front() == 0 && std::is_sorted(row_starts_.begin(), row_starts_.end()) &&
              row_starts_.back() <= std::ssize(values_),
          "row_starts does not rise from 0 to at most the entries that were asked for");
  for (size_t row = 0; row < rows_; ++row) {
    int32_t previous_index = -1;
    for (int64_t at = row_starts_[row]; at < row_starts_[row + 1]; ++at) {
      require(indices_[at] > previous_index && indices_[at] < std::ssize(outputs[row]),
              "the indices of row {} do not ascend within the columns", row);
      outputs[row][previous_index = indices_[at]] = values_[at];
    }
  }
}

double OutputCollector::digest_string(size_t col, double code) const {
  const auto found = levels_.find(col);
  require(found != levels_.end() && code >= 0 && code < static_cast<double>(found->second.size()),
          "column {} has the code {}, but no such level", col, code);
  return static_cast<double>(Digest().with_bytes(found->second[static_cast<size_t>(code)]).low);
}

OutputMatrix OutputCollector::to_matrix(const std::vector<fw_kind>& kinds) const {
  require(cols_.has_value(), "it asked for no output");
  require(cols_ == kinds.size(), "it writes {} columns, but names {}", cols_.value_or(0),
          kinds.size());
  for (const auto& [col, strings] : levels_) {
    require(
        std::adjacent_find(strings.begin(), strings.end(), std::greater_equal<>()) == strings.end(),
        "the levels of column {} are not distinct and in byte order", col);
  }
  OutputMatrix outputs(rows_, std::vector<double>(kinds.size()));
  if (!row_starts_.empty()) densify(outputs);
  for (size_t row = 0; row < rows_; ++row) {
    for (size_t col = 0; col < kinds.size(); ++col) {
      double& element = outputs[row][col];
      if (row_starts_.empty()) element = values_[col * rows_ + row];
      require(element != kUnwritten, "column {} of row {} was not written", col, row);
      require(!std::isinf(element), "column {} of row {} is infinite", col, row);
      if (sdk::holds_strings(kinds[col]) && !std::isnan(element))
        element = digest_string(col, element);
    }
  }
  return outputs;
}

}  // namespace foldwise::conformance
