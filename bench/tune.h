// Measures the schemes, and writes the table that --auto_table compiles in.
#ifndef BENCH_TUNE_H_
#define BENCH_TUNE_H_

#include <stdio.h>

#include "bench/harness/suite.h"

void tune(const filter *wanted, FILE *table);

#endif  // BENCH_TUNE_H_
