// Measures a call of the C API beside its peers. It checks every contender's result, just as it
// will be timed, and then times them.
#ifndef BENCH_MEASURE_H_
#define BENCH_MEASURE_H_

#include "bench/point.h"

bool measure_call(const point *at, result *measured);

#endif  // BENCH_MEASURE_H_
