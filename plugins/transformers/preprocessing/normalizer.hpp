// Scales each row to unit length.
#pragma once

#include <foldwise/sdk/plugin.hpp>

#include "columns/cells.hpp"
#include "columns/row_norm.hpp"

namespace foldwise::preprocessing {

using namespace sdk;
using namespace columns;

struct Normalizer {
  static constexpr const char* manifest = R"json({
    "name": "Normalizer", "kind": "transformer", "agreement": "exactly",
    "doc": "Scales each row to a length of 1.", "abilities": ["sparse"],
    "params": {
      "norm": {"choices": ["l1", "l2", "max"], "default": "l2", "doc": "How length is measured."},
      "copy": {"type": "bool", "default": true, "role": "inert", "doc": "Has no effect."}}})json";

  static Normalizer fit(Params params, const Dataset& /*train*/, const Context& /*context*/) {
    return {parse_norm(params["norm"])};
  }

  void transform(const Matrix& x, const Output& out, const Context& context) const {
    if (x.sparse()) {
      return transform_sparse_rows(x, out, context,
                                   [&](auto, std::span<double> row) { normalize_row(norm, row); });
    }
    constexpr size_t kBlockRows = 1024;
    const DenseOutput dense = out.dense(x.cols());
    runtime::parallel_for_each(context, (x.rows() + kBlockRows - 1) / kBlockRows,
                               2 * dense.values.size(), [&](size_t block) {
                                 const size_t first = block * kBlockRows;
                                 const size_t rows = std::min(kBlockRows, x.rows() - first);
                                 std::array<double, kBlockRows> lengths;
                                 std::fill_n(lengths.begin(), rows, 0.0);
                                 dispatch_norm(norm, [&](auto constant_norm) {
                                   for (size_t j = 0; j < x.cols(); ++j) {
                                     const double* const elements = &x.column(j)[first];
                                     for (size_t i = 0; i < rows; ++i)
                                       lengths[i] =
                                           add_to_norm(constant_norm, lengths[i], elements[i]);
                                   }
                                 });
                                 for (size_t i = 0; i < rows; ++i)
                                   lengths[i] = finalize_norm(norm, lengths[i]);
                                 for (size_t j = 0; j < x.cols(); ++j) {
                                   const double* const elements = &x.column(j)[first];
                                   double* const __restrict scaled = &dense.column(j)[first];
                                   for (size_t i = 0; i < rows; ++i)
                                     scaled[i] = elements[i] / lengths[i];
                                 }
                               });
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(norm);
  }

  Norm norm = Norm::kL2;
};

}  // namespace foldwise::preprocessing
