// The hash table behind a vocabulary.
#include "text/vocabulary.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <bit>
#include <foldwise/sdk/archive.hpp>
#include <utility>

namespace foldwise::text {
namespace {

uint32_t hash_term(std::string_view term) {
  return static_cast<uint32_t>(XXH3_64bits(term.data(), term.size()));
}

}  // namespace

Vocabulary::Vocabulary(Terms terms) : terms_(std::move(terms)) {
  rebuild_index();
}

size_t Vocabulary::find_slot(std::string_view term, uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  for (size_t position = hash & mask;; position = (position + 1) & mask) {
    const Slot slot = slots_[position];
    if (slot.id == kAbsent || (slot.hash == hash && terms_[slot.id] == term)) return position;
  }
}

template <class Term, class Visit>
void Vocabulary::for_each_hash(size_t count, const Term& term, const Visit& visit) const {
  std::array<uint32_t, 32> hashes;
  for (size_t first = 0; first < count; first += hashes.size()) {
    const size_t batch_size = std::min(hashes.size(), count - first);
    for (size_t k = 0; k < batch_size; ++k) {
      hashes[k] = hash_term(term[first + k]);
      __builtin_prefetch(&slots_[hashes[k] & (slots_.size() - 1)]);
    }
    for (size_t k = 0; k < batch_size; ++k) visit(first + k, hashes[k]);
  }
}

int32_t Vocabulary::find(std::string_view term) const {
  return slots_[find_slot(term, hash_term(term))].id;
}

void Vocabulary::find_all(std::span<const std::string_view> terms,
                          std::vector<int32_t>& ids) const {
  for_each_hash(terms.size(), terms, [&](size_t k, uint32_t hash) {
    if (const int32_t id = slots_[find_slot(terms[k], hash)].id; id != kAbsent) ids.push_back(id);
  });
}

int32_t Vocabulary::add(std::string_view term) {
  const uint32_t hash = hash_term(term);
  Slot& slot = slots_[find_slot(term, hash)];
  if (slot.id != kAbsent) return slot.id;
  const auto id = static_cast<int32_t>(size());
  terms_.push_back(term);
  slot = {hash, id};
  if (2 * size() <= slots_.size()) return id;
  const size_t mask = 4 * slots_.size() - 1;
  for (const Slot old : std::exchange(slots_, runtime::Aligned<Slot>(mask + 1))) {
    if (old.id == kAbsent) continue;
    size_t position = old.hash & mask;
    while (slots_[position].id != kAbsent) position = (position + 1) & mask;
    slots_[position] = old;
  }
  return id;
}

bool Vocabulary::rebuild_index() {
  slots_.assign(std::bit_ceil(2 * size() + 2), Slot{});
  bool distinct = true;
  for_each_hash(size(), terms_, [&](size_t id, uint32_t hash) {
    Slot& slot = slots_[find_slot(terms_[id], hash)];
    distinct &= slot.id == kAbsent;
    slot = {hash, static_cast<int32_t>(id)};
  });
  return distinct;
}

void Vocabulary::restore() {
  terms_.check();
  sdk::require_state(rebuild_index(), "a term repeats");
}

}  // namespace foldwise::text
