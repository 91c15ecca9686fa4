// 128-bit hashes that identify steps, folds, work units and files.
#pragma once

#include <compare>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string_view>
#include <type_traits>

namespace foldwise {

struct Digest {
  // Returns the hash of this digest followed by `bytes`.
  [[nodiscard]] Digest with_bytes(std::string_view bytes) const;
  // The integer 1 and the float 1.0 give different digests.
  [[nodiscard]] Digest with_json(const nlohmann::ordered_json& value) const;

  template <class T>
  [[nodiscard]] Digest with_all(std::span<const T> items) const {
    static_assert(std::is_arithmetic_v<T> || std::is_same_v<T, Digest>);
    return with_bytes({reinterpret_cast<const char*>(items.data()), items.size_bytes()});
  }

  template <class T>
  [[nodiscard]] Digest with(const T& item) const {
    return with_all(std::span(&item, 1));
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(low, high);
  }

  auto operator<=>(const Digest&) const = default;  // NOLINT(modernize-use-nullptr)

  uint64_t low = 0;
  uint64_t high = 0;
};

// Hashes the members of `object` except those in `names`, regardless of their order.
Digest digest_object_excluding(const nlohmann::ordered_json& object,
                               std::initializer_list<std::string_view> names);

struct DigestHash {
  size_t operator()(const Digest& key) const { return key.low; }
};

}  // namespace foldwise
