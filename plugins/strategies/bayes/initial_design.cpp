// Boost's Sobol sequence, scrambled by a seed.
#include "bayes/initial_design.hpp"

#include <algorithm>
#include <boost/random/sobol.hpp>
#include <foldwise/sdk/random.hpp>

namespace foldwise::bayes {
namespace {

// Owen scrambling: flips each binary digit by a hash of the seed and the more significant digits.
double scramble(uint32_t digits, uint64_t seed) {
  const uint64_t prefixed_digits = (uint64_t{1} << 32) | digits;
  for (int bit = 0; bit < 32; ++bit) {
    digits ^= static_cast<uint32_t>(sdk::derive_seed(seed, prefixed_digits >> (bit + 1)) & 1)
              << bit;
  }
  return (digits + 0.5) * 0x1p-32;
}

}  // namespace

sdk::Point generate_sobol_point(size_t dimensions, uint64_t index, uint64_t seed) {
  // Dimensions beyond Boost's table reuse its first ones, under a scrambling of their own.
  std::vector<uint32_t> digits(std::clamp<size_t>(dimensions, 1, BOOST_RANDOM_SOBOL_MAX_DIMENSION));
  // Boost leaves out the origin, which the stratification needs.
  if (index > 0) {
    boost::random::sobol_engine<uint32_t, 32> engine(digits.size());
    engine.seed(static_cast<uint32_t>(index - 1));
    engine.generate(digits.begin(), digits.end());
  }
  sdk::Point point(dimensions);
  for (size_t d = 0; d < dimensions; ++d) {
    point[d] = scramble(digits[d % digits.size()], sdk::derive_seed(seed, d));
  }
  return point;
}

}  // namespace foldwise::bayes
