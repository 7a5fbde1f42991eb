load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

package(default_visibility = ["//tests:__subpackages__"])

exports_files(glob(["*.c"]))

cc_binary(
    name = "quickstart",
    srcs = ["quickstart.c"],
    deps = ["//:gpuprims"],
)

cc_library(
    name = "example",
    hdrs = ["example.h"],
)

cc_binary(
    name = "csr_row_sums",
    srcs = ["csr_row_sums.c"],
    deps = [
        ":example",
        "//:gpuprims",
    ],
)
