#!/usr/bin/env bash
# usage: machine_code_test.sh CUBIN...
set -euo pipefail

# The check of jump tables below finds its kernel by this name.
readelf --wide --syms "$@" 2>/dev/null | grep -E '[0-9]reduce_kernel' >/dev/null

for cubin in "$@"; do
  symbols=$(readelf --wide --syms "$cubin" 2>/dev/null)
  grep -q FUNC <<<"$symbols"
  # No instruction has become a call into the driver, which is slow and reserves much memory.
  if grep __cuda_syscall <<<"$symbols"; then exit 1; fi
  # The choice of scheme has not become a jump table, which would be this kernel's only constant.
  if grep -E '\.nv\.constant2\..*[0-9]reduce_kernel' <<<"$symbols"; then exit 1; fi
  # A __constant__ anywhere in a module slows all of its kernels, by up to 0.3 microseconds.
  if grep -F .nv.constant3 <<<"$symbols"; then exit 1; fi
done
