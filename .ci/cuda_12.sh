#!/usr/bin/env bash
# Compiles with the oldest toolkit, in CUDA_PATH: the host's code, some kernels of each family, the
# CUDA header and the simulator.
set -euo pipefail

./run bazel build --config=strict --noshow_progress --archs=sm_90 --platform_suffix=cuda_12 \
  --symlink_prefix=bazel-cuda-12- --kernels=f32.sum,i64.min \
  //:libgpuprims.so //primitives/python:all //examples:dot_product //tests/build_checks:mailbox_ptx \
  //tests/simulator

ptx=(bazel-cuda-12-bin/tests/build_checks/mailbox_ptx.nvcc/*.ptx)
tests/build_checks/ptx_test.sh mailbox "${ptx[@]}"

# A warp comes together before it polls for a bulk copy, or it could hang.
awk '/bar\.warp\.sync/ { joined = NR }
  /mbarrier\.try_wait/ { ++polls; if (NR - joined > 20) { print FILENAME ":" FNR " polls apart"; exit 1 } }
  END { if (!polls) exit 1 }' "${ptx[@]}"

# CUDA 12's nvcc defaults to an architecture that is too old.
log=$("$CUDA_PATH/bin/nvcc" -std=c++17 -E -I. -Ibazel-cuda-12-bin/schemes/list -x cu primitives/gpuprims.cuh 2>&1 >/dev/null) && exit 1
grep -m1 "needs sm_75 or later" <<<"$log"
