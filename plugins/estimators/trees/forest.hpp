// Fits a forest, or every member of a chain from the same grown trees. A single tree is a forest of
// one.
#pragma once

#include <foldwise/sdk/chain.hpp>
#include <vector>

#include "trees/rank_encoded_matrix.hpp"
#include "trees/settings.hpp"
#include "trees/tree.hpp"

namespace foldwise::trees {

struct Forest {
  std::vector<Tree> trees;
  std::vector<double> importances;     // each column's fraction of the decrease in impurity
  std::vector<uint32_t> used_columns;  // the columns that the trees test
};

// The memory needed to grow one tree.
size_t estimate_grower_bytes(const sdk::Dataset& train);

Forest fit_forest(Family family, sdk::Params params, const sdk::Dataset& train,
                  const RankEncodedMatrix& data, const sdk::Context& context);

// Keeps only the members' running predictions, and a batch of trees at a time.
void fit_forest_chain(Family family, const sdk::Members& members, const sdk::Fold& fold,
                      const RankEncodedMatrix& data, const sdk::Context& context);

}  // namespace foldwise::trees
