// Gradients as integers. Their sums are exact, so a histogram is the same in any order of rows and
// on any number of threads, and a child's is exactly its parent's less its sibling's.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

namespace foldwise::boosting {

// Totals over some rows. `count_hessian` holds their count in its high bits and their hessian
// below.
struct GradientSums {
  GradientSums& operator+=(GradientSums other) {
    return *this = {gradient + other.gradient, count_hessian + other.count_hessian};
  }
  friend GradientSums operator+(GradientSums a, GradientSums b) { return a += b; }
  friend GradientSums operator-(GradientSums a, GradientSums b) {
    return {a.gradient - b.gradient, a.count_hessian - b.count_hessian};
  }

  int64_t gradient = 0;
  int64_t count_hessian = 0;
};

// One row, or the sum of up to 256 rows, in one word. From the high bits down: an 8-bit count, the
// hessian, and the gradient plus an offset that makes it positive. One addition updates a
// histogram; a carry signals that the count overflowed.
using PackedGradient = uint64_t;

// Adding this to a number of magnitude below 2^51 leaves the nearest integer in the low bits.
inline constexpr double kRoundingConstant = 0x1.8p52;

class FixedPoint {
 public:
  static constexpr int kCountBits = 8;
  static constexpr int kCountShift = 64 - kCountBits;

  FixedPoint() = default;

  // The gradient and the hessian each get 20 bits, but a hessian that is the same for all rows
  // needs only one.
  FixedPoint(size_t rows, double max_gradient, double max_hessian, bool constant_hessian) {
    const int row_bits = static_cast<int>(std::bit_width(rows));
    const int hessian_bits = constant_hessian ? 1 : std::min(20, 63 - 2 * row_bits);
    const int gradient_bits = std::min(kCountShift - 2 * kCountBits - hessian_bits, 50 - row_bits);
    offset_shift_ = gradient_bits - 1;
    hessian_shift_ = gradient_bits + kCountBits;
    sums_count_shift_ = hessian_bits + row_bits;
    gradient_unit_ = std::max(max_gradient, 1e-100) / (std::ldexp(1.0, offset_shift_) - 1);
    hessian_unit_ = std::max(max_hessian, 1e-100) / (std::ldexp(1.0, hessian_bits) - 1);
  }

  [[nodiscard]] PackedGradient pack(double gradient, double hessian) const {
    const auto nearest = [](double value) {
      return std::bit_cast<uint64_t>(value + kRoundingConstant) -
             std::bit_cast<uint64_t>(kRoundingConstant);
    };
    return (PackedGradient{1} << kCountShift) +
           (nearest(hessian * (1 / hessian_unit_)) << hessian_shift_) +
           nearest(gradient * (1 / gradient_unit_)) + (PackedGradient{1} << offset_shift_);
  }

  // The gradient and the count_hessian of a word, or of each in a vector.
  template <class Word>
  [[nodiscard]] std::pair<Word, Word> extract_fields(Word word) const {
    return extract_fields(word, word >> kCountShift);
  }
  [[nodiscard]] GradientSums unpack(PackedGradient word) const {
    return to_sums(extract_fields(word));
  }
  // For a word whose count has just wrapped to zero.
  [[nodiscard]] GradientSums unpack_full(PackedGradient word) const {
    return to_sums(extract_fields(word, PackedGradient{1} << kCountBits));
  }

  [[nodiscard]] size_t count(GradientSums sums) const {
    return sums.count_hessian >> sums_count_shift_;
  }
  [[nodiscard]] double gradient(GradientSums sums) const {
    return static_cast<double>(sums.gradient) * gradient_unit_;
  }
  [[nodiscard]] double hessian(GradientSums sums) const {
    return static_cast<double>(sums.count_hessian & hessian_mask()) * hessian_unit_;
  }

  [[nodiscard]] int64_t encode_count(size_t count) const {
    return static_cast<int64_t>(count << sums_count_shift_);
  }
  [[nodiscard]] int64_t hessian_mask() const { return encode_count(1) - 1; }
  [[nodiscard]] double hessian_unit() const { return hessian_unit_; }

 private:
  template <class Word>
  [[nodiscard]] std::pair<Word, Word> extract_fields(Word word, Word count) const {
    const Word gradient = word & ((PackedGradient{1} << hessian_shift_) - 1);
    const Word hessian = (word & ((PackedGradient{1} << kCountShift) - 1)) >> hessian_shift_;
    return {gradient - (count << offset_shift_), hessian + (count << sums_count_shift_)};
  }
  static GradientSums to_sums(std::pair<PackedGradient, PackedGradient> both) {
    return {static_cast<int64_t>(both.first), static_cast<int64_t>(both.second)};
  }

  uint64_t offset_shift_ = 0;
  uint64_t hessian_shift_ = 0;
  uint64_t sums_count_shift_ = 0;
  double gradient_unit_ = 1;
  double hessian_unit_ = 1;
};

}  // namespace foldwise::boosting
