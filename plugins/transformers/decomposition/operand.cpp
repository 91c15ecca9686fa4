// Products with the centred matrix, split into parts that do not depend on the number of threads.
#include "decomposition/operand.hpp"

#include <bit>

#include "columns/sums.hpp"

namespace foldwise::decomposition {

linalg::View<double> centered_view(const sdk::Matrix& x, std::span<const double> mean) {
  return {x.values().data(), x.rows(), x.cols(), 1, x.rows(), nullptr, mean.data()};
}

Operand::Operand(const sdk::Matrix& x, std::span<const double> mean, bool centered,
                 const sdk::Context& context)
    : x_(x), mean_(mean), centered_(centered), context_(context) {
  if (x.sparse() && is_wide()) by_column_.emplace(x);
}

linalg::View<double> Operand::dense() const {
  return is_wide() ? centered_view(x_, mean_) : centered_view(x_, mean_).transposed();
}

sdk::SparseRow Operand::get_sparse_column(size_t index) const {
  if (!by_column_) return x_.row(index);
  const columns::Cells column = (*by_column_)[index];
  return {column.rows, column.stored};
}

Dense Operand::center_vectors(Dense vectors) const {
  if (!centered_ || !is_wide()) return vectors;
  Eigen::VectorXd mean = Eigen::VectorXd::Zero(vectors.rows());
  for (size_t i = 0; i < size(); ++i) mean += vectors.col(i) / static_cast<double>(size());
  for (size_t i = 0; i < size(); ++i) vectors.col(i) -= mean;
  return vectors;
}

double Operand::estimate_gram_cost() const {
  const auto element_count = static_cast<double>(x_.values().size());
  return element_count * element_count / static_cast<double>(long_dimension()) / 2 /
         (sparse() ? 1 : kDenseMultipliesPerNanosecond);
}

// Reading the matrix takes as long as a dozen more vectors would.
double Operand::estimate_pass_cost(size_t count) const {
  return 2.0 * x_.values().size() * static_cast<double>(count + 12) /
         (sparse() ? 5 : kDenseMultipliesPerNanosecond);
}

Dense Operand::gram() const {
  return sparse() ? compute_sparse_gram()
                  : multiply_dense(dense(), dense().transposed(), context_, true);
}

// Each task reads every column of T, and accumulates into its own columns of the Gram matrix.
Dense Operand::compute_sparse_gram() const {
  context_.add_work(estimate_gram_cost());
  const size_t tasks =
      std::bit_floor(std::clamp<size_t>(x_.values().size() / long_dimension() / 16, 1, 64));
  Dense gram = Dense::Zero(size(), size());
  context_.parallel_for(tasks, [&](size_t task) {
    for (size_t index = 0; index < long_dimension(); ++index) {
      if (index % 64 == 0) context_.check_stop();
      const auto [indices, values] = get_sparse_column(index);
      for (size_t a = 0; a < values.size(); ++a) {
        if ((indices[a] & (tasks - 1)) != task) continue;
        for (size_t b = a; b < values.size(); ++b)
          gram(indices[b], indices[a]) += values[a] * values[b];
      }
    }
  });
  for (size_t a = 0; a < size(); ++a) {
    for (size_t b = a; b < size(); ++b) {
      if (!is_wide()) gram(b, a) -= static_cast<double>(long_dimension()) * mean_[a] * mean_[b];
      gram(a, b) = gram(b, a);
    }
  }
  return center_vectors(center_vectors(std::move(gram)).transpose());
}

Dense Operand::multiply_by_gram(const Dense& vectors) const {
  if (!sparse())
    return multiply_dense(view(multiply_by_operand(vectors)), dense().transposed(), context_);
  const size_t count = vectors.rows();
  Dense result = center_vectors(vectors);
  context_.parallel_blocks(count, kPanelWidth, [&](size_t begin, size_t end) {
    std::vector<Panel> from(size(), Panel::Zero());
    Panel mean_projection = Panel::Zero();
    for (size_t i = 0; i < size(); ++i) {
      std::copy_n(&result(begin, i), end - begin, from[i].data());
      if (!is_wide())
        mean_projection += from[i] * (mean_[i] * static_cast<double>(long_dimension()));
    }
    const auto accumulate_columns = [&](size_t index, size_t last, double* sums) {
      for (; index < last; ++index) {
        if (index % 4096 == 0) context_.check_stop();
        const auto [indices, values] = get_sparse_column(index);
        Panel dot = Panel::Zero();
        for (size_t k = 0; k < values.size(); ++k) dot += from[indices[k]] * values[k];
        for (size_t k = 0; k < values.size(); ++k)
          Panel::Map(sums + indices[k] * kPanelWidth) += dot * values[k];
      }
    };
    std::vector<double> sums =
        columns::sum_in_parts<double>(context_, long_dimension(), 1, 6 * x_.values().size(),
                                      size() * kPanelWidth, accumulate_columns);
    for (size_t i = 0; i < size(); ++i) {
      if (!is_wide()) Panel::Map(&sums[i * kPanelWidth]) -= mean_projection * mean_[i];
      std::copy_n(&sums[i * kPanelWidth], end - begin, &result(begin, i));
    }
  });
  return center_vectors(std::move(result));
}

Dense Operand::multiply_by_operand(const Dense& vectors) const {
  if (!sparse()) return multiply_dense(view(vectors), dense(), context_);
  const Dense weights = center_vectors(vectors);
  Dense result(vectors.rows(), long_dimension());
  const size_t work = x_.values().size() * vectors.rows() / 4;
  runtime::parallel_for_each(context_, long_dimension(), work, [&](size_t index) {
    const auto [indices, values] = get_sparse_column(index);
    result.col(index).setZero();
    for (size_t k = 0; k < values.size(); ++k)
      result.col(index) += weights.col(indices[k]) * values[k];
  });
  return result;
}

SinglePrecisionOperand::SinglePrecisionOperand(const Operand& operand, const sdk::Context& context)
    : packed_(operand.dense(), context),
      packed_transpose_(operand.dense().transposed(), context),
      long_dimension_(operand.dense().cols),
      context_(context) {}

Dense SinglePrecisionOperand::multiply_by_gram(const Dense& vectors) const {
  const auto apply = [&](const linalg::Packed& matrix, size_t rows, const Eigen::MatrixXf& from) {
    constexpr size_t kBlockRows = 4 * linalg::Packed::kRowUnit;
    Eigen::MatrixXf to(rows, from.cols());
    runtime::parallel_for_each(context_, (rows + kBlockRows - 1) / kBlockRows,
                               rows * from.size() / 40, [&](size_t block) {
                                 const size_t first = block * kBlockRows;
                                 matrix.multiply(first, std::min(kBlockRows, rows - first),
                                                 view(from), {&to(first, 0), rows});
                               });
    return to;
  };
  const Eigen::MatrixXf intermediate =
      apply(packed_transpose_, long_dimension_, vectors.transpose().cast<float>());
  return apply(packed_, vectors.cols(), intermediate).transpose().cast<double>();
}

}  // namespace foldwise::decomposition
