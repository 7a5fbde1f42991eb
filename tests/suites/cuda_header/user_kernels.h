// Uses of gpuprims.cuh, as a stranger would write them. `scheme` counts through the built schemes,
// and then one that is defined outside the library.
#ifndef TESTS_SUITES_CUDA_HEADER_USER_KERNELS_H_
#define TESTS_SUITES_CUDA_HEADER_USER_KERNELS_H_

#include <gpuprims.h>

#include <vector>

// What the build was asked for, in the order of `scheme`. The last, for the outsider, is
// GPU_SCHEME_DEFAULT.
const std::vector<gpu_scheme> &user_schemes();

inline int user_scheme_count() { return static_cast<int>(user_schemes().size()); }

// 16 bytes, and its products do not commute.
struct matrix {
  uint32_t a, b, c, d;
  bool operator==(const matrix &o) const { return a == o.a && b == o.b && c == o.c && d == o.d; }
};

// 12 bytes, which is no fraction of a vector.
struct summary {
  uint32_t sum, lowest, highest;
};

// Multiplies {x, 1, 1, 0} for each byte x, in order.
gpu_status scan_bytes_to_matrices(int scheme, const uint8_t *in, matrix *out, size_t n,
                                  bool exclusive);
gpu_status scan_matrices(const matrix *in, matrix *out, size_t n, gpu_stream stream = nullptr);
gpu_status summarize_scaled(int scheme, const uint16_t *in, uint32_t scale, summary *out, size_t n);
gpu_status merge_summaries(const summary *in, summary *out, size_t n, gpu_stream stream = nullptr);

// out[0] is the sum, and the inclusive scan follows it.
gpu_status sum_and_scan_floats(const float *in, float *out, size_t n);

// By an operator that says that it commutes.
gpu_status sum_along_axes(const float *in, float *out, const gpu_view *view);

// By structs that do not say that they commute. An item has 1, 4 or 12 bytes, and counts as zero if
// its first byte or word is.
gpu_status find_last_nonzero(const void *in, void *out, size_t item_bytes, size_t n);
gpu_status multiply_matrices(const matrix *in, matrix *out, size_t n);

// The all-reduce of {i, 1, 1, 0} from each thread i, in blocks of 64.
gpu_status multiply_across_a_grid(unsigned blocks, matrix *out);

// A sum or a running one, under a scheme that leaves its counter set and finishes in a whole block.
gpu_status use_a_careless_scheme(const float *in, float *out, size_t n, bool scans);

// Every thread contributes its index in the grid.
gpu_status summarize_thread_indices(int scheme, unsigned blocks, unsigned threads, summary *out,
                                    gpu_stream stream = nullptr);

// In each round a different block dawdles, then all check what the others wrote. `slots` has two
// words for each block; *wrong counts what was not as it should be.
gpu_status run_skewed_rounds(unsigned blocks, unsigned rounds, bool reduces, uint32_t *slots,
                             uint32_t *wrong, gpu_stream stream = nullptr);

struct numbered_scratch {
  uint32_t number, written_words, scratch_mode;
};

// Reports on the stream's numbered scratch, then makes as if it had served `number` calls.
// Only a test would do that.
gpu_status renumber_scratch(uint32_t number, numbered_scratch *before, gpu_stream stream = nullptr,
                            bool may_be_numbered = true);

// A scan under a scheme that is defined outside the library, and needs a resident grid.
gpu_status scan_matrices_behind_a_barrier(const matrix *in, matrix *out, size_t n);

#endif  // TESTS_SUITES_CUDA_HEADER_USER_KERNELS_H_
