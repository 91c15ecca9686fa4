// Fits one tree per output and iteration, and stops when the validation loss no longer falls.
#include "boosting/boost.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "boosting/grower.hpp"
#include "runtime/workspace_loop.hpp"

namespace foldwise::boosting {
namespace {

// The number of outputs whose trees grow concurrently: more than 8 only if `allowance` has ample
// memory for each.
size_t count_parallel_outputs(size_t outputs, const BinnedMatrix& data, const Settings& settings,
                              size_t allowance) {
  const size_t histograms = std::min<size_t>(settings.max_leaf_nodes, 256);
  const size_t bytes_per_output =
      24 * data.rows + data.codes.size() + histograms * Histogram::bytes(data.entry_count);
  return std::min(outputs, std::max<size_t>(8, allowance / 2 / bytes_per_output));
}

struct RowSplit {
  std::vector<uint32_t> training;
  std::vector<uint32_t> validation;  // for early stopping
};

RowSplit split_validation_rows(const Settings& settings, size_t rows, const sdk::Context& context) {
  if (settings.early_stopping && settings.validation_fraction > 0) {
    const auto [train, test] = context.holdout(settings.validation_fraction);
    return {{train.begin(), train.end()}, {test.begin(), test.end()}};
  }
  RowSplit row_split{std::vector<uint32_t>(rows), {}};
  std::iota(row_split.training.begin(), row_split.training.end(), 0);
  if (settings.early_stopping) row_split.validation = row_split.training;
  return row_split;
}

// True if none of the latest losses improves on the one before them.
bool has_stalled(const std::vector<double>& losses, const Settings& settings) {
  if (losses.size() <= settings.n_iter_no_change) return false;
  const auto recent = losses.end() - static_cast<ptrdiff_t>(settings.n_iter_no_change);
  return *std::min_element(recent, losses.end()) >= recent[-1] - settings.tol;
}

void add_to_training_scores(Tree tree, const BinnedMatrix& data, double* scores,
                            const sdk::Context& context) {
  for (Split& split : tree.splits) split = data.to_bundle_split(split);
  tree.compute_child_offsets();
  context.parallel_blocks(data.rows, 16384, [&](size_t begin, size_t end) {
    add_trees({&tree, 1}, data.columns(begin), end - begin, {scores + begin, end - begin});
  });
}

// Copies into the ensemble the binners of the features that it tests, and renumbers its splits to
// match.
void copy_used_binners(const BinnedMatrix& data, Ensemble& ensemble) {
  std::vector<uint32_t> binner_indices(data.features.size());
  for (const Tree& tree : ensemble.trees) {
    for (const Split& split : tree.splits) binner_indices[split.column] = 1;
  }
  std::vector<std::pair<uint32_t, uint32_t>> used;
  for (uint32_t feature = 0; feature < binner_indices.size(); ++feature) {
    if (binner_indices[feature] != 0) used.emplace_back(data.features[feature].column, feature);
  }
  std::sort(used.begin(), used.end());
  for (const auto& [column, feature] : used) {
    binner_indices[feature] = ensemble.binners.size();
    ensemble.binners.push_back(data.binners[feature]);
  }
  for (Tree& tree : ensemble.trees) {
    for (Split& split : tree.splits) split.column = binner_indices[split.column];
    tree.compute_child_offsets();
  }
}

struct Workspace {
  Grower grower;
  std::vector<PackedGradient> gradients;
};

}  // namespace

BoostingResult fit_boosting(sdk::Params params, const sdk::Dataset& train, const BinnedMatrix& data,
                            const sdk::Context& context) {
  const Settings settings(params, train);
  Loss loss(params, train);
  const RowSplit rows = split_validation_rows(settings, data.rows, context);
  const size_t outputs = loss.outputs();
  BoostingResult result{{loss.link(), loss.compute_baseline(rows.training)}};
  std::vector<Tree>& trees = result.ensemble.trees;
  std::vector<double> scores;
  scores.reserve(outputs * data.rows);
  for (const double start : result.ensemble.baseline) scores.insert(scores.end(), data.rows, start);

  std::vector<std::unique_ptr<Workspace>> workspaces(
      count_parallel_outputs(outputs, data, settings, context.memory_allowance()));
  const auto fit_tree = [&](size_t workspace_index, size_t output) {
    if (!workspaces[workspace_index]) {
      const size_t allowance = context.memory_allowance() / 2 / workspaces.size();
      workspaces[workspace_index] = std::make_unique<Workspace>(
          Workspace{{data, settings, allowance, context}, std::vector<PackedGradient>(data.rows)});
    }
    Grower& grower = workspaces[workspace_index]->grower;
    std::vector<PackedGradient>& gradients = workspaces[workspace_index]->gradients;
    const size_t index = trees.size() - outputs + output;
    const FixedPoint format =
        loss.compute_derivatives(scores.data(), output, gradients.data(), context);
    Tree tree = grower.grow({format, gradients.data()}, rows.training,
                            sdk::derive_seed(context.seed(), index), loss.refits_leaves());
    if (loss.refits_leaves()) {
      const size_t leaves = tree.values.size();
      context.parallel_blocks(leaves, 1 + 4096 * leaves / data.rows, [&](size_t leaf, size_t end) {
        for (; leaf < end; ++leaf) {
          tree.values[leaf] =
              loss.compute_residual_quantile(scores.data(), grower.get_leaf_rows(leaf));
        }
      });
    }
    for (double& value : tree.values) {
      value *= settings.learning_rate;
      if (!std::isfinite(value)) throw sdk::Failure("a leaf overflowed; lower learning_rate");
    }
    add_to_training_scores(tree, data, &scores[output * data.rows], context);
    trees[index] = std::move(tree);
  };

  std::vector<double> losses;
  size_t best = 0;
  for (size_t iteration = 0;; ++iteration) {
    context.check_stop();
    loss.begin_iteration(scores.data(), context);
    if (settings.early_stopping)
      losses.push_back(loss.compute_mean(scores.data(), rows.validation, context));
    const bool keeps_best = settings.early_stopping && settings.keep_best_iteration;
    if (!keeps_best || losses[iteration] < losses[best]) best = iteration;
    result.retained_iterations.push_back(best);
    if (iteration == settings.max_iter || has_stalled(losses, settings)) break;
    trees.resize(trees.size() + outputs);
    runtime::parallel_for_with_workspace(context, workspaces.size(), outputs, fit_tree);
  }
  trees.resize(best * outputs);
  copy_used_binners(data, result.ensemble);
  return result;
}

}  // namespace foldwise::boosting
