// Grows depth first, or best first when the number of leaves is limited.
#include "trees/grower.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "runtime/workspace_loop.hpp"

namespace foldwise::trees {

namespace {

constexpr size_t kUnlimitedSplits = std::numeric_limits<size_t>::max();
// A subtree whose root reads fewer elements is grown by a single task.
constexpr size_t kMinParallelElements = 20'000;

}  // namespace

Grower::Grower(const sdk::Dataset& train, const RankEncodedMatrix& data, const Settings& settings,
               bool presort, const sdk::Context& context)
    : train_(&train),
      data_(&data),
      settings_(&settings),
      context_(&context),
      partition_(data, presort, context),
      weights_(settings.weights) {
  weights_.resize(train.rows(), 1);
}

Grower::Workspace& Grower::get_workspace(size_t workspace_index) {
  if (!workspaces_[workspace_index]) {
    workspaces_[workspace_index] = std::make_unique<Workspace>(Workspace{
        make_criterion(settings_->impurity, *train_), {*data_, partition_, *settings_, *context_}});
  }
  return *workspaces_[workspace_index];
}

// As in scikit-learn, weights set the chance of being drawn, and a row's weight is then its draw
// count.
void Grower::draw_bootstrap_sample(uint64_t seed) {
  sdk::Random random(seed);
  const std::vector<double>& cumulative_weights = settings_->cumulative_weights;
  std::fill(weights_.begin(), weights_.end(), 0);
  for (size_t draw = 0; draw < settings_->bootstrap_size; ++draw) {
    if (draw % 65536 == 0) context_->check_stop();
    if (cumulative_weights.empty()) {
      ++weights_[random.below(weights_.size())];
    } else {
      const double target = random.uniform() * cumulative_weights.back();
      ++weights_[std::upper_bound(cumulative_weights.begin(), cumulative_weights.end() - 1,
                                  target) -
                 cumulative_weights.begin()];
    }
  }
  if (!settings_->balance_each_sample) return;
  std::vector<double> totals(train_->classes.size());
  for (size_t row = 0; row < weights_.size(); ++row) totals[train_->label(row)] += weights_[row];
  for (size_t row = 0; row < weights_.size(); ++row) {
    if (weights_[row] > 0) weights_[row] /= totals[train_->label(row)];
  }
}

void Grower::add_node(RowRange rows, uint32_t depth, uint64_t seed, Workspace& workspace,
                      Subtree& subtree) const {
  UnprunedTree& out = subtree.unpruned_tree;
  Criterion& criterion = *workspace.criterion;
  const std::span<const uint32_t> node_rows = partition_.rows(rows);
  const std::span<const double> y = train_->y;
  UnprunedTree::UnprunedNode& tree_node = out.nodes.emplace_back();
  tree_node.rows = node_rows.size();
  tree_node.depth = depth;
  if (std::ranges::all_of(node_rows.subspan(1),
                          [&](uint32_t row) { return y[row] == y[node_rows[0]]; })) {
    tree_node.leaf = has_multiclass_leaves(train_->classes.size())
                         ? Payload{static_cast<uint32_t>(y[node_rows[0]]), 0}
                         : std::bit_cast<Payload>(y[node_rows[0]]);
    return;
  }
  criterion.load_node(
      node_rows, weights_.data(),
      {settings_->min_samples_leaf, settings_->min_weight_fraction_leaf * total_weight_});
  tree_node.leaf = criterion.make_leaf(out.class_proportions);
  if (!limits_.may_split(depth, node_rows.size()) ||
      node_rows.size() < 2 * settings_->min_samples_leaf)
    return;
  const Split split = workspace.splitter.find_best_split(rows, criterion, seed);
  if (split.score < 0) return;
  tree_node.decrease = criterion.compute_decrease(split.score) / total_weight_;
  if (limits_.accepts_decrease(tree_node.decrease)) {
    subtree.pending.push_back({static_cast<uint32_t>(out.nodes.size() - 1), rows, seed, split});
  }
}

void Grower::grow_subtree(size_t max_splits, Workspace& workspace, Subtree& subtree) const {
  std::vector<UnprunedTree::UnprunedNode>& nodes = subtree.unpruned_tree.nodes;
  std::vector<PendingSplit>& pending = subtree.pending;
  const bool best_first = settings_->max_leaf_nodes > 0;
  const auto has_lower_gain = [&](const PendingSplit& a, const PendingSplit& b) {
    return std::pair(nodes[a.tree_node].decrease, b.tree_node) <
           std::pair(nodes[b.tree_node].decrease, a.tree_node);
  };
  const auto add = [&](RowRange rows, uint32_t depth, uint64_t seed) {
    const size_t before = pending.size();
    add_node(rows, depth, seed, workspace, subtree);
    if (best_first && pending.size() > before) std::ranges::push_heap(pending, has_lower_gain);
  };
  for (size_t splits = 0; !pending.empty() && splits < max_splits; ++splits) {
    if (best_first) std::ranges::pop_heap(pending, has_lower_gain);
    const PendingSplit node = pending.back();
    pending.pop_back();
    UnprunedTree::UnprunedNode& tree_node = nodes[node.tree_node];
    const uint32_t depth = tree_node.depth + 1;
    const auto [test, middle] =
        workspace.splitter.split_node(node.rows, node.split, depth < limits_.max_depth);
    tree_node.test = test;
    tree_node.left = nodes.size();
    add({node.rows.begin, middle}, depth, sdk::derive_seed(node.seed, 0));
    add({middle, node.rows.end}, depth, sdk::derive_seed(node.seed, 1));
  }
}

// In each round every large node is split once, and every small one is grown completely.
void Grower::grow_in_parallel_rounds(size_t max_serial_rows, Subtree& tree) {
  while (!tree.pending.empty()) {
    std::vector<PendingSplit> frontier = std::exchange(tree.pending, {});
    std::ranges::sort(frontier, std::greater(),
                      [](const PendingSplit& node) { return node.rows.size(); });
    std::vector<Subtree> subtrees(frontier.size());
    runtime::parallel_for_with_workspace(
        *context_, workspaces_.size(), frontier.size(), [&](size_t workspace_index, size_t k) {
          Subtree subtree{{{tree.unpruned_tree.nodes[frontier[k].tree_node]}}, {frontier[k]}};
          subtree.pending[0].tree_node = 0;
          grow_subtree(frontier[k].rows.size() > max_serial_rows ? 1 : kUnlimitedSplits,
                       get_workspace(workspace_index), subtree);
          subtrees[k] = std::move(subtree);
        });
    for (size_t k = 0; k < frontier.size(); ++k) {
      const uint32_t shift = tree.unpruned_tree.attach_subtree(
          frontier[k].tree_node, subtrees[k].unpruned_tree, train_->classes.size());
      for (const PendingSplit& node : subtrees[k].pending)
        tree.pending.emplace_back(node).tree_node += shift;
    }
  }
}

void Grower::grow(const Limits& limits, uint64_t seed, size_t threads, UnprunedTree& out) {
  if (settings_->bootstrap_size > 0) draw_bootstrap_sample(sdk::derive_seed(seed, 0));
  total_weight_ = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  limits_ = limits;
  workspaces_.resize(threads);
  for (const auto& existing : workspaces_) {
    if (existing) existing->splitter.start_tree();
  }
  Subtree tree{std::move(out), {}};
  tree.unpruned_tree.clear();
  const RowRange root = partition_.start_tree(weights_);
  add_node(root, 0, sdk::derive_seed(seed, 1), get_workspace(0), tree);
  const size_t max_serial_rows =
      std::max({root.size() / 128, kMinParallelElements / settings_->max_features, size_t{16}});
  if (settings_->max_leaf_nodes > 0) {
    grow_subtree(settings_->max_leaf_nodes - 1, get_workspace(0), tree);
  } else if (threads > 1 && root.size() > 4 * max_serial_rows) {
    grow_in_parallel_rounds(max_serial_rows, tree);
  } else {
    grow_subtree(kUnlimitedSplits, get_workspace(0), tree);
  }
  out = std::move(tree.unpruned_tree);

  size_t elements_read = 0;
  for (const auto& existing : workspaces_)
    elements_read += existing ? existing->splitter.work() : 0;
  const size_t cost_per_element = settings_->random_thresholds       ? 3
                                  : settings_->benefits_from_presort ? 4
                                                                     : 7;
  context_->add_work(static_cast<double>(cost_per_element * elements_read + 100 * out.nodes.size() +
                                         5 * weights_.size()));
}

}  // namespace foldwise::trees
