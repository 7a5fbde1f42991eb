// Measures a reduction or a scan of the C API beside CUB: flat, by segments or along axes.
#ifndef BENCH_SUITES_MEASURE_CALL_H_
#define BENCH_SUITES_MEASURE_CALL_H_

#include "bench/harness/point.h"

bool measure_call(const point *at, result *measured);

#endif  // BENCH_SUITES_MEASURE_CALL_H_
