// Saving and loading from one description of a model's fields:
//
//   template <class Archive> void state(Archive& archive) { archive(weights, intercept); }
//
// A field is a number, bool, enum, std::string, std::vector or a struct with its own state().
// Numbers are stored little-endian at their own width; lengths take 64 bits. To add a field after a
// release, raise state_version and write `if (archive.version() >= 2) archive(added);`.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <foldwise/sdk/failure.hpp>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace foldwise::sdk {

static_assert(std::endian::native == std::endian::little && sizeof(size_t) == 8,
              "stored models assume a little-endian 64-bit machine");

// Rejects stored state that breaks an invariant.
inline void require_state(bool holds, const char* what = "its parts do not fit together") {
  if (!holds) throw Failure(FW_BAD_MODEL, std::string("the stored state is damaged: ") + what);
}

inline void require_finite_state(std::span<const double> values) {
  // Adding one to an exponent of all ones carries into the top bit, in a loop that vectorises.
  constexpr uint64_t kUnit = uint64_t{1} << 52;
  uint64_t carried = 0;
  for (const double value : values)
    carried |= (std::bit_cast<uint64_t>(value) & 0x7ff * kUnit) + kUnit;
  require_state(carried >> 63 == 0, "a number is not finite");
}

template <class T>
concept StoredAsBytes = (std::is_arithmetic_v<T> || std::is_enum_v<T>) && !std::is_same_v<T, bool>;

class Writer {
 public:
  Writer() = default;
  // Hands the bytes to `pass` as they mount up; bytes() then holds only those that are left.
  Writer(void (*pass)(void* sink, const void* bytes, size_t length), void* sink, uint32_t version)
      : pass_(pass), sink_(sink), version_(version) {}

  template <class... Fields>
  void operator()(const Fields&... fields) {
    (write(fields), ...);
  }

  [[nodiscard]] uint32_t version() const { return version_; }
  [[nodiscard]] std::string& bytes() { return bytes_; }

 private:
  template <class T>
  void write(const T& field) {
    if constexpr (std::is_same_v<T, bool>) {
      write(static_cast<uint8_t>(field));
    } else if constexpr (StoredAsBytes<T>) {
      append(&field, 1);
    } else if constexpr (requires { typename T::value_type; }) {
      write(uint64_t{field.size()});
      if constexpr (StoredAsBytes<typename T::value_type>) {
        append(field.data(), field.size());
      } else {
        for (const auto& item : field) write(item);
      }
    } else {
      // state() also serves loading, so is not const; a Writer only reads the fields.
      const_cast<T&>(field).state(*this);
    }
  }

  template <class T>
  void append(const T* items, size_t count) {
    constexpr size_t kMostHeld = size_t{1} << 16;
    const size_t length = count * sizeof(T);
    if (pass_ != nullptr && bytes_.size() + length > kMostHeld) {
      pass_(sink_, bytes_.data(), bytes_.size());
      bytes_.clear();
      pass_(sink_, items, length);
    } else if (count > 0) {
      bytes_.append(reinterpret_cast<const char*>(items), length);
    }
  }

  void (*pass_)(void*, const void*, size_t) = nullptr;
  void* sink_ = nullptr;
  uint32_t version_ = 1;
  std::string bytes_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes, uint32_t version = 1) : rest_(bytes), version_(version) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (read(fields), ...);
  }

  // The state version that wrote these bytes.
  [[nodiscard]] uint32_t version() const { return version_; }
  void finish() const { require_state(rest_.empty(), "it has bytes left over"); }

 private:
  template <class T>
  void read(T& field) {
    if constexpr (std::is_same_v<T, bool>) {
      uint8_t byte = 0;
      read(byte);
      field = byte != 0;
    } else if constexpr (StoredAsBytes<T>) {
      take(&field, 1);
    } else if constexpr (std::is_same_v<T, std::string_view>) {  // a view of the bytes being read
      uint64_t count = 0;
      read(count);
      require_state(count <= rest_.size(), "it ends early");
      field = rest_.substr(0, count);
      rest_.remove_prefix(count);
    } else if constexpr (requires { typename T::value_type; }) {
      uint64_t count = 0;
      read(count);
      if constexpr (StoredAsBytes<typename T::value_type>) {
        require_state(count <= rest_.size() / sizeof(typename T::value_type), "it ends early");
        field.resize(count);
        take(field.data(), count);
      } else {
        // Growing item by item keeps a false length from claiming memory.
        require_state(count <= rest_.size(), "it ends early");
        field.clear();
        for (uint64_t i = 0; i < count; ++i) read(field.emplace_back());
      }
    } else {
      field.state(*this);
    }
  }

  template <class T>
  void take(T* items, size_t count) {
    const size_t length = count * sizeof(T);
    require_state(length <= rest_.size(), "it ends early");
    if (length > 0) std::memcpy(items, rest_.data(), length);
    rest_.remove_prefix(length);
  }

  std::string_view rest_;
  uint32_t version_;
};

}  // namespace foldwise::sdk
