// 2^x in single precision for the inner loops of kernels. It takes half the time of Highway's Exp,
// which also handles arguments that overflow.
#pragma once

#include <hwy/highway.h>

#include <array>
#include <numbers>

namespace foldwise::kernels {

// The Taylor coefficients of (2^r - 1) / r, which reach float's precision for |r| <= 1/2.
inline constexpr auto kTaylorCoefficients = [] {
  std::array<float, 7> series{};
  double term = 1;
  for (size_t k = 0; k < series.size(); ++k) {
    term *= std::numbers::ln2 / static_cast<double>(k + 1);
    series[k] = static_cast<float>(term);
  }
  return series;
}();

// 2^x = integer_power + remainder, where integer_power = 2^round(x). The split lets a caller
// compute 2^x - 1 accurately.
template <class Lanes>
struct Power {
  Lanes integer_power;
  Lanes remainder;
};

// The exponent must lie within [-100, 100].
template <class Tag, class Lanes>
HWY_INLINE Power<Lanes> power_of_two(Tag tag, Lanes exponent) {
  namespace hn = hwy::HWY_NAMESPACE;
  // Adding this rounds to an integer, and leaves that plus the exponent's bias in the low bits.
  const Lanes rounding_constant = hn::Set(tag, 0x1.8p23F + 127);
  const Lanes shifted = hn::Add(exponent, rounding_constant);
  const Lanes fraction = hn::Sub(exponent, hn::Sub(shifted, rounding_constant));
  const Lanes integer_power =
      hn::BitCast(tag, hn::ShiftLeft<23>(hn::BitCast(hn::RebindToSigned<Tag>(), shifted)));
  Lanes series = hn::Set(tag, kTaylorCoefficients.back());
#pragma GCC unroll 8
  for (size_t term = kTaylorCoefficients.size() - 1; term > 0; --term)
    series = hn::MulAdd(series, fraction, hn::Set(tag, kTaylorCoefficients[term - 1]));
  return {integer_power, hn::Mul(hn::Mul(integer_power, fraction), series)};
}

}  // namespace foldwise::kernels
