// An estimator's or transformer's outputs for some rows, in one comparable representation.
#pragma once

#include <foldwise/ext/transformer.h>

#include <map>
#include <mutex>

#include "engine/conformance/check.hpp"
#include "engine/data/matrix/predictions.hpp"

namespace foldwise::conformance {

// Row by row. A prediction is its value, probabilities and decision scores; a string, its digest.
using OutputMatrix = std::vector<std::vector<double>>;

// Differences are relative to the larger of 1 and the values.
struct Tolerance {
  double max_difference = 0;
  double row_fraction = 0;  // that may differ by more
};

constexpr Tolerance kExactTolerance;
// One row and many may take different paths through single-precision arithmetic.
constexpr Tolerance kRoundingTolerance{1e-4};
// Two solves that stop at a solver's default tolerance, which may move a row across a boundary.
constexpr Tolerance kConvergenceTolerance{0.05, 0.1};

// Describes the first difference, if the matrices differ by more than `tolerance`.
std::optional<std::string> find_difference(const OutputMatrix& expected, const OutputMatrix& actual,
                                           Tolerance tolerance);
void require_same(const OutputMatrix& expected, const OutputMatrix& actual, Tolerance tolerance,
                  std::string_view what);

// Throws CheckFailure if a buffer is not filled with finite numbers, or a label is not a class
// index.
OutputMatrix to_output_matrix(const Predictions& predictions);

// Storage for a transformer's output, which detects unwritten elements.
class OutputCollector {
 public:
  explicit OutputCollector(size_t rows) : rows_(rows) {}
  OutputCollector(const OutputCollector&) = delete;
  OutputCollector& operator=(const OutputCollector&) = delete;

  [[nodiscard]] const fw_output* abi() const { return &output_; }
  // Throws CheckFailure unless the output is a valid matrix with columns of `kinds`.
  [[nodiscard]] OutputMatrix to_matrix(const std::vector<fw_kind>& kinds) const;

 private:
  static OutputCollector& from_abi(const fw_output* output) {
    return *static_cast<OutputCollector*>(output->host);
  }
  static fw_status allocate_dense(const fw_output* output, size_t cols, double** values);
  static fw_status allocate_sparse(const fw_output* output, size_t cols, size_t entries,
                                   double** values, int64_t** row_starts, int32_t** indices);
  static fw_status set_levels(const fw_output* output, size_t col, const fw_string* levels,
                              size_t count);
  void densify(OutputMatrix& outputs) const;
  [[nodiscard]] double digest_string(size_t col, double code) const;

  size_t rows_;
  std::optional<size_t> cols_;
  std::vector<double> values_;
  std::vector<int64_t> row_starts_;
  std::vector<int32_t> indices_;
  std::mutex mutex_;
  std::map<size_t, std::vector<std::string>> levels_;
  fw_output output_{sizeof(fw_output), this, allocate_dense, allocate_sparse, set_levels};
};

}  // namespace foldwise::conformance
