// Checks and times a point of the statistics.
#ifndef BENCH_SUITES_MEASURE_STATISTIC_H_
#define BENCH_SUITES_MEASURE_STATISTIC_H_

#include "bench/harness/point.h"

// A point with a capacity gives its n as a length on the device.
bool measure_statistic(const point *at, result *measured);

#endif  // BENCH_SUITES_MEASURE_STATISTIC_H_
