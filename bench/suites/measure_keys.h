// Measures a selection, or a call on runs of keys, beside CUB's.
#ifndef BENCH_SUITES_MEASURE_KEYS_H_
#define BENCH_SUITES_MEASURE_KEYS_H_

#include "bench/harness/point.h"
#include "bench/peers/cub_keys.h"

// The point's job is a keys_job.
bool measure_keys(const point *at, result *measured);

#endif  // BENCH_SUITES_MEASURE_KEYS_H_
