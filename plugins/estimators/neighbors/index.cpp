// Chooses between the k-d tree, the GEMM prefilter and a brute-force scan, and runs queries on all
// threads.
#include "neighbors/index.hpp"

#include <cmath>
#include <foldwise/sdk/archive.hpp>
#include <numeric>

#include "runtime/parallel_loops.hpp"

namespace foldwise::neighbors {
namespace {

using kernels::kBlockSize;
using kernels::kQueryGroupSize;
using kernels::Layout;
using kernels::Points;

// Under the cosine metric a row of zeros is orthogonal to every row.
constexpr double kOrthogonalDistance = 2;

Layout choose_layout(const sdk::Matrix& x, Metric metric, const sdk::Context& context) {
  constexpr size_t kMaxDensifiedElements = size_t{1} << 25;
  if (kernels::allows_sparse(metric.p)) {
    Layout layout = Layout::from_density(x, context);
    // The prefilter supports no sparse part, but is twice as fast for each column.
    if (metric.p != 2 || x.cols() > 2 * layout.width + 16) return layout;
  } else if (x.sparse() &&
             x.rows() * x.cols() > std::max(kMaxDensifiedElements, 8 * x.values().size())) {
    throw sdk::Failure("a sparse matrix this large needs p=1, p=2 or the cosine metric");
  }
  return Layout::make_all_dense(x.cols());
}

}  // namespace

Index::Index(const sdk::Matrix& x, Metric metric, const sdk::Context& context)
    : metric_(metric), layout_(choose_layout(x, metric, context)), order_(x.rows()) {
  points_ = make_queries(x, context);
  std::iota(order_.begin(), order_.end(), 0);
  if (is_tree_eligible()) KdTree::sort_into_leaves(points_, order_, context);
  build_search_structure(context);
}

void Index::restore(size_t cols) {
  points_.check(layout_, cols);
  sdk::require_state(metric_.p > 0 && (metric_.p == 2 || !metric_.cosine));
  sdk::require_state(kernels::allows_sparse(metric_.p) || layout_.width == cols);
  sdk::require_state(size() > 0 && size() == points_.size());
  for (const int32_t row : order_) sdk::require_state(static_cast<size_t>(row) < size());
  build_search_structure(runtime::make_serial_context());
}

bool Index::is_large_and_dense() const {
  return size() >= 256 && layout_.width > 0 && layout_.width == layout_.dense_indices.size();
}

// Boxes stop pruning once there are many more columns than levels in the tree.
bool Index::is_tree_eligible() const {
  return is_large_and_dense() && !metric_.cosine && layout_.width + 4 <= 1.5 * std::log2(size());
}

// How well bounding boxes prune depends on the data, so the cost is measured on kProbeCount
// training rows.
double Index::estimate_tree_cost() const {
  constexpr size_t kProbeCount = 16;
  size_t panels = 0;
  for (size_t probe = 0; probe < kProbeCount; ++probe) {
    std::array<Neighbor, kTypicalNeighborCount> list;
    const int32_t row = order_[(2 * probe + 1) * size() / (2 * kProbeCount)];
    panels += tree_->search(panels_, order_, points_, row, metric_.p, list);
  }
  return static_cast<double>(panels) / kProbeCount * (8 + 2 * kernels::kPanelSize * panels_.cost());
}

void Index::build_search_structure(const sdk::Context& context) {
  const auto rows = static_cast<double>(size());
  for (size_t position = 0; metric_.cosine && position < size(); ++position) {
    if (points_.compute_squared_norm(order_[position]) == 0)
      zero_row_positions_.push_back(position);
  }
  const bool can_prefilter = is_large_and_dense() && metric_.p == 2 && zero_row_positions_.empty();
  if (is_tree_eligible()) {
    panels_ = kernels::Panels(points_, order_, metric_.p, context);
    tree_.emplace(points_, order_, context);
    query_cost_ = estimate_tree_cost();
    // The prefilter has a higher setup cost for each query.
    const double alternative_cost = can_prefilter
                                        ? 1000 + rows * GemmPrefilter::estimate_cost(layout_.width)
                                        : 500 + rows * panels_.cost();
    if (query_cost_ < alternative_cost) return;
    tree_.reset();
  }
  if (can_prefilter && prefilter_.emplace(points_, context).is_usable()) {
    panels_ = {};
    query_cost_ = rows * GemmPrefilter::estimate_cost(layout_.width);
    return;
  }
  prefilter_.reset();
  if (panels_.size() == 0) panels_ = kernels::Panels(points_, order_, metric_.p, context);
  query_cost_ = rows * panels_.cost();
}

size_t Index::bytes() const {
  return points_.bytes() + panels_.bytes() + (prefilter_ ? prefilter_->bytes() : 0);
}

double Index::estimate_cost(size_t k) const {
  const double k_factor = tree_ ? std::sqrt(static_cast<double>(k) / kTypicalNeighborCount) : 1;
  return query_cost_ * k_factor + 100.0 * k;
}

Points Index::make_queries(const sdk::Matrix& x, const sdk::Context& context) const {
  Points points(x, layout_, context);
  if (metric_.cosine) points.normalize(context);
  return points;
}

double Index::distance_from_power_sum(double distance) const {
  if (metric_.cosine) return distance / 2;
  if (metric_.p == 2) return std::sqrt(distance);
  return metric_.p == 1 || std::isinf(metric_.p) ? distance : std::pow(distance, 1 / metric_.p);
}

// Each block of rows is compared with all the queries while it is in cache.
void Index::search_brute_force(const Points& queries, size_t begin, size_t k,
                               std::span<Neighbor> lists, const sdk::Context& context) const {
  const size_t end = begin + lists.size() / k;
  const size_t block = kernels::kPanelSize * std::clamp<size_t>(4096 / (layout_.width + 1), 2,
                                                                kBlockSize / kernels::kPanelSize);
  alignas(64) kernels::Tile<double> tile;
  for (size_t first = 0, step = points_.values.empty() ? block : kBlockSize; first < size();
       first += step) {
    context.check_stop();
    const auto rows = std::span(order_).subspan(first, std::min(step, size() - first));
    const std::span zero_rows(std::ranges::lower_bound(zero_row_positions_, first),
                              std::ranges::lower_bound(zero_row_positions_, first + rows.size()));
    for (size_t query = begin; query < end; query += kQueryGroupSize) {
      std::array<int32_t, kQueryGroupSize> group{};
      std::iota(group.begin(), group.end(), static_cast<int32_t>(query));
      const size_t count = std::min(kQueryGroupSize, end - query);
      panels_.compute_distances(queries, std::span(group).first(count), first,
                                first + kernels::round_up_to_panels(rows.size()), tile);
      for (size_t r = 0; r < count; ++r) {
        for (const size_t position : zero_rows) tile[r][position - first] = kOrthogonalDistance;
        insert_candidates(lists.subspan((query + r - begin) * k, k), tile[r].data(), rows);
      }
    }
  }
}

NeighborLists Index::search(const Points& queries, size_t begin, size_t end, size_t k,
                            const sdk::Context& context) const {
  NeighborLists lists{k, std::vector<Neighbor>((end - begin) * k)};
  const auto search_range = [&](size_t task_begin, size_t task_end) {
    const auto task_lists =
        std::span(lists.neighbors).subspan(task_begin * k, (task_end - task_begin) * k);
    if (tree_) {
      for (size_t list = task_begin; list < task_end; ++list) {
        context.check_stop();
        tree_->search(panels_, order_, queries, static_cast<int32_t>(begin + list), metric_.p,
                      lists.get_list(list));
      }
    } else if (prefilter_) {
      prefilter_->search(points_, queries, begin + task_begin, k, task_lists, context);
    } else {
      search_brute_force(queries, begin + task_begin, k, task_lists, context);
    }
    for (size_t list = task_begin; list < task_end && metric_.cosine; ++list) {
      if (queries.compute_squared_norm(begin + list) > 0) continue;
      for (size_t position = 0; position < k; ++position)
        lists.get_list(list)[position] = {kOrthogonalDistance, static_cast<int32_t>(position)};
    }
    for (Neighbor& neighbor : task_lists)
      neighbor.distance = distance_from_power_sum(neighbor.distance);
  };
  // A task reads every row once for all its queries, so tasks are large if they are many.
  const size_t count = end - begin;
  const bool is_small = static_cast<double>(count) * estimate_cost(k) < runtime::kPartWork;
  context.parallel_blocks(count, is_small ? count + 1 : 12 * std::clamp<size_t>(count / 256, 2, 8),
                          search_range);
  return lists;
}

}  // namespace foldwise::neighbors
