#include "engine/session/replay.hpp"

#include <fmt/format.h>

#include "engine/execution/record.hpp"

namespace foldwise {
namespace {

// SQLite limits a row to 1e9 bytes and copies it to insert it, so larger results take several rows.
constexpr size_t kMaxEntryPredictionBytes = size_t{16} << 20;

// Whether `read` succeeds. Results that cannot be decoded are computed again.
bool try_decode(const std::function<void()>& read) {
  return sdk::guard(read, [](fw_status, const char*) {}) == FW_OK;
}

// A digest of the resolved spec, without the keys that only choose the candidates.
Digest digest_fit_settings(const Spec& spec) {
  return digest_object_excluding(spec.json, {"budget", "space", "strategy"})
      .with(spec.budget.predict_seconds.has_value());
}

}  // namespace

Replay::Replay(Journal& journal, Search& search, size_t memory)
    : journal_(journal), search_(search), build_(search.problem().describe_build()) {
  const Problem& problem = search.problem();
  const Budget& budget = problem.spec.budget;
  limits_ =
      fmt::format("trial_seconds {}, memory_mb {}", budget.trial_seconds.value_or(0), memory >> 20);
  const Digest setting = digest_fit_settings(problem.spec);
  for (const Fold& fold : problem.folds.all) {
    settings_.push_back(
        setting.with_all<int32_t>(fold.rows.test).with_all<int32_t>(fold.oof_indices));
  }
  journal.list([&](int64_t id, const Journal::Entry& entry) {
    FoldConfig fold_config;
    std::vector<std::string> members;
    if (!try_decode([&] {
          sdk::Reader(entry.unit)(fold_config.fold, fold_config.fraction, fold_config.threshold,
                                  members);
        }) ||
        fold_config.fold >= settings_.size() || entry.setting != settings_[fold_config.fold]) {
      return;
    }
    for (size_t m = 0; m < members.size(); ++m)
      recorded_.emplace(make_member_key(fold_config, members[m]), RecordLocation{id, m});
  });
}

Digest Replay::make_member_key(FoldConfig fold_config, std::string_view params) const {
  return make_result_key(settings_[fold_config.fold], fold_config).with_bytes(params);
}

Replay::PartialUnit Replay::load_recorded(const Unit& unit) {
  struct LoadedEntry {
    std::optional<Journal::Entry> entry;
    UnitResult result;
  };
  std::map<int64_t, LoadedEntry> loaded_entries;
  const auto find_evaluation = [&](RecordLocation location,
                                   const CandidatePipelinePtr& candidate_pipeline) -> Evaluation* {
    const auto [position, is_new] = loaded_entries.try_emplace(location.entry);
    LoadedEntry& loaded = position->second;
    if (is_new) {
      loaded.entry = journal_.read(location.entry);
      if (loaded.entry && !try_decode([&] { sdk::Reader(loaded.entry->result)(loaded.result); }))
        loaded.result.clear();
    }
    if (location.member >= loaded.result.size()) return nullptr;
    Evaluation& evaluation = loaded.result[location.member];
    // A failure is retried if the build or the limits have changed.
    if (evaluation.failed() && (loaded.entry->build != build_ || loaded.entry->limits != limits_))
      return nullptr;
    if (!try_decode([&] {
          check_evaluation(evaluation, *candidate_pipeline, unit.fold_config, search_.problem());
        }))
      return nullptr;
    if (loaded.entry->build != build_) other_builds_.insert(loaded.entry->build);
    return &evaluation;
  };

  PartialUnit partial{unit.key(), UnitResult(unit.members.size()), {unit.fold_config, {}}, {}};
  for (size_t m = 0; m < unit.members.size(); ++m) {
    auto [position, end] =
        recorded_.equal_range(make_member_key(unit.fold_config, unit.members[m]->params_text));
    Evaluation* found = nullptr;
    for (; position != end && found == nullptr; position = recorded_.erase(position))
      found = find_evaluation(position->second, unit.members[m]);
    if (found != nullptr) {
      partial.result[m] = std::move(*found);
    } else {
      partial.missing_unit.members.push_back(unit.members[m]);
      partial.missing_indices.push_back(m);
    }
  }
  return partial;
}

std::vector<const Unit*> Replay::replay_recorded(std::span<const Unit* const> units) {
  if (recorded_.empty() && partial_units_.empty()) return {units.begin(), units.end()};
  std::vector<const Unit*> remaining;
  for (const Unit* unit : units) {
    if (search_.stop().cancelled() || now() > search_.get_finalization_deadline()) break;
    if (const auto known = by_full_key_.find(unit->key()); known != by_full_key_.end()) {
      remaining.push_back(&known->second->missing_unit);
      continue;
    }
    PartialUnit partial = load_recorded(*unit);
    if (partial.missing_indices.empty()) {
      search_.submit(*unit, std::move(partial.result));
    } else if (partial.missing_indices.size() == unit->members.size()) {
      remaining.push_back(unit);
    } else {
      PartialUnit& stored = partial_units_.emplace_back(std::move(partial));
      by_full_key_[stored.full_key] = &stored;
      by_missing_key_[stored.missing_unit.key()] = &stored;
      remaining.push_back(&stored.missing_unit);
    }
  }
  return remaining;
}

const Unit* Replay::find(Digest key) const {
  if (const Unit* unit = search_.find_unit(key)) return unit;
  const auto known = by_missing_key_.find(key);
  if (known == by_missing_key_.end() || search_.find_unit(known->second->full_key) == nullptr)
    return nullptr;
  return &known->second->missing_unit;
}

void Replay::record_result(const Unit& unit, const UnitResult& result) {
  const auto make_entry = [&](const Unit& members, const UnitResult& evaluations) {
    return Journal::Entry{settings_[unit.fold_config.fold], build_, limits_, encode_unit(members),
                          encode_result(evaluations)};
  };
  const auto find_entry_end = [&](size_t begin) {
    size_t end = begin + 1;
    for (size_t byte_count = result[begin].oof_predictions.bytes(); end < result.size(); ++end) {
      byte_count += result[end].oof_predictions.bytes();
      if (byte_count > kMaxEntryPredictionBytes) break;
    }
    return end;
  };
  if (find_entry_end(0) == result.size()) {
    Journal::Entry entry = make_entry(unit, result);
    return journal_.add({&entry, 1});
  }
  std::vector<Journal::Entry> entries;
  for (size_t begin = 0, end = 0; begin < result.size(); begin = end) {
    end = find_entry_end(begin);
    const auto members = std::span(unit.members).subspan(begin, end - begin);
    const auto evaluations = std::span(result).subspan(begin, end - begin);
    entries.push_back(make_entry({unit.fold_config, {members.begin(), members.end()}},
                                 {evaluations.begin(), evaluations.end()}));
  }
  journal_.add(entries);
}

void Replay::accept(const Unit& unit, UnitResult result) {
  record_result(unit, result);
  const auto known =
      by_missing_key_.empty() ? by_missing_key_.end() : by_missing_key_.find(unit.key());
  if (known == by_missing_key_.end() || &known->second->missing_unit != &unit)
    return search_.submit(unit, std::move(result));
  const PartialUnit& partial = *known->second;
  UnitResult full_result = partial.result;
  for (size_t m = 0; m < result.size(); ++m)
    full_result[partial.missing_indices[m]] = std::move(result[m]);
  search_.submit(*search_.find_unit(partial.full_key), std::move(full_result));
}

std::optional<Warning> Replay::warning() const {
  if (other_builds_.empty()) return std::nullopt;
  return Warning{"resumed_other_build",
                 fmt::format("Some scores come from the journal of another build ({}), and this "
                             "one ({}) may give others. To compute them all anew, use --overwrite.",
                             fmt::join(other_builds_, "; "), build_)};
}

}  // namespace foldwise
