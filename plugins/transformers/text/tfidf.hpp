// Reweights term counts by inverse document frequency, in place.
#pragma once

#include <foldwise/sdk/plugin.hpp>

#include "columns/cells.hpp"
#include "columns/row_norm.hpp"
#include "columns/sums.hpp"

namespace foldwise::text {

class Tfidf {
 public:
  static constexpr const char* kManifest = R"json({"params": {
    "norm": {"type": "null", "choices": ["l1", "l2"], "default": "l2",
      "doc": "The length that each row is scaled to have 1 of."},
    "use_idf": {"type": "bool", "default": true,
      "doc": "Give less weight to terms that are in many rows."},
    "smooth_idf": {"type": "bool", "default": true, "when": {"use_idf": [true]},
      "doc": "Count one more row, which has every term. Without it, an unseen term counts once."},
    "sublinear_tf": {"type": "bool", "default": false,
      "doc": "Replace each count with 1 plus its logarithm."}}})json";

  Tfidf() = default;

  // `counts` stores no zeros.
  Tfidf(sdk::Params params, const sdk::SparseOutput& counts, size_t cols,
        const sdk::Context& context)
      : norm_(columns::parse_norm(params["norm"])),
        sublinear_(params["sublinear_tf"].flag()),
        idf_(cols, 1.0) {
    if (!params["use_idf"].flag()) return;
    const size_t rows = counts.row_starts.size() - 1;
    const auto entries = static_cast<size_t>(counts.row_starts[rows]);
    const std::vector<uint32_t> document_frequencies = columns::sum_in_parts<uint32_t>(
        context, entries, 1, entries, cols, [&](size_t begin, size_t end, uint32_t* table) {
          for (const int32_t col : counts.indices.subspan(begin, end - begin)) ++table[col];
        });
    const double smoothing = params["smooth_idf"].flag() ? 1 : 0;
    runtime::parallel_for_each(context, cols, 8 * cols, [&](size_t j) {
      idf_[j] += std::log((static_cast<double>(rows) + smoothing) /
                          std::max(document_frequencies[j] + smoothing, 1.0));
    });
  }

  void apply(const sdk::SparseOutput& counts, const sdk::Context& context) const {
    const size_t rows = counts.row_starts.size() - 1;
    runtime::parallel_for_each(context, rows, 4 * counts.row_starts[rows], [&](size_t i) {
      const auto begin = static_cast<size_t>(counts.row_starts[i]);
      const std::span<double> row = counts.values.subspan(begin, counts.row_starts[i + 1] - begin);
      for (size_t k = 0; k < row.size(); ++k) {
        if (sublinear_ && row[k] != 1) row[k] = 1 + std::log(row[k]);
        row[k] *= idf_[counts.indices[begin + k]];
      }
      columns::normalize_row(norm_, row);
    });
  }

  [[nodiscard]] bool sublinear() const { return sublinear_; }
  [[nodiscard]] std::span<const double> idf() const { return idf_; }

  template <class Archive>
  void state(Archive& archive) {
    archive(norm_, sublinear_, idf_);
  }

 private:
  columns::Norm norm_ = columns::Norm::kL2;
  bool sublinear_ = false;
  std::vector<double> idf_;
};

}  // namespace foldwise::text
