// Supplies the results of a search's units from the journal, and records the others as they end.
// Members are matched individually, by their parameter text. A record therefore stays useful when a
// larger budget or a later release groups members into other units.
#pragma once

#include <deque>
#include <set>

#include "engine/output/journal.hpp"
#include "engine/tuning/search.hpp"

namespace foldwise {

class Replay {
 public:
  Replay(Journal& journal, Search& search, size_t memory);

  // Submits the units that are fully recorded. Returns the others, without their recorded members.
  std::vector<const Unit*> replay_recorded(std::span<const Unit* const> units);
  // The unit with this key among those returned by replay_recorded in the open round, or null.
  [[nodiscard]] const Unit* find(Digest key) const;
  // Records and submits the result of one of those units. Thread-safe.
  void accept(const Unit& unit, UnitResult result);

  // A warning if results of another build were used.
  [[nodiscard]] std::optional<Warning> warning() const;

 private:
  struct RecordLocation {
    int64_t entry = 0;
    size_t member = 0;
  };
  // A unit of which only some members are recorded.
  struct PartialUnit {
    Digest full_key;
    UnitResult result;                    // of the full unit, with gaps
    Unit missing_unit;                    // the unrecorded members
    std::vector<size_t> missing_indices;  // their indices in `result`
  };

  [[nodiscard]] Digest make_member_key(FoldConfig fold_config, std::string_view params) const;
  PartialUnit load_recorded(const Unit& unit);
  void record_result(const Unit& unit, const UnitResult& result);

  Journal& journal_;
  Search& search_;
  std::string build_;
  std::string limits_;
  std::vector<Digest> settings_;  // by fold
  // Each is used once, oldest first, so a member that a search evaluates twice gets both its
  // records.
  std::multimap<Digest, RecordLocation> recorded_;
  std::deque<PartialUnit> partial_units_;
  std::unordered_map<Digest, PartialUnit*, DigestHash> by_full_key_;
  std::unordered_map<Digest, PartialUnit*, DigestHash> by_missing_key_;
  std::set<std::string> other_builds_;
};

}  // namespace foldwise
