// A fitted boosting model.
#pragma once

#include <foldwise/sdk/context.hpp>
#include <foldwise/sdk/predictions.hpp>
#include <span>
#include <vector>

#include "boosting/binner.hpp"
#include "boosting/loss.hpp"
#include "boosting/tree.hpp"

namespace foldwise::boosting {

// A request for the predictions after the first `iterations` iterations.
struct Stage {
  size_t iterations;
  sdk::Predictions out;
};

struct Ensemble {
  [[nodiscard]] size_t iterations() const { return trees.size() / baseline.size(); }
  // Serves all stages, which must ascend, in one pass.
  void predict(const sdk::Matrix& x, std::span<const Stage> stages,
               const sdk::Context& context) const;
  // Checks loaded state.
  void restore(const sdk::Shape& shape);

  template <class Archive>
  void state(Archive& archive) {
    archive(link, baseline, binners, trees);
  }

  Link link = Link::kIdentity;
  std::vector<double> baseline;  // for each output
  std::vector<Binner> binners;   // of the columns that trees test, ascending
  std::vector<Tree> trees;       // by iteration and then output; a split's column indexes binners
};

}  // namespace foldwise::boosting
