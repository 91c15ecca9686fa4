// The SIMD loops that compute distances.
#include "kernels/panels.hpp"

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "columns/transpose.hpp"
#include "runtime/parallel_loops.hpp"

namespace foldwise::kernels {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, kPanelSize / 2> kDoubles;
constexpr size_t kLanes = hn::MaxLanes(kDoubles);
using Doubles = hn::Vec<decltype(kDoubles)>;

// Runs body(0) to body(N - 1) unrolled, so that arrays of vectors stay in registers.
template <size_t N, class Body>
HWY_INLINE void for_each_unrolled(const Body& body) {
#pragma GCC unroll 8
  for (size_t k = 0; k < N; ++k) body(k);
}

// A term is a functor that adds one column's contribution to N distance accumulators; difference(k)
// is the coordinate difference for accumulator k.
template <class Step>
constexpr auto make_lanewise_term(Step step) {
  return [step]<size_t N>(Doubles(&sums)[N], const auto& difference) {
    for_each_unrolled<N>([&](size_t k) { sums[k] = step(sums[k], difference(k)); });
  };
}

// Square and multiply, from the exponent's second highest bit down.
struct IntegerPowerTerm {
  template <size_t N>
  HWY_INLINE void operator()(Doubles (&sums)[N], const auto& difference) const {
    Doubles powers[N];
    for_each_unrolled<N>([&](size_t k) { powers[k] = difference(k); });
    for (unsigned bit = std::bit_floor(exponent) / 2; bit != 0; bit /= 2) {
      for_each_unrolled<N>([&](size_t k) { powers[k] = hn::Mul(powers[k], powers[k]); });
      if ((exponent & bit) == 0) continue;
      for_each_unrolled<N>([&](size_t k) { powers[k] = hn::Mul(powers[k], difference(k)); });
    }
    for_each_unrolled<N>([&](size_t k) { sums[k] = hn::Add(sums[k], hn::Abs(powers[k])); });
  }

  unsigned exponent;
};

HWY_NOINLINE Doubles compute_real_power(Doubles base, double exponent) {
  const Doubles max_exponent = hn::Set(kDoubles, 706.0);  // the end of the range of Highway's Exp
  const Doubles logarithm = hn::Mul(hn::Log(kDoubles, hn::Abs(base)), hn::Set(kDoubles, exponent));
  const Doubles power = hn::IfThenElse(hn::Gt(logarithm, max_exponent),
                                       hn::Set(kDoubles, std::numeric_limits<double>::infinity()),
                                       hn::Exp(kDoubles, logarithm));
  return hn::IfThenZeroElse(hn::Eq(base, hn::Zero(kDoubles)), power);
}

bool is_small_integer(double p) {
  return p == std::floor(p) && p < 1024;
}

constexpr auto kSquaredTerm =
    make_lanewise_term([](Doubles sum, Doubles d) { return hn::MulAdd(d, d, sum); });

template <class Visitor>
void dispatch_term(double p, const Visitor& visitor) {
  if (p == 2) return visitor(kSquaredTerm);
  if (p == 1)
    return visitor(
        make_lanewise_term([](Doubles sum, Doubles d) { return hn::Add(sum, hn::Abs(d)); }));
  if (std::isinf(p)) {
    return visitor(make_lanewise_term(
        [](Doubles max_difference, Doubles d) { return hn::Max(max_difference, hn::Abs(d)); }));
  }
  if (is_small_integer(p)) return visitor(IntegerPowerTerm{static_cast<unsigned>(p)});
  visitor(make_lanewise_term(
      [p](Doubles sum, Doubles d) { return hn::Add(sum, compute_real_power(d, p)); }));
}

HWY_INLINE void store_lanes(Doubles values, double* output) {
  hn::StoreU(values, kDoubles, output);
}

HWY_INLINE void store_lanes(Doubles values, float* output) {
  const hn::Rebind<float, decltype(kDoubles)> float_tag;
  hn::StoreU(hn::DemoteTo(float_tag, values), float_tag, output);
}

// Computes the distances from Rows queries to the packed points starting at `position`, Vectors
// SIMD vectors of points at a time, while that many remain before `count`. Returns the first
// unprocessed position.
template <size_t Rows, size_t Vectors, class Term, class Out>
__attribute__((flatten)) size_t compute_distance_rows(const Term& term, const Points& query_points,
                                                      const int32_t* group, const double* panels,
                                                      size_t width, size_t position, size_t count,
                                                      Out* const* targets) {
  const double* queries[Rows];
  Out* out[Rows];
  for_each_unrolled<Rows>([&](size_t r) {
    queries[r] = query_points.dense_part(group[r]).data();
    out[r] = targets[r];
  });
  for (; position + Vectors * kLanes <= count; position += Vectors * kLanes) {
    // Without dense columns there are no panels to point into.
    const double* elements = panels + position / kPanelSize * kPanelSize * width +
                             (width > 0 ? position % kPanelSize : 0);
    Doubles sums[Rows * Vectors];
    for_each_unrolled<Rows * Vectors>([&](size_t k) { sums[k] = hn::Zero(kDoubles); });
    for (size_t col = 0; col < width; ++col, elements += kPanelSize) {
      term(sums, [&](size_t k) {
        const size_t lane = k % Vectors * kLanes;
        return hn::Sub(hn::Load(kDoubles, elements + lane / kPanelSize * kPanelSize * width +
                                              lane % kPanelSize),
                       hn::Set(kDoubles, queries[k / Vectors][col]));
      });
    }
    for_each_unrolled<Rows * Vectors>([&](size_t k) {
      store_lanes(sums[k], out[k / Vectors] + position + k % Vectors * kLanes);
    });
  }
  return position;
}

// Eight sums at a time hide the latency of an addition.
template <class Term, class Out>
void compute_dense_distances(const Term& term, const Points& query_points,
                             std::span<const int32_t> group, const double* panels, size_t width,
                             size_t count, Out* const* out) {
  if (group.size() == kQueryGroupSize) {
    compute_distance_rows<kQueryGroupSize, 2>(term, query_points, group.data(), panels, width, 0,
                                              count, out);
    return;
  }
  for (size_t r = 0; r < group.size(); ++r) {
    const size_t tail_begin = compute_distance_rows<1, 8>(term, query_points, &group[r], panels,
                                                          width, 0, count, out + r);
    compute_distance_rows<1, 2>(term, query_points, &group[r], panels, width, tail_begin, count,
                                out + r);
  }
}

// For p = 1 or 2: (|a|^p + |b|^p - |a - b|^p) / 2.
double compute_overlap(double a, double b, double p) {
  if (p == 2) return a * b;
  return (a > 0) == (b > 0) ? std::min(std::abs(a), std::abs(b)) : 0.0;
}

// Sums in the same order as the overlaps of two equal points, so that their distance is exactly
// zero.
double compute_origin_distance(sdk::SparseRow part, double p) {
  double sum = 0;
  for (const double value : part.values) sum += compute_overlap(value, value, p);
  return sum;
}

}  // namespace

Panels::Panels(const Points& points, std::span<const int32_t> order, double p,
               const sdk::Context& context)
    : Panels(points, order, p, points.width, context) {}

Panels::Panels(const Points& points, std::span<const int32_t> order, double p, size_t width,
               const sdk::Context& context)
    : p_(p), size_(round_up_to_panels(order.size())), width_(width), dense_(size_ * width_) {
  std::vector<int32_t> padded(order.begin(), order.end());
  if (!order.empty()) padded.resize(size_, order.back());
  runtime::parallel_for_each(context, size_, 2 * dense_.size(), [&](size_t position) {
    const auto elements = points.dense_part(padded[position]);
    const size_t first = position / kPanelSize * kPanelSize * width_ + position % kPanelSize;
    for (size_t col = 0; col < width_; ++col) dense_[first + col * kPanelSize] = elements[col];
  });
  const double per_column = allows_sparse(p) || std::isinf(p) ? 0.05
                            : is_small_integer(p)             ? 0.2
                                                              : 3.0;
  cost_ = 0.1 + per_column * static_cast<double>(width_);
  if (!points.values.empty() && size_ > 0) index_sparse_part(points, padded);
}

void Panels::index_sparse_part(const Points& points, std::span<const int32_t> order) {
  const auto for_each = [&](const auto& visit) {
    for (size_t position = 0; position < order.size(); ++position) {
      const auto [cols, elements] = points.sparse_part(order[position]);
      for (size_t k = 0; k < cols.size(); ++k) visit(position, cols[k], elements[k]);
    }
  };
  columns::transpose(std::ranges::max(points.columns) + 1, for_each, column_starts_, positions_,
                     values_);
  for (const int32_t point : order)
    origin_distances_.push_back(compute_origin_distance(points.sparse_part(point), p_));
  double pairs = 0;
  for (size_t col = 0; col + 1 < column_starts_.size(); ++col) {
    const auto count = static_cast<double>(column_starts_[col + 1] - column_starts_[col]);
    pairs += count * count;
  }
  cost_ += 0.3 + (1.5 * pairs / size_ + 0.03 * static_cast<double>(column_starts_.back())) / size_;
}

size_t Panels::bytes() const {
  return (dense_.size() + origin_distances_.size() + column_starts_.size() + values_.size()) *
             sizeof(double) +
         positions_.size() * sizeof(int32_t);
}

void Panels::compute_distances(const Points& queries, std::span<const int32_t> group, size_t begin,
                               size_t end, Tile<double>& out) const {
  const std::array rows{out[0].data(), out[1].data(), out[2].data(), out[3].data()};
  dispatch_term(p_, [&](const auto& term) {
    compute_dense_distances(term, queries, group, dense_.data() + begin * width_, width_,
                            end - begin, rows.data());
  });
  if (is_all_dense(queries)) return;
  for (size_t r = 0; r < group.size(); ++r) {
    add_sparse_part(queries.sparse_part(group[r]), begin, end, rows[r]);
  }
}

void Panels::compute_distances(const Points& queries, std::span<const int32_t> group, size_t begin,
                               size_t end, float* const* out) const {
  if (p_ == 2 && is_all_dense(queries)) {
    return compute_dense_distances(kSquaredTerm, queries, group, dense_.data() + begin * width_,
                                   width_, end - begin, out);
  }
  alignas(64) Tile<double> tile;
  compute_distances(queries, group, begin, end, tile);
  for (size_t r = 0; r < group.size(); ++r) std::copy_n(tile[r].begin(), end - begin, out[r]);
}

void Panels::add_sparse_part(sdk::SparseRow query, size_t begin, size_t end, double* out) const {
  const size_t count = end - begin;
  const double query_origin_distance = compute_origin_distance(query, p_);
  if (origin_distances_.empty()) {
    for (size_t k = 0; k < count; ++k) out[k] += query_origin_distance;
    return;
  }
  std::array<double, kBlockSize> overlaps;
  std::fill_n(overlaps.begin(), count, 0.0);
  const int32_t* positions = positions_.data();
  for (size_t k = 0; k < query.values.size(); ++k) {
    const auto col = static_cast<size_t>(query.indices[k]);
    if (col + 1 >= column_starts_.size()) continue;
    const int32_t* last = positions + column_starts_[col + 1];
    const int32_t* position =
        std::lower_bound(positions + column_starts_[col], last, begin, std::less<size_t>());
    for (; position != last && static_cast<size_t>(*position) < end; ++position) {
      overlaps[*position - begin] +=
          compute_overlap(query.values[k], values_[position - positions], p_);
    }
  }
  const double* target_origin_distances = origin_distances_.data() + begin;
  for (size_t k = 0; k < count; ++k)
    out[k] += std::max(query_origin_distance + target_origin_distances[k] - 2 * overlaps[k], 0.0);
}

std::array<double, kPanelSize> compute_box_distances(std::span<const double> point,
                                                     const double* boxes, double p) {
  constexpr size_t kVectors = kPanelSize / kLanes;
  std::array<double, kPanelSize> out;
  dispatch_term(p, [&](const auto& term) {
    Doubles sums[kVectors];
    for_each_unrolled<kVectors>([&](size_t k) { sums[k] = hn::Zero(kDoubles); });
    for (size_t col = 0; col < point.size(); ++col) {
      const Doubles value = hn::Set(kDoubles, point[col]);
      term(sums, [&](size_t k) {
        const double* low = boxes + 2 * kPanelSize * col + k * kLanes;
        const Doubles above_low = hn::Max(value, hn::LoadU(kDoubles, low));
        return hn::Sub(hn::Min(above_low, hn::LoadU(kDoubles, low + kPanelSize)), value);
      });
    }
    for_each_unrolled<kVectors>([&](size_t k) { hn::StoreU(sums[k], kDoubles, &out[k * kLanes]); });
  });
  return out;
}

}  // namespace foldwise::kernels
