#!/usr/bin/env bash
# Mistakes with gpuprims.cuh that must fail to compile, and say why in one error. Build first, for scheme_list.cuh.
set -euo pipefail

# compile CALL
compile() {
  "$CUDA_PATH/bin/nvcc" -std=c++17 -ptx -o /dev/null -I. -Iprimitives -Ibazel-bin/schemes/list -x cu - 2>&1 <<END
#include <gpuprims.cuh>
#include <cuda_fp16.h>
#include <vector>
using namespace gpuprims;
struct keep_first { template <class T> __device__ T operator()(T a, T) const { return a; } };
struct load_float { __device__ float operator()(size_t) const { return 0.5F; } };
struct halve { __device__ float operator()(int x) const { return x * 0.5F; } };
struct to_int { __device__ int operator()(float x) const { return static_cast<int>(x); } };
struct load_long { __device__ long operator()(size_t) const { return 3000000000; } };
struct ignore { __device__ void operator()(size_t, long) const {} };
struct int_sum {
  using value = int;
  __device__ int identity() const { return 0; }
  __device__ int combine(int a, int b) const { return a + b; }
};
struct polls_only : mailbox { static constexpr bool numbers_states = false; };
struct big { char bytes[65]; };
void call(float *floats, int *ints, long *longs, double *doubles, __half *halves, big *bigs) { $1; }
END
}

# refuses MESSAGE CALL
refuses() {
  local log
  if log=$(compile "$2") || ! grep -qF "$1" <<<"$log" || ! grep -q '^1 error' <<<"$log"; then
    echo "$2 is not refused with '$1' alone: $log"
    exit 1
  fi
}

# The program around the mistakes is sound, and items may widen, or be cast by a transform.
compile 'reduce(load_float{}, floats, 1, monoid(keep_first{}, 0.0F));
  reduce(floats, doubles, 1, monoid(keep_first{}, 0.0F));
  reduce(ints, longs, 1, monoid(keep_first{}, 0L)); reduce(floats, ints, 1, int_sum{}, nullptr, to_int{})'

refuses "up to 64 bytes" 'reduce(bigs, bigs, 1, monoid(keep_first{}, big{}))'
refuses "floats would be cut" 'reduce(load_float{}, ints, 1, monoid(keep_first{}, 0))'
refuses "floats would be cut" 'reduce(floats, ints, 1, monoid(keep_first{}, 0))'
refuses "floats would be cut" 'scan_inclusive(halves, ints, 1, monoid(keep_first{}, 0))'
refuses "floats would be cut" 'reduce(ints, ints, 1, monoid(keep_first{}, 0), nullptr, halve{})'
refuses "floats would be cut" 'segmented_reduce(floats, ints, 1, {}, monoid(keep_first{}, 0))'
refuses "floats would be cut" 'reduce(floats, ints, 1, int_sum{})'
refuses "a narrower type" 'scan_inclusive(load_long{}, ignore{}, 4, monoid(keep_first{}, 0))'
refuses "a narrower type" 'reduce(doubles, floats, 1, monoid(keep_first{}, 0.0F))'
refuses "a narrower type" 'reduce(longs, ints, 1, int_sum{})'
refuses "cannot hold the results" 'reduce(doubles, floats, 1, monoid(keep_first{}, 0.0))'
refuses "an input must be" 'reduce(1.5, ints, 1, int_sum{})'
refuses "an input must be" 'scan_inclusive(std::vector<int>(1), ints, 1, int_sum{})'
refuses "an input must be" 'segmented_reduce(ignore{}, ints, 1, {}, int_sum{})'
refuses "an output must be" 'reduce(ints, static_cast<const int *>(ints), 1, int_sum{})'
refuses "an output must be" 'scan_inclusive(ints, load_float{}, 1, int_sum{})'
refuses "the operator must be" 'reduce(ints, ints, 1, keep_first{})'
refuses "must compare with ==" 'scan_by_key_inclusive(static_cast<halve *>(nullptr), ints, ints, 1, int_sum{})'
refuses "integer of 32 or 64 bits" 'select(ints, ints, nullptr, nullptr, floats, 1, halve{})'
refuses "the predicate must be" 'select(ints, ints, nullptr, nullptr, longs, 1, big{})'
refuses "flat reductions only" 'scan_inclusive<polls_only>(floats, floats, 1, monoid(keep_first{}, 0.0F))'
