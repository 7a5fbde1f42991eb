#!/usr/bin/env bash
# Checks the rules under "The tree" in docs/architecture.md.
set -euo pipefail
failed=0

# forbid RULE COMMAND...: the command prints what breaks the rule.
forbid() {
  if "${@:2}"; then
    echo "The lines above break a rule: $1."
    failed=1
  fi
}

# A line for each include: the two modules, a module being a C file and its header.
includes=$(git grep -E '^#include "' primitives schemes bench ':!*.bzl' |
  sed -E 's/:#include "([^"]*)".*/ \1/; s/\.[ch]\b//g')
tsort <<<"$includes" >/dev/null # fails on a circle, and names it

# layer FOLDERS MAY_NOT_INCLUDE
layer() {
  forbid "$1 may not include $2" grep -E "^($1)/.* ($2)/" <<<"$includes"
}

above_host='primitives/(operators|families|nccl|python)'
layer 'primitives/device|schemes' "primitives/host|$above_host"
layer primitives/host "$above_host"
layer primitives/host/cuda 'primitives/host/(scratch|call)'
layer primitives/host/scratch primitives/host/call
layer primitives/operators 'primitives/(families|nccl|python)'
layer primitives/families 'primitives/(nccl|python)'
layer primitives/operators/built_in 'primitives/operators/(compiled|template)'
layer primitives/operators/compiled 'primitives/operators/(built_in|template)'
layer primitives/operators/template 'primitives/operators/(built_in|compiled)'
layer bench/harness 'bench/(suites|peers)'
layer bench/peers bench/suites

# code_matching PATTERN PATHSPEC...: searches outside comments and strings.
code_matching() {
  git grep -n '' -- "${@:2}" | sed -E 's/"[^"]*"//g; s|//.*||' | grep -E "$1"
}

forbid "the host knows no family and no operator" code_matching \
  '\b(gpu_(call|view|segments|condition|primitive)|GPU_(REDUCE|ARG_REDUCE|SCAN_[A-Z]*|SUM|MIN|MAX|RECURRENCE|CUSTOM))\b' \
  primitives/host
forbid "a call passes on its caller's operator, and poses as no other; only exact sums are always GPU_SUM" \
  code_matching '[(,=] ?GPU_(SUM|MIN|MAX)[,;]' 'primitives/families/*.c' 'primitives/nccl/*.c' ':!primitives/families/exact'
forbid "a family finds its own data in call->request, and never by casting the call" \
  code_matching '\*\) ?call\b[^-]' 'primitives/*.c'

crowded_folders() {
  git ls-files | xargs dirname | sort | uniq -c | awk '$1 > 30 { print; found = 1 } END { exit !found }'
}
forbid "a folder has up to 30 files" crowded_folders
((failed == 0))
