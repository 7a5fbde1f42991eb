load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//third_party:cuda.bzl", "cuda_library")
load("//third_party:flags.bzl", "string_flag")

# --cub=DIRECTORY: another CUB's headers, in place of the toolkit's.
string_flag(
    name = "cub",
    build_setting_default = "",
)

# Everything that the CUDA sources below may include. Each is rebuilt only for those that it does.
cc_library(
    name = "headers",
    hdrs = glob([
        "*/**/*.h",
        "*/**/*.cuh",
    ]),
    deps = [
        "//primitives:api",
        "//tests/support:sampled_view",
        "//tests/support:shim",
        "@gpuprims_cuda//:headers",
    ],
)

KEYS_PEER = ["peers/cub_keys.cu"]

OTHER_PEERS = [
    "peers/cub_functors.cu",
    "peers/cub_programs.cu",
    "peers/cub_states.cu",
    "peers/cub_statistics.cu",
]

cuda_library(
    name = "cub_calls",
    srcs = glob(
        ["peers/*.cu"],
        exclude = KEYS_PEER + OTHER_PEERS,
    ),
    cub_flag = ":cub",
    visibility = ["//tests:__pkg__"],
    deps = [":headers"],
)

cuda_library(
    name = "cub_keys",
    srcs = KEYS_PEER,
    cub_flag = ":cub",
    visibility = ["//tests:__pkg__"],
    deps = [":headers"],
)

cuda_library(
    name = "other_peers",
    srcs = OTHER_PEERS,
    cub_flag = ":cub",
    deps = [":headers"],
)

cuda_library(
    name = "harness_kernels",
    srcs = glob(["harness/*.cu"]),
    deps = [":headers"],
)

cc_library(
    name = "keys_jobs",
    srcs = ["suites/jobs/keys.c"],
    visibility = ["//tests:__pkg__"],
    deps = [":headers"],
)

cuda_library(
    name = "header_jobs",
    srcs = [
        "suites/jobs/functors.cu",
        "suites/jobs/in_kernel.cu",
        "suites/jobs/programs.cu",
        "suites/jobs/rows.cu",
        "suites/jobs/states.cu",
    ],
    deps = [
        ":headers",
        "//:gpuprims_cuda",
        "//examples:dot",
    ],
)

cuda_library(
    name = "compiled_jobs",
    srcs = ["suites/jobs/compiled.cu"],
    copts = ["--fmad=false"],  # as under gpu_op_compile()
    deps = [
        ":headers",
        "//:gpuprims_cuda",
    ],
)

cc_library(
    name = "ranking",
    srcs = ["ranking.c"],
    hdrs = [
        "harness/result.h",
        "ranking.h",
    ],
    visibility = ["//tests:__subpackages__"],
)

cc_binary(
    name = "bench",
    srcs = [
        "main.c",
        "tune.c",
        "tune.h",
    ] + glob(["*/*.c"]),
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":compiled_jobs",
        ":cub_calls",
        ":cub_keys",
        ":harness_kernels",
        ":header_jobs",
        ":headers",
        ":keys_jobs",
        ":other_peers",
        ":ranking",
        "//:gpuprims",
        "//tests/support:numbers",
        "//tests/support:shim",
    ],
)
