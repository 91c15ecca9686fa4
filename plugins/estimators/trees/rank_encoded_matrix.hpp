// A fold's training matrix encoded as order-preserving integer codes, shared by every tree.
#pragma once

#include <bit>
#include <cstdint>
#include <foldwise/sdk/context.hpp>
#include <foldwise/sdk/data.hpp>
#include <vector>

namespace foldwise::trees {

// A code in the high half, and a row or a row's index within a node in the low half.
using Entry = uint64_t;

inline Entry make_entry(uint32_t code, size_t index) {
  return Entry{code} << 32 | index;
}
inline uint32_t get_code(Entry entry) {
  return static_cast<uint32_t>(entry >> 32);
}
inline uint32_t get_index(Entry entry) {
  return static_cast<uint32_t>(entry);
}

inline constexpr uint32_t kMissingCode = 0xffffffff;
inline constexpr uint32_t kUnusedCode = 0xfffffffe;

inline constexpr uint32_t kFloatSign = 0x80000000;

// An order-preserving code for any float, used by columns that are not ranked; NaN becomes
// kMissingCode. Signs are unpredictable, so encoding and decoding are branchless.
inline uint32_t encode_float(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t negative = 0 - (bits >> 31);
  const uint32_t magnitude = bits & ~kFloatSign;
  constexpr uint32_t kInfinity = 0x7f800000;
  return (kFloatSign + ((magnitude ^ negative) - negative)) | (0 - uint32_t{magnitude > kInfinity});
}
inline float decode_float(uint32_t code) {
  const uint32_t negative = (code >> 31) - 1;
  return std::bit_cast<float>((((code - kFloatSign) ^ negative) - negative) | (negative << 31));
}

// Values are rounded to float, as in scikit-learn. A column has the representations that are worth
// their memory: sparse_entries if it is mostly zero, and dense_codes, nonzero_mask or both unless
// it is nearly all zero.
struct RankEncodedColumn {
  [[nodiscard]] float value(uint32_t code) const {
    return values.empty() ? decode_float(code) : values[code];
  }

  std::vector<float> values;           // by code, if codes are ranks
  std::vector<uint32_t> dense_codes;   // empty if all nonzeros have single_nonzero_code
  std::vector<uint64_t> nonzero_mask;  // a bit per row, set if its code is not zero_code
  std::vector<Entry> sparse_entries;   // (code, row) of each nonzero
  uint32_t single_nonzero_code = 0;
  bool has_sparse_entries = false;
  bool has_missing = false;
  // The code of zero if zeros are common, otherwise kUnusedCode. Rows with this code are never
  // visited: their sums are obtained by subtraction from the node's.
  uint32_t zero_code = kUnusedCode;
};

struct RankEncodedMatrix {
  // Ranks make nodes quick to sort. Random thresholds need no sorting, and so no ranks.
  RankEncodedMatrix(const sdk::Matrix& x, bool ranked, const sdk::Context& context);

  [[nodiscard]] size_t bytes() const;

  size_t rows;
  bool any_sparse_entries = false;
  std::vector<RankEncodedColumn> columns;
};

}  // namespace foldwise::trees
