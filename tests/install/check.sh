#!/usr/bin/env bash
# usage: check.sh DIRECTORY [BAZEL FLAGS]
# Installs the library, moves it, and builds and runs a program against it in every way offered.
# The Bazel workspace takes the project's last commit.
set -euo pipefail
shopt -s inherit_errexit
project=$(cd "$(dirname "$0")/../.." && pwd)
mkdir "$1"
cd "$1"
flags=("${@:2}")

"$project/run" release "${flags[@]}"
tar --list --file gpuprims-*.tar.gz >/dev/null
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

bazel_flags=()
# shellcheck source=third_party/toolchain.sh
source "$project/third_party/toolchain.sh"
need_compiler
need_bazel
need_cuda

echo "== the CUDA and NCCL headers"
mkdir examples
cp "$project"/examples/{example.h,dot_product.cu} examples
"$CUDA_PATH/bin/nvcc" -std=c++17 --extended-lambda -arch=sm_90 -I. "${package[@]}" examples/dot_product.cu -o with_nvcc
gcc -std=c99 -fsyntax-only -Wall -Werror -Iprefix/include -xc - <<<'#include <gpuprims_nccl.h>'

echo "== Bazel, from a git URL"
mkdir workspace
cd workspace
cp ../consumer.c .
cat >WORKSPACE <<END
load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")
git_repository(name = "gpuprims", remote = "file://$project", commit = "$(git -C "$project" rev-parse HEAD)")
load("@gpuprims//third_party:repositories.bzl", "gpuprims_dependencies")
gpuprims_dependencies()
END
echo 'cc_binary(name = "consumer", srcs = ["consumer.c"], copts = ["-std=c99"], deps = ["@gpuprims"])' >BUILD
[[ " ${flags[*]} " != *" --config=draft "* ]] || bazel_flags+=(--define=gpuprims_draft=1)
trap '"${bazel[@]}" clean --noenable_bzlmod --expunge 2>/dev/null' EXIT
"${bazel[@]}" build "${bazel_flags[@]}" --noenable_bzlmod --noshow_progress --@gpuprims//:archs=sm_90 \
  --@gpuprims//:kernels=reduce.i32.sum //:consumer
cp bazel-bin/consumer ../with_bazel
../with_bazel
