// Converts a caller's strided matrix of any element type to columns of doubles.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/platform/message/error.hpp"

namespace foldwise {

// A bool is one byte, and true unless it is zero.
enum class Element { kDouble, kFloat, kInt64, kUint64, kBool };

// Strides are in bytes, and may be negative or zero. The elements need not be aligned.
struct MatrixView {
  Element element = Element::kDouble;
  const void* data = nullptr;
  size_t cols = 0;
  ptrdiff_t row_stride = 0;
  ptrdiff_t col_stride = 0;
};

struct Bool8 {
  explicit operator double() const { return byte != 0 ? 1 : 0; }
  uint8_t byte;
};

// Calls `visitor` with a value of the C++ type that `element` denotes.
template <class Visitor>
auto visit_element_type(Element element, const Visitor& visitor) {
  switch (element) {
    case Element::kDouble:
      return visitor(double{});
    case Element::kFloat:
      return visitor(float{});
    case Element::kInt64:
      return visitor(int64_t{});
    case Element::kUint64:
      return visitor(uint64_t{});
    case Element::kBool:
      return visitor(Bool8{});
  }
  fail(FW_BAD_ARGUMENT, "unknown type of element");
}

inline size_t get_element_size(Element element) {
  return visit_element_type(element, [](auto value) { return sizeof value; });
}

// Writes columns that are `stride` elements apart. Returns whether no value is NaN or outside the
// range of float.
bool copy_matrix(const MatrixView& from, size_t rows, double* to, size_t stride);

}  // namespace foldwise
