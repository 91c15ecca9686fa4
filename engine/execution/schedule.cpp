#include "engine/execution/schedule.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace foldwise {
namespace {

// A distinct operation of the batch.
struct Vertex {
  const Op* op = nullptr;
  std::vector<size_t> inputs;
  size_t consumers = 0;
  std::vector<Group> groups;  // of the estimators that it feeds
  std::vector<size_t>
      dependencies;  // the shared vertices that it is computed from, itself included
  std::map<FoldConfig, size_t> consumer_counts;
  bool is_scheduled = false;

  // An output with one consumer is computed, and freed, by that consumer.
  [[nodiscard]] bool is_shared() const { return consumers > 1 || !groups.empty(); }
};

class Scheduler {
 public:
  explicit Scheduler(std::span<const Unit* const> units) {
    group_units(units);
    for (size_t v = 0; v < vertices_.size(); ++v) {
      std::set<size_t> dependencies;
      for (const size_t input : vertices_[v].inputs) {
        dependencies.insert(vertices_[input].dependencies.begin(),
                            vertices_[input].dependencies.end());
      }
      if (vertices_[v].is_shared()) dependencies.insert(v);
      vertices_[v].dependencies.assign(dependencies.begin(), dependencies.end());
    }
    for (const size_t leaf : leaves_) {
      std::map<FoldConfig, size_t> consumer_counts;
      for (const Group& group : vertices_[leaf].groups) {
        for (const Unit* unit : group.units)
          consumer_counts[unit->fold_config] += unit->members.size();
      }
      for (const size_t dependency : vertices_[leaf].dependencies) {
        for (const auto& [fold_config, count] : consumer_counts)
          vertices_[dependency].consumer_counts[fold_config] += count;
      }
    }
  }

  Stage build_root() {
    Stage stage;
    add_branches(leaves_, stage);
    return stage;
  }

 private:
  // Gives each leaf its groups, and each group its units, chain after chain.
  void group_units(std::span<const Unit* const> units) {
    const std::vector<size_t> chain_indices = assign_chain_indices(units);
    std::vector<size_t> order(units.size());
    std::iota(order.begin(), order.end(), 0);
    if (!std::is_sorted(chain_indices.begin(), chain_indices.end())) {
      std::stable_sort(order.begin(), order.end(),
                       [&](size_t a, size_t b) { return chain_indices[a] < chain_indices[b]; });
    }
    std::unordered_map<Digest, size_t, DigestHash> group_indices;
    for (size_t next = 0; next < order.size();) {
      const CandidatePipeline& candidate_pipeline = units[order[next]]->first();
      const size_t leaf = intern(*candidate_pipeline.lowered.features);
      std::vector<Group>& groups = vertices_[leaf].groups;
      if (groups.empty()) leaves_.push_back(leaf);
      const auto [entry, is_new] =
          group_indices.try_emplace(candidate_pipeline.prepare_key, groups.size());
      if (is_new) groups.push_back({vertices_[leaf].op, {}});
      const size_t chain = chain_indices[order[next]];
      for (; next < order.size() && chain_indices[order[next]] == chain; ++next)
        groups[entry->second].units.push_back(units[order[next]]);
    }
  }

  size_t intern(const Op& op) {
    if (const auto known = index_.find(op.key); known != index_.end()) return known->second;
    Vertex vertex{&op};
    for (const OpPtr& input : op.inputs) {
      vertex.inputs.push_back(intern(*input));
      ++vertices_[vertex.inputs.back()].consumers;
    }
    vertices_.push_back(std::move(vertex));
    return index_[op.key] = vertices_.size() - 1;
  }

  // Adds to `parent` the groups whose input is scheduled, and one child per connected component of
  // the other leaves. Two leaves are connected if they share an unscheduled dependency.
  void add_branches(const std::vector<size_t>& leaves, Stage& parent) {
    std::vector<size_t> parents(leaves.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto find_root = [&](size_t i) {
      while (parents[i] != i) i = parents[i] = parents[parents[i]];
      return i;
    };
    std::unordered_map<size_t, size_t> first_consumer;
    for (size_t i = 0; i < leaves.size(); ++i) {
      for (const size_t dependency : vertices_[leaves[i]].dependencies) {
        if (vertices_[dependency].is_scheduled) continue;
        const size_t a = find_root(first_consumer.emplace(dependency, i).first->second);
        const size_t b = find_root(i);
        parents[std::max(a, b)] = std::min(a, b);
      }
    }
    std::map<size_t, std::vector<size_t>> components;
    for (size_t i = 0; i < leaves.size(); ++i) {
      Vertex& leaf = vertices_[leaves[i]];
      if (leaf.is_scheduled) {
        std::move(leaf.groups.begin(), leaf.groups.end(), std::back_inserter(parent.groups));
      } else {
        components[find_root(i)].push_back(leaves[i]);
      }
    }
    for (const auto& [first, component] : components)
      parent.children.push_back(build_stage(component));
  }

  // Schedules the ready vertices that the most leaves depend on. The rest are deferred to child
  // stages, so that outputs needed by only some leaves are not all live at once.
  Stage build_stage(const std::vector<size_t>& leaves) {
    std::map<size_t, size_t> demand;
    for (const size_t leaf : leaves) {
      for (const size_t dependency : vertices_[leaf].dependencies) {
        const std::vector<size_t>& prerequisites = vertices_[dependency].dependencies;
        const auto is_unscheduled = [&](size_t v) { return !vertices_[v].is_scheduled; };
        if (is_unscheduled(dependency) &&
            std::count_if(prerequisites.begin(), prerequisites.end(), is_unscheduled) == 1)
          ++demand[dependency];
      }
    }
    size_t max_demand = 0;
    for (const auto& [vertex, count] : demand) max_demand = std::max(max_demand, count);
    Stage stage;
    for (const auto& [vertex, count] : demand) {
      if (count < max_demand) continue;
      stage.shared_outputs.push_back(
          {vertices_[vertex].op, std::move(vertices_[vertex].consumer_counts)});
      vertices_[vertex].is_scheduled = true;
    }
    add_branches(leaves, stage);
    return stage;
  }

  std::vector<Vertex> vertices_;  // in topological order
  std::unordered_map<Digest, size_t, DigestHash> index_;
  std::vector<size_t> leaves_;
};

}  // namespace

std::vector<size_t> assign_chain_indices(std::span<const Unit* const> units) {
  std::unordered_map<Digest, size_t, DigestHash> known;
  std::vector<size_t> numbers(units.size());
  for (size_t i = 0; i < units.size(); ++i) {
    const Digest key = units[i]->first().chain_key;
    numbers[i] = i > 0 && key == units[i - 1]->first().chain_key
                     ? numbers[i - 1]
                     : known.try_emplace(key, known.size()).first->second;
  }
  return numbers;
}

size_t Stage::group_count() const {
  size_t count = groups.size();
  for (const Stage& child : children) count += child.group_count();
  return count;
}

Stage build_schedule(std::span<const Unit* const> units) {
  return Scheduler(units).build_root();
}

}  // namespace foldwise
