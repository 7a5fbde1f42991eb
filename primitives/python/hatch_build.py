"""Has Bazel build the package's compiled part, for pip."""

import os
import platform
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parents[2]
BINDING = "_binding.abi3.so"


def version() -> str:
    header = (ROOT / "primitives/gpuprims.h").read_text()
    number = int(re.findall(r"#define GPU_VERSION (\d+)", header)[0])
    return f"{number // 10000}.{number // 100 % 100}.{number % 100}"


class BazelHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise SystemExit("gpuprims has no editable install; leave out -e")
        flags = shlex.split(os.environ.get("GPUPRIMS_BUILD_FLAGS", ""))
        environment = os.environ | {"GPUPRIMS_PYTHON": os.path.realpath(sys.executable)}
        if subprocess.run([ROOT / "run", "binding", *flags], env=environment).returncode != 0:
            raise SystemExit("gpuprims could not be built; the cause is above")

        glibc = os.environ.get("GPUPRIMS_GLIBC")
        system = f"manylinux_{glibc}" if glibc else "linux"
        built = ROOT / "bazel-bin/primitives/python" / BINDING
        build_data["force_include"][str(built)] = f"gpuprims/{BINDING}"
        build_data["tag"] = f"cp310-abi3-{system}_{platform.machine()}"
        build_data["pure_python"] = False
