load("@rules_cc//cc:defs.bzl", "cc_binary")

# The compiled part of the Python package. pyproject.toml builds the whole.

# The simulator compiles these as well.
filegroup(
    name = "sources",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    visibility = ["//tests/python:__pkg__"],
)

filegroup(
    name = "package",
    srcs = glob(["gpuprims/*.py"]),
    visibility = ["//tests/python:__pkg__"],
)

cc_binary(
    name = "_binding.abi3.so",
    srcs = [":sources"],
    additional_linker_inputs = ["exports.map"],
    copts = ["-O2"],
    linkopts = [
        "-Wl,--version-script=$(location exports.map)",
        "-Wl,--strip-all",
    ],
    linkshared = True,
    visibility = ["//tests/python:__pkg__"],
    deps = [
        "//primitives:host_headers",
        "//primitives:implementation",
        "@gpuprims_dlpack//:to_ship",
        "@gpuprims_python//:headers",
    ],
)
