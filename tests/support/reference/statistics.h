// The statistics of a line's items on the CPU, with the error that docs/api.md allows each.
#ifndef TESTS_SUPPORT_REFERENCE_STATISTICS_H_
#define TESTS_SUPPORT_REFERENCE_STATISTICS_H_

#include "tests/support/reference/operators.h"
#include "tests/support/shim.h"

typedef struct statistics statistics;

// Of no items yet, but after `init`. The call's memory is on the host.
statistics *new_statistics(const shim_call *call);
void free_statistics(statistics *of_items);  // or NULL

void add_to_statistics(statistics *of_items, size_t at);

typedef struct {
  long double value, error;
} estimate;

// `which` is 1 for the second of a pair, and `depth` is the D of the bounds.
estimate statistic_of(const statistics *of_items, size_t which, double depth);

// Their u.
static inline long double unit_roundoff(const shim_call *call) {
  return call->shape.out_type == GPU_F64 || call->options.flags & GPU_WIDE ? 0x1p-53L : 0x1p-24L;
}

#endif  // TESTS_SUPPORT_REFERENCE_STATISTICS_H_
