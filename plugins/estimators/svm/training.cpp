// Sets up a dual problem for each pair of classes, and shares memory among them.
#include "svm/training.hpp"

#include <cfloat>
#include <foldwise/sdk/weights.hpp>
#include <numeric>

#include "columns/statistics.hpp"

namespace foldwise::svm {

TrainingSet::TrainingSet(const sdk::Dataset& train, const sdk::Context& context)
    : one_vs_one{train.classes.size()},
      layout(kernels::Layout::from_density(train.x, context)),
      points(train.x, layout, context),
      rounding(points) {
  if (one_vs_one.classes > 0) labels.assign(train.y.begin(), train.y.end());

  const std::vector<columns::Moments> moments = columns::column_moments(train.x, context);
  const auto cols = static_cast<double>(std::max<size_t>(moments.size(), 1));
  double grand_mean = 0;
  for (const columns::Moments& column : moments) grand_mean += column.mean / cols;
  for (const columns::Moments& column : moments) {
    const double offset = column.mean - grand_mean;
    element_variance += (column.variance + offset * offset) / cols;
    mean_squared_distance += 2 * column.variance;
  }
  // Squared distances are kept as floats.
  if (!(mean_squared_distance * static_cast<double>(train.rows()) <= FLT_MAX)) {
    throw sdk::Failure("the features are too large for a kernel; scale them");
  }
}

KernelColumns TrainingSet::make_columns(std::span<const double> centres) const {
  std::vector<int32_t> all_points(points.size());
  std::iota(all_points.begin(), all_points.end(), 0);
  return {points, all_points, labels, centres};
}

template <class Visit>
void Trainer::for_each_variable(std::span<const Block> blocks, const Visit& visit) const {
  size_t variable = 0;
  for (const Block& block : blocks) {
    for (size_t column = block.begin; column < block.end; ++column, ++variable) {
      if (!matrix_.columns.is_padding(column)) {
        visit(variable, matrix_.columns.points[column], block.label);
      }
    }
  }
}

Trainer::Trainer(const TrainingSet& set, const KernelMatrix& matrix,
                 std::span<const double> targets, std::span<const double> weights, size_t bytes)
    : set_(set), matrix_(matrix), bytes_(bytes) {
  if (!weights.empty()) sdk::require_weight(std::ranges::max(weights));
  machines_.reserve(set.one_vs_one.machine_count());
  for (size_t first = 0; first < set.one_vs_one.opponent_count(); ++first) {
    for (size_t second = first + 1; second <= set.one_vs_one.opponent_count(); ++second) {
      std::vector<Block> blocks;
      size_t size = 0;
      for (const Block& block : matrix.columns.blocks) {
        if (block.label != first && block.label != second) continue;
        blocks.push_back(block);
        size += block.size();
      }
      std::vector<DualSolver::Term> terms(size);
      for_each_variable(blocks, [&](size_t variable, int32_t point, size_t label) {
        const double weight = weights.empty() ? 1.0 : weights[point];
        terms[variable] = set.one_vs_one.classes == 0
                              ? DualSolver::Term{targets[point], -weight, weight}
                          : label == first ? DualSolver::Term{1, 0, weight}
                                           : DualSolver::Term{-1, -weight, 0};
      });
      machines_.push_back({first, second, std::move(blocks), DualSolver(std::move(terms)), {}});
    }
  }
}

// Machines are solved in parallel, in batches whose full kernel matrices fit in memory. Their
// caches persist until the next C only if one batch holds all machines.
SolverResult Trainer::solve(const SolverOptions& options, bool last, const sdk::Context& context) {
  std::vector<SolverResult> results(machines_.size());
  for (size_t begin = 0, end = 0; begin < machines_.size(); begin = end) {
    size_t bytes = machines_[end++].max_bytes();
    while (end < machines_.size() && bytes + machines_[end].max_bytes() <= bytes_) {
      bytes += machines_[end++].max_bytes();
    }
    const bool keeps_rows = !last && end - begin == machines_.size();
    context.parallel_for(end - begin, [&](size_t index) {
      Machine& machine = machines_[begin + index];
      if (!machine.rows) machine.rows.emplace(matrix_, machine.blocks, bytes_);
      results[begin + index] = machine.dual.solve(options, *machine.rows, context);
      if (!keeps_rows) machine.rows.reset();
    });
  }
  SolverResult total;
  for (const auto [converged, work] : results) {
    total.converged &= converged;
    total.work += work;
  }
  context.add_work(total.work);
  return total;
}

Solution Trainer::solution() const {
  const size_t count = set_.points.size();
  Solution solution{kernels::Aligned<double>(set_.one_vs_one.opponent_count() * count)};
  for (const Machine& machine : machines_) {
    solution.biases.push_back(machine.dual.bias());
    for_each_variable(machine.blocks, [&](size_t variable, int32_t point, size_t label) {
      const size_t opponent = label == machine.first ? machine.second - 1 : machine.first;
      solution.coefficients[opponent * count + point] = machine.dual.coefficient(variable);
    });
  }
  return solution;
}

void Trainer::write_training_predictions(const sdk::Predictions& out) const {
  const Machine& machine = machines_.front();
  for_each_variable(machine.blocks, [&](size_t variable, int32_t point, size_t) {
    write_prediction(std::array{machine.dual.get_training_decision(variable)}, set_.one_vs_one,
                     false, point, out, {});
  });
}

}  // namespace foldwise::svm
