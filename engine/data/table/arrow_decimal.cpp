#include "engine/data/table/arrow_decimal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "engine/data/table/numbers.hpp"

namespace foldwise {

std::optional<ArrowDecimalType> ArrowDecimalType::parse(std::string_view format) {
  constexpr int kMaxScale = 400;
  const size_t comma = format.find(',');
  if (!format.starts_with("d:") || comma == format.npos) return std::nullopt;
  ArrowDecimalType type;
  const char* const end = format.data() + format.size();
  const auto [rest, error] = std::from_chars(format.data() + comma + 1, end, type.scale_);
  if (error != std::errc() || type.scale_ < -kMaxScale || type.scale_ > kMaxScale) {
    return std::nullopt;
  }
  if (rest == end) return type;
  for (const size_t bit_width : {32, 64, 128, 256}) {
    type.byte_width_ = bit_width / 8;
    if (std::string_view(rest, end) == fmt::format(",{}", bit_width)) return type;
  }
  return std::nullopt;
}

ArrowDecimalType::Unscaled ArrowDecimalType::load_unscaled(const void* buffer, size_t index) const {
  const uint8_t* const bytes = static_cast<const uint8_t*>(buffer) + index * byte_width_;
  Unscaled value{.negative = bytes[byte_width_ - 1] >= 0x80};
  if (value.negative) value.magnitude.fill(~uint64_t{0});
  std::memcpy(value.magnitude.data(), bytes, byte_width_);
  if (!value.negative) return value;
  bool carry = true;
  for (uint64_t& word : value.magnitude) {
    word = ~word + (carry ? 1 : 0);
    carry = carry && word == 0;
  }
  return value;
}

std::string ArrowDecimalType::to_text(const void* buffer, size_t index) const {
  constexpr uint64_t kBase = 10'000'000'000'000'000'000U;
  auto [magnitude, negative] = load_unscaled(buffer, index);
  std::string text;
  while (magnitude != decltype(magnitude){}) {
    __uint128_t remainder = 0;
    for (size_t i = magnitude.size(); i-- > 0;) {
      remainder = remainder << 64 | magnitude[i];
      magnitude[i] = static_cast<uint64_t>(remainder / kBase);
      remainder %= kBase;
    }
    text.insert(0, fmt::format("{:019}", static_cast<uint64_t>(remainder)));
  }
  if (text.empty()) return "0";
  text.erase(0, text.find_first_not_of('0'));
  if (scale_ <= 0) {
    text.append(-scale_, '0');
  } else {
    const auto fraction_digits = static_cast<size_t>(scale_);
    if (text.size() <= fraction_digits) text.insert(0, fraction_digits + 1 - text.size(), '0');
    text.insert(text.size() - fraction_digits, 1, '.');
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
  }
  return negative ? '-' + text : text;
}

double ArrowDecimalType::to_double(const void* buffer, size_t index) const {
  const auto [magnitude, negative] = load_unscaled(buffer, index);
  const bool one_word = (magnitude[1] | magnitude[2] | magnitude[3]) == 0;
  double value = 0;
  if (one_word && magnitude[0] <= kLargestExactInteger && scale_ >= 0 &&
      scale_ < std::ssize(kPowersOfTen)) {
    // Both operands are exact, so the quotient is correctly rounded.
    value = static_cast<double>(magnitude[0]) / kPowersOfTen[scale_];
    return negative ? -value : value;
  }
  parse_plain_number(to_text(buffer, index), '.', value);
  return value;
}

}  // namespace foldwise
