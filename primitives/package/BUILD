load("@gpuprims_cuda//:toolkit.bzl", "CUDA_VERSION")

# The release archive, which `./run install` unpacks. Nothing in it holds an absolute path.

genrule(
    name = "static_library",
    srcs = ["//primitives:sealed_object"],
    outs = ["libgpuprims.a"],
    cmd = "ar crsD $@ $<",
)

CONTENTS = [
    "gpuprims.pc",
    "gpuprimsConfig.cmake",
    "gpuprimsConfigVersion.cmake",
    "libgpuprims.a",
    "//:LICENSE",
    "//:libgpuprims.so",
    "//primitives:cuda_headers",
    "//primitives:gpuprims.h",
    "//schemes:headers",
]

[
    genrule(
        name = name,
        srcs = CONTENTS + more,
        outs = [name + ".tar.gz"],
        cmd = "$(location pack.sh) $@ $(location //primitives:gpuprims.h) {} $(SRCS)".format(CUDA_VERSION // 1000),
        tags = ["manual"] if more else [],
        tools = ["pack.sh"],
    )
    for name, more in {
        "gpuprims": [],
        "gpuprims_with_nccl": [
            "//:libgpuprims_nccl.so",
            "//primitives:gpuprims_nccl.h",
        ],
    }.items()
]
