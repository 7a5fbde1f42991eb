#!/usr/bin/env bash
# usage: compile_docs.sh SCRATCH
# Compiles each ```c and ```cuda block of the manual as a file of its own.
set -euo pipefail
mkdir "$1/docs"
awk -v to="$1/docs" '
  /^```/ { file = "" }
  file { print > file }
  /^```(c|cuda)$/ { name = FILENAME; gsub("/", "_", name); file = to "/" name "_" FNR ($0 == "```c" ? ".c" : ".cu") }
' README.md docs/*.md

includes=(-I. -Iprimitives -Ibazel-bin/schemes/list)
for source in "$1"/docs/*.c; do
  gcc -std=c99 -Wall -Wextra -Werror -fsyntax-only "${includes[@]}" "$source"
done
for source in "$1"/docs/*.cu; do
  "$CUDA_PATH/bin/nvcc" -std=c++17 --extended-lambda -Werror=all-warnings -ptx -o /dev/null "${includes[@]}" "$source"
done
