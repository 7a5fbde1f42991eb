load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//schemes:schemes.bzl", "SCHEMES")
load("//third_party:flags.bzl", "list_flag", "string_flag")

package(default_visibility = ["//visibility:public"])

exports_files([
    "LICENSE",
    "docs/python.md",
])

SHARED_LINKOPTS = [
    "-Wl,--version-script=$(location //primitives:exports.map)",
    "-Wl,--no-undefined",
    "-Wl,--strip-all",
    "-Wl,-z,nodelete",  # captured graphs use its kernels after dlclose()
]

# The library to depend on: #include <gpuprims.h>.
cc_library(
    name = "gpuprims",
    deps = ["//primitives:sealed"],
)

# For kernels: #include <gpuprims.cuh>, in a cuda_library from //third_party:cuda.bzl.
cc_library(
    name = "gpuprims_cuda",
    deps = [
        ":gpuprims",
        "//primitives:cuda_api",
    ],
)

# Exports gpu_* alone, and needs only libc and the driver.
cc_binary(
    name = "libgpuprims.so",
    additional_linker_inputs = ["//primitives:exports.map"],
    linkopts = SHARED_LINKOPTS + ["-Wl,-soname,libgpuprims.so.0"],
    linkshared = True,
    deps = ["//primitives:implementation"],
)

# Optional, and the only targets that need NCCL: #include <gpuprims_nccl.h>.
cc_library(
    name = "gpuprims_nccl",
    tags = ["manual"],
    deps = [
        ":gpuprims",
        "//primitives:nccl",
        "@gpuprims_nccl//:nccl",
    ],
)

cc_binary(
    name = "libgpuprims_nccl.so",
    additional_linker_inputs = [
        ":libgpuprims.so",
        "//primitives:exports.map",
    ],
    linkopts = SHARED_LINKOPTS + [
        "$(location :libgpuprims.so)",  # in srcs, it would bring the build's paths into RUNPATH
        "-Wl,-soname,libgpuprims_nccl.so.0",
        "-Wl,-rpath,$$ORIGIN",
    ],
    linkshared = True,
    tags = ["manual"],
    deps = ["//primitives:nccl"],
)

# --archs=sm_90,compute_90: machine code (sm_) and PTX (compute_), or `broad`. Empty: the
# GPUs present.
list_flag(
    name = "archs",
    build_setting_default = [],
)

# --schemes=last_block,cooperative
list_flag(
    name = "schemes_built",
    build_setting_default = SCHEMES,
)

# --kernels=reduce.f32.sum,scan: a family, a type and an operator, or any of them. Empty: all.
list_flag(
    name = "kernels",
    build_setting_default = [],
)

# --default_scheme=cooperative. Empty: auto, or the only one built.
string_flag(
    name = "default_scheme",
    build_setting_default = "",
)

# --auto_table=LABEL: what GPU_SCHEME_AUTO takes. ./run also accepts a path.
label_flag(
    name = "auto_table",
    build_setting_default = "//schemes:tables/h100.txt",
)
