#!/usr/bin/env bash
# Runs clang-tidy on one source, or on all. Build first, for the generated lists.
set -euo pipefail

if [[ $# -eq 0 ]]; then
  git ls-files -z '*.cu' '*.cc' '*.c' | xargs -0 -n1 -P"$(nproc)" "$0"
  exit
fi

flags=(-I. -Iprimitives)
for generated in schemes/list schemes/auto_table primitives/catalog_list primitives/embedded_headers; do
  flags+=(-isystem "bazel-bin/$generated")
done
for prefix in "$CUDA_PATH" "$CUDA_PATH"/targets/* ${GTEST_ROOT:-} ${GMP_ROOT:-} ${NCCL_ROOT:-} ${NVRTC_ROOT:-} ${DLPACK_ROOT:-}; do
  flags+=(-isystem "$prefix/include" -isystem "$prefix/include/cccl")
done
flags+=(-isystem "$("$GPUPRIMS_PYTHON" -c 'import sysconfig; print(sysconfig.get_path("include"))')")
flags+=(-idirafter /usr/include -idirafter "/usr/include/$(uname -m)-linux-gnu")
case $1 in
  *.c) flags+=(-std=gnu11) ;;
  *.cc) flags+=(-std=c++17) ;;
  tests/simulated/*) flags+=(-xc++ -std=c++17 '-DGPUPRIMS_OTHER_PLATFORM="tests/simulator/platform.h"') ;;
  *)
    flags+=(-xcuda --cuda-host-only -nocudalib -std=c++17 -Wno-unknown-cuda-version "--cuda-path=$CUDA_PATH")
    flags+=(-include .ci/missing_from_clang.cuh)
    ;;
esac
clang-tidy --quiet "$1" -- "${flags[@]}"
