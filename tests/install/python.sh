#!/usr/bin/env bash
# usage: python.sh DIRECTORY [BAZEL FLAGS]
# Installs the Python package from a wheel, the checkout and the last commit, and uses each here.
set -euo pipefail
shopt -s inherit_errexit
project=$(cd "$(dirname "$0")/../.." && pwd)
mkdir "$1"
cd "$1"
"$GPUPRIMS_PYTHON" -m venv --system-site-packages environment
PATH=$PWD/environment/bin:$PATH

# try REQUIREMENT
try() {
  echo "== pip install $1"
  python -m pip install --quiet --force-reinstall --no-deps "$1"
  python -B -m pytest -q -p no:cacheprovider "$project/tests/python" -k 'no_cuda_array or the_source'
  python -c 'import gpuprims, importlib.metadata as m; assert gpuprims.__version__ == m.version("gpuprims")'
}

"$project/run" wheel "${@:2}"
try gpuprims-*-cp310-abi3-manylinux_2_28_*.whl
"$project/tests/install/is_portable.sh" environment/lib/python3.*/site-packages/gpuprims/_binding.abi3.so

echo "== its types"
cat >typed.py <<'END'
import gpuprims
class Mine: ...
total: Mine = gpuprims.sum(Mine(), axis=(0, 1))
gpuprims.sum(Mine(), axis="0")  # type: ignore[arg-type]
END
mypy --strict --python-executable environment/bin/python typed.py

export GPUPRIMS_BUILD_FLAGS="${*:2}"
try "$project"
GPUPRIMS_BUILD_FLAGS+=" --kernels=reduce.i32.sum" # a new checkout has nothing built
try "git+file://$project"
