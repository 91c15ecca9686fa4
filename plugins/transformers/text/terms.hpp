// A list of terms, stored end to end.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace foldwise::text {

class Terms {
 public:
  [[nodiscard]] size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] size_t bytes() const { return bytes_.size() + starts_.size() * sizeof(size_t); }
  std::string_view operator[](size_t id) const {
    return {bytes_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }

  // Both throw if a term's id would not fit in 31 bits.
  void push_back(std::string_view term);
  void append(const Terms& more);

  // The term's first 8 bytes as a big-endian integer, which sorts as the bytes do.
  [[nodiscard]] uint64_t get_prefix_key(size_t id) const;
  // The terms' ids, sorted by the terms' bytes, which is also the order of code points.
  [[nodiscard]] std::vector<int32_t> argsort() const;
  [[nodiscard]] Terms subset(std::span<const int32_t> ids) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(bytes_, starts_);
  }

  // Rejects stored terms that reach outside their bytes.
  void check() const;

 private:
  std::string bytes_;
  std::vector<size_t> starts_{0};
};

}  // namespace foldwise::text
