#!/usr/bin/env bash
# usage: check.sh DIRECTORY [BAZEL FLAGS]
# Makes a release and an installation, and builds and runs programs against them in every way offered.
set -euo pipefail
shopt -s inherit_errexit
project=$(cd "$(dirname "$0")/../.." && pwd)
mkdir "$1"
cd "$1"
flags=("${@:2}")
bazel_flags=()
# shellcheck source=third_party/toolchain.sh
source "$project/third_party/toolchain.sh"
need_compiler
need_cuda

echo "== the release"
"$project/run" release --nccl "${flags[@]}"
name=$(echo gpuprims-*-"cuda$(($(toolkit_version "$CUDA_PATH") / 100))"-linux-*.tar.gz)
tar --extract --file "$name"
for library in "${name%.tar.gz}"/lib/*.so; do
  "$project/tests/install/is_portable.sh" "$library"
done

"$project/run" install "first place" --nccl "${flags[@]}"
mv "first place" prefix
cp "$project/tests/install/consumer.c" .

echo "== pkg-config"
read -ra package < <(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs gpuprims)
gcc -std=c99 -pedantic -Wall -Wextra -Werror consumer.c "${package[@]}" -ldl -o with_pkg_config
LD_LIBRARY_PATH=prefix/lib:${LD_LIBRARY_PATH:-} ./with_pkg_config

echo "== CMake, shared and static"
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(consumer C)
set(CMAKE_C_STANDARD 99)
find_package(gpuprims 0.1 REQUIRED)
foreach(form gpuprims static)
  add_executable(with_${form} consumer.c)
  target_link_libraries(with_${form} gpuprims::${form} ${CMAKE_DL_LIBS})
endforeach()
END
cmake -S . -B cmake -DCMAKE_PREFIX_PATH="$PWD/prefix" >/dev/null
cmake --build cmake >/dev/null
cmake/with_gpuprims
cmake/with_static

echo "== the CUDA and NCCL headers"
mkdir examples
cp "$project"/examples/{example.h,dot_product.cu} examples
"$CUDA_PATH/bin/nvcc" -std=c++17 --extended-lambda -arch=sm_90 -I. "${package[@]}" examples/dot_product.cu -o with_nvcc
gcc -std=c99 -fsyntax-only -Wall -Werror -Iprefix/include -xc - <<<'#include <gpuprims_nccl.h>'

echo "== a library of another release than the CUDA header's"
# Each release names this symbol for itself.
mkdir other
LC_ALL=C sed -E 's/(gpu_cuda_header_)[0-9]/\1X/g' prefix/lib/libgpuprims.so >other/libgpuprims.so.0
ln -s libgpuprims.so.0 other/libgpuprims.so
refuses() {
  local log
  log=$("$@" 2>&1) && return 1
  grep -E 'undefined.*gpu_cuda_header_[0-9_]+needs_libgpuprims_[0-9_]+or_a_recompile' <<<"$log"
}
refuses env LD_LIBRARY_PATH=other ./with_nvcc
refuses "$CUDA_PATH/bin/nvcc" -std=c++17 --extended-lambda -arch=sm_90 -I. -Lother "${package[@]}" \
  examples/dot_product.cu -o never
