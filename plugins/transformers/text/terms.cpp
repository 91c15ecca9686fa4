// Joins, picks and sorts terms.
#include "text/terms.hpp"

#include <cstring>
#include <foldwise/sdk/archive.hpp>

#include "columns/radix_sort.hpp"

namespace foldwise::text {
namespace {

void require_int32_ids(size_t terms) {
  if (terms > INT32_MAX) throw sdk::Failure("the text has more than 2^31 different terms");
}

}  // namespace

void Terms::push_back(std::string_view term) {
  require_int32_ids(size() + 1);
  bytes_.append(term);
  starts_.push_back(bytes_.size());
}

void Terms::append(const Terms& more) {
  require_int32_ids(size() + more.size());
  for (const size_t end : std::span(more.starts_).subspan(1))
    starts_.push_back(bytes_.size() + end);
  bytes_.append(more.bytes_);
}

uint64_t Terms::get_prefix_key(size_t id) const {
  const std::string_view term = (*this)[id];
  uint64_t bytes = 0;
  std::memcpy(&bytes, term.data(), std::min(term.size(), sizeof bytes));
  return __builtin_bswap64(bytes);
}

std::vector<int32_t> Terms::argsort() const {
  struct Keyed {
    uint64_t key;
    int32_t id;
  };
  std::vector<Keyed> keyed(size());
  for (size_t id = 0; id < size(); ++id) keyed[id] = {get_prefix_key(id), static_cast<int32_t>(id)};
  std::vector<Keyed> scratch;
  columns::radix_sort(std::span(keyed), scratch, UINT64_MAX,
                      [](const Keyed& item) { return item.key; });
  std::vector<int32_t> ids(size());
  for (size_t begin = 0, end = 0; begin < ids.size(); begin = end) {
    for (; end < ids.size() && keyed[end].key == keyed[begin].key; ++end) ids[end] = keyed[end].id;
    if (end - begin == 1) continue;
    std::sort(ids.data() + begin, ids.data() + end,
              [&](int32_t a, int32_t b) { return (*this)[a] < (*this)[b]; });
  }
  return ids;
}

Terms Terms::subset(std::span<const int32_t> ids) const {
  Terms chosen;
  chosen.starts_.resize(ids.size() + 1);
  for (size_t k = 0; k < ids.size(); ++k)
    chosen.starts_[k + 1] = chosen.starts_[k] + (*this)[ids[k]].size();
  chosen.bytes_.resize(chosen.starts_.back());
  for (size_t k = 0, end = 0; k < ids.size(); k = end) {
    // Terms that follow one another are copied together.
    for (end = k + 1; end < ids.size() && ids[end] == ids[end - 1] + 1;) ++end;
    std::memcpy(chosen.bytes_.data() + chosen.starts_[k], (*this)[ids[k]].data(),
                chosen.starts_[end] - chosen.starts_[k]);
  }
  return chosen;
}

void Terms::check() const {
  sdk::require_state(!starts_.empty() && size() <= INT32_MAX && std::ranges::is_sorted(starts_) &&
                     starts_.back() == bytes_.size());
}

}  // namespace foldwise::text
