#!/usr/bin/env bash
# usage: size_test.sh LIBRARY ARCHITECTURES
# Holds the catalog to its budget. A new family raises these caps by what it needs, but never past
# 1,200 kernels and 8 MB, which is about ten minutes of compiling on two cores.
set -euo pipefail
most_kernels=1120
most_bytes_per_architecture=6950000

# The runtime registers each kernel by its name.
kernels=$(strings "$1" | grep -E '^_ZN8gpuprims.*_kernel' | sort -u | wc -l)
bytes=$(($(stat --dereference --format=%s "$1") / $(wc -l <"$2")))
echo "$kernels kernels, and $bytes bytes for each architecture"
((kernels <= most_kernels && bytes <= most_bytes_per_architecture))
