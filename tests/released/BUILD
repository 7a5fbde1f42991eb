load("@gpuprims_cuda//:toolkit.bzl", "CUDA_VERSION")
load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
load("//tests/simulator:simulated.bzl", "simulated_library")
load("//third_party:cuda.bzl", "cuda_library")
load(":repository.bzl", "RELEASES")

# Programs compiled with a release's headers, run against today's library.
package(default_testonly = True)

[
    (
        cc_library(
            name = commit + "_tests",
            srcs = ["@release_{}//:tests".format(commit)],
            copts = ["-O0"],
            deps = [
                "@gmp",
                "@googletest//:gtest",
                "@gpuprims_cuda//:headers",
                "@release_{}//:headers".format(commit),
            ],
            alwayslink = True,
        ),
        simulated_library(
            name = commit + "_kernels_on_simulator",
            srcs = ["@release_{}//:kernels".format(commit)],
            platform = "released/tests/simulator/platform.h",
            deps = ["@release_{}//:headers".format(commit)],
        ),
        cc_test(
            name = commit + "_simulator_test",
            env = {"GPUPRIMS_TEST_SMALL": "1"},
            deps = [
                commit + "_kernels_on_simulator",
                commit + "_tests",
                "//tests/simulator:gpuprims",
            ],
        ),
        cuda_library(
            name = commit + "_kernels",
            srcs = ["@release_{}//:kernels".format(commit)],
            deps = ["@release_{}//:headers".format(commit)],
        ),
        cc_test(
            name = commit + "_gpu_test",
            srcs = ["libgpuprims.so.0"],
            tags = ["external"] + (["manual"] if CUDA_VERSION < 13000 else []),  # its header is for 13
            deps = [
                commit + "_kernels",
                commit + "_tests",
            ],
        ),
    )
    for commit in RELEASES
]

# The name that programs ask the loader for.
genrule(
    name = "soname",
    srcs = ["//:libgpuprims.so"],
    outs = ["libgpuprims.so.0"],
    cmd = "cp $< $@",
    visibility = ["//tests:__pkg__"],
)
