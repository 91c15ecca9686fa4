// Multiplies by a design.
#include "linear/design.hpp"
#include "linear/small_gram.hpp"

namespace foldwise::linear {
namespace {

using Block = Eigen::Ref<const Dense>;

constexpr Index kFewOutputs = 3;  // for which packing an operand is not worthwhile
constexpr Index kGramRows = 256;

linalg::Target<double> make_gemm_target(Eigen::Ref<Dense> matrix) {
  return {matrix.data(), static_cast<size_t>(matrix.outerStride())};
}

// out += x coef
void add_product(const Block& x, const Block& coef, Eigen::Ref<Dense> out,
                 const sdk::Context& context) {
  if (coef.cols() > kFewOutputs) {
    return linalg::multiply(linalg::view(x), linalg::view(coef), make_gemm_target(out), context,
                            {.accumulate = true});
  }
  for (Index k = 0; k < coef.cols(); ++k) out.col(k).noalias() += x * coef.col(k);
}

// transposed_block += elements' x, which leaves x unpacked.
void add_transposed_product(const Block& x, const Block& elements,
                            Eigen::Ref<Dense> transposed_block, const sdk::Context& context) {
  if (elements.cols() > kFewOutputs) {
    return linalg::multiply(linalg::view(elements).transposed(), linalg::view(x),
                            make_gemm_target(transposed_block), context, {.accumulate = true});
  }
  for (Index k = 0; k < elements.cols(); ++k) {
    transposed_block.row(k).transpose().noalias() += x.transpose() * elements.col(k);
  }
}

// Numbers in single precision, in units of the largest, so that none overflows.
struct ScaledFloats {
  explicit ScaledFloats(const Block& wide)
      : unit(std::max(wide.cwiseAbs().maxCoeff(), 1e-300)),
        elements((wide * (1 / unit)).cast<float>()) {}

  double unit;
  Eigen::MatrixXf elements;
};

// The next kGramRows rows that have weight, each times the root of its weight.
struct WeightedRows {
  // Moves `row` past them, but not past `end`.
  WeightedRows(const Weights& weights, Index& row, Index end) {
    for (; row < end && count < kGramRows; ++row) {
      row_indices[count] = row;
      sqrt_weights[count] = weights[row];
      count += weights[row] != 0 ? 1 : 0;
    }
    for (Index position = 0; position < count; ++position)
      sqrt_weights[position] = std::sqrt(sqrt_weights[position]);
  }

  void copy(const double* column, double* __restrict to, Index step = 1) const {
    if (step == 1 && row_indices[count - 1] - row_indices[0] == count - 1) {
      for (Index position = 0; position < count; ++position)
        to[position] = sqrt_weights[position] * column[row_indices[0] + position];
    } else {
      for (Index position = 0; position < count; ++position)
        to[position * step] = sqrt_weights[position] * column[row_indices[position]];
    }
  }

  Index count = 0;
  std::array<Index, kGramRows> row_indices;
  std::array<double, kGramRows> sqrt_weights;
};

}  // namespace

double Design::product_cost(Index outputs) const {
  const auto extra = static_cast<double>(outputs - 1);
  return dense_element_count() * (0.25 + 0.07 * extra) +
         static_cast<double>(by_row_.values.size()) * (1 + 0.4 * extra) +
         static_cast<double>((rows() + cols()) * outputs);
}

double Design::sweep_cost(Index outputs) const {
  const double saved = packed_floats_ ? 0.25 + 0.085 * static_cast<double>(outputs) : 0;
  return 2 * product_cost(outputs) - (saved - 0.05) * dense_element_count();
}

double Design::gram_cost(double fraction) const {
  if (is_narrow()) return dense_element_count() * (0.3 + 0.035 * static_cast<double>(cols()));
  return fraction * gram_cost_ +
         (1 - fraction) * (product_cost() + 2 * static_cast<double>(rows()));
}

Dense Design::multiply(const Dense& coef, const sdk::Context& context) const {
  const double cost = product_cost(coef.cols());
  context.add_work(cost);
  Dense out = allocate_zeros(rows(), coef.cols(), context);
  for_each_part(context, rows(), choose_part_count(cost, rows() / kSweepRows),
                [&](Index, Index begin, Index count) {
                  add_product(dense_.middleRows(begin, count), coef.topRows(dense_cols()),
                              out.middleRows(begin, count), context);
                });
  add_sparse_product(by_row_, by_column_, coef.bottomRows(by_column_.line_count()), out, context);
  return out;
}

// The dense block's part of X' R, or of the same with its elements squared; zeros for the rest.
Dense Design::multiply_dense_transposed(const Dense& elements, bool squared,
                                        const sdk::Context& context) const {
  constexpr Index kTileCols = 60;
  const Index height = squared || elements.cols() > 1 ? 2 * kSweepRows : rows();
  const auto add = [&](Index top, Index bottom, Index left, Index right, Dense& transposed_block) {
    Dense squares;
    for (Index j = left; j < right; j += kTileCols) {
      for (Index i = top; i < bottom; i += height) {
        const auto tile =
            dense_.block(i, j, std::min(height, bottom - i), std::min(kTileCols, right - j));
        if (squared) squares = tile.cwiseAbs2();
        add_transposed_product(squared ? Block(squares) : Block(tile),
                               elements.middleRows(i, tile.rows()),
                               transposed_block.middleCols(j, tile.cols()), context);
      }
    }
  };
  const double cost = product_cost(elements.cols());
  context.add_work(cost);
  const Index width = dense_cols();
  Dense transposed_block = Dense::Zero(elements.cols(), width);
  if (8 * width > rows()) {
    for_each_part(context, width, choose_part_count(cost, width / kTileCols),
                  [&](Index, Index begin, Index count) {
                    add(0, rows(), begin, begin + count, transposed_block);
                  });
  } else {
    transposed_block = sum_over_parts(context, rows(), cost, elements.cols(), width,
                                      [&](Index, Index begin, Index count, Dense& sum) {
                                        add(begin, begin + count, 0, width, sum);
                                      });
  }
  Dense out = Dense::Zero(cols(), elements.cols());
  out.topRows(width) = transposed_block.transpose();
  return out;
}

Dense Design::multiply_transposed(const Dense& elements, const sdk::Context& context) const {
  Dense out = multiply_dense_transposed(elements, false, context);
  add_sparse_product(by_column_, by_row_, elements, out.bottomRows(by_column_.line_count()),
                     context);
  return out;
}

SweepResult Design::sweep(const Dense& coef, Precision precision, const SweepStep& step,
                          const sdk::Context& context, const Dense* weights) const {
  const Index outputs = coef.cols();
  const Index width = dense_cols();
  const Index sparse_cols = by_column_.line_count();
  // The sparse block has products of its own, before and after, which need every row's elements.
  Dense all_scores = allocate_zeros(sparse_cols > 0 ? rows() : 0, outputs, context);
  add_sparse_product(by_row_, by_column_, coef.bottomRows(sparse_cols), all_scores, context);

  std::optional<ScaledFloats> float_coef;
  if (precision == Precision::kSingle && packed_floats_ && weights == nullptr)
    float_coef.emplace(coef.topRows(width));
  const bool fused = weights != nullptr && sparse_cols == 0;
  const bool scores_are_zero = coef.topRows(width).isZero(0);
  // `sums` has the products with the step's elements and then, if it is fused, the Gram matrix.
  const auto sweep_block = [&](Index begin, Eigen::Ref<Dense> elements, Scratch& scratch,
                               Dense& sums) {
    const Index count = elements.rows();
    auto transposed_block = sums.topRows(outputs);
    if (!float_coef) {
      const Block block = get_dense_rows(begin, count, scratch);
      if (!scores_are_zero)
        add_product(block.topRows(count), coef.topRows(width), elements, context);
      const double total = step(begin, elements);
      add_transposed_product(block.topRows(count), elements, transposed_block, context);
      if (fused)
        add_block_gram(block, weights->col(0).segment(begin, count), scratch,
                       sums.bottomRows(width), context);
      return total;
    }
    Eigen::MatrixXf scores(count, outputs);
    packed_floats_->multiply(begin, count, linalg::view(float_coef->elements),
                             {scores.data(), static_cast<size_t>(count)});
    elements += float_coef->unit * scores.cast<double>();
    const double total = step(begin, elements);
    const ScaledFloats scaled(elements);
    packed_floats_->add_transposed_product(begin, linalg::view(scaled.elements), scaled.unit,
                                           make_gemm_target(transposed_block));
    return total;
  };

  const double cost =
      (float_coef ? sweep_cost(outputs) : 2 * product_cost(outputs)) + (fused ? gram_cost() : 0);
  context.add_work(cost);
  Vector totals = Vector::Zero(kMaxParts);
  const Dense sums = sum_over_parts(
      context, (rows() + kSweepRows - 1) / kSweepRows, cost, outputs + (fused ? width : 0), width,
      [&](Index part, Index first, Index blocks, Dense& sum) {
        Dense block_scores;
        Scratch scratch;
        double total = 0;
        for (Index block = first; block < first + blocks; ++block) {
          const Index begin = block * kSweepRows;
          const Index count = std::min(kSweepRows, rows() - begin);
          if (sparse_cols == 0) block_scores.setZero(count, outputs);
          total += sweep_block(
              begin,
              sparse_cols == 0 ? block_scores.topRows(count) : all_scores.middleRows(begin, count),
              scratch, sum);
        }
        totals[part] = total;
      });
  SweepResult result{Dense::Zero(cols(), outputs), totals.sum()};
  result.product.topRows(width) = sums.topRows(outputs).transpose();
  if (weights != nullptr)
    result.gram = fused ? Dense(sums.bottomRows(width)) : compute_gram(weights->col(0), context);
  if (fused) mirror_triangle(result.gram, Triangle::kLower, context);
  add_sparse_product(by_column_, by_row_, all_scores, result.product.bottomRows(sparse_cols),
                     context);
  return result;
}

// `block` comes from get_dense_rows(), and `weights` are its rows'.
void Design::add_block_gram(const Block& block, const Weights& weights, Scratch& scratch,
                            const Eigen::Ref<Dense>& sum, const sdk::Context& context) const {
  const Index count = weights.size();
  scratch.weighted.resize(block.rows(), block.cols());
  for (Index j = 0; j < block.cols(); ++j)
    scratch.weighted.col(j).head(count) = block.col(j).head(count).cwiseProduct(weights);
  scratch.weighted.bottomRows(block.rows() - count).setZero();
  if (is_narrow()) return add_lower_dots(block, scratch.weighted, sum);
  linalg::multiply(linalg::view(block).transposed(), linalg::view(scratch.weighted),
                   make_gemm_target(sum), context, {.accumulate = true, .lower = true});
}

// Fills the lower triangle of the dense corner, and the upper one elsewhere.
void Design::add_gram(Index begin, Index count, const Weights& weights, Dense& sum,
                      const sdk::Context& context) const {
  const Index width = dense_cols();
  // Beside a sparse block, rows are laid out one by one, padded to full SIMD registers.
  const bool mixed = by_column_.line_count() > 0;
  const Index padded = (width + 3) / 4 * 4;
  const Index height = std::min(count, kGramRows);
  Dense block = mixed ? Dense(Dense::Zero(padded, height)) : Dense(height, width);
  Dense cross = Dense::Zero(padded, by_column_.line_count());
  for (Index row = begin; row < begin + count;) {
    const WeightedRows weighted(weights, row, begin + count);
    if (weighted.count == 0) break;
    for (Index j = 0; j < width; ++j) {
      weighted.copy(dense_.col(j).data(), mixed ? &block(j, 0) : &block(0, j), mixed ? padded : 1);
    }
    const auto elements =
        mixed ? linalg::view(block.topLeftCorner(width, weighted.count)).transposed()
              : linalg::view(block.topRows(weighted.count));
    linalg::multiply(elements.transposed(), elements, make_gemm_target(sum), context,
                     {.accumulate = true, .lower = true});
    for (Index position = 0; position < weighted.count && mixed; ++position) {
      const Index i = weighted.row_indices[position];
      for (int64_t e = by_row_.starts[i]; e < by_row_.starts[i + 1]; ++e) {
        const double factor = weighted.sqrt_weights[position] * by_row_.values[e];
        double* to = &cross(0, by_row_.indices[e]);
        const double* from = &block(0, position);
        for (Index j = 0; j < padded; j += 4) {
          Eigen::Map<Eigen::Array4d>(to + j) += factor * Eigen::Map<const Eigen::Array4d>(from + j);
        }
      }
      add_outer_product(by_row_, i, weights[i], width, sum);
    }
  }
  sum.topRightCorner(width, cross.cols()) += cross.topRows(width);
}

Dense Design::compute_gram(const Weights& weights, const sdk::Context& context) const {
  const Index weighted = is_narrow() ? rows() : (weights.array() != 0).count();
  const double cost = gram_cost(static_cast<double>(weighted) / static_cast<double>(rows()));
  context.add_work(cost);
  Dense gram = sum_over_parts(
      context, rows(), cost / 4, cols(), cols(), [&](Index, Index begin, Index count, Dense& sum) {
        if (!is_narrow()) return add_gram(begin, count, weights, sum, context);
        Scratch scratch;
        for (Index row = begin; row < begin + count; row += kSweepRows) {
          const Index height = std::min(kSweepRows, begin + count - row);
          add_block_gram(get_dense_rows(row, height, scratch), weights.segment(row, height),
                         scratch, sum, context);
        }
      });
  mirror_triangle(gram.topLeftCorner(dense_cols(), dense_cols()), Triangle::kLower, context);
  if (by_column_.line_count() > 0) mirror_triangle(gram, Triangle::kUpper, context);
  return gram;
}

Dense Design::compute_gram_rows(std::span<const Index> cols, Index count, const Weights& weights,
                                const sdk::Context& context) const {
  const Index width = std::ssize(cols);
  const Index old = width - count;
  const double cost = static_cast<double>(rows() * width) * (1 + 0.04 * static_cast<double>(count));
  return sum_over_parts(
      context, rows(), cost / 2, count, width, [&](Index, Index begin, Index height, Dense& sum) {
        Dense block;
        for (Index row = begin; row < begin + height;) {
          const WeightedRows weighted(weights, row, begin + height);
          if (weighted.count == 0) return;
          block.resize(weighted.count, width);
          for (Index j = 0; j < width; ++j) weighted.copy(dense_.col(cols[j]).data(), &block(0, j));
          const auto new_columns = linalg::view(block.rightCols(count));
          linalg::multiply(new_columns.transposed(), linalg::view(block.leftCols(old)),
                           make_gemm_target(sum), context, {.accumulate = true});
          linalg::multiply(new_columns.transposed(), new_columns,
                           make_gemm_target(sum.rightCols(count)), context,
                           {.accumulate = true, .lower = true});
        }
      });
}

Dense Design::compute_gram_diagonals(const Dense& weights, const sdk::Context& context) const {
  Dense out = multiply_dense_transposed(weights, true, context);
  const Index lines = by_column_.line_count();
  const Index parts =
      choose_part_count(static_cast<double>(by_column_.values.size() * out.cols()), lines);
  for_each_part(context, lines, parts, [&](Index, Index begin, Index count) {
    for (Index k = 0; k < weights.cols(); ++k) {
      for (Index j = begin; j < begin + count; ++j) {
        double sum = 0;
        for (int64_t e = by_column_.starts[j]; e < by_column_.starts[j + 1]; ++e) {
          sum += by_column_.values[e] * by_column_.values[e] * weights(by_column_.indices[e], k);
        }
        out(dense_cols() + j, k) = sum;
      }
    }
  });
  return out;
}

double Design::compute_max_squared_row_norm() const {
  Vector lengths = Vector::Zero(rows());
  for (Index j = 0; j < dense_cols(); ++j) lengths += dense_.col(j).cwiseAbs2();
  for (size_t e = 0; e < by_column_.values.size(); ++e)
    lengths[by_column_.indices[e]] += by_column_.values[e] * by_column_.values[e];
  return lengths.maxCoeff();
}

Dense Design::compute_kernel(const sdk::Context& context) const {
  context.add_work(kernel_cost());
  Dense kernel = allocate_zeros(rows(), rows(), context);
  linalg::multiply(linalg::view(dense_), linalg::view(dense_).transposed(),
                   make_gemm_target(kernel), context, {.lower = true, .splits = true});
  mirror_triangle(kernel, Triangle::kLower, context);
  for (Index j = 0; j < by_column_.line_count(); ++j)
    add_outer_product(by_column_, j, 1, 0, kernel);
  if (by_column_.line_count() > 0) mirror_triangle(kernel, Triangle::kUpper, context);
  return kernel;
}

void Design::add_to(Index col, double factor, const double* weights, double* elements) const {
  if (col < dense_cols()) {
    const double* column = dense_.col(col).data();
    for (Index i = 0; i < rows(); ++i) elements[i] += factor * weights[i] * column[i];
    return;
  }
  const Index line = col - dense_cols();
  for (int64_t e = by_column_.starts[line]; e < by_column_.starts[line + 1]; ++e) {
    const int32_t row = by_column_.indices[e];
    elements[row] += factor * weights[row] * by_column_.values[e];
  }
}

}  // namespace foldwise::linear
