// Uses of the selection of gpuprims.cuh, and of its keys of other types.
#ifndef TESTS_SUITES_CUDA_HEADER_PREDICATES_H_
#define TESTS_SUITES_CUDA_HEADER_PREDICATES_H_

#include <gpuprims.h>

struct point {
  float x, y, z, weight;
};

struct point_selection {
  const point *in;
  point *out, *out_rest;
  int64_t *out_indices, *out_count;
  size_t n;
  uint32_t *calls;  // the predicate counts them here, by index
  gpu_options options = GPU_OPTIONS_INIT;
};

// Selects the points whose x is below their y.
gpu_status select_points(const point_selection &call);

// In place, under a scheme of the template's.
gpu_status keep_odd(uint8_t *bytes, int64_t *count, size_t n);

// Replaces each key by the number of keys up to it in its run.
gpu_status count_along_runs(float *keys, size_t n);

#endif  // TESTS_SUITES_CUDA_HEADER_PREDICATES_H_
