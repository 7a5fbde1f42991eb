load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//third_party:cuda.bzl", "cuda_library")

package(default_visibility = [
    "//bench:__pkg__",
    "//tests:__subpackages__",
])

exports_files(glob(["*.c"]))

IN_C = [
    "bounding_box",
    "conjugate_gradient_graph",
    "csr_row_sums",
    "discounted_returns",
    "embedding_bag",
    "group_means",
    "quickstart",
]

IN_CUDA = [
    "conjugate_gradient",
    "dot_product",
    "fused_dot",
    "litmus",
    "mean_variance",
    "recurrence",
]

cc_library(
    name = "example",
    hdrs = ["example.h"],
)

cc_library(
    name = "dot",
    hdrs = ["dot.cuh"],
)

[
    cc_binary(
        name = name,
        srcs = [name + ".c"],
        linkopts = ["-lm"],
        deps = [
            ":example",
            "//:gpuprims",
        ],
    )
    for name in IN_C
]

[
    (
        cuda_library(
            name = name + "_main",
            srcs = [name + ".cu"],
            deps = [
                ":dot",
                ":example",
                "//:gpuprims_cuda",
            ],
        ),
        cc_binary(
            name = name,
            deps = [name + "_main"],
        ),
    )
    for name in IN_CUDA
]

filegroup(
    name = "programs",
    srcs = IN_C + IN_CUDA,
)
