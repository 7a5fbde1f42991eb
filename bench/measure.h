// Measures a call of the C API beside its peers. It checks every contender's result, just as it
// will be timed, and then times them.
#ifndef BENCH_MEASURE_H_
#define BENCH_MEASURE_H_

#include "bench/point.h"

bool measure_call(const point *at, result *measured);

// A series of sizes in one style fits in the arena, as the graphs of most programs do. This may
// free all device memory.
void renew_arena_for_new_series(const point *at);

#endif  // BENCH_MEASURE_H_
