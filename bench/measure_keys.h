// Measures a selection, or a call on runs of keys, beside CUB's.
#ifndef BENCH_MEASURE_KEYS_H_
#define BENCH_MEASURE_KEYS_H_

#include "bench/keys_baseline.h"
#include "bench/point.h"

// The point's job is a keys_job.
bool measure_keys(const point *at, result *measured);

#endif  // BENCH_MEASURE_KEYS_H_
