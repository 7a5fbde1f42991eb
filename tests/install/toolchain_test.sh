#!/usr/bin/env bash
# ./run's choice of a toolkit and its NVRTC, and its check of the driver, on machines that are made up here.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")/../.."
fakes=$(mktemp -d)
trap 'rm -rf "$fakes"' EXIT

# fake PATH TEXT: a program that prints it.
fake() {
  mkdir -p "$(dirname "$fakes/$1")"
  printf '#!/bin/sh\nprintf "%s\\n"\n' "$2" >"$fakes/$1"
  chmod +x "$fakes/$1"
}

# expect PATTERN DRIVER TOOLKIT COMMAND...: with that nvcc on PATH, and a driver for that CUDA.
expect() {
  local said
  fake driver/nvidia-smi "GPU 0: Some GPU\\n    CUDA Version     : $2"
  fake toolkit/bin/nvcc "Cuda compilation tools, release $3, V$3.0"
  said=$(env -u CUDA_PATH PATH="$fakes/driver:$fakes/toolkit/bin:$PATH" "${@:4}" 2>&1) || true
  [[ $said =~ $1 ]] || { echo "driver $2, toolkit $3, ${*:4}: '$said' is not '$1'" && exit 1; }
}

# shellcheck disable=SC2016
choose=(bash -c 'source third_party/toolchain.sh; conda_toolkit() { echo "conda $1"; }; need_cuda; echo "$CUDA_PATH"')
installed='^(/usr/local/cuda|conda )'
expect "^$fakes/toolkit$" 12.2 12.4 "${choose[@]}"
expect "^$fakes/toolkit$" 13.0 12.8 "${choose[@]}"
expect "^$fakes/toolkit$" 13.0 13.1 "${choose[@]}"
expect "$installed" 13.0 12.3 "${choose[@]}"
expect "$installed-?12" 12.8 13.0 "${choose[@]}"
for command in quickstart test bench "install $fakes/prefix" binding; do
  read -ra words <<<"$command"
  expect "525 or later$" 11.8 12.4 ./run "${words[@]}"
  expect "is CUDA 13, but the driver runs CUDA 12" 12.8 13.0 env "CUDA_PATH=$fakes/toolkit" ./run "${words[@]}"
done

# shellcheck disable=SC2016
choose=(env -u NVRTC_ROOT "CUDA_PATH=$fakes/toolkit" bash -c
  'source third_party/toolchain.sh; conda_prefix() { echo "conda $2"; }; need_nvrtc; echo "$NVRTC_ROOT"')
fake toolkit/include/nvrtc.h ""
fake toolkit/lib64/libnvrtc.so.12 ""
expect "^$fakes/toolkit$" 13.0 12.8 "${choose[@]}"
expect "^conda cuda-nvrtc-dev=99.1$" 99.1 99.1 "${choose[@]}"
