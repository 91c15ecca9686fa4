// Saves and loads a vector of plain records in one copy.
#pragma once

#include <cstdint>
#include <foldwise/sdk/archive.hpp>
#include <type_traits>
#include <vector>

namespace foldwise::tree_building {

// Presents a vector of records to an archive as a vector of uint32_t. Every field of Record must be
// a uint32_t.
template <class Record>
class WordView {
 public:
  using value_type = uint32_t;

  explicit WordView(std::vector<Record>& records) : records_(&records) {}

  [[nodiscard]] size_t size() const { return records_->size() * kWordsPerRecord; }
  [[nodiscard]] uint32_t* data() const { return reinterpret_cast<uint32_t*>(records_->data()); }
  void resize(size_t word_count) {
    sdk::require_state(word_count % kWordsPerRecord == 0);
    records_->resize(word_count / kWordsPerRecord);
  }

 private:
  static_assert(std::has_unique_object_representations_v<Record> && alignof(Record) == 4);
  static constexpr size_t kWordsPerRecord = sizeof(Record) / sizeof(uint32_t);

  std::vector<Record>* records_;
};

}  // namespace foldwise::tree_building
