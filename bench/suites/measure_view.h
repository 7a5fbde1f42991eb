#ifndef BENCH_SUITES_MEASURE_VIEW_H_
#define BENCH_SUITES_MEASURE_VIEW_H_

#include "bench/harness/point.h"

// Measures a call on the point's sampled view. The floor is the time to move the sectors that the
// call touches, at the rate of a long memcpy, plus that of an empty launch.
bool measure_view(const point *at, result *measured);

// Likewise measures a sum of f32 whose operands stay in order: compiled, and by the CUDA header.
bool measure_ordered_view(const point *at, result *measured);

#endif  // BENCH_SUITES_MEASURE_VIEW_H_
