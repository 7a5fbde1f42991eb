# The BUILD file of someone else's workspace.

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_import", "cc_library")

cc_binary(
    name = "consumer",
    srcs = ["consumer.c"],
    copts = ["-std=c99"],
    deps = ["@gpuprims"],
)

cc_import(
    name = "static",
    static_library = "libcudart_static.a",
    alwayslink = True,
)

cc_import(
    name = "shared",
    shared_library = glob(["libcudart.so.*"])[0],
)

cc_library(
    name = "own_headers",
    hdrs = glob(["own_include/**"]),
    includes = ["own_include"],
)

[
    cc_binary(
        name = name,
        srcs = ["with_runtime.c"],
        deps = deps,
    )
    for name, deps in {
        "with_our_runtime": ["@gpuprims"],
        "with_own_shared": [
            ":own_headers",
            "@gpuprims",
            ":shared",
        ],
        "with_own_static": [
            ":own_headers",
            "@gpuprims",
            ":static",
        ],
    }.items()
]
