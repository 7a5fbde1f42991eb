load("@rules_cc//cc:defs.bzl", "cc_library")
load("//third_party:cuda.bzl", "cuda_library")
load(":operators/built_in/catalog.bzl", "catalog_list", "catalog_sources")
load(":operators/compiled/embed.bzl", "embedded_headers")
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
        "device/launch.h",
        "device/namespace.cuh",
        "device/platform.cuh",
        "device/warp.cuh",
    ],
    visibility = ["//schemes:__pkg__"],
    deps = [":api"],
)

# These patterns find a new family's folder, so it needs no entry here.

# The kernels that serve any operator, and all that they include.
KERNEL_HEADERS = glob(
    [
        "device/*",
        "families/**/*.cuh",
        "families/*/args.h",
    ],
    exclude = [
        "families/*/template_api.cuh",
        "families/exact/*",
        "families/select/comparison.cuh",
    ],
)

# What gpuprims.cuh includes, and so what is installed with it.
CUDA_HEADERS = KERNEL_HEADERS + glob([
    "families/*/template_api.cuh",
    "operators/template/*.cuh",
]) + [
    "gpuprims.cuh",
    "operators/template/interface.h",
]

# A user of this target needs a list of schemes too.
cc_library(
    name = "cuda_header",
    hdrs = CUDA_HEADERS,
    deps = ["//schemes"],
)

cc_library(
    name = "cuda_api",
    deps = [
        ":cuda_header",
        "//schemes:list",
    ],
)

catalog_list(name = "catalog_list")

catalog_sources(name = "catalog_sources")

# What the library's own kernels include. A user of this target needs both lists too.
cc_library(
    name = "catalog",
    hdrs = glob([
        "families/**/*.cuh",
        "families/*/args.h",
        "operators/built_in/*.cuh",
    ]) + [
        "nccl/kernels.h",
        "operators/built_in/operands.h",
    ],
    deps = [":cuda_header"],
)

# What a compiled operator's kernels include.
filegroup(
    name = "run_time_headers",
    srcs = KERNEL_HEADERS + glob(["operators/compiled/*.cuh"]) + [
        "gpuprims.h",
        "operators/compiled/facts.h",
        "//schemes:headers",
    ],
)

embedded_headers(
    name = "embedded_headers",
    srcs = [":run_time_headers"],
)

HOST_FOLDERS = [
    "families",
    "host",
    "nccl",
    "operators",
]

# For the Python binding, and tests of the host's side.
cc_library(
    name = "host_headers",
    hdrs = glob([folder + "/**/*.h" for folder in HOST_FOLDERS]),
    deps = [
        ":cuda_header",
        "@gpuprims_cuda//:headers",
    ],
)

# The simulator compiles these two groups as well.
filegroup(
    name = "kernel_sources",
    srcs = glob(["**/*.cu"]) + [":catalog_sources"],
)

filegroup(
    name = "host_sources",
    srcs = glob(
        [folder + "/**/*.c" for folder in HOST_FOLDERS],
        exclude = ["nccl/nccl.c"],
    ),
)

cuda_library(
    name = "kernels",
    srcs = [":kernel_sources"],
    copts = [
        "--fmad=false",  # which products got fused would differ between kernels, and so would the bits
        "-Xcompiler=-fno-exceptions,-fno-threadsafe-statics",  # these would need libstdc++
        "-Xcompiler=-fno-asynchronous-unwind-tables",  # the host code only finds and registers kernels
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
        ":catalog_list",
        ":embedded_headers",
        ":host_headers",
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

# This library leaves the core's symbols to whichever form of the core is linked.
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
    srcs = CUDA_HEADERS,
)
