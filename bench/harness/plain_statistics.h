// Data for statistics, and what shows their results right, by plain loops on the device.
#ifndef BENCH_HARNESS_PLAIN_STATISTICS_H_
#define BENCH_HARNESS_PLAIN_STATISTICS_H_

#include "bench/harness/plain_axes.h"

#ifdef __cplusplus
extern "C" {
#endif

// Floats of a gpu_type with random significands, or u8 or i64, in [low, high).
void fill_uniform(void *array, int type, size_t n, double low, double high);

// Of a line's items.
typedef struct {
  double sum, magnitudes, squares, products, exponentials;
  double negatives, nonzeros;
  double lowest, highest;
} plain_sums;

// `sums` is on the device, with room for each line.
void sum_plainly(dense_view view, int type, const void *in, const void *second, plain_sums *sums);

// Counts the outputs of a scan along an axis that do not follow from the output before and their
// item.
size_t count_wrong_steps(dense_view view, int type, int op, const void *in, const void *second,
                         const void *out);

// A dot or a recurrence along an axis of a matrix, whose inputs each have strides of their own.
typedef struct {
  int64_t shape[2], strides[2], second_strides[2];
  int axis, in_type, out_type;
  bool scans;
  const void *in, *second, *out;
} plain_pair;

size_t count_wrong_outputs(plain_pair pair);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_HARNESS_PLAIN_STATISTICS_H_
