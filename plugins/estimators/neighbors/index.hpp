// Finds the nearest training rows of each query, by a k-d tree, a GEMM prefilter or a brute-force
// scan.
#pragma once

#include <optional>

#include "neighbors/gemm_prefilter.hpp"
#include "neighbors/kd_tree.hpp"

namespace foldwise::neighbors {

struct Metric {
  template <class Archive>
  void state(Archive& archive) {
    archive(p, cosine);
  }

  double p = 2;
  // One minus the cosine is half the squared distance between the rows scaled to length 1.
  bool cosine = false;
};

// The same number of neighbours for each query, nearest first.
struct NeighborLists {
  [[nodiscard]] std::span<Neighbor> get_list(size_t query) { return {&neighbors[query * k], k}; }
  [[nodiscard]] std::span<const Neighbor> get_list(size_t query) const {
    return {&neighbors[query * k], k};
  }

  size_t k = 0;
  std::vector<Neighbor> neighbors;
};

class Index {
 public:
  Index() = default;
  Index(const sdk::Matrix& x, Metric metric, const sdk::Context& context);

  [[nodiscard]] size_t size() const { return order_.size(); }
  [[nodiscard]] size_t bytes() const;

  // Estimated nanoseconds that one query takes.
  [[nodiscard]] double estimate_cost(size_t k) const;

  // The rows of `x` in the form that search() takes.
  [[nodiscard]] kernels::Points make_queries(const sdk::Matrix& x,
                                             const sdk::Context& context) const;
  // The k nearest rows to each of the queries from `begin` to `end`. k is 1 to size().
  [[nodiscard]] NeighborLists search(const kernels::Points& queries, size_t begin, size_t end,
                                     size_t k, const sdk::Context& context) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(metric_, layout_, points_, order_);
  }
  void restore(size_t cols);

 private:
  static constexpr size_t kTypicalNeighborCount = 10;

  [[nodiscard]] bool is_large_and_dense() const;
  [[nodiscard]] bool is_tree_eligible() const;
  // Estimated nanoseconds that the tree takes to find kTypicalNeighborCount neighbours.
  [[nodiscard]] double estimate_tree_cost() const;
  void build_search_structure(const sdk::Context& context);
  void search_brute_force(const kernels::Points& queries, size_t begin, size_t k,
                          std::span<Neighbor> lists, const sdk::Context& context) const;
  [[nodiscard]] double distance_from_power_sum(double distance) const;

  Metric metric_;
  kernels::Layout layout_;
  kernels::Points points_;
  std::vector<int32_t> order_;  // the row at each position of the panels

  kernels::Panels panels_;
  std::optional<KdTree> tree_;
  std::optional<GemmPrefilter> prefilter_;  // if set, panels_ and tree_ are empty
  double query_cost_ = 0;
  std::vector<size_t>
      zero_row_positions_;  // under the cosine metric, the positions of rows of zeros
};

}  // namespace foldwise::neighbors
