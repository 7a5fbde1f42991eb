#!/usr/bin/env bash
# A choice between two addresses can move a whole tile from registers to local memory, which halves
# a short scan's speed and changes no result. Build first, for scheme_list.cuh.
set -euo pipefail

ptx=$(mktemp)
trap 'rm "$ptx"' EXIT
"$CUDA_PATH/bin/nvcc" -std=c++17 --extended-lambda -arch=sm_90 -ptx -o "$ptx" \
  -I. -Iprimitives -Ibazel-bin/schemes/list bench/suites/jobs/functors.cu
grep -q held_scan_kernel "$ptx"
if grep -E '^\s*\.local' "$ptx"; then
  echo "a kernel of bench/suites/jobs/functors.cu keeps a variable in local memory"
  exit 1
fi
