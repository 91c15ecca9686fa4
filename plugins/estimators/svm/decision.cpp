// Evaluates the binary machines and counts their votes.
#include "svm/decision.hpp"

#include <cmath>
#include <numeric>

#include "svm/simd_types.hpp"

namespace foldwise::svm {
namespace {

double compute_weighted_sum(const float* separations, const double* coefficients, size_t count) {
  constexpr size_t kVectors = kernels::kPanelSize / kDoubleLanes;
  Doubles sums[kVectors];
  for (Doubles& sum : sums) sum = hn::Zero(kDoubles);
  for (size_t k = 0; k < count; k += kernels::kPanelSize) {
#pragma GCC unroll 8
    for (size_t v = 0; v < kVectors; ++v) {
      const size_t position = k + v * kDoubleLanes;
      sums[v] = hn::MulAdd(load_widened(separations + position),
                           hn::LoadU(kDoubles, coefficients + position), sums[v]);
    }
  }
  for (size_t v = 1; v < kVectors; ++v) sums[0] = hn::Add(sums[0], sums[v]);
  return hn::GetLane(hn::SumOfLanes(kDoubles, sums[0]));
}

// Sets `values` to the machines' values, by row and then by solution.
void compute_decision_values(const KernelMatrix& matrix, OneVsOne one_vs_one,
                             std::span<const Solution> solutions, std::span<const int32_t> rows,
                             std::vector<double>& values) {
  alignas(64) kernels::Tile<float> tile;
  const std::array targets{tile[0].data(), tile[1].data(), tile[2].data(), tile[3].data()};
  values.clear();
  for (size_t r = 0; r < rows.size(); ++r) {
    for (const Solution& solution : solutions) {
      values.insert(values.end(), solution.biases.begin(), solution.biases.end());
    }
  }
  for (const Block& block : matrix.columns.blocks) {
    for (size_t first = 0; first < rows.size(); first += kQueryGroupSize) {
      const std::span group = rows.subspan(first, std::min(kQueryGroupSize, rows.size() - first));
      matrix.fill(group, block, targets.data());
      for (size_t s = 0; s < solutions.size(); ++s) {
        for (size_t opponent = 0; opponent < one_vs_one.opponent_count(); ++opponent) {
          const double* coefficients =
              &solutions[s].coefficients[opponent * matrix.columns.size() + block.begin];
          const size_t machine = one_vs_one.get_machine_index(block.label, opponent);
          for (size_t r = 0; r < group.size(); ++r) {
            values[((first + r) * solutions.size() + s) * one_vs_one.machine_count() + machine] -=
                compute_weighted_sum(targets[r], coefficients, block.size());
          }
        }
      }
    }
  }
}

}  // namespace

Solution Solution::reindex(std::span<const int32_t> points, OneVsOne one_vs_one) const {
  Solution reindexed{kernels::Aligned<double>(one_vs_one.opponent_count() * points.size()), biases,
                     break_ties};
  const size_t count = coefficients.size() / one_vs_one.opponent_count();
  for (size_t opponent = 0; opponent < one_vs_one.opponent_count(); ++opponent) {
    for (size_t k = 0; k < points.size(); ++k) {
      if (k > 0 && points[k] == points[k - 1]) continue;
      reindexed.coefficients[opponent * points.size() + k] =
          coefficients[opponent * count + points[k]];
    }
  }
  return reindexed;
}

std::vector<int32_t> find_support_vectors(std::span<const Solution> solutions,
                                          OneVsOne one_vs_one) {
  const size_t count = solutions.front().coefficients.size() / one_vs_one.opponent_count();
  std::vector<int32_t> support;
  for (size_t point = 0; point < count; ++point) {
    bool used = false;
    for (const Solution& solution : solutions) {
      for (size_t opponent = 0; opponent < one_vs_one.opponent_count(); ++opponent) {
        used |= solution.coefficients[opponent * count + point] != 0;
      }
    }
    if (used) support.push_back(static_cast<int32_t>(point));
  }
  return support;
}

// -sum(b |x - v|^2) / 2 is x . sum(b v) - sum(b |v|^2) / 2, because the coefficients sum to zero.
Hyperplanes compute_hyperplanes(const kernels::Layout& layout, const Points& points,
                                std::span<const int32_t> labels, const Solution& solution,
                                OneVsOne one_vs_one) {
  const size_t cols = layout.dense_indices.size();
  const double sign = one_vs_one.classes == 2 ? -1 : 1;
  Hyperplanes planes{std::vector<double>(one_vs_one.machine_count() * cols), solution.biases};
  for (double& intercept : planes.intercepts) intercept *= sign;
  for (size_t point = 0; point < points.size(); ++point) {
    const auto [indices, values] = points.sparse_part(point);
    for (size_t opponent = 0; opponent < one_vs_one.opponent_count(); ++opponent) {
      const double coefficient = sign * solution.coefficients[opponent * points.size() + point];
      const size_t machine = one_vs_one.get_machine_index(labels[point], opponent);
      double* slopes = planes.slopes.data() + machine * cols;
      for (size_t col = 0; col < cols; ++col) {
        if (layout.dense_indices[col] == kernels::Layout::kSparse) continue;
        slopes[col] += coefficient * points.dense_part(point)[layout.dense_indices[col]];
      }
      for (size_t k = 0; k < values.size(); ++k) slopes[indices[k]] += coefficient * values[k];
      planes.intercepts[machine] -= coefficient * points.compute_squared_norm(point) / 2;
    }
  }
  return planes;
}

void write_prediction(std::span<const double> values, OneVsOne one_vs_one, bool break_ties,
                      size_t row, const sdk::Predictions& out, std::span<double> scores) {
  if (!std::isfinite(std::accumulate(values.begin(), values.end(), 0.0))) {
    throw sdk::Failure(FW_BAD_DATA, "the kernel overflows on row " + std::to_string(row + 1) +
                                        " of those predicted; its features are too large");
  }
  const size_t classes = one_vs_one.classes;
  if (classes == 0) return out.set_value(row, values[0]);
  if (classes == 2) {
    out.set_decision(row, std::array{-values[0]});
    return out.set_value(row, values[0] > 0 ? 0 : 1);
  }
  std::ranges::fill(scores, 0.0);
  const std::span votes = scores.first(classes);
  const std::span margins = scores.last(classes);
  const double* value = values.data();
  for (size_t first = 0; first < classes; ++first) {
    for (size_t second = first + 1; second < classes; ++second, ++value) {
      votes[*value > 0 ? first : second] += 1;
      margins[first] += *value;
      margins[second] -= *value;
    }
  }
  // Scaled into (-1/3, 1/3), margins break ties in votes but cannot change any other order.
  for (size_t c = 0; c < classes; ++c) {
    margins[c] = votes[c] + margins[c] / (3 * (std::abs(margins[c]) + 1));
  }
  out.set_decision(row, margins);
  if (!break_ties) {
    out.set_value(row, static_cast<double>(std::ranges::max_element(votes) - votes.begin()));
  }
}

void predict_rows(const KernelMatrix& matrix, OneVsOne one_vs_one,
                  std::span<const Solution> solutions, std::span<const sdk::Predictions> outputs,
                  const sdk::Context& context) {
  constexpr double kTaskCost = 3e5;
  const double row_cost =
      50 + static_cast<double>(matrix.columns.size()) *
               (matrix.cost() + 0.15 * solutions.size() * one_vs_one.opponent_count());
  // Columns that outgrow the cache are fetched once for a batch of rows.
  constexpr size_t kMaxBatchRows = 8 * kQueryGroupSize;
  const size_t batch =
      matrix.columns.bytes() > (size_t{256} << 10) ? kMaxBatchRows : kQueryGroupSize;
  const size_t task_rows = (static_cast<size_t>(kTaskCost / row_cost) / batch + 1) * batch;
  context.parallel_blocks(matrix.rows.size(), task_rows, [&](size_t begin, size_t end) {
    context.check_stop();
    std::vector<double> values;
    std::vector<double> scores(2 * one_vs_one.classes);
    for (size_t first = begin; first < end; first += batch) {
      std::array<int32_t, kMaxBatchRows> rows{};
      std::iota(rows.begin(), rows.end(), static_cast<int32_t>(first));
      const size_t count = std::min(batch, end - first);
      compute_decision_values(matrix, one_vs_one, solutions, std::span(rows).first(count), values);
      const double* next = values.data();
      for (size_t row = first; row < first + count; ++row) {
        for (size_t s = 0; s < solutions.size(); ++s, next += one_vs_one.machine_count()) {
          write_prediction({next, one_vs_one.machine_count()}, one_vs_one, solutions[s].break_ties,
                           row, outputs[s], scores);
        }
      }
    }
  });
  context.add_work(row_cost * static_cast<double>(matrix.rows.size()));
}

}  // namespace foldwise::svm
