load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//tests/simulator:simulated.bzl", "simulated_library")
load("//third_party:cuda.bzl", "cuda_library")

package(default_testonly = True)

cc_library(
    name = "user_kernels_header",
    hdrs = glob(["suites/**/*.h"]),
    deps = [
        "//primitives:api",
        "@gpuprims_cuda//:headers",
    ],
)

cuda_library(
    name = "user_kernels",
    srcs = glob(["suites/**/*.cu"]),
    deps = [
        ":user_kernels_header",
        "//primitives:cuda_api",
    ],
)

simulated_library(
    name = "user_kernels_on_simulator",
    srcs = glob(["suites/**/*.cu"]),
    deps = [
        ":user_kernels_header",
        "//primitives:cuda_api",
        "//tests/simulator:gpuprims",
    ],
)

# Written once, and run both on the GPU and on the simulator.
cc_library(
    name = "suites",
    srcs = glob(["suites/**/*.cc"]),
    copts = ["-O1"],
    deps = [
        ":user_kernels_header",
        "//primitives:host_headers",
        "//tests/support:harness",
    ],
    alwayslink = True,
)

# Someone's shared object with the library inside, which dlclose() may unload.
cc_binary(
    name = "libplugin.so",
    additional_linker_inputs = ["//primitives:exports.map"],
    linkopts = ["-Wl,--version-script=$(location //primitives:exports.map)"],
    linkshared = True,
    deps = ["//:gpuprims"],
)

cc_library(
    name = "gpu_suites",
    srcs = glob(["gpu/*"]),
    copts = ["-O1"],
    data = [
        ":libplugin.so",
        "//:libgpuprims.so",
        "//examples:programs",
    ],
    deps = [
        ":suites",
        "//bench:cub_calls",
        "//bench:cub_keys",
        "//bench:keys_jobs",
        "//primitives:host_headers",
        "//tests/support:harness",
    ],
    alwayslink = True,
)

# The name that programs ask the loader for.
genrule(
    name = "soname",
    srcs = ["//:libgpuprims.so"],
    outs = ["libgpuprims.so.0"],
    cmd = "cp $< $@",
)

[
    cc_test(
        name = name,
        size = "large",
        srcs = srcs,
        tags = ["external"] + tags,  # never cached: a GPU may have come or gone
        deps = deps + [
            ":gpu_suites",
            ":user_kernels",
        ],
    )
    for name, srcs, deps, tags in [
        (
            "gpu_test",
            [],
            ["//:gpuprims"],
            [],
        ),
        (
            "shared_gpu_test",
            ["libgpuprims.so.0"],
            [],
            ["manual"],
        ),
    ]
]

simulated_library(
    name = "test_kernels",
    srcs = glob(["simulated/*.cu"]),
    hdrs = glob(["simulated/*.h"]),
    deps = ["//primitives:catalog"],
)

cc_test(
    name = "simulator_test",
    size = "large",
    srcs = glob(["simulated/*.cc"]),
    copts = ["-O1"],
    env = {"GPUPRIMS_TEST_SMALL": "1"},
    shard_count = 4,
    deps = [
        ":suites",
        ":test_kernels",
        ":user_kernels_on_simulator",
        "//primitives:host_headers",
        "//tests/simulator",
        "//tests/simulator:gpuprims",
        "//tests/support:harness",
    ],
)

cc_test(
    name = "quickstart_on_simulator",
    size = "small",
    srcs = ["//examples:quickstart.c"],
    deps = ["//tests/simulator:gpuprims"],
)

[
    cc_test(
        name = example + "_on_simulator",
        size = "small",
        srcs = ["//examples:{}.c".format(example)],
        deps = [
            "//examples:example",
            "//tests/simulator:gpuprims",
        ],
    )
    for example in [
        "bounding_box",
        "csr_row_sums",
        "discounted_returns",
        "embedding_bag",
        "group_means",
    ]
]

cc_test(
    name = "nccl_test",
    srcs = [
        "nccl/nccl_test.cc",
        "nccl/shim.c",
        "nccl/shim.h",
    ],
    tags = [
        "external",
        "no-sandbox",
    ],  # the ranks talk over loopback
    deps = [
        "//:gpuprims_nccl",
        "//tests/support:harness",
        "@gpuprims_nccl//:nccl",
    ],
)
