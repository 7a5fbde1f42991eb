// From the schemes' times to the rows of a table for GPU_SCHEME_AUTO.
#ifndef BENCH_RANKING_H_
#define BENCH_RANKING_H_

#include <stdio.h>

#include "bench/harness/result.h"

#ifdef __cplusplus
extern "C" {
#endif

// The schemes at one size. A scheme's regret is its time over the best one's, in the style where
// that is most. Start from zero.
typedef struct {
  size_t bytes;
  int count;
  const char *names[MAX_CONTENDERS];
  double regrets[MAX_CONTENDERS];
} standing;

// The same schemes come in the same order each time.
void add_times(standing *at_size, const timing *schemes, int count);

// For rising sizes.
void write_rows(FILE *table, const char *kind, const standing *sizes, int count);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_RANKING_H_
