#!/usr/bin/env bash
# usage: shared_library_test.sh LIBRARY PROTOTYPES
# The library exports the released functions, and besides only what its own CUDA header and NCCL
# library call. It needs only libc, and stays loaded.
set -euo pipefail

diff <(grep -oE 'gpu_[a-z0-9_]+\(' "$2" | tr -d '(' | sort) \
  <(nm --dynamic --defined-only --format=posix "$1" | cut -d' ' -f1 |
    grep -vE '^gpu_(internal|cuda_header)_' | sort)

readelf --dynamic "$1" | grep NODELETE

needed=$(readelf --dynamic "$1" | grep NEEDED)
grep -q 'libc\.so' <<<"$needed"
# Older releases of glibc keep these parts in files of their own.
if grep -vE '\[(libc|libdl|libpthread|librt|ld-linux[-a-z0-9]*)\.so' <<<"$needed"; then
  echo "the library needs more than libc"
  exit 1
fi
