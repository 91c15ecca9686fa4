// Dense matrix products on the host's threads.
//
// An element of a product depends only on its row of the left operand and its column of the right
// one: not on the threads, the layout, or what else is multiplied in the same call.
#pragma once

#include <foldwise/sdk/context.hpp>

#include "runtime/vectors.hpp"

namespace foldwise::linalg {

// Each element is summed in order, in blocks of this many terms.
inline constexpr size_t kDepthBlock = 256;

// Element (i, j) is data[i * row_stride + j * col_stride] - row_shift[i] - col_shift[j].
template <class T>
struct View {
  [[nodiscard]] View transposed() const {
    return {data, cols, rows, col_stride, row_stride, col_shift, row_shift};
  }
  [[nodiscard]] View slice_rows(size_t first, size_t count) const {
    View part = *this;
    part.data += first * row_stride;
    part.rows = count;
    if (row_shift != nullptr) part.row_shift += first;
    return part;
  }
  [[nodiscard]] View slice_cols(size_t first, size_t count) const {
    return transposed().slice_rows(first, count).transposed();
  }

  const T* data;
  size_t rows;
  size_t cols;
  size_t row_stride;
  size_t col_stride;
  const T* row_shift = nullptr;
  const T* col_shift = nullptr;
};

template <class T>
View<T> by_column(const T* data, size_t rows, size_t cols) {
  return {data, rows, cols, 1, rows};
}

// Returns a view of an Eigen matrix, map or block.
template <class Matrix>
auto view(const Matrix& matrix) {
  return View<typename Matrix::Scalar>{
      matrix.data(), static_cast<size_t>(matrix.rows()), static_cast<size_t>(matrix.cols()),
      static_cast<size_t>(matrix.rowStride()), static_cast<size_t>(matrix.colStride())};
}

// Column j of a result starts at data[j * col_stride].
template <class T>
struct Target {
  T* data;
  size_t col_stride;
};

struct Options {
  bool accumulate = false;  // add to the target instead of overwriting it
  bool lower = false;       // compute only the lower triangle; may overwrite the upper
  // Long sums may be split among threads too. An element then also depends on the operands' shapes.
  bool splits = false;
};

// out = a b. Checks for cancellation; the caller accounts for the work.
void multiply(View<double> a, View<double> b, Target<double> out, const sdk::Context& context,
              Options options = {});

// A left operand that is used many times: rounded to float, in the order that the kernel reads.
// Its products are about twice as fast.
class Packed {
 public:
  static constexpr size_t kRowUnit = 16;

  Packed(View<double> a, const sdk::Context& context);

  [[nodiscard]] size_t bytes() const { return panels_.size() * sizeof(float); }

  // out = (`count` rows from `first`, a multiple of kRowUnit) b, on the caller's thread. `b` has no
  // shifts, and is read fastest with a row_stride of 1.
  void multiply(size_t first, size_t count, View<float> b, Target<float> out) const;
  // out += factor b' (b.rows rows from `first`), likewise. `b` has a row_stride of 1, and few
  // enough rows to be summed in single precision.
  void add_transposed_product(size_t first, View<float> b, double factor, Target<double> out) const;

 private:
  size_t depth_;
  runtime::UninitializedVector<float> panels_;
};

}  // namespace foldwise::linalg
