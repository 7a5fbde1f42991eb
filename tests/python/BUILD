load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tests/simulator:simulated.bzl", "simulated_library")

package(default_testonly = True)

simulated_library(
    name = "binding_on_simulator",
    srcs = ["//primitives/python:sources"],
    kernels = False,
    deps = [
        "//primitives:host_headers",
        "//tests/simulator:gpuprims",
        "@gpuprims_dlpack//:to_ship",
        "@gpuprims_python//:headers",
    ],
    alwayslink = True,
)

cc_binary(
    name = "simulated_binding.so",
    linkshared = True,
    deps = [":binding_on_simulator"],
)

[
    sh_test(
        name = name,
        size = "large",
        srcs = ["run.sh"],
        args = ["$(location {})".format(binding)],
        data = glob(["*.py"]) + [
            binding,
            "//:docs/python.md",
            "//primitives/python:package",
        ],
        tags = tags,
    )
    for name, binding, tags in [
        ("simulator_test", ":simulated_binding.so", []),
        (
            "gpu_test",
            "//primitives/python:_binding.abi3.so",
            ["external"],
        ),
    ]
]
