// Converts the elements of an Arrow decimal array to text, and to correctly rounded doubles.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace foldwise {

class ArrowDecimalType {
 public:
  // `format` is "d:PRECISION,SCALE", followed by ",BITS" unless they are 128.
  static std::optional<ArrowDecimalType> parse(std::string_view format);

  // Exact, with neither an exponent nor trailing zeros in the fraction.
  [[nodiscard]] std::string to_text(const void* buffer, size_t index) const;
  [[nodiscard]] double to_double(const void* buffer, size_t index) const;

 private:
  struct Unscaled {
    std::array<uint64_t, 4> magnitude{};  // least significant word first
    bool negative = false;
  };
  [[nodiscard]] Unscaled load_unscaled(const void* buffer, size_t index) const;

  int scale_ = 0;
  size_t byte_width_ = 16;
};

}  // namespace foldwise
