// Builds the tree by median splits and searches it nearest box first.
#include "neighbors/kd_tree.hpp"

#include <algorithm>

#include "runtime/parallel_loops.hpp"

namespace foldwise::neighbors {
namespace {

using kernels::kPanelSize;
using kernels::Points;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Estimated from a sample, which chooses as good a split and is much faster.
size_t find_max_variance_column(const Points& points, std::span<const int32_t> order) {
  const size_t stride = order.size() / 32 + 1;
  size_t best_column = 0;
  double max_scatter = -1;
  for (size_t col = 0; col < points.width; ++col) {
    const double origin = points.dense_part(order.front())[col];
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (size_t k = 0; k < order.size(); k += stride, ++count) {
      const double value = points.dense_part(order[k])[col] - origin;
      sum += value;
      squares += value * value;
    }
    if (const double scatter = squares - sum * sum / count; scatter > max_scatter) {
      max_scatter = scatter;
      best_column = col;
    }
  }
  return best_column;
}

// The offset of a box's lower bound in the first column; its upper bound is kPanelSize later.
size_t get_box_offset(size_t box, size_t width) {
  return box / kPanelSize * 2 * kPanelSize * width + box % kPanelSize;
}

// get_bounds(item, col) returns the lower and upper bounds of each of `count` items. Each box
// encloses `per_box` consecutive items.
template <class GetBounds>
std::vector<double> compute_bounding_boxes(size_t count, size_t per_box, size_t width,
                                           const sdk::Context& context,
                                           const GetBounds& get_bounds) {
  std::vector<double> boxes(2 * width *
                            kernels::round_up_to_panels((count + per_box - 1) / per_box));
  const auto include = [&](size_t item) {
    double* box = &boxes[get_box_offset(item / per_box, width)];
    const bool first = item % per_box == 0;
    for (size_t col = 0; col < width; ++col, box += 2 * kPanelSize) {
      const auto [low, high] = get_bounds(item, col);
      box[0] = first ? low : std::min(box[0], low);
      box[kPanelSize] = first ? high : std::max(box[kPanelSize], high);
    }
  };
  runtime::parallel_for_each(
      context, (count + per_box - 1) / per_box, 3 * count * width, [&](size_t box) {
        for (size_t item = box * per_box; item < std::min(count, (box + 1) * per_box); ++item)
          include(item);
      });
  return boxes;
}

}  // namespace

// Splits at a power-of-two leaf count, so that every aligned run of 8, 64, ... leaves is a subtree.
void KdTree::sort_into_leaves(const Points& points, std::span<int32_t> order,
                              const sdk::Context& context) {
  constexpr size_t kMinParallelPoints = 4096;
  if (order.size() <= kLeafSize) return;
  const size_t col = find_max_variance_column(points, order);
  const size_t split_index = std::bit_floor(order.size() - 1);
  {
    std::vector<Neighbor> keyed(order.size());
    for (size_t k = 0; k < order.size(); ++k)
      keyed[k] = {points.dense_part(order[k])[col], order[k]};
    std::ranges::nth_element(keyed, keyed.begin() + split_index, {}, &Neighbor::distance);
    for (size_t k = 0; k < order.size(); ++k) order[k] = keyed[k].row;
  }
  const auto sort_half = [&](size_t side) {
    sort_into_leaves(points, side == 0 ? order.first(split_index) : order.subspan(split_index),
                     context);
  };
  if (order.size() < kMinParallelPoints) {
    sort_half(0);
    sort_half(1);
  } else {
    context.check_stop();
    context.parallel_for(2, sort_half);
  }
}

KdTree::KdTree(const Points& points, std::span<const int32_t> order, const sdk::Context& context)
    : width_(points.width) {
  levels_.push_back({(order.size() + kLeafSize - 1) / kLeafSize,
                     compute_bounding_boxes(
                         order.size(), kLeafSize, width_, context, [&](size_t item, size_t col) {
                           const double value = points.dense_part(order[item])[col];
                           return std::pair(value, value);
                         })});
  while (levels_.back().count > kPanelSize) {
    const Level& below = levels_.back();
    Level above{(below.count + kPanelSize - 1) / kPanelSize,
                compute_bounding_boxes(
                    below.count, kPanelSize, width_, context, [&](size_t item, size_t col) {
                      const double* box =
                          &below.boxes[get_box_offset(item, width_) + 2 * kPanelSize * col];
                      return std::pair(box[0], box[kPanelSize]);
                    })};
    levels_.push_back(std::move(above));
  }
}

struct KdTree::SearchState {
  const kernels::Panels& panels;
  std::span<const int32_t> order;
  const Points& queries;
  int32_t query;
  double p;
  std::span<Neighbor> list;
  kernels::Tile<double>& tile;
  size_t panels_read = 0;
};

void KdTree::search_subtree(SearchState& search_state, size_t level, size_t panel) const {
  // A non-integer power is not monotonic in the last bit, so the search radius is widened by this
  // factor.
  constexpr double kBoundTolerance = 1 + 1e-9;
  const size_t first = panel * kPanelSize;
  auto bounds = kernels::compute_box_distances(search_state.queries.dense_part(search_state.query),
                                               &levels_[level].boxes[get_box_offset(first, width_)],
                                               search_state.p);
  search_state.panels_read += 2;
  unsigned unvisited = (1U << std::min(kPanelSize, levels_[level].count - first)) - 1;
  while ((unvisited &= mask_within_limit(
              bounds.data(), get_search_radius(search_state.list) * kBoundTolerance)) != 0) {
    size_t child = 0;
    double min_bound = kInfinity;
    for (unsigned remaining = unvisited; remaining != 0; remaining &= remaining - 1) {
      const size_t k = std::countr_zero(remaining);
      child = bounds[k] <= min_bound ? k : child;
      min_bound = std::min(min_bound, bounds[k]);
    }
    unvisited &= ~(1U << child);
    if (level > 0) {
      search_subtree(search_state, level - 1, first + child);
      continue;
    }
    const size_t begin = (first + child) * kLeafSize;
    const auto rows =
        search_state.order.subspan(begin, std::min(kLeafSize, search_state.order.size() - begin));
    search_state.panels.compute_distances(search_state.queries, {&search_state.query, 1}, begin,
                                          begin + kernels::round_up_to_panels(rows.size()),
                                          search_state.tile);
    search_state.panels_read += kLeafSize / kPanelSize;
    insert_candidates(search_state.list, search_state.tile[0].data(), rows);
  }
}

size_t KdTree::search(const kernels::Panels& panels, std::span<const int32_t> order,
                      const Points& queries, int32_t query, double p,
                      std::span<Neighbor> list) const {
  alignas(64) kernels::Tile<double> tile;
  SearchState search_state{panels, order, queries, query, p, list, tile};
  search_subtree(search_state, levels_.size() - 1, 0);
  return search_state.panels_read;
}

}  // namespace foldwise::neighbors
