// Transposes sparse matrices and multiplies by them.
#include "linear/compressed_matrix.hpp"

#include <numeric>

#include "columns/transpose.hpp"

namespace foldwise::linear {
namespace {

constexpr Index kOutputUnit = 4;
constexpr Index kMaxOutputs = 32;  // whose sums stay in registers

// Sets `sums` to a line's products with some rows of `transposed_block`, whose columns are `step`
// apart.
template <Index Outputs>
void multiply_line(const CompressedMatrix& matrix, Index line, const double* transposed_block,
                   Index step, double* sums) {
  using Unit = Eigen::Array<double, kOutputUnit, 1>;
  std::array<Unit, Outputs / kOutputUnit> units;
  for (Unit& unit : units) unit.setZero();
  for (int64_t e = matrix.starts[line]; e < matrix.starts[line + 1]; ++e) {
    const double* elements = transposed_block + matrix.indices[e] * step;
#pragma GCC unroll 8
    for (size_t u = 0; u < units.size(); ++u) {
      units[u] += matrix.values[e] * Eigen::Map<const Unit>(elements + u * kOutputUnit);
    }
  }
#pragma GCC unroll 8
  for (size_t u = 0; u < units.size(); ++u) Eigen::Map<Unit>(sums + u * kOutputUnit) = units[u];
}

void add_wide_product(const CompressedMatrix& rows, const Eigen::Ref<const Dense>& in,
                      Eigen::Ref<Dense> out, Index parts, const sdk::Context& context) {
  static constexpr std::array kByWidth{
      multiply_line<4>,  multiply_line<8>,  multiply_line<12>, multiply_line<16>,
      multiply_line<20>, multiply_line<24>, multiply_line<28>, multiply_line<kMaxOutputs>};
  const Index outputs = in.cols();
  const Index padded = (outputs + kOutputUnit - 1) / kOutputUnit * kOutputUnit;
  Dense transposed_block = allocate_matrix(padded, in.rows());
  for_each_part(context, in.rows(),
                choose_part_count(2 * static_cast<double>(in.size()), in.rows()),
                [&](Index, Index begin, Index count) {
                  for (Index i = begin; i < begin + count; ++i) {
                    for (Index k = 0; k < padded; ++k)
                      transposed_block(k, i) = k < outputs ? in(i, k) : 0;
                  }
                });
  for_each_part(context, rows.line_count(), parts, [&](Index, Index begin, Index count) {
    Vector sums(padded);
    for (Index line = begin; line < begin + count; ++line) {
      for (Index k = 0; k < padded; k += kMaxOutputs) {
        kByWidth[std::min(kMaxOutputs, padded - k) / kOutputUnit - 1](
            rows, line, &transposed_block(k, 0), padded, &sums[k]);
      }
      for (Index k = 0; k < outputs; ++k) out(line, k) += sums[k];
    }
  });
}

}  // namespace

CompressedMatrix transpose_matrix(const CompressedMatrix& matrix, Index lines) {
  const auto for_each = [&](const auto& visit) {
    for (Index line = 0; line < matrix.line_count(); ++line) {
      for (int64_t e = matrix.starts[line]; e < matrix.starts[line + 1]; ++e)
        visit(line, matrix.indices[e], matrix.values[e]);
    }
  };
  CompressedMatrix result;
  columns::transpose(lines, for_each, result.starts, result.indices, result.values);
  return result;
}

void add_sparse_product(const CompressedMatrix& rows, const CompressedMatrix& columns,
                        const Eigen::Ref<const Dense>& in, Eigen::Ref<Dense> out,
                        const sdk::Context& context) {
  if (rows.values.empty()) return;
  const Index outputs = in.cols();
  const Index parts =
      choose_part_count(static_cast<double>(rows.values.size() * outputs) / 2, rows.line_count());
  if (outputs > 2) return add_wide_product(rows, in, out, parts, context);
  // Short lines cost a mispredicted branch each, so up to two threads iterate over the longer ones.
  const bool scatter = parts <= 2 && columns.line_count() < rows.line_count();
  for (Index k = 0; k < outputs; ++k) {
    const double* factors = in.col(k).data();
    double* sums = out.col(k).data();
    if (scatter) {
      Vector second_half = Vector::Zero(parts > 1 ? rows.line_count() : 0);
      for_each_part(
          context, columns.line_count(), parts, [&](Index part, Index begin, Index count) {
            for (Index line = begin; line < begin + count; ++line) {
              if (factors[line] != 0)
                columns.add_to(line, factors[line], part == 0 ? sums : second_half.data());
            }
          });
      if (parts > 1) out.col(k) += second_half;
    } else {
      for_each_part(context, rows.line_count(), parts, [&](Index, Index begin, Index count) {
        for (Index line = begin; line < begin + count; ++line)
          sums[line] += rows.dot(line, factors);
      });
    }
  }
}

void add_outer_product(const CompressedMatrix& matrix, Index line, double weight, Index offset,
                       Dense& upper) {
  const int64_t first = matrix.starts[line];
  for (int64_t b = first; b < matrix.starts[line + 1]; ++b) {
    double* column = &upper(offset, offset + matrix.indices[b]);
    const double factor = weight * matrix.values[b];
    for (int64_t a = first; a <= b; ++a) column[matrix.indices[a]] += factor * matrix.values[a];
  }
}

}  // namespace foldwise::linear
