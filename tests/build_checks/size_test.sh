#!/usr/bin/env bash
# usage: size_test.sh kernels|bytes LIBRARY ARCHITECTURES
# Holds the catalog to its budget. A new family raises these caps by what it needs, but never past
# 1,400 kernels, 10 MB, and ten minutes of compiling on two cores.
set -euo pipefail
declare -A most=([kernels]=1300 [bytes]=8000000)

# The runtime registers each kernel by its name.
declare -A found=(
  [kernels]=$(strings "$2" | grep -E '^_ZN8gpuprims.*_kernel' | sort -u | wc -l)
  [bytes]=$(($(stat --dereference --format=%s "$2") / $(wc -l <"$3")))
)
echo "${found[$1]} $1 for each architecture, of at most ${most[$1]}"
((found[$1] > 0 && found[$1] <= most[$1]))
