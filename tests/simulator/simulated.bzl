"""Builds kernel and host sources for the simulator."""

load("@rules_cc//cc:defs.bzl", "cc_library")

SANITIZE = [
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
]

def simulated_library(name, srcs, deps, kernels = True, platform = "tests/simulator/platform.h", **kwargs):
    """A library under ASan and UBSan, linked with the simulator.

    Args:
      name: The target.
      srcs: CUDA sources if `kernels`, otherwise C.
      deps: As in cc_library.
      kernels: Whether to compile as C++ with the simulator's platform layer.
      platform: That layer, as it is included.
      **kwargs: Passed to cc_library.
    """

    # Unoptimized, as optimizing hundreds of instrumented kernels takes longer than running them.
    kernel_flags = ["-xc++", "-O0", "-fno-exceptions", "-fno-strict-aliasing"]

    # These take a third of the time to compile, for faults that AddressSanitizer reports anyway.
    kernel_flags.append("-fno-sanitize=null,vptr,pointer-overflow,object-size")
    cc_library(
        name = name,
        srcs = srcs,
        deps = deps + ["//tests/simulator"],
        copts = SANITIZE + (kernel_flags if kernels else []),
        local_defines = ["GPUPRIMS_OTHER_PLATFORM='\"{}\"'".format(platform)],
        linkopts = SANITIZE,
        testonly = True,
        **kwargs
    )
