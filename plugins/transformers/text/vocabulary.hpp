// A set of terms, numbered in the order they were added.
#pragma once

#include "runtime/vectors.hpp"
#include "text/terms.hpp"

namespace foldwise::text {

class Vocabulary {
 public:
  static constexpr int32_t kAbsent = -1;

  Vocabulary() = default;
  // `terms` are distinct.
  explicit Vocabulary(Terms terms);

  [[nodiscard]] size_t size() const { return terms_.size(); }
  [[nodiscard]] const Terms& terms() const& { return terms_; }
  [[nodiscard]] Terms terms() && { return std::move(terms_); }

  [[nodiscard]] int32_t find(std::string_view term) const;
  // Appends the ids of those `terms` that are in the vocabulary. Prefetching overlaps their cache
  // misses.
  void find_all(std::span<const std::string_view> terms, std::vector<int32_t>& ids) const;
  // Returns the term's id, which is size() - 1 if it is new.
  int32_t add(std::string_view term);

  template <class Archive>
  void state(Archive& archive) {
    archive(terms_);
  }

  // Checks the stored terms and rebuilds the table that finds them.
  void restore();

 private:
  struct Slot {
    uint32_t hash = 0;
    int32_t id = kAbsent;
  };

  // The slot that holds `term`, else the empty one where it belongs.
  [[nodiscard]] size_t find_slot(std::string_view term, uint32_t hash) const;
  // Calls visit(k, hash) for each of `count` terms, after prefetching its slot.
  template <class Term, class Visit>
  void for_each_hash(size_t count, const Term& term, const Visit& visit) const;
  // Returns false if a term repeats.
  bool rebuild_index();

  Terms terms_;
  // Open addressing with linear probing; a power of two in size and at most half full.
  runtime::Aligned<Slot> slots_ = runtime::Aligned<Slot>(2);
};

}  // namespace foldwise::text
