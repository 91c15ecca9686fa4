// With P and Q the squared norms of a point p and a query q, their squared distance is
// P + Q - 2 p.q, which single precision computes to within error * (P + Q). A point's bounds are
// lower = P (1 - error) - 2 p.q and upper = P (1 + error) - 2 p.q. If k points have upper bounds of
// at most h, no point whose lower bound exceeds h + 2 error Q is among the k nearest.
#include "neighbors/gemm_prefilter.hpp"

#include <cmath>

#include "columns/sums.hpp"

namespace foldwise::neighbors {
namespace {

using kernels::Points;

constexpr size_t kMaskWidth = 32;           // lower bounds tested per branch
constexpr double kMaxSquaredNorm = 1e36;    // keeps squares within float's range
constexpr double kUnderflowMargin = 1e-30;  // more than flushing to zero can lose
constexpr float kNoLimit = std::numeric_limits<float>::infinity();

double compute_squared_distance(std::span<const double> a, std::span<const double> b) {
  return columns::sum_of(a.size(), [&](size_t j) { return (a[j] - b[j]) * (a[j] - b[j]); });
}

// A product's terms are summed in blocks, so its error grows with the block size and the block
// count. Single precision's epsilon is twice its rounding error, which covers the other roundings.
float compute_relative_error(size_t width) {
  const size_t roundings = std::min(width, linalg::kDepthBlock) + width / linalg::kDepthBlock + 10;
  return std::numeric_limits<float>::epsilon() * static_cast<float>(roundings);
}

// A number that at least k of `values` do not exceed, and seldom many more. It bisects upward from
// `lower` by counting, which unlike selection has no data-dependent branch.
float bound_kth_smallest(std::span<const float> values, size_t k, float lower) {
  float upper = std::ranges::max(values.first(k));
  for (int step = 0; step < 20; ++step) {
    const float middle = lower + (upper - lower) / 2;
    uint32_t count = 0;
    for (const float value : values) count += value <= middle ? 1 : 0;
    (count < k ? lower : upper) = middle;
    if (count >= k && count <= k + k / 8 + 1) break;
  }
  return upper;
}

// A bit for each of kMaskWidth sums that is at most `limit`.
uint32_t mask_sums_within_limit(const float* a, const float* b, float limit) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<float, 8> floats;
  uint32_t bits = 0;
#pragma GCC unroll 4
  for (size_t k = 0; k < kMaskWidth; k += hn::Lanes(floats)) {
    uint8_t mask[8] = {};
    const auto sums = hn::Add(hn::Load(floats, a + k), hn::Load(floats, b + k));
    hn::StoreMaskBits(floats, hn::Le(sums, hn::Set(floats, limit)), mask);
    bits |= uint32_t{mask[0]} << k;
  }
  return bits;
}

}  // namespace

// One query's rows that are not yet ruled out.
class GemmPrefilter::CandidateSet {
 public:
  // What the candidate sets of one thread share.
  struct Scratch {
    std::vector<float> upper_bounds;
    std::vector<Neighbor> exact_neighbors;
  };

  // Writes the query's part of the product to `factors`.
  CandidateSet(const GemmPrefilter& prefilter, const Points& points, std::span<const double> query,
               std::span<Neighbor> list, float* factors, Scratch& scratch)
      : prefilter_(prefilter),
        points_(points),
        query_(query),
        list_(list),
        scratch_(scratch),
        query_squared_norm_(compute_squared_distance(query, prefilter.center_)) {
    // A query that is too far for single precision rules nothing out.
    const bool is_in_range = query_squared_norm_ <= kMaxSquaredNorm;
    for (size_t j = 0; j < query.size(); ++j) {
      factors[j] = is_in_range ? static_cast<float>(-2 * (query[j] - prefilter.center_[j])) : 0;
    }
    margin_ = is_in_range ? 2 * prefilter.relative_error_ * query_squared_norm_ + kUnderflowMargin
                          : kNoLimit;
    query_squared_norm_ = is_in_range ? query_squared_norm_ : 0;
    candidates_.reserve(get_capacity() + kMaskWidth);
  }

  // `products` holds -2 p.q for `count` rows from `first`, and is padded to a multiple of
  // kMaskWidth.
  void filter_block(size_t first, size_t count, const float* products) {
    const float* const norm_lower_bounds = &prefilter_.norm_lower_bounds_[first];
    if (first == 0 && count >= list_.size()) {
      scratch_.upper_bounds.resize(count);
      for (size_t i = 0; i < count; ++i)
        scratch_.upper_bounds[i] = compute_upper_bound(norm_lower_bounds[i] + products[i], i);
      tighten_limit();
    }
    for (size_t position = 0; position < count; position += kMaskWidth) {
      uint32_t match_mask =
          mask_sums_within_limit(norm_lower_bounds + position, products + position, limit_);
      if (match_mask == 0) continue;
      for (; match_mask != 0; match_mask &= match_mask - 1) {
        const size_t i = position + std::countr_zero(match_mask);
        candidates_.push_back(
            {norm_lower_bounds[i] + products[i], static_cast<int32_t>(first + i)});
      }
      if (candidates_.size() < get_capacity()) continue;
      prune_candidates();
      // Ties, or rows closer together than the error, can only be ordered by their exact distances.
      if (candidates_.size() > get_capacity() - get_capacity() / 4) evaluate_candidates();
    }
  }

  void finish() {
    if (candidates_.size() > list_.size() + 2) prune_candidates();
    evaluate_candidates();
  }

 private:
  struct Candidate {
    float lower_bound;
    int32_t row;
  };

  [[nodiscard]] size_t get_capacity() const { return 3 * list_.size() + 16; }
  [[nodiscard]] float compute_upper_bound(float lower_bound, size_t row) const {
    return lower_bound + 2 * prefilter_.relative_error_ * prefilter_.norm_lower_bounds_[row];
  }

  void tighten_limit() {
    const float bound = bound_kth_smallest(scratch_.upper_bounds, list_.size(),
                                           static_cast<float>(-query_squared_norm_));
    limit_ = std::min(limit_, static_cast<float>(bound + margin_));
  }

  void prune_candidates() {
    scratch_.upper_bounds.resize(candidates_.size());
    std::ranges::transform(candidates_, scratch_.upper_bounds.begin(), [&](Candidate candidate) {
      return compute_upper_bound(candidate.lower_bound, candidate.row);
    });
    tighten_limit();
    size_t retained_count = 0;
    for (const Candidate candidate : candidates_) {
      candidates_[retained_count] = candidate;
      retained_count += candidate.lower_bound <= limit_ ? 1 : 0;
    }
    candidates_.resize(retained_count);
  }

  // Computes the candidates' exact distances, and merges the nearest into the neighbor list.
  void evaluate_candidates() {
    std::vector<Neighbor>& found = scratch_.exact_neighbors;
    found.clear();
    for (const Candidate candidate : candidates_)
      __builtin_prefetch(points_.dense_part(candidate.row).data());
    for (const Candidate candidate : candidates_) {
      const Neighbor neighbor{compute_squared_distance(query_, points_.dense_part(candidate.row)),
                              candidate.row};
      if (neighbor < list_.back()) found.push_back(neighbor);
    }
    candidates_.clear();
    if (found.empty()) return;
    found.insert(found.end(), list_.begin(),
                 std::lower_bound(list_.begin(), list_.end(), Neighbor()));
    std::sort(found.begin(), found.end());
    std::copy_n(found.begin(), std::min(found.size(), list_.size()), list_.begin());
    if (const double limit = get_search_radius(list_) - query_squared_norm_ + margin_;
        limit < kMaxSquaredNorm) {
      limit_ = std::min(limit_, static_cast<float>(limit));
    }
  }

  const GemmPrefilter& prefilter_;
  const Points& points_;
  std::span<const double> query_;
  std::span<Neighbor> list_;
  Scratch& scratch_;
  double query_squared_norm_;  // Q
  double margin_;              // 2 error Q
  float limit_ = kNoLimit;     // on a candidate's lower bound
  std::vector<Candidate> candidates_;
};

GemmPrefilter::GemmPrefilter(const Points& points, const sdk::Context& context)
    : center_(points.compute_median_point(15)),
      packed_({points.dense.data(), points.size(), points.width, points.width, 1, nullptr,
               center_.data()},
              context),
      relative_error_(compute_relative_error(points.width)),
      norm_lower_bounds_(points.size() + kMaskWidth, NAN) {
  std::atomic<bool> usable = true;
  runtime::parallel_for_each(context, points.size(), points.dense.size() / 2, [&](size_t row) {
    const double squared_norm = compute_squared_distance(points.dense_part(row), center_);
    if (squared_norm <= kMaxSquaredNorm) {
      norm_lower_bounds_[row] = static_cast<float>(squared_norm * (1.0 - relative_error_));
    } else {
      usable = false;
    }
  });
  usable_ = usable;
}

// Each block of rows is multiplied by all the queries while it is in the cache.
void GemmPrefilter::search(const Points& points, const Points& queries, size_t first, size_t k,
                           std::span<Neighbor> lists, const sdk::Context& context) const {
  constexpr size_t kQueriesPerProduct = 12;
  const size_t width = points.width;
  const size_t count = lists.size() / k;
  const size_t block = kMaskWidth * std::clamp<size_t>(2048 / width, 2, 16);
  runtime::UninitializedVector<float> factors(count * width);
  runtime::Aligned<float> products(block * std::min(kQueriesPerProduct, count));
  CandidateSet::Scratch scratch;
  std::vector<CandidateSet> candidate_sets;
  candidate_sets.reserve(count);
  for (size_t q = 0; q < count; ++q) {
    candidate_sets.emplace_back(*this, points, queries.dense_part(first + q),
                                lists.subspan(q * k, k), &factors[q * width], scratch);
  }
  for (size_t row = 0; row < points.size(); row += block) {
    context.check_stop();
    const size_t rows = std::min(block, points.size() - row);
    for (size_t q = 0; q < count; q += kQueriesPerProduct) {
      const size_t batch_size = std::min(kQueriesPerProduct, count - q);
      packed_.multiply(row, rows, linalg::by_column(&factors[q * width], width, batch_size),
                       {products.data(), block});
      for (size_t r = 0; r < batch_size; ++r)
        candidate_sets[q + r].filter_block(row, rows, &products[r * block]);
    }
  }
  for (CandidateSet& candidate_set : candidate_sets) candidate_set.finish();
}

}  // namespace foldwise::neighbors
