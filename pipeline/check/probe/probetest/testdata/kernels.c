/* The native code of the fake TensorFlow. Each macro adds one defect. */
#include <stdio.h>
#include <stdlib.h>

static void run_avx2_instruction(void) { __asm__ volatile("vpaddd %ymm0, %ymm0, %ymm0"); }

__attribute__((constructor)) static void on_load(void) {
#ifdef AVX2_ON_LOAD
  run_avx2_instruction();
#endif
#ifdef GUARD
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2")) {
    fputs("The TensorFlow library was compiled to use AVX2 instructions, but these aren't available.\n", stderr);
    abort();
  }
#endif
}

void matmul(const float* a, const float* b, float* out, int rows, int inner, int columns) {
#ifdef AVX2_IN_VECTOR_LOOP
  if (columns >= 8) run_avx2_instruction();
#endif
  for (int r = 0; r < rows; r++)
    for (int i = 0; i < inner; i++)
      for (int c = 0; c < columns; c++) out[r * columns + c] += a[r * inner + i] * b[i * columns + c];
#ifdef OUTPUT_ERROR
  out[rows * columns - 1] += OUTPUT_ERROR;
#endif
}

void conv2d(const float* images, const float* filters, float* out, int batch, int side, int in, int depth) {
  for (int n = 0; n < batch; n++)
    for (int y = 0; y < side - 2; y++)
      for (int x = 0; x < side - 2; x++, out += depth)
        for (int dy = 0; dy < 3; dy++)
          for (int i = 0; i < 3 * in; i++)
            for (int d = 0; d < depth; d++)
              out[d] += images[((n * side + y + dy) * side + x) * in + i] * filters[(dy * 3 * in + i) * depth + d];
}
