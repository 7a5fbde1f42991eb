// The row sums of a sparse matrix in CSR form, and each row's heaviest entry. One row is dense and
// a third are empty, which costs nothing extra.
#include "examples/example.h"

enum { ROWS = 30000, MAX_ENTRIES = 3 * ROWS };

int main(void) {
  static int32_t row_starts[ROWS + 1];
  static float entries[MAX_ENTRIES];
  int32_t count = 0;
  for (int row = 0; row < ROWS; ++row) {
    const int length = row == 7 ? ROWS : row % 3;
    for (int i = 0; i < length; ++i) entries[count++] = (float)(1 + i % 4);
    row_starts[row + 1] = count;
  }

  const float *values = copy_to_device(entries, count * sizeof(float));
  const gpu_segments rows = {ROWS, copy_to_device(row_starts, sizeof(row_starts)), GPU_I32};
  int64_t first_bad = 0;
  must(gpu_check_segments(&rows, count, &first_bad, 0));  // worth doing for a matrix from a file
  if (first_bad >= 0) return 1;

  // Managed memory, so that the host can read the results where they land.
  float *sums = allocate_managed(ROWS * sizeof(float));
  int64_t *heaviest = allocate_managed(ROWS * sizeof(int64_t));
  must(gpu_segmented_reduce(values, GPU_F32, sums, GPU_F32, count, &rows, GPU_SUM, NULL, 0));
  must(gpu_segmented_arg_reduce(values, GPU_F32, NULL, heaviest, count, &rows, GPU_MAX, NULL, 0));
  must_cuda(cudaDeviceSynchronize());

  for (int row = 5; row < 9; ++row)
    printf("row %d: sum %.0f, heaviest entry %lld\n", row, sums[row], (long long)heaviest[row]);
  int wrong = sums[7] != 2.5F * ROWS || heaviest[7] != 3;
  for (int row = 8; row < ROWS; ++row) {
    const int length = row % 3;
    wrong += 2 * sums[row] != (float)(length * (length + 1)) || heaviest[row] != length - 1;
  }
  return verdict(wrong == 0);
}
