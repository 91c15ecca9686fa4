#include "engine/execution/unit.hpp"

#include <algorithm>
#include <bit>
#include <memory_resource>
#include <unordered_map>

namespace foldwise {
namespace {

// Each segment of a path begins with a cold start, which this many warm starts amortize.
constexpr size_t kMinSegmentLength = 64;
constexpr size_t kMaxSegments = 12;

using FoldKey = std::pair<Digest, FoldConfig>;

struct FoldKeyHash {
  size_t operator()(const FoldKey& key) const {
    return key.first.low + key.second.fold + std::bit_cast<uint64_t>(key.second.fraction);
  }
};

// The path values at which the second and later segments of the unit begin.
std::vector<double> find_split_points(const Unit& unit) {
  if (unit.members.size() < 2 * kMinSegmentLength) return {};
  std::vector<double> values;
  values.reserve(unit.members.size());
  for (const CandidatePipelinePtr& member : unit.members) values.push_back(member->path_value);
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  const size_t segments = std::min(values.size() / kMinSegmentLength, kMaxSegments);
  std::vector<double> split_points;
  for (size_t segment = 1; segment < segments; ++segment)
    split_points.push_back(values[segment * values.size() / segments]);
  return split_points;
}

}  // namespace

Digest Unit::key() const {
  Digest digest = make_result_key({}, fold_config);
  for (const CandidatePipelinePtr& candidate_pipeline : members)
    digest = digest.with(candidate_pipeline->key);
  return digest;
}

Plan::Plan(std::span<const Job> jobs, bool chained) {
  std::pmr::monotonic_buffer_resource nodes;
  std::pmr::unordered_map<FoldKey, size_t, FoldKeyHash> unit_indices(jobs.size(), &nodes);
  std::pmr::unordered_map<FoldKey, size_t, FoldKeyHash> member_indices(jobs.size(), &nodes);
  for (size_t job = 0; job < jobs.size(); ++job) {
    const auto& [candidate_pipeline, fold_config] = jobs[job];
    const auto [unit, new_unit] = unit_indices.try_emplace(
        {chained ? candidate_pipeline->chain_key : candidate_pipeline->key, fold_config},
        units.size());
    if (new_unit) {
      units.push_back({fold_config, {}});
      job_indices_by_unit.emplace_back();
    }
    std::vector<CandidatePipelinePtr>& members = units[unit->second].members;
    const auto [entry, new_member] =
        member_indices.try_emplace({candidate_pipeline->key, fold_config}, members.size());
    if (new_member) members.push_back(candidate_pipeline);
    job_indices_by_unit[unit->second].push_back({job, entry->second});
  }
  split_long_paths();
}

// Segments add parallelism and end sooner, so that cancellation loses less work. Later segments are
// appended in segment order, which keeps each one's folds adjacent.
void Plan::split_long_paths() {
  using Segment = std::pair<Unit, std::vector<JobIndex>>;
  std::vector<std::vector<Segment>> later(kMaxSegments);
  for (size_t u = 0; u < units.size(); ++u) {
    const std::vector<double> split_points = find_split_points(units[u]);
    if (split_points.empty()) continue;
    std::vector<Segment> segments(split_points.size() + 1, {{units[u].fold_config, {}}, {}});
    std::vector<std::pair<Segment*, size_t>> moved;
    for (CandidatePipelinePtr& member : units[u].members) {
      Segment& segment =
          segments[std::upper_bound(split_points.begin(), split_points.end(), member->path_value) -
                   split_points.begin()];
      moved.emplace_back(&segment, segment.first.members.size());
      segment.first.members.push_back(std::move(member));
    }
    for (const auto& [job, member] : job_indices_by_unit[u])
      moved[member].first->second.push_back({job, moved[member].second});
    std::tie(units[u], job_indices_by_unit[u]) = std::move(segments.front());
    for (size_t p = 1; p < segments.size(); ++p) later[p].push_back(std::move(segments[p]));
  }
  for (std::vector<Segment>& segments : later) {
    for (auto& [unit, job_indices] : segments) {
      units.push_back(std::move(unit));
      job_indices_by_unit.push_back(std::move(job_indices));
    }
  }
}

}  // namespace foldwise
