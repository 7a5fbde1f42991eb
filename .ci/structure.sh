#!/usr/bin/env bash
# Checks the two rules of docs/architecture.md on who may include whom.
set -euo pipefail

# A line for each include: the two modules, a module being a C file and its header.
includes=$(git grep -E '^#include "' primitives schemes bench |
  sed -E 's/:#include "([^"]*)".*/ \1/; s/\.[ch]\b//g')
tsort <<<"$includes" >/dev/null # fails on a circle, and names it

families=$(git ls-files 'primitives/*/kernel.cuh' | cut -d/ -f2 | paste -sd'|')
if grep -E "^primitives/(host|device|operators)/.* primitives/($families|nccl|header)/" <<<"$includes"; then
  echo "what all families share must include none of them"
  exit 1
fi
