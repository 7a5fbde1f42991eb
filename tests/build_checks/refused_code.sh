#!/usr/bin/env bash
# Mistakes with gpuprims.cuh that must fail to compile, and say why. Build first, for scheme_list.cuh.
set -euo pipefail

# refuses MESSAGE CALL
refuses() {
  local log
  log=$("$CUDA_PATH/bin/nvcc" -std=c++17 -ptx -o /dev/null -I. -Iprimitives -Ibazel-bin/schemes/list -x cu - 2>&1 <<END
#include <gpuprims.cuh>
using namespace gpuprims;
struct first { template <class T> __device__ T operator()(T a, T) const { return a; } };
struct half { __device__ float operator()(size_t) const { return 0.5F; } };
struct big { char bytes[65]; };
void mistake(float *floats, int *ints, double *doubles, big *bigs) { $2; }
END
  ) || true
  grep -qF "$1" <<<"$log" || { echo "$2 is not refused with '$1': $log" && exit 1; }
}

refuses "up to 64 bytes" 'reduce(bigs, bigs, 1, monoid(first{}, big{}))'
refuses "floats would be cut" 'reduce(half{}, ints, 1, monoid(first{}, 0))'
refuses "floats would be cut" 'reduce(floats, ints, 1, monoid(first{}, 0))'
refuses "the identity's type" 'reduce(half{}, doubles, 1, monoid(first{}, 0.0F))'
refuses "flat reductions only" 'scan_inclusive<mailbox>(floats, floats, 1, monoid(first{}, 0.0F))'
