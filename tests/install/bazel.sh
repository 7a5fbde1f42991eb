#!/usr/bin/env bash
# usage: bazel.sh DIRECTORY OTHER_TOOLKIT
# Depends on the project's last commit through WORKSPACE and through MODULE.bazel. One program in
# each has gpuprims alone, and two bring the other toolkit's runtime.
set -euo pipefail
shopt -s inherit_errexit
project=$(cd "$(dirname "$0")/../.." && pwd)
commit=$(git -C "$project" rev-parse HEAD)
mkdir "$1"
cd "$1"
bazel_flags=(--noshow_progress --@gpuprims//:archs=sm_90 --@gpuprims//:kernels=reduce.i32.sum)
# shellcheck source=third_party/toolchain.sh
source "$project/third_party/toolchain.sh"
need_compiler
need_bazel
need_cuda
has_gpu || bazel_flags+=(--define=gpuprims_draft=1)

cp "$project"/tests/install/{consumer,with_runtime}.c .
cp "$project/tests/install/consumer.BUILD" BUILD
cp -rL "$2"/targets/*/include own_include
cp -L "$2"/targets/*/lib/libcudart{_static.a,.so.??} .

# build FLAGS
build() {
  "${bazel[@]}" build "${bazel_flags[@]}" "$@" //:all
  for program in consumer with_our_runtime with_own_static with_own_shared; do
    "bazel-bin/$program"
  done
}
trap '"${bazel[@]}" clean --noenable_bzlmod --expunge 2>/dev/null' EXIT

echo "== Bazel, with WORKSPACE"
cat >WORKSPACE <<END
load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")
git_repository(name = "gpuprims", remote = "file://$project", commit = "$commit")
load("@gpuprims//third_party:repositories.bzl", "gpuprims_dependencies")
gpuprims_dependencies()
END
build --noenable_bzlmod

echo "== the default architectures, beside a card too old and one too new"
printf '#!/bin/sh\necho 6.1; echo 8.6; echo 99.0\n' >nvidia-smi
chmod +x nvidia-smi
"${bazel[@]}" shutdown --noenable_bzlmod
PATH=$PWD:$PATH "${bazel[@]}" query --noenable_bzlmod --noshow_progress @gpuprims_cuda//:version.txt
repositories=$("${bazel[@]}" info --noenable_bzlmod output_base)/external
grep -Fx 'DEFAULT_ARCHS = ["compute_90", "sm_86"]' "$repositories/gpuprims_cuda/toolkit.bzl"

echo "== Bazel, with MODULE.bazel"
cat >MODULE.bazel <<END
bazel_dep(name = "rules_cc")
bazel_dep(name = "gpuprims")
git_override(module_name = "gpuprims", remote = "file://$project", commit = "$commit")
END

# With no registry, each module that Bazel itself wants is the stand-in from above, or empty.
overrides=()
for module in apple_support buildozer platforms protobuf rules_{cc,java,license,proto,python} zlib; do
  mkdir -p "modules/$module"
  [[ ! -d $repositories/$module ]] || cp -rL "$repositories/$module/." "modules/$module"
  echo "module(name = '$module')" >"modules/$module/MODULE.bazel"
  overrides+=("--override_module=$module=$PWD/modules/$module")
done
echo 'use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")' >>modules/platforms/MODULE.bazel
build --enable_bzlmod --noenable_workspace --lockfile_mode=off "${overrides[@]}"
