// GCC vector extension types, for integer loops. Unlike Highway's they have several lanes on the
// baseline level too, and a template can take one of them or a plain number.
#pragma once

#include <cstdint>
#include <cstring>

namespace foldwise::boosting {

#ifdef __AVX2__
inline constexpr size_t kVectorBytes = 32;
#else
inline constexpr size_t kVectorBytes = 16;
#endif

using ByteVector [[gnu::vector_size(kVectorBytes)]] = uint8_t;
using SignedByteVector [[gnu::vector_size(kVectorBytes)]] = int8_t;
using WordVector [[gnu::vector_size(kVectorBytes)]] = uint64_t;

template <class Vector>
Vector load(const void* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class Vector>
void store(Vector vector, void* to) {
  std::memcpy(to, &vector, sizeof vector);
}

// Bit k of the result is byte k, which is 0 or 1.
inline uint64_t gather_bits(uint64_t bytes) {
  return bytes * 0x0102040810204080 >> 56;
}

}  // namespace foldwise::boosting
