// Sums up points that were drawn at random: their median, their 90th percentile and their worst.
#ifndef BENCH_HARNESS_SPREAD_H_
#define BENCH_HARNESS_SPREAD_H_

#include "bench/harness/point.h"

typedef struct {
  const point *at;
  double over_floor;
} outcome;

// Sorts the outcomes, and prints each group that has any.
void print_spread(outcome *outcomes, size_t count);

#endif  // BENCH_HARNESS_SPREAD_H_
