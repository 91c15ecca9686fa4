// Arranges units as a tree in which each shared output is computed once, by a parent, before its
// consumers are forked. It affects order and memory use, never a result.
#pragma once

#include <map>
#include <unordered_map>

#include "engine/execution/unit.hpp"

namespace foldwise {

// Units that share a prepared input on each FoldConfig. A chain's folds are adjacent.
struct Group {
  const Op* input = nullptr;
  std::vector<const Unit*> units;
};

// An operation whose output is shared, and how many members consume it on each FoldConfig.
struct SharedOutput {
  const Op* op = nullptr;
  std::map<FoldConfig, size_t> consumer_counts;
};

struct Stage {
  // Includes the groups of descendant stages.
  [[nodiscard]] size_t group_count() const;

  // These depend only on the outputs of ancestor stages, and share nothing else.
  std::vector<SharedOutput> shared_outputs;
  // Once `shared_outputs` are computed, all of these are independent.
  std::vector<Group> groups;
  std::vector<Stage> children;
};

// Each unit's chain index. Chains are numbered from 0 in order of first appearance.
std::vector<size_t> assign_chain_indices(std::span<const Unit* const> units);

Stage build_schedule(std::span<const Unit* const> units);

}  // namespace foldwise
