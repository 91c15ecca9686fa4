// Grows trees in parallel batches. Tree t depends on the seed and t alone.
#include "trees/forest.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "runtime/workspace_loop.hpp"
#include "trees/grower.hpp"
#include "trees/prediction_accumulator.hpp"

namespace foldwise::trees {
namespace {

constexpr size_t kMaxWorkspaces = 128;
// In a batch of at most this many trees, each tree grows its subtrees in parallel.
constexpr size_t kMaxSubtreeParallelTrees = 7;

// Workspaces for the threads that grow trees.
class GrowerPool {
 public:
  GrowerPool(Family family, sdk::Params params, const sdk::Dataset& train,
             const RankEncodedMatrix& data, const sdk::Context& context)
      : train_(&train), data_(&data), context_(&context), settings_(family, params, train) {
    const size_t allowance = context.memory_allowance();
    const size_t base_bytes = estimate_grower_bytes(train);
    const size_t presorted = base_bytes + RowPartition::estimate_presorted_bytes(data);
    const size_t min_workspaces = std::min<size_t>(get_tree_count(family, params), 16);
    presort_ = settings_.benefits_from_presort && allowance / presorted >= min_workspaces;
    workspaces_.resize(
        std::clamp<size_t>(allowance / (presort_ ? presorted : base_bytes), 2, kMaxWorkspaces));
    threads_ = std::clamp<size_t>(allowance / (64 * train.rows() + 16 * train.x.cols()), 1, 64);
  }

  [[nodiscard]] size_t batch_size() const { return workspaces_.size(); }
  [[nodiscard]] bool has_leaf_limit() const { return settings_.max_leaf_nodes > 0; }

  // Grows `count` trees from number `first` on, and calls visit(k, unpruned_tree) for the k-th of
  // them.
  template <class Visitor>
  void grow(size_t first, size_t count, const Limits& limits, const Visitor& visit) {
    const size_t threads = count <= kMaxSubtreeParallelTrees ? 1 + (threads_ - 1) / count : 1;
    runtime::parallel_for_with_workspace(
        *context_, workspaces_.size(), count, [&](size_t index, size_t k) {
          std::unique_ptr<Workspace>& workspace = workspaces_[index];
          if (!workspace)
            workspace = std::make_unique<Workspace>(
                Workspace{{*train_, *data_, settings_, presort_, *context_}, {}});
          context_->check_stop();
          workspace->grower.grow(limits, sdk::derive_seed(context_->seed(), first + k), threads,
                                 workspace->unpruned_tree);
          visit(k, workspace->unpruned_tree);
        });
  }

 private:
  struct Workspace {
    Grower grower;
    UnprunedTree unpruned_tree;
  };

  const sdk::Dataset* train_;
  const RankEncodedMatrix* data_;
  const sdk::Context* context_;
  Settings settings_;
  bool presort_ = false;
  size_t threads_ = 1;  // maximum threads that grow subtrees
  std::vector<std::unique_ptr<Workspace>> workspaces_;
};

void normalize_sum(std::span<double> values) {
  const double total = std::accumulate(values.begin(), values.end(), 0.0);
  for (double& value : values) value = total > 0 ? value / total : 0;
}

// The chain members that have equal limits, and therefore equal trees.
struct LimitGroup {
  Limits limits;
  std::vector<std::pair<size_t, size_t>> pending;   // (tree count, member), descending
  std::vector<PredictionAccumulator> accumulators;  // for each scored set
};

std::vector<LimitGroup> group_by_limits(Family family, const sdk::Members& members, size_t rows) {
  std::vector<LimitGroup> groups;
  for (size_t member = 0; member < members.size(); ++member) {
    const Limits limits = Limits::read(members.params(member), rows);
    auto found = std::ranges::find(groups, limits, &LimitGroup::limits);
    LimitGroup& group = found != groups.end() ? *found : groups.emplace_back(LimitGroup{limits});
    group.pending.emplace_back(get_tree_count(family, members.params(member)), member);
  }
  for (LimitGroup& group : groups) std::sort(group.pending.rbegin(), group.pending.rend());
  return groups;
}

void fit_limit_groups(std::vector<LimitGroup> groups, GrowerPool& grower_pool,
                      const sdk::Members& members, const sdk::Fold& fold,
                      const sdk::Context& context) {
  const size_t classes = fold.train.classes.size();
  for (LimitGroup& group : groups) {
    for (const sdk::Matrix& x : fold.scored) group.accumulators.emplace_back(x, classes);
  }
  std::vector<UnprunedTree> unpruned_trees(grower_pool.batch_size());
  for (size_t grown_count = 0; !groups.empty();) {
    Limits loosest_limits = groups[0].limits;
    size_t count = unpruned_trees.size();
    for (const LimitGroup& group : groups) {
      loosest_limits.widen_to_include(group.limits);
      count = std::min(count, group.pending.back().first - grown_count);
    }
    grower_pool.grow(grown_count, count, loosest_limits,
                     [&](size_t k, UnprunedTree& unpruned_tree) {
                       std::swap(unpruned_trees[k], unpruned_tree);
                     });
    grown_count += count;

    for (LimitGroup& group : groups) {
      std::vector<Tree> trees(count);
      context.parallel_for(count, [&](size_t k) {
        trees[k] = unpruned_trees[k].prune_to_limits(group.limits, classes, nullptr);
      });
      const std::vector<uint32_t> used_columns = find_tested_columns(trees, fold.train.x.cols());
      for (PredictionAccumulator& accumulator : group.accumulators)
        accumulator.add(trees, used_columns, context);
      while (!group.pending.empty() && group.pending.back().first == grown_count) {
        const size_t member = group.pending.back().second;
        for (size_t set = 0; set < fold.scored.size(); ++set) {
          group.accumulators[set].write_mean(members.predictions(member, set));
        }
        members.finish(member);
        group.pending.pop_back();
      }
    }
    std::erase_if(groups, [](const LimitGroup& group) { return group.pending.empty(); });
  }
}

}  // namespace

size_t estimate_grower_bytes(const sdk::Dataset& train) {
  return 192 * train.rows() + 24 * train.x.cols();
}

Forest fit_forest(Family family, sdk::Params params, const sdk::Dataset& train,
                  const RankEncodedMatrix& data, const sdk::Context& context) {
  GrowerPool grower_pool(family, params, train, data, context);
  const Limits limits = Limits::read(params, train.rows());
  const size_t requested_count = get_tree_count(family, params);
  const size_t cols = train.x.cols();
  // Importances are summed after each batch, so that they are added in tree order.
  const size_t batch = std::clamp<size_t>((1 << 21) / (cols + 1), 32, 1024);
  Forest forest{{}, std::vector<double>(cols)};
  for (size_t grown_count = 0; grown_count < requested_count; grown_count = forest.trees.size()) {
    const size_t count = std::min(batch, requested_count - grown_count);
    forest.trees.resize(grown_count + count);
    std::vector<std::vector<double>> importances(count, std::vector<double>(cols));
    grower_pool.grow(grown_count, count, limits, [&](size_t k, const UnprunedTree& unpruned_tree) {
      Tree& tree = forest.trees[grown_count + k];
      tree = unpruned_tree.prune_to_limits(limits, train.classes.size(), importances[k].data());
      tree.nodes.shrink_to_fit();
      normalize_sum(importances[k]);
    });
    for (const std::vector<double>& tree_importances : importances) {
      for (size_t col = 0; col < cols; ++col) forest.importances[col] += tree_importances[col];
    }
  }
  normalize_sum(forest.importances);
  forest.used_columns = find_tested_columns(forest.trees, cols);
  return forest;
}

void fit_forest_chain(Family family, const sdk::Members& members, const sdk::Fold& fold,
                      const RankEncodedMatrix& data, const sdk::Context& context) {
  GrowerPool grower_pool(family, members.params(0), fold.train, data, context);
  std::vector<LimitGroup> groups = group_by_limits(family, members, fold.train.rows());
  if (!grower_pool.has_leaf_limit()) {
    return fit_limit_groups(std::move(groups), grower_pool, members, fold, context);
  }
  // Under max_leaf_nodes, leaves that one group's limits forbid are spent on other subtrees, so no
  // group's tree contains another's.
  for (const LimitGroup& group : groups)
    fit_limit_groups({group}, grower_pool, members, fold, context);
}

}  // namespace foldwise::trees
