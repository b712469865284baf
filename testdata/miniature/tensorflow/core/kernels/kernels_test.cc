#include "tensorflow/core/kernels/kernels.h"

#include <stdio.h>

namespace {

int failures = 0;

void Expect(const char* kernel, float actual, float expected) {
  if (actual == expected) return;
  fprintf(stderr, "%s: got %g, expected %g\n", kernel, actual, expected);
  ++failures;
}

void TestMatMul() {
  constexpr int kColumns = 83;  // Pairs of vectors, one vector and scalars, at 16 lanes.
  const float a[] = {2, 3};
  float b[2 * kColumns], out[kColumns] = {};
  for (int i = 0; i < 2 * kColumns; ++i) b[i] = i;
  tensorflow::MatMul(a, b, out, 1, 2, kColumns);
  for (int j = 0; j < kColumns; ++j) Expect("MatMul", out[j], 2 * j + 3 * (kColumns + j));
}

void TestConv2D() {
  const float image[] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, filter[] = {1, 2, 3, 4}, expected[] = {37, 47, 67, 77};
  float out[4] = {};
  tensorflow::Conv2D(image, filter, out, {1, 3, 3, 1, 2, 2, 1});
  for (int i = 0; i < 4; ++i) Expect("Conv2D", out[i], expected[i]);
}

}  // namespace

int main() {
  TestMatMul();
  TestConv2D();
  return failures != 0;
}
