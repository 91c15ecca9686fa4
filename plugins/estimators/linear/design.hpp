// The training features, laid out for the products that linear solvers need.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "linalg/affine.hpp"
#include "linalg/gemm.hpp"
#include "linear/compressed_matrix.hpp"

namespace foldwise::linear {

// How the intercept enters a model.
struct InterceptColumn {
  double value = 1;        // of the constant column; 0 for no intercept
  bool penalised = false;  // like any other coefficient, as in LIBLINEAR

  [[nodiscard]] bool is_unpenalized() const { return value != 0 && !penalised; }
};

using Weights = Eigen::Ref<const Vector>;

enum class Precision { kDouble, kSingle };

// Receives the scores of the rows from `begin`, at most kSweepRows, and overwrites them. What it
// returns is summed.
using SweepStep = std::function<double(Index begin, Eigen::Ref<Dense> elements)>;
inline constexpr Index kSweepRows = 256;

struct SweepResult {
  Dense product;
  double total = 0;
  Dense gram;  // only if sweep() was given `weights`
};

// How often the rows will be read. Copying a dense input is not worthwhile for a few passes.
enum class Passes { kFew, kMany };

// Column 0 is the constant. Columns with many nonzeros follow as a dense block, and then the rest
// as a sparse one, however the input was stored; empty columns are left out. If the intercept is
// unpenalised the dense block is centred, which changes no prediction and keeps large offsets out
// of the sums.
class Design {
 public:
  // Column means are weighted by `weights`, which may be empty.
  Design(const sdk::Matrix& x, InterceptColumn constant, std::span<const double> weights,
         Passes passes, const sdk::Context& context);

  // Copies the dense block, if it has not been. Until then `x` must live, and the only
  // product is sweep().
  void copy_dense_block(const sdk::Context& context);

  // Keeps a copy of the dense block for sweeps in single precision, if that is faster and the
  // values are within float's range.
  void pack_single_precision(bool several_outputs, const sdk::Context& context);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return dense_cols() + by_column_.line_count(); }
  [[nodiscard]] Index dense_cols() const { return centres_.size(); }
  // For so few columns, plain dot products compute a Gram matrix faster than a packed product does.
  [[nodiscard]] bool is_narrow() const { return cols() == dense_cols() && cols() <= 24; }
  [[nodiscard]] InterceptColumn constant() const { return constant_; }

  [[nodiscard]] Dense make_dense_by_row(const sdk::Context& context) const;
  // It has no lines if there is no sparse block.
  [[nodiscard]] const CompressedMatrix& sparse_rows() const { return by_row_; }
  [[nodiscard]] size_t bytes() const;

  // X B and X' R.
  [[nodiscard]] Dense multiply(const Dense& coef, const sdk::Context& context) const;
  [[nodiscard]] Dense multiply_transposed(const Dense& elements, const sdk::Context& context) const;
  // X' step(X B), a block of rows at a time, so that the dense block is read once for both. With
  // `weights`, which the step may write, it also gives their compute_gram(): with no sparse block,
  // from that same reading.
  [[nodiscard]] SweepResult sweep(const Dense& coef, Precision precision, const SweepStep& step,
                                  const sdk::Context& context,
                                  const Dense* weights = nullptr) const;
  // X' diag(weights) X, and its diagonal for each column of weights. None may be negative.
  [[nodiscard]] Dense compute_gram(const Weights& weights, const sdk::Context& context) const;
  [[nodiscard]] Dense compute_gram_diagonals(const Dense& weights,
                                             const sdk::Context& context) const;
  // The last `count` rows of compute_gram() among some dense columns, up to the diagonal.
  [[nodiscard]] Dense compute_gram_rows(std::span<const Index> cols, Index count,
                                        const Weights& weights, const sdk::Context& context) const;
  // The greatest of the rows' squared lengths.
  [[nodiscard]] double compute_max_squared_row_norm() const;
  // X X'.
  [[nodiscard]] Dense compute_kernel(const sdk::Context& context) const;

  // Estimated nanoseconds that X B, a single-precision sweep, compute_kernel() and compute_gram()
  // take. Solvers are chosen by them.
  [[nodiscard]] double product_cost(Index outputs = 1) const;
  [[nodiscard]] double sweep_cost(Index outputs) const;
  [[nodiscard]] double kernel_cost() const {
    return 0.025 * dense_element_count() * static_cast<double>(rows());
  }
  // `fraction` is the fraction of the rows that have nonzero weight.
  [[nodiscard]] double gram_cost(double fraction = 1) const;

  // The dot product of a column with an array expression.
  template <class ArrayView>
  [[nodiscard]] double dot(Index col, const ArrayView& elements) const {
    if (col < dense_.cols()) return (dense_.col(col).array() * elements).sum();
    return by_column_.dot(col - dense_.cols(), elements);
  }

  // elements += factor * weights * column, element by element.
  void add_to(Index col, double factor, const double* weights, double* elements) const;

  // The model, over the input's columns, that has these coefficients over the design's columns.
  [[nodiscard]] linalg::Affine make_model(const Dense& coef) const;

 private:
  using ArrayView = Eigen::Map<const Eigen::ArrayXd>;

  // Buffers for one block of rows, which a thread reuses.
  struct Scratch {
    Dense centred;
    Dense weighted;
  };

  [[nodiscard]] double dense_element_count() const {
    return static_cast<double>(rows_ * dense_cols());
  }
  // A dense column other than the constant, before it is centred.
  [[nodiscard]] ArrayView get_raw_column(Index col) const;
  void compute_centres(std::span<const double> weights, const sdk::Context& context);
  // At most kSweepRows rows of the dense block, and zeros up to a multiple of kDotRows.
  [[nodiscard]] Eigen::Ref<const Dense> get_dense_rows(Index begin, Index count,
                                                       Scratch& scratch) const;
  [[nodiscard]] Dense multiply_dense_transposed(const Dense& elements, bool squared,
                                                const sdk::Context& context) const;
  void add_block_gram(const Eigen::Ref<const Dense>& block, const Weights& weights,
                      Scratch& scratch, const Eigen::Ref<Dense>& sum,
                      const sdk::Context& context) const;
  void add_gram(Index begin, Index count, const Weights& weights, Dense& sum,
                const sdk::Context& context) const;

  InterceptColumn constant_;
  size_t input_cols_;
  Index rows_;
  std::optional<sdk::Matrix> borrowed_input_;  // a dense input, until it is copied
  bool has_dense_copy_ = false;
  std::vector<size_t> source_columns_;  // input column of each non-constant column
  Dense dense_;                         // centred, after copy_dense_block()
  std::optional<linalg::Packed> packed_floats_;
  Vector centres_;
  Vector max_magnitudes_;  // the largest magnitude in each dense column
  CompressedMatrix by_row_;
  CompressedMatrix by_column_;
  double gram_cost_ = 0;
};

}  // namespace foldwise::linear
