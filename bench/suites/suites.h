// All the suites.
#ifndef BENCH_SUITES_SUITES_H_
#define BENCH_SUITES_SUITES_H_

#include "bench/harness/suite.h"

// Returns how many points pass the filter, and writes them unless `points` is NULL.
size_t list_points(const filter *wanted, point *points);
bool is_suite(const char *name);
void print_suites(void);

#endif  // BENCH_SUITES_SUITES_H_
