// What is measured at a point.
#ifndef BENCH_HARNESS_RESULT_H_
#define BENCH_HARNESS_RESULT_H_

#include <stddef.h>

enum { MAX_CONTENDERS = 12 };

typedef struct {
  const char *name;
  double microseconds;  // the median, or for graphs a trimmed mean
  double noise;         // the interquartile range over that
} timing;

typedef struct {
  size_t bytes;  // that must move
  double floor;  // microseconds to move them at the rate of a memcpy of the input
  int count;
  timing of[MAX_CONTENDERS];  // the default scheme is first
} result;

#endif  // BENCH_HARNESS_RESULT_H_
