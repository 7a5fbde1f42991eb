// Shows the results of a call on any view right, by way of the same call on dense rows.
#ifndef BENCH_HARNESS_GATHERED_VIEWS_H_
#define BENCH_HARNESS_GATHERED_VIEWS_H_

#include <stddef.h>

#include "tests/support/views/sampled_view.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { SECTOR_BYTES = 32 };

// Copies a view of `array` to `rows`, line after line. Unless `sectors` is NULL, it has a byte for
// each sector of the array, and those that hold an item of the view become 1.
void gather_lines(const sampled_view *view, size_t item_bytes, const void *array, void *rows,
                  uint8_t *sectors);

// Makes each number of `a` the same as its fellow in `b`, if only rounding tells the two apart.
void forgive_rounding(void *a, const void *b, int type, size_t n);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_HARNESS_GATHERED_VIEWS_H_
