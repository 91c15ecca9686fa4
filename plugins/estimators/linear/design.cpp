// Builds a design from the host's matrix, and a model from its coefficients.
#include "linear/design.hpp"

#include "columns/sums.hpp"
#include "linear/small_gram.hpp"

namespace foldwise::linear {
namespace {

constexpr size_t kDenseRatio = 4;  // dense if more than 1 in this many is nonzero

// Stops counting once the column is known to be dense.
size_t count_nonzeros(std::span<const double> column) {
  size_t nonzero_count = 0;
  for (size_t i = 0; i < column.size() && kDenseRatio * nonzero_count <= column.size(); i += 512) {
    for (const double element : column.subspan(i, std::min<size_t>(512, column.size() - i))) {
      nonzero_count += element != 0 ? 1 : 0;
    }
  }
  return nonzero_count;
}

}  // namespace

Design::Design(const sdk::Matrix& x, InterceptColumn constant, std::span<const double> weights,
               Passes passes, const sdk::Context& context)
    : constant_(constant), input_cols_(x.cols()), rows_(static_cast<Index>(x.rows())) {
  std::vector<size_t> nonzero_count(x.cols());
  if (x.sparse()) {
    x.for_each([&](size_t, size_t col, double value) { nonzero_count[col] += value != 0; });
  } else {
    for_each_item(context, std::ssize(nonzero_count), static_cast<double>(x.values().size()) / 4,
                  [&](Index j) { nonzero_count[j] = count_nonzeros(x.column(j)); });
  }
  for (size_t j = 0; j < x.cols(); ++j) {
    if (nonzero_count[j] > 0) source_columns_.push_back(j);
  }
  const auto first_sparse =
      std::stable_partition(source_columns_.begin(), source_columns_.end(),
                            [&](size_t j) { return kDenseRatio * nonzero_count[j] > x.rows(); });
  const Index dense_col_count = 1 + (first_sparse - source_columns_.begin());
  const Index sparse_cols = source_columns_.end() - first_sparse;

  size_t sparse_nonzeros = 0;
  for (const size_t j : std::span(first_sparse, source_columns_.end()))
    sparse_nonzeros += nonzero_count[j];

  centres_.setZero(dense_col_count);
  CompressedMatrix& compressed = x.sparse() ? by_row_ : by_column_;
  compressed.indices.resize(sparse_nonzeros);
  compressed.values.resize(sparse_nonzeros);
  int64_t stored = 0;
  const auto append = [&](Index index, double value) {
    compressed.indices[stored] = static_cast<int32_t>(index);
    compressed.values[stored++] = value;
  };
  const auto end_line = [&] { compressed.starts.push_back(stored); };
  if (x.sparse()) {
    dense_ = allocate_zeros(rows_, dense_col_count, context);
    std::vector<Index> design_indices(x.cols());
    for (Index j = 0; j < std::ssize(source_columns_); ++j)
      design_indices[source_columns_[j]] = j + 1;
    for (Index i = 0; i < rows_; ++i) {
      const auto [indices, elements] = x.row(i);
      for (size_t e = 0; e < elements.size(); ++e) {
        if (elements[e] == 0) continue;
        const Index index = design_indices[indices[e]];
        if (index < dense_col_count) {
          dense_(i, index) = elements[e];
        } else {
          append(index - dense_col_count, elements[e]);
        }
      }
      end_line();
    }
    by_column_ = transpose_matrix(by_row_, sparse_cols);
  } else {
    borrowed_input_ = x;
    for (const size_t j : std::span(first_sparse, source_columns_.end())) {
      for (Index i = 0; i < rows_; ++i) {
        if (x(i, j) != 0) append(i, x(i, j));
      }
      end_line();
    }
    if (sparse_cols > 0) by_row_ = transpose_matrix(by_column_, rows_);
  }

  if (constant.is_unpenalized()) compute_centres(weights, context);
  if (passes == Passes::kMany || x.sparse() || sparse_cols > 0) copy_dense_block(context);
  const auto width = static_cast<double>(dense_col_count);
  gram_cost_ = static_cast<double>(rows_) * width * (1.5 + 0.03 * width);
  for (Index i = 0; i < by_row_.line_count(); ++i) {
    const auto length = static_cast<double>(by_row_.starts[i + 1] - by_row_.starts[i]);
    gram_cost_ += length * (3 + 0.3 * width + 0.8 * length);
  }
  context.add_work(static_cast<double>(x.values().size()) * (x.sparse() ? 10 : 2));
}

// Sparse input has already been scattered into dense_.
Design::ArrayView Design::get_raw_column(Index col) const {
  return {
      borrowed_input_ ? borrowed_input_->column(source_columns_[col - 1]).data() : &dense_(0, col),
      rows_};
}

void Design::compute_centres(std::span<const double> weights, const sdk::Context& context) {
  const double total = sdk::total_weight(weights, rows_);
  const Index max_weight_row = std::ranges::max_element(weights) - weights.begin();
  for_each_item(context, dense_cols() - 1, dense_element_count() / 2, [&](Index j) {
    const double* const elements = get_raw_column(j + 1).data();
    // Subtracting one of the column's own values makes a constant column exactly zero.
    const double origin = elements[max_weight_row];
    const auto offset = [=](size_t i) { return elements[i] - origin; };
    const auto weighted_offset = [=](size_t i) { return offset(i) * weights[i]; };
    centres_[j + 1] = origin + (weights.empty() ? columns::sum_of(rows_, offset)
                                                : columns::sum_of(rows_, weighted_offset)) /
                                   total;
  });
}

void Design::copy_dense_block(const sdk::Context& context) {
  if (has_dense_copy_) return;
  if (borrowed_input_) dense_ = allocate_matrix(rows_, dense_cols());
  max_magnitudes_.setConstant(dense_cols(), constant_.value);
  for_each_item(context, dense_cols(), 2 * dense_element_count(), [&](Index j) {
    if (j == 0) {
      dense_.col(0).setConstant(constant_.value);
      return;
    }
    max_magnitudes_[j] = 0;
    for (Index i = 0; i < rows_; i += kSweepRows) {
      auto centred = dense_.col(j).segment(i, std::min(kSweepRows, rows_ - i)).array();
      centred = get_raw_column(j).segment(i, centred.size()) - centres_[j];
      max_magnitudes_[j] = std::max(max_magnitudes_[j], centred.abs().maxCoeff());
    }
  });
  borrowed_input_.reset();
  has_dense_copy_ = true;
}

Eigen::Ref<const Dense> Design::get_dense_rows(Index begin, Index count, Scratch& scratch) const {
  const Index padded = (count + kDotRows - 1) / kDotRows * kDotRows;
  if (has_dense_copy_ && count == padded) return dense_.middleRows(begin, count);
  // The padding rows keep columns from falling on the same cache sets.
  scratch.centred.resize(std::min(kSweepRows, rows_) / 8 * 8 + 8, dense_cols());
  for (Index j = 0; j < dense_cols(); ++j) {
    auto elements = scratch.centred.col(j).head(count).array();
    if (has_dense_copy_) {
      elements = dense_.col(j).segment(begin, count);
    } else if (j == 0) {
      elements = constant_.value;
    } else {
      elements = get_raw_column(j).segment(begin, count) - centres_[j];
    }
  }
  scratch.centred.middleRows(count, padded - count).setZero();
  return scratch.centred.topRows(padded);
}

void Design::pack_single_precision(bool several_outputs, const sdk::Context& context) {
  // With few columns, Newton's method on one output hardly iterates.
  if (dense_.cols() < (several_outputs ? 8 : 48)) return;
  const auto max_magnitudes = max_magnitudes_.array();
  if ((max_magnitudes > 1e12 || (max_magnitudes > 0 && max_magnitudes < 1e-12)).any()) return;
  packed_floats_.emplace(linalg::view(dense_), context);
}

Dense Design::make_dense_by_row(const sdk::Context& context) const {
  constexpr Index kBandSize = 32;
  Dense by_row = allocate_matrix(dense_.cols(), rows());
  const double cost = 2 * static_cast<double>(dense_.size());
  for_each_item(context, (rows() + kBandSize - 1) / kBandSize, cost, [&](Index band) {
    for (Index j = 0; j < dense_.cols(); ++j) {
      for (Index i = band * kBandSize; i < std::min(rows(), (band + 1) * kBandSize); ++i) {
        by_row(j, i) = dense_(i, j);
      }
    }
  });
  return by_row;
}

size_t Design::bytes() const {
  return 8 * (dense_.size() + by_row_.line_count() + 2 * cols()) + 24 * by_row_.values.size() +
         (packed_floats_ ? packed_floats_->bytes() : 0);
}

linalg::Affine Design::make_model(const Dense& coef) const {
  if (!coef.allFinite()) throw sdk::Failure("the fit overflowed; scale the features and target");
  const Index outputs = coef.cols();
  linalg::Affine model{std::vector<double>(input_cols_ * outputs), std::vector<double>(outputs)};
  for (Index k = 0; k < outputs; ++k) {
    model.intercept[k] =
        constant_.value * coef(0, k) - centres_.dot(coef.col(k).head(dense_cols()));
    for (Index j = 1; j < cols(); ++j)
      model.coef[source_columns_[j - 1] * outputs + k] = coef(j, k);
  }
  return model;
}

}  // namespace foldwise::linear
