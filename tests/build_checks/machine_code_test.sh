#!/usr/bin/env bash
# usage: machine_code_test.sh CUBIN...
# No instruction has become a call into the driver, which is slow and reserves much memory.
set -euo pipefail

for cubin in "$@"; do
  symbols=$(readelf --wide --syms "$cubin" 2>/dev/null)
  grep -q FUNC <<<"$symbols"
  if grep __cuda_syscall <<<"$symbols"; then exit 1; fi
done
