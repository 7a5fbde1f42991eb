// Device memory that lasts for one point.
#ifndef BENCH_HARNESS_MEMORY_H_
#define BENCH_HARNESS_MEMORY_H_

#include <stddef.h>
#include <stdint.h>

// Returns NULL if the device lacks the memory.
void *point_memory(size_t bytes);

// Returns offsets in point_memory() for `count` segments of `length` items, or NULL.
int32_t *equal_offsets(size_t count, size_t length);

// Lets the next point have all the arrays again.
void reuse_point_memory(void);

// Drops the arrays, which reset_device() has freed.
void forget_point_memory(void);

#endif  // BENCH_HARNESS_MEMORY_H_
