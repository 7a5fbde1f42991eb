load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load(":simulated.bzl", "simulated_library")

package(
    default_testonly = True,
    default_visibility = ["//tests:__subpackages__"],
)

cc_binary(
    name = "libnvrtc_stand_in.so",
    srcs = ["nvrtc_stand_in.c"],
    linkopts = ["-Wl,--no-as-needed"],
    linkshared = True,
    deps = ["@nvrtc"],
)

cc_library(
    name = "simulator",
    srcs = glob(
        ["*.c"],
        exclude = ["nvrtc_stand_in.c"],
    ) + [
        "fiber.h",
        "runtime.h",
    ],
    hdrs = [
        "platform.h",
        "simulator.h",
    ],
    copts = [
        "-Wno-unused-parameter",  # the signatures are CUDA's
        "-fcf-protection=none",  # fibers switch stacks behind a shadow stack's back
    ],
    # What a compiled operator's kernels are built from, and they call back into the test.
    data = [
        "platform.h",
        "simulator.h",
        ":libnvrtc_stand_in.so",
        "//primitives:run_time_headers",
        "@gpuprims_cuda//:header_files",
    ],
    linkopts = [
        "-pthread",
        "-Wl,--export-dynamic-symbol=sim_*",
    ],
    deps = ["@gpuprims_cuda//:headers"],
)

simulated_library(
    name = "kernels",
    srcs = ["//primitives:kernel_sources"],
    deps = [
        "//primitives:catalog",
        "//primitives:catalog_list",
        "//schemes:list",
    ],
    alwayslink = True,
)

simulated_library(
    name = "scheme_table",
    srcs = ["//schemes:table.cu"],
    deps = [
        "//schemes",
        "//schemes:auto_table",
        "//schemes:list",
    ],
    alwayslink = True,
)

# All of gpuprims but the kernels and the table of schemes, which a test may replace.
simulated_library(
    name = "host",
    srcs = ["//primitives:host_sources"],
    kernels = False,
    deps = [
        "//primitives:catalog_list",
        "//primitives:embedded_headers",
        "//primitives:host_headers",
    ],
    alwayslink = True,
)

cc_library(
    name = "gpuprims",
    deps = [
        ":host",
        ":kernels",
        ":scheme_table",
    ],
)
