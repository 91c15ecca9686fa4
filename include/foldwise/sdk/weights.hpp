// Totals of the training rows' weights.
#pragma once

#include <foldwise/sdk/data.hpp>
#include <foldwise/sdk/failure.hpp>
#include <numeric>
#include <vector>

namespace foldwise::sdk {

// Gives a total of weights back, unless there is nothing to learn from.
inline double require_weight(double total) {
  if (!(total > 0)) throw Failure("every training row has a weight of zero");
  return total;
}

// Of `rows` rows, whose weights are all 1 if the span is empty. It is never zero.
inline double total_weight(std::span<const double> weights, size_t rows) {
  return require_weight(weights.empty() ? static_cast<double>(rows)
                                        : std::accumulate(weights.begin(), weights.end(), 0.0));
}

// Each class's weight or, unless `weighted`, its count of rows.
inline std::vector<double> class_totals(const Dataset& train, bool weighted = true) {
  // Rows take turns among several tables, so that an addition seldom waits for the one before.
  constexpr size_t kTables = 4;
  const size_t classes = train.classes.size();
  std::vector<double> totals(kTables * classes);
  for (size_t i = 0; i < train.rows(); ++i)
    totals[i % kTables * classes + train.label(i)] += weighted ? train.weight(i) : 1.0;
  for (size_t at = totals.size(); at-- > classes;) totals[at - classes] += totals[at];
  totals.resize(classes);
  return totals;
}

}  // namespace foldwise::sdk
