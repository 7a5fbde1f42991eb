#!/usr/bin/env bash
# usage: is_portable.sh LIBRARY
# The library needs no glibc after 2.28, and looks for other libraries only beside itself.
set -euo pipefail

newest=$(readelf --version-info "$1" | grep -oE 'GLIBC_[0-9.]+' | sort --version-sort | tail -1)
if ! printf '%s\n' "$newest" GLIBC_2.28 | sort --version-sort --check=quiet; then
  echo "$1 needs $newest"
  exit 1
fi
# shellcheck disable=SC2016
if readelf --dynamic "$1" | grep -E 'R(UN)?PATH' | grep -vF '[$ORIGIN]'; then
  echo "$1 has a path of the machine that built it"
  exit 1
fi
