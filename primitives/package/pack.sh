#!/usr/bin/env bash
# usage: pack.sh ARCHIVE HEADER CUDA_MAJOR FILE...
# Puts each file where an installation has it. HEADER gives the version.
set -euo pipefail
archive=$1
number=$(sed -n 's/^#define GPU_VERSION //p' "$2")
version=$((number / 10000)).$((number / 100 % 100)).$((number % 100))
name=gpuprims-$version-cuda$3-linux-$(uname -m)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# Copies a text file, with the version filled in and the project's includes under gpuprims/.
put() {
  mkdir -p "$stage/$name/$2"
  sed -E -e "s/@VERSION@/$version/" \
    -e 's|#include "primitives/gpuprims.h"|#include <gpuprims.h>|' \
    -e 's@#include "(primitives/|schemes/|scheme_list)@#include "gpuprims/\1@' \
    "$1" >"$stage/$name/$2/${1##*/}"
}

for file in "${@:4}"; do
  base=${file##*/}
  case $file in
    *.so)
      install -D -m 755 "$file" "$stage/$name/lib/$base.$version"
      ln -s "$base.$version" "$stage/$name/lib/$base.0" # the soname
      ln -s "$base.0" "$stage/$name/lib/$base"
      ;;
    *.a) install -D -m 644 "$file" "$stage/$name/lib/$base" ;;
    *.pc) put "$file" lib/pkgconfig ;;
    *.cmake) put "$file" lib/cmake/gpuprims ;;
    *LICENSE) put "$file" share/doc/gpuprims ;;
    */gpuprims*.h | */gpuprims.cuh) put "$file" include ;;
    */scheme_list.cuh) put "$file" include/gpuprims ;;
    *schemes/*) put "$file" include/gpuprims/schemes ;;
    *) put "$file" "include/gpuprims/primitives/$(dirname "${file##*primitives/}")" ;;
  esac
done
tar --create --gzip --file "$archive" --directory "$stage" --sort=name --owner=0 --group=0 "$name"
