// Householder reduction, then implicit QL (Golub and Van Loan, 8.3). The reflections and rotations
// are recorded, and applied in reverse to the unit vectors of the requested eigenvalues.
#include "decomposition/eigenpairs.hpp"

#include <numeric>

#include "columns/sums.hpp"

namespace foldwise::decomposition {
namespace {

// off_diagonal[i] couples rows i and i + 1. The rows are in reverse, because the reduction tends to
// put large entries first and QL is most accurate with them last.
struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> off_diagonal;
};

using Array4 = Eigen::Array4d;

// The change to the matrix that a reflection on both sides makes: it subtracts v w' + w v'.
struct RankTwoUpdate {
  Eigen::VectorXd v;
  Eigen::VectorXd w;
};

// Applies `update` to columns c and c + 1, and adds their part of the matrix times `next` to
// `image`: one pass over memory for both. The 4 x 4 blocks on the diagonal are stored in full.
[[gnu::flatten]] void update_and_multiply(Dense& matrix, size_t c, const RankTwoUpdate& update,
                                          const double* next, double* image) {
  const double* const v = update.v.data();
  const double* const w = update.w.data();
  const std::array columns{&matrix(0, c), &matrix(0, c + 1)};
  const std::array coefficients{v[c], v[c + 1], w[c], w[c + 1], next[c], next[c + 1]};
  std::array<Array4, 2> dots{Array4::Zero(), Array4::Zero()};
  const auto update_four_rows = [&](size_t i, bool mirrored) {
    const Array4 vs = Array4::Map(v + i);
    const Array4 ws = Array4::Map(w + i);
    const Array4 nexts = Array4::Map(next + i);
    Array4 sums = Array4::Map(image + i);
#pragma GCC unroll 2
    for (size_t k = 0; k < 2; ++k) {
      const Array4 elements =
          Array4::Map(columns[k] + i) - vs * coefficients[2 + k] - ws * coefficients[k];
      Array4::Map(columns[k] + i) = elements;
      dots[k] += elements * nexts;
      sums += elements * coefficients[4 + k];
    }
    if (mirrored) Array4::Map(image + i) = sums;
  };
  update_four_rows(c / 4 * 4, false);
  for (size_t i = c / 4 * 4 + 4, rows = matrix.rows(); i < rows; i += 4) update_four_rows(i, true);
  image[c] += dots[0].sum();
  image[c + 1] += dots[1].sum();
}

// `matrix` has `size` rows and columns, and zeros up to a multiple of four. Leaves the reflections
// below its diagonal.
Tridiagonal tridiagonalize(Dense& matrix, size_t size, const sdk::Context& context) {
  constexpr size_t kElementsPerPart = size_t{1} << 18;
  const size_t padded = matrix.rows();
  Tridiagonal result{std::vector<double>(size), std::vector<double>(size)};
  RankTwoUpdate update{Eigen::VectorXd::Zero(padded), Eigen::VectorXd::Zero(padded)};
  Eigen::VectorXd next = Eigen::VectorXd::Zero(padded);
  Dense images(padded, std::clamp<size_t>(size * size / kElementsPerPart, 1, 32));
  for (size_t j = 0; j < size; ++j) {
    context.check_stop();
    for (size_t i = j; i < size; ++i) {
      matrix(i, j) -= update.v[i] * update.w[j] + update.w[i] * update.v[j];
    }
    const size_t trailing_size = size - 1 - j;
    result.diagonal[trailing_size] = matrix(j, j);
    double* const v = &matrix(j, j) + 1;
    const double norm =
        std::sqrt(columns::sum_of(trailing_size, [&](size_t i) { return v[i] * v[i]; }));
    double scale = 0;
    if (norm >= kEpsilon * kEpsilon) {
      result.off_diagonal[trailing_size - 1] = -std::copysign(norm, v[0]);
      v[0] -= result.off_diagonal[trailing_size - 1];
      scale = 1 / std::sqrt(norm * std::abs(v[0]));
    }
    for (size_t i = 0; i < trailing_size; ++i) next[j + 1 + i] = v[i] *= scale;

    // With zeros up to j, the pass leaves finished columns as they are.
    next.head(j + 1).setZero();
    update.v[j] = update.w[j] = 0;
    const size_t parts =
        std::clamp<size_t>(trailing_size * trailing_size / kElementsPerPart, 1, images.cols());
    context.parallel_for(parts, [&](size_t part) {
      images.col(part).setZero();
      for (size_t c = (j + 1) / 2 * 2 + 2 * part; c < size; c += 2 * parts) {
        update_and_multiply(matrix, c, update, next.data(), &images(0, part));
      }
    });
    update.v = next;
    update.w = images.col(0);
    for (size_t part = 1; part < parts; ++part) update.w += images.col(part);
    update.w.head(j + 1).setZero();
    update.w -= next * (next.dot(update.w) / 2);
  }
  return result;
}

// One step with Wilkinson's shift on the unreduced block from `first` to `last`.
QlSweep run_ql_sweep(Tridiagonal& matrix, size_t first, size_t last) {
  auto& [d, e] = matrix;
  QlSweep sweep{first, last, {}};
  sweep.rotations.reserve(last - first);
  const double ratio = (d[first + 1] - d[first]) / (2 * e[first]);
  double g = d[last] - d[first] + e[first] / (ratio + std::copysign(std::hypot(ratio, 1), ratio));
  double cosine = 1;
  double sine = 1;
  double diagonal_shift = 0;
  for (size_t i = last; i-- > first;) {
    const double bulge = sine * e[i];
    const double neighbour_term = cosine * e[i];
    const double radius = e[i + 1] = std::sqrt(bulge * bulge + g * g);
    sine = radius > 0 ? bulge / radius : 0;
    cosine = radius > 0 ? g / radius : 1;
    const double lower = d[i + 1] - diagonal_shift;
    const double rotation_term = (d[i] - lower) * sine + 2 * cosine * neighbour_term;
    diagonal_shift = sine * rotation_term;
    d[i + 1] = lower + diagonal_shift;
    g = cosine * rotation_term - neighbour_term;
    sweep.rotations.push_back({cosine, sine});
  }
  d[first] -= diagonal_shift;
  e[first] = g;
  e[last] = 0;
  return sweep;
}

// Leaves the eigenvalues on the diagonal. The matrix's norm is about 1.
std::vector<QlSweep> diagonalize(Tridiagonal& matrix, const sdk::Context& context) {
  const size_t size = matrix.diagonal.size();
  const auto is_coupled = [&](size_t i) {
    const double neighbour_term = std::abs(matrix.diagonal[i]) + std::abs(matrix.diagonal[i + 1]);
    return std::abs(matrix.off_diagonal[i]) > kEpsilon * (neighbour_term + kEpsilon);
  };
  std::vector<QlSweep> sweeps;
  for (size_t first = 0; first + 1 < size; ++first) {
    context.check_stop();
    while (is_coupled(first)) {
      size_t last = first + 1;
      while (last + 1 < size && is_coupled(last)) ++last;
      if (sweeps.size() > 30 * size) throw sdk::Failure("the eigenvalues did not converge");
      sweeps.push_back(run_ql_sweep(matrix, first, last));
    }
  }
  return sweeps;
}

}  // namespace

// Turns unit vectors, in the tridiagonal matrix's order of rows, into eigenvectors.
[[gnu::flatten]] void Eigenpairs::back_transform(std::span<Panel> rows, size_t last_index,
                                                 const sdk::Context& context) const {
  for (size_t s = sweeps_.size(); s-- > 0;) {
    if (s % 64 == 0) context.check_stop();
    const QlSweep& sweep = sweeps_[s];
    if (sweep.first > last_index) continue;  // it would rotate only zeros
    Panel upper = rows[sweep.first];
    for (size_t i = sweep.first; i < sweep.last; ++i) {
      const auto [cosine, sine] = sweep.rotations[sweep.last - 1 - i];
      rows[i] = upper * cosine + rows[i + 1] * sine;
      upper = rows[i + 1] * cosine - upper * sine;
    }
    rows[sweep.last] = upper;
  }
  std::ranges::reverse(rows);
  // One pass applies a reflection and computes the dot products for the next.
  Panel dot = Panel::Zero();
  for (size_t j = rows.size(); j-- > 1;) {
    if (j % 64 == 0) context.check_stop();
    const double* const v = &reflections_(0, j);
    const double* const next = &reflections_(0, j - 1);
    Panel next_dot = rows[j] * next[j];
    for (size_t i = j + 1; i < rows.size(); ++i) {
      const Panel row = rows[i] - dot * v[i];
      rows[i] = row;
      next_dot += row * next[i];
    }
    dot = next_dot;
  }
  for (size_t i = 1; i < rows.size(); ++i) rows[i] -= dot * reflections_(i, 0);
}

Eigenpairs::Eigenpairs(const Dense& matrix, const sdk::Context& context)
    : diagonal_indices_(matrix.rows()),
      cached_panels_((matrix.rows() + kPanelWidth - 1) / kPanelWidth) {
  const size_t size = matrix.rows();
  double scale = 0;
  for (size_t i = 0; i < size; ++i) scale = std::max(scale, matrix(i, i));
  if (scale == 0) scale = 1;
  reflections_.setZero((size + 3) / 4 * 4, (size + 3) / 4 * 4);
  for (size_t j = 0; j < size; ++j) {
    for (size_t i = j / 4 * 4; i < j; ++i) reflections_(i, j) = reflections_(j, i);
    for (size_t i = j; i < size; ++i) reflections_(i, j) = matrix(i, j) / scale;
  }
  context.add_work(estimate_cost(size));
  Tridiagonal reduced = tridiagonalize(reflections_, size, context);
  sweeps_ = diagonalize(reduced, context);
  std::iota(diagonal_indices_.begin(), diagonal_indices_.end(), 0);
  std::ranges::sort(diagonal_indices_, {},
                    [&](size_t i) { return std::pair(-reduced.diagonal[i], i); });
  for (const size_t i : diagonal_indices_)
    values_.push_back(std::max(reduced.diagonal[i], 0.0) * scale);
}

size_t Eigenpairs::bytes() const {
  size_t numbers = 2 * reflections_.size();
  for (const QlSweep& sweep : sweeps_) numbers += 2 * sweep.rotations.size();
  return numbers * sizeof(double);
}

Eigenpairs::Vectors Eigenpairs::get_vector_panel(size_t panel, const sdk::Context& context) const {
  std::unique_lock lock(*mutex_);
  if (cached_panels_[panel]) return cached_panels_[panel];
  lock.unlock();
  const auto indices =
      std::span(diagonal_indices_)
          .subspan(panel * kPanelWidth,
                   std::min(kPanelWidth, diagonal_indices_.size() - panel * kPanelWidth));
  auto rows = std::make_shared<std::vector<Panel>>(diagonal_indices_.size(), Panel::Zero());
  for (size_t k = 0; k < indices.size(); ++k) (*rows)[indices[k]][k] = 1;
  back_transform(*rows, std::ranges::max(indices), context);
  lock.lock();
  return cached_panels_[panel] = std::move(rows);
}

Spectrum Eigenpairs::compute_leading(size_t count, const sdk::Context& context) const {
  const size_t size = values_.size();
  Spectrum spectrum{values_, Dense(count, size)};
  const size_t panels = (count + kPanelWidth - 1) / kPanelWidth;
  runtime::parallel_for_each(context, panels, 4 * panels * size * size, [&](size_t panel) {
    const size_t first = panel * kPanelWidth;
    const size_t width = std::min(kPanelWidth, count - first);
    const Vectors rows = get_vector_panel(panel, context);
    for (size_t i = 0; i < size; ++i)
      std::copy_n((*rows)[i].data(), width, &spectrum.vectors(first, i));
  });
  return spectrum;
}

}  // namespace foldwise::decomposition
