#!/usr/bin/env bash
# usage: run.sh BINDING [PYTEST ARGUMENTS]
# Puts the package together around that binding, and tests it.
set -euo pipefail
export PYTHONPATH=$TEST_TMPDIR/site ASAN_OPTIONS=detect_leaks=0
mkdir -p "$PYTHONPATH/gpuprims"
cp primitives/python/gpuprims/*.py "$PYTHONPATH/gpuprims"
ln -s "$PWD/$1" "$PYTHONPATH/gpuprims/_binding.abi3.so"

# The simulator's AddressSanitizer must be loaded before anything else. It must find the C++ library
# by then, or PyTorch could throw no exception.
preloaded=$(ldd "$1" | awk '/libasan/ { print $3 }')
LD_PRELOAD=${preloaded:+$preloaded libstdc++.so.6} \
  exec "${GPUPRIMS_PYTHON:-python3}" -B -m pytest -q -p no:cacheprovider --capture=sys tests/python "${@:2}"
