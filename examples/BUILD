load("@rules_cc//cc:defs.bzl", "cc_binary")

package(default_visibility = ["//tests:__subpackages__"])

exports_files(glob(["*.c"]))

cc_binary(
    name = "quickstart",
    srcs = ["quickstart.c"],
    deps = ["//:gpuprims"],
)
