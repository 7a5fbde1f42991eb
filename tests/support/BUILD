load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = [
    "//bench:__pkg__",
    "//tests:__subpackages__",
])

# These declare the API alone. A binary adds the real library or the simulated one.

cc_library(
    name = "shim",
    srcs = ["shim.c"],
    hdrs = ["shim.h"],
    copts = [
        "-std=c99",
        "-pedantic",
    ],
    deps = ["//primitives:api"],
)

cc_library(
    name = "numbers",
    srcs = [
        "reference/numbers.c",
        "reference/operators.c",
    ],
    hdrs = [
        "reference/numbers.h",
        "reference/operators.h",
    ],
    linkopts = ["-lm"],
    deps = ["//primitives:api"],
)

cc_library(
    name = "sampled_view",
    srcs = ["views/sampled_view.c"],
    hdrs = ["views/sampled_view.h"],
    deps = [":numbers"],
)

cc_library(
    name = "reference",
    srcs = [
        "reference/oracle.c",
        "reference/oracle.h",
        "reference/reference.c",
        "reference/statistics.c",
        "reference/statistics.h",
    ],
    hdrs = ["reference/reference.h"],
    deps = [
        ":numbers",
        ":shim",
        "@gmp",
    ],
)

cc_library(
    name = "harness",
    testonly = True,
    srcs = [
        "compiled_problem.cc",
        "harness.cc",
        "keyed_problem.cc",
        "main.cc",
        "problem.cc",
        "rows_problem.cc",
        "selection.cc",
        "sharded.cc",
        "views/view.cc",
        "views/view_problem.cc",
    ],
    hdrs = [
        "children.h",
        "compiled_problem.h",
        "compiled_sum.h",
        "densities.h",
        "digest.h",
        "every_layout.h",
        "green_stream.h",
        "harness.h",
        "in_order.h",
        "keyed_problem.h",
        "problem.h",
        "rows_problem.h",
        "scattered.h",
        "segmentations.h",
        "selection.h",
        "sharded.h",
        "tally.h",
        "views/view.h",
        "views/view_problem.h",
    ],
    deps = [
        ":reference",
        ":sampled_view",
        "@googletest//:gtest",
        "@gpuprims_cuda//:headers",
    ],
)
