load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//third_party:cuda.bzl", "cuda_library")
load("//third_party:flags.bzl", "string_flag")

# --cub=DIRECTORY: another CUB's headers, in place of the toolkit's.
string_flag(
    name = "cub",
    build_setting_default = "",
)

cc_library(
    name = "baseline_headers",
    hdrs = [
        "baseline.h",
        "baseline_dispatch.cuh",
        "baseline_results.cuh",
    ],
    deps = ["@gpuprims_cuda//:headers"],
)

cuda_library(
    name = "baseline",
    srcs = glob(["baseline_*.cu"]),
    cub_flag = ":cub",
    visibility = ["//tests:__pkg__"],
    deps = [":baseline_headers"],
)

cc_library(
    name = "keys_baseline_header",
    hdrs = ["keys_baseline.h"],
    deps = ["@gpuprims_cuda//:headers"],
)

cuda_library(
    name = "keys_baseline",
    srcs = ["keys_baseline.cu"],
    cub_flag = ":cub",
    visibility = ["//tests:__pkg__"],
    deps = [":keys_baseline_header"],
)

cc_library(
    name = "keys_jobs",
    srcs = ["keys_jobs.c"],
    hdrs = ["keys_jobs.h"],
    visibility = ["//tests:__pkg__"],
    deps = [
        ":keys_baseline_header",
        "//primitives:api",
    ],
)

cc_library(
    name = "kernels_header",
    hdrs = ["kernels.h"],
)

cuda_library(
    name = "kernels",
    srcs = ["kernels.cu"],
    cub_flag = ":cub",
    deps = [
        ":baseline_headers",
        ":kernels_header",
    ],
)

cc_library(
    name = "plain_axes_header",
    hdrs = ["plain_axes.h"],
)

cuda_library(
    name = "plain_axes",
    srcs = ["plain_axes.cu"],
    cub_flag = ":cub",
    deps = [
        ":baseline_headers",
        ":plain_axes_header",
    ],
)

cc_library(
    name = "in_kernel_header",
    hdrs = ["in_kernel.h"],
    deps = ["//primitives:api"],
)

cuda_library(
    name = "in_kernel",
    srcs = ["in_kernel.cu"],
    deps = [
        ":in_kernel_header",
        "//:gpuprims_cuda",
        "//examples:dot",
    ],
)

cc_library(
    name = "functors_headers",
    hdrs = [
        "functors.cuh",
        "functors.h",
    ],
    deps = ["@gpuprims_cuda//:headers"],
)

cuda_library(
    name = "functors_baseline",
    srcs = ["functors_baseline.cu"],
    cub_flag = ":cub",
    deps = [":functors_headers"],
)

cuda_library(
    name = "functors",
    srcs = ["functors.cu"],
    deps = [
        ":functors_headers",
        "//:gpuprims_cuda",
    ],
)

cc_library(
    name = "compiled_header",
    hdrs = ["compiled.h"],
    deps = ["//tests/support:shim"],
)

cuda_library(
    name = "compiled",
    srcs = ["compiled.cu"],
    copts = ["--fmad=false"],  # as under gpu_op_compile()
    deps = [
        ":compiled_header",
        "//:gpuprims_cuda",
    ],
)

cc_library(
    name = "statistics_headers",
    hdrs = [
        "plain_statistics.h",
        "statistics_peers.h",
    ],
    deps = [
        ":plain_axes_header",
        "//primitives:api",
    ],
)

cuda_library(
    name = "statistics_baseline",
    srcs = ["statistics_baseline.cu"],
    cub_flag = ":cub",
    deps = [":statistics_headers"],
)

cuda_library(
    name = "plain_statistics",
    srcs = ["plain_statistics.cu"],
    deps = [":statistics_headers"],
)

cc_library(
    name = "ranking",
    srcs = ["ranking.c"],
    hdrs = [
        "ranking.h",
        "result.h",
    ],
    visibility = ["//tests:__subpackages__"],
)

cc_binary(
    name = "bench",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = [
            "keys_jobs.c",
            "ranking.c",
        ],
    ),
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":baseline",
        ":compiled",
        ":functors",
        ":functors_baseline",
        ":in_kernel",
        ":kernels",
        ":keys_baseline",
        ":keys_jobs",
        ":plain_axes",
        ":plain_statistics",
        ":ranking",
        ":statistics_baseline",
        "//:gpuprims",
        "//tests/support:numbers",
        "//tests/support:shim",
    ],
)
