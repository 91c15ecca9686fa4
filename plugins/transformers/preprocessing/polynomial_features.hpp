// Every product of columns up to a degree.
#pragma once

#include <foldwise/sdk/plugin.hpp>

#include "columns/cells.hpp"
#include "preprocessing/monomials.hpp"

namespace foldwise::preprocessing {

using namespace sdk;
using namespace columns;

class PolynomialFeatures {
 public:
  static constexpr const char* manifest = R"json({
    "name": "PolynomialFeatures", "kind": "transformer", "agreement": "exactly",
    "doc": "Makes every product of the columns up to a degree. Sparse input stays sparse.",
    "abilities": ["sparse"],
    "differences": ["An output of more than 1,000,000 columns is refused before any work."],
    "params": {
      "degree": {"type": ["int", "list"], "range": "[0, 100]", "length": [2, 2],
        "items": {"type": "int", "range": "[0, 100]"}, "default": 2,
        "doc": "The highest degree, or the lowest and the highest."},
      "interaction_only": {"type": "bool", "default": false,
        "doc": "Leave out products in which a column repeats."},
      "include_bias": {"type": "bool", "default": true, "doc": "Start with a column of ones."},
      "order": {"choices": ["C", "F"], "default": "C", "role": "inert",
        "doc": "Has no effect."}}})json";

  static PolynomialFeatures fit(Params params, const Dataset& train, const Context& /*context*/) {
    const Value degree = params["degree"];
    const size_t min_degree = degree.is_list() ? degree.item(0).count() : 0;
    const size_t max_degree = (degree.is_list() ? degree.item(1) : degree).count();
    if (min_degree > max_degree) throw Failure("degree must not start above its end");
    PolynomialFeatures model;
    model.bias_ = params["include_bias"].flag();
    if (max_degree == 0 && !model.bias_)
      throw Failure("degree 0 without include_bias gives nothing");
    model.terms_ = {std::max<size_t>(min_degree, 1), max_degree, params["interaction_only"].flag()};
    if (!model.try_set_width(train.x.cols())) {
      throw Failure(
          "degree " + std::to_string(max_degree) + " of " + std::to_string(train.x.cols()) +
          " columns gives more than 1,000,000; lower the degree, or select columns first");
    }
    return model;
  }

  void transform(const Matrix& x, const Output& out, const Context& context) const {
    if (x.sparse()) return expand_sparse(x, out, context);
    const DenseOutput dense = out.dense(width_);
    if (bias_) std::ranges::fill(dense.column(0), 1.0);
    runtime::parallel_for_each(
        context, (x.rows() + kBlockRows - 1) / kBlockRows, dense.values.size(),
        [&](size_t block) { expand_rows(x, block * kBlockRows, dense, context); });
  }

  void columns(const Shape& input, const Columns& out) const {
    if (bias_) out.add("1");
    std::string name;
    terms_.for_each(input.cols(),
                    [&](std::span<const size_t> factors, size_t /*common_prefix_length*/) {
                      name.clear();
                      for (size_t t = 0, power = 0; t < factors.size(); t += power) {
                        power = std::ranges::count(factors, factors[t]);
                        name.append(t > 0 ? " " : "").append(input.name(factors[t]));
                        if (power > 1) name.append("^").append(std::to_string(power));
                      }
                      out.add(name);
                    });
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(terms_, bias_);
  }

  void restore(const Shape& input) {
    require_state(terms_.min_degree >= 1 && terms_.max_degree <= Monomials::kMaxDegree &&
                  try_set_width(input.cols()));
  }

 private:
  static constexpr double kMaxWidth = 1e6;
  static constexpr size_t kBlockRows = 1024;

  // Returns false if the output would be too wide.
  bool try_set_width(size_t cols) {
    const double width = terms_.count(cols) + (bias_ ? 1 : 0);
    if (width > kMaxWidth) return false;
    width_ = static_cast<size_t>(width);
    return true;
  }

  // One block of rows, which stays in the cache. The products of a term's leading factors are kept
  // for the next term, so most terms cost one multiplication a row.
  void expand_rows(const Matrix& x, size_t first, const DenseOutput& dense,
                   const Context& context) const {
    const size_t rows = std::min(kBlockRows, x.rows() - first);
    std::vector<double> prefix_products(rows * terms_.max_degree, 1.0);
    size_t col = bias_ ? 1 : 0;
    terms_.for_each(x.cols(), [&](std::span<const size_t> factors, size_t common_prefix_length) {
      for (size_t t = common_prefix_length; t < factors.size(); ++t) {
        const double* const before = &prefix_products[t * rows];
        const double* const factor = &x.column(factors[t])[first];
        double* const __restrict product =
            t + 1 < factors.size() ? &prefix_products[(t + 1) * rows] : &dense.column(col)[first];
        for (size_t i = 0; i < rows; ++i) product[i] = before[i] * factor[i];
      }
      if (++col % 1024 == 0) context.check_stop();
    });
  }

  void expand_sparse(const Matrix& x, const Output& out, const Context& context) const {
    const auto count_entries = [&](size_t row) {
      return static_cast<size_t>(terms_.count(x.row(row).values.size())) + (bias_ ? 1 : 0);
    };
    size_t entries = 0;
    for (size_t i = 0; i < x.rows(); ++i) entries += count_entries(i);
    const SparseOutput csr = out.sparse(width_, entries);
    csr.row_starts[0] = 0;
    for (size_t i = 0; i < x.rows(); ++i)
      csr.row_starts[i + 1] = csr.row_starts[i] + count_entries(i);

    std::array<double, Monomials::kMaxDegree + 1> last_column{};  // of each degree
    double end = bias_ ? 1 : 0;
    for (size_t degree = terms_.min_degree; degree <= terms_.max_degree; ++degree) {
      end += terms_.count(x.cols(), degree);
      last_column[degree] = end - 1;
    }
    runtime::parallel_for_each(context, x.rows(), 12 * entries, [&](size_t i) {
      const SparseRow row = x.row(i);
      auto at = static_cast<size_t>(csr.row_starts[i]);
      const auto append_entry = [&](double col, double value) {
        csr.indices[at] = static_cast<int32_t>(col);
        csr.values[at++] = value;
      };
      if (bias_) append_entry(0, 1);
      terms_.for_each(
          row.values.size(), [&](std::span<const size_t> factors, size_t /*common_prefix_length*/) {
            double product = 1;
            for (const size_t k : factors) product *= row.values[k];
            const auto get_column = [&](size_t t) { return row.indices[factors[t]]; };
            append_entry(last_column[factors.size()] -
                             terms_.count_following(x.cols(), factors.size(), get_column),
                         product);
          });
    });
  }

  Monomials terms_;
  bool bias_ = true;
  size_t width_ = 0;
};

}  // namespace foldwise::preprocessing
