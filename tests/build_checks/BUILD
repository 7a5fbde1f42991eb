load("@rules_cc//cc:defs.bzl", "cc_test")
load("//schemes:schemes.bzl", "scheme_list")
load("//tests/simulator:simulated.bzl", "simulated_library")
load("//third_party:cuda.bzl", "nvcc")

# Checks on what the build produces. None needs a GPU.
package(default_testonly = True)

cc_test(
    name = "abi_test",
    size = "small",
    srcs = [
        "abi_test.c",
        "released_functions.h",
    ],
    deps = [
        "//:gpuprims",
        "//primitives:device",
    ],
)

sh_test(
    name = "shared_library_test",
    size = "small",
    srcs = ["shared_library_test.sh"],
    args = [
        "$(location //:libgpuprims.so)",
        "$(location released_functions.h)",
    ],
    data = [
        "released_functions.h",
        "//:libgpuprims.so",
    ],
)

cc_test(
    name = "no_device_test",
    size = "small",
    srcs = ["no_device_test.cc"],
    deps = [
        "//:gpuprims",
        "//tests/support:harness",
    ],
)

SAMPLES = {
    "last_block": (
        ["last_block"],
        "compute_90",
    ),
    "second_launch": (
        ["second_launch"],
        "compute_90",
    ),
    "cooperative": (
        ["cooperative"],
        "compute_90",
    ),
    "oldest": (
        [
            "last_block",
            "second_launch",
            "cooperative",
        ],
        "compute_75",
    ),
}

[
    (
        scheme_list(
            name = name + "_list",
            only = schemes,
        ),
        nvcc(
            name = name + "_ptx",
            srcs = ["sample.cu"],
            archs = [arch],
            ptx = True,
            deps = [
                name + "_list",
                "//primitives:catalog",
            ],
        ),
    )
    for name, (schemes, arch) in SAMPLES.items()
]

# Machine code too: only the assembler knows which instructions an architecture lacks.
nvcc(
    name = "oldest_and_newest",
    srcs = [
        "sample.cu",
        "//primitives:kernels/exact.cu",
    ],
    archs = [
        "sm_75",
        "sm_120",
    ],
    deps = [
        "//primitives:catalog",
        "//schemes:list",
    ],
)

sh_test(
    name = "ptx_test",
    size = "small",
    srcs = ["ptx_test.sh"],
    args = ["$(location {}_ptx)".format(name) for name in SAMPLES],
    data = [name + "_ptx" for name in SAMPLES] + [":oldest_and_newest"],
)

simulated_library(
    name = "one_scheme_table",
    srcs = ["//schemes:table.cu"],
    deps = [
        ":second_launch_list",
        "//schemes",
    ],
    alwayslink = True,
)

cc_test(
    name = "one_scheme_test",
    size = "small",
    srcs = ["one_scheme_test.cc"],
    deps = [
        ":one_scheme_table",
        "//tests/simulator:host",
        "//tests/support:harness",
    ],
)
