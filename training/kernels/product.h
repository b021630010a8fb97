// Matrix products in the CPU's fastest 16-bit type. Inputs and results are float.
#pragma once
#include <memory>

#include "kernel.h"

// With AVX2 alone, or with AVX-512's VNNI, 16-bit integers multiply faster than floats. Other CPUs use oneDNN, as do
// those with AMX, whose bfloat16 is faster still.
#if defined(__AVX2__) && (!defined(__AVX512F__) || defined(__AVX512VNNI__)) && !defined(__AMX_BF16__)
#define INTEGER_PRODUCTS
#endif

// One side of a product. It may keep pointing to the values.
class Factor {
 public:
  struct Data;
  std::shared_ptr<const Data> data;

  Factor(const float* values, Size rows, Size columns);
  explicit Factor(const Matrix& matrix) : Factor(matrix.data, matrix.rows, matrix.columns) {}
  Factor transposed() const;
  // Laid out once for the right-hand side of many products.
  Factor packed() const;

 private:
  explicit Factor(std::shared_ptr<const Data> data) : data(data) {}
};

// Sets `result` to a · b, plus `bias` in each row if there is one.
void multiply(const Factor& a, const Factor& b, float* result, const float* bias = nullptr);

// Sets `sums` to the sum of each column.
inline void sumColumns(const Matrix& matrix, float* __restrict sums) {
  std::fill_n(sums, matrix.columns, 0);
  for (Size row = 0; row < matrix.rows; row++) {
    const float* values = matrix.row(row);
    for (Size at = 0; at < matrix.columns; at++) sums[at] += values[at];
  }
}
