// The benchmark's own device work. It runs in the given stream, or else the default one.
#ifndef BENCH_HARNESS_KERNELS_H_
#define BENCH_HARNESS_KERNELS_H_

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Seeded random items of a gpu_type for a gpu_op. Float sums and products of them need no
// rounding, so that results can be compared with CUB's to the bit.
void fill_random(void *array, int type, int op, size_t n, bool mirrored);

// Floats of 4 or 8 bytes, with random significands and `spread` different exponents. They cancel
// in pairs, except that the first is 1, so their exact sum is 1.
void fill_cancelling(void *array, size_t item_bytes, size_t n, int spread);

// Ones, each by that chance, and zeros.
void fill_flags(void *array, int type, size_t n, double chance);

// Random numbers in [0, bound).
void fill_below(int32_t *array, size_t n, int32_t bound);

// Each item's index.
void fill_rising(int32_t *array, size_t n);

// Each item's segment.
void fill_keys(int32_t *keys, size_t n, const int32_t *offsets, size_t segments);

// Counts the items at which a differs from b, or from b read backwards.
size_t count_differences(const void *a, const void *b, size_t item_bytes, size_t n, bool mirrored);

// Reads with ordinary loads, which evict what the L2 held.
void read_through(const void *memory, size_t bytes, cudaStream_t stream);

// Copies whole 16-byte vectors, from the first to the last, as an elementwise kernel would.
void copy_by_kernel(void *to, const void *from, size_t bytes, cudaStream_t stream);

// An empty kernel, by the runtime's quickest launch.
void launch_nothing(cudaStream_t stream);

// Holds the stream for some 20 microseconds, while the host queues what is to be timed.
void hold(cudaStream_t stream);

// Takes up that many of the device's threads for that long, and touches no memory.
void occupy(int threads, long long clocks, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_HARNESS_KERNELS_H_
