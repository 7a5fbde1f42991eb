# The release archive, which `./run install` unpacks. Nothing in it holds an absolute path.

# One object with the CUDA runtime inside and only gpu_* visible: linking it needs no toolkit, and it
# cannot clash with the program's own runtime.
genrule(
    name = "static_library",
    srcs = [
        "//primitives:host_objects",
        "//primitives:kernels_objects",
        "//schemes:table_objects",
        "@gpuprims_cuda//:libcudart_static.a",
    ],
    outs = ["libgpuprims.a"],
    cmd = """
        ld -r --force-group-allocation -o $(@D)/gpuprims.o $(SRCS)
        objcopy --wildcard --keep-global-symbol='gpu_*' $(@D)/gpuprims.o
        ar crsD $@ $(@D)/gpuprims.o
    """,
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
        cmd = "$(location pack.sh) $@ $(location //primitives:gpuprims.h) $(SRCS)",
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
