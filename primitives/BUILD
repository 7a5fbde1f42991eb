load("@rules_cc//cc:defs.bzl", "cc_library")
load("//third_party:cuda.bzl", "cuda_library")
load(":compiled/embed.bzl", "embedded_headers")
load(":operators/catalog.bzl", "catalog_list")
load(":sealed.bzl", "sealed_object")

package(default_visibility = [
    "//:__pkg__",
    "//primitives:__subpackages__",
    "//tests:__subpackages__",
])

exports_files([
    "gpuprims_nccl.h",
    "exports.map",
    "gpuprims.h",
])

cc_library(
    name = "api",
    hdrs = ["gpuprims.h"],
    includes = ["."],
    visibility = ["//:__subpackages__"],
)

# What a scheme may use.
cc_library(
    name = "warp",
    hdrs = [
        "device/arguments.h",
        "device/namespace.cuh",
        "device/platform.cuh",
        "device/warp.cuh",
        "launch.h",
    ],
    visibility = ["//schemes:__pkg__"],
    deps = [":api"],
)

# A new family's folder needs no entry here.

# What kernels and their layouts include, and so what is installed with gpuprims.cuh.
DEVICE_HEADERS = glob(
    [
        "*/*.cuh",
        "*/layout.h",
        "device/*.h",
    ],
    exclude = ["compiled/*"],
) + [
    "axes/arguments.h",
    "axes/dimensions.h",
    "axes/links.h",
    "axes/plan.h",
    "axes/staging.h",
    "axes/teams.h",
    "axes/tiles.h",
    "axes/tuning.h",
    "operators/operands.h",
]

cc_library(
    name = "device",
    hdrs = DEVICE_HEADERS,
    deps = ["//schemes"],
)

# It needs a list of schemes too.
cc_library(
    name = "cuda_header",
    hdrs = ["gpuprims.cuh"],
    deps = [":device"],
)

cc_library(
    name = "cuda_api",
    deps = [
        ":cuda_header",
        "//schemes:list",
    ],
)

catalog_list(name = "catalog_list")

# It needs both lists too.
cc_library(
    name = "catalog",
    hdrs = glob(["*/kernels.h"]),
    deps = [":device"],
)

# What a compiled operator's kernels include.
filegroup(
    name = "run_time_headers",
    srcs = glob(
        [folder + "/*.cuh" for folder in [
            "axes",
            "compiled",
            "device",
            "keys",
            "reduce",
            "scan",
            "segments",
        ]] + ["device/*.h"],
        exclude = ["*/header.cuh"],
    ) + [
        "axes/arguments.h",
        "compiled/facts.h",
        "gpuprims.h",
        "keys/layout.h",
        "launch.h",
        "reduce/layout.h",
        "scan/layout.h",
        "segments/layout.h",
        "//schemes:headers",
    ],
)

embedded_headers(
    name = "embedded_headers",
    srcs = [":run_time_headers"],
)

cc_library(
    name = "toolkit",
    hdrs = ["host/toolkit.h"],
    deps = ["@gpuprims_cuda//:headers"],
)

# For the Python binding, and tests of the host's side.
cc_library(
    name = "host_headers",
    hdrs = [
        "compiled/find_nvrtc.h",
        "host/driver.h",
        "host/error.h",
        "host/tuning.h",
        "nccl/shards.h",
    ],
    deps = [":device"],
)

# The simulator compiles these two groups as well.
filegroup(
    name = "kernel_sources",
    srcs = glob(["*/*.cu"]),
)

filegroup(
    name = "host_sources",
    srcs = glob(
        [
            "**/*.c",
            "*/*.h",
        ],
        exclude = ["nccl/nccl.c"],
    ) + ["describe.h"],
)

cuda_library(
    name = "kernels",
    srcs = [":kernel_sources"],
    copts = [
        "--fmad=false",  # which products got fused would differ between kernels, and so would the bits
        "-Xcompiler=-fno-exceptions,-fno-threadsafe-statics",  # these would need libstdc++
    ],
    deps = [
        ":catalog",
        ":catalog_list",
        "//schemes:list",
    ],
)

cc_library(
    name = "implementation",
    srcs = [":host_sources"],
    # Whatever the depending workspace's mode: calls are short, and sealing takes machine code.
    copts = [
        "-O2",
        "-fno-lto",
    ],
    implementation_deps = [
        ":catalog",
        ":catalog_list",
        ":embedded_headers",
        ":kernels",
        "//schemes:table",
    ],
    deps = [
        ":api",
        "@gpuprims_cuda//:runtime",
    ],
    alwayslink = True,
)

sealed_object(
    name = "sealed_object",
    library = ":implementation",
)

cc_library(
    name = "sealed",
    srcs = [":sealed_object"],
    linkstatic = True,
    deps = [
        ":api",
        "@gpuprims_cuda//:runtime",
    ],
    alwayslink = True,
)

cc_library(
    name = "nccl_api",
    hdrs = ["gpuprims_nccl.h"],
    deps = [":api"],
)

# It leaves the core's symbols to whichever form of the core is linked.
cc_library(
    name = "nccl",
    srcs = [
        "nccl/nccl.c",
        "nccl/shards.h",
    ],
    implementation_deps = [
        "@gpuprims_cuda//:headers",
        "@gpuprims_nccl//:to_ship",
    ],
    tags = ["manual"],
    deps = [":nccl_api"],
    alwayslink = True,
)

filegroup(
    name = "cuda_headers",
    srcs = DEVICE_HEADERS + [
        "gpuprims.cuh",
        "launch.h",
    ],
)
