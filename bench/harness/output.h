// The table on standard output, and the same as JSON where a file was asked for.
#ifndef BENCH_HARNESS_OUTPUT_H_
#define BENCH_HARNESS_OUTPUT_H_

#include <stdio.h>

#include "bench/harness/point.h"

void print_machine(FILE *json, int cub_version);
void print_point(FILE *json, const point *at, const result *measured);
void print_end(FILE *json);
void print_advice(const result *measured);

#endif  // BENCH_HARNESS_OUTPUT_H_
