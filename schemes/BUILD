load("@rules_cc//cc:defs.bzl", "cc_library")
load("//third_party:cuda.bzl", "cuda_library")
load(":schemes.bzl", "SCHEMES", "auto_table", "scheme_list")

package(default_visibility = [
    "//primitives:__subpackages__",
    "//tests:__subpackages__",
])

exports_files([
    "auto_table.awk",
    "auto_table.sh",
    "table.cu",
] + glob(["tables/**"]))

cc_library(
    name = "schemes",
    hdrs = [name + ".cuh" for name in SCHEMES] + [
        "built.cuh",
        "scheme.cuh",
        "table.h",
    ],
    deps = ["//primitives:warp"],
)

scheme_list(name = "list")

auto_table(name = "auto_table")

filegroup(
    name = "headers",
    srcs = [name + ".cuh" for name in SCHEMES] + [
        "built.cuh",
        "scheme.cuh",
        ":list",
    ],
)

cuda_library(
    name = "table",
    srcs = ["table.cu"],
    deps = [
        ":auto_table",
        ":list",
        ":schemes",
    ],
)
