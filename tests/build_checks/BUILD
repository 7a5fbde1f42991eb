load("@gpuprims_cuda//:toolkit.bzl", "CUDA_VERSION", "KNOWN_ARCHS")
load("@rules_cc//cc:defs.bzl", "cc_test")
load("//primitives:operators/built_in/catalog.bzl", "catalog_list")
load("//schemes:schemes.bzl", "SCHEMES", "auto_table", "scheme_list")
load("//tests/simulator:simulated.bzl", "simulated_library")
load("//third_party:cuda.bzl", "nvcc")
load(":archs.bzl", "archs_file")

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

archs_file(name = "archs")

# No platform has this. @platforms//:incompatible would need a download.
constraint_setting(name = "exclusion")

constraint_value(
    name = "never",
    constraint_setting = ":exclusion",
)

config_setting(
    name = "draft",
    define_values = {"gpuprims_draft": "1"},
)

[
    sh_test(
        name = name,
        size = "small",
        srcs = ["size_test.sh"],
        args = [
            measure,
            "$(location //:libgpuprims.so)",
            "$(location archs)",
        ],
        data = [
            "archs",
            "//:libgpuprims.so",
        ],
        # The budget is for CUDA 13's compression.
        tags = ["manual"] if measure == "bytes" and CUDA_VERSION < 13000 else [],
        # A draft's bytes say nothing of the real library's.
        target_compatible_with = select({
            ":draft": [":never"] if measure == "bytes" else [],
            "//conditions:default": [],
        }),
    )
    for name, measure in {
        "kernel_count_test": "kernels",
        "size_test": "bytes",
    }.items()
]

cc_test(
    name = "find_nvrtc_test",
    size = "small",
    srcs = ["find_nvrtc_test.cc"],
    linkopts = ["-Wl,--wrap=dlopen,--wrap=dlsym,--wrap=dlclose"],
    deps = [
        "//primitives:host_headers",
        "//primitives:implementation",
        "//tests/support:harness",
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

SAMPLES = [
    "header_sample.cu",
    "sample.cu",
]

SAMPLE_DEPS = [
    "//primitives:catalog",
    "//primitives:catalog_list",
    "//primitives:cuda_header",
]

[
    scheme_list(
        name = name + "_list",
        only = [name],
    )
    for name in SCHEMES
]

scheme_list(
    name = "cooperative_default_list",
    default = "cooperative",
    only = SCHEMES,
)

auto_table(
    name = "odd_table",
    table = "odd_table.txt",
)

sh_test(
    name = "auto_table_test",
    size = "small",
    srcs = ["auto_table_test.sh"],
    args = [
        "$(location //schemes:auto_table.sh)",
        "$(location //schemes:auto_table.awk)",
    ],
    data = [
        "//schemes:auto_table.awk",
        "//schemes:auto_table.sh",
    ],
)

cc_test(
    name = "ranking_test",
    size = "small",
    srcs = ["ranking_test.cc"],
    deps = [
        "//bench:ranking",
        "@googletest//:gtest",
    ],
)

[
    (
        nvcc(
            name = name + "_ptx",
            srcs = SAMPLES,
            archs = ["compute_90"],
            ptx = True,
            deps = SAMPLE_DEPS + [name + "_list"],
        ),
        sh_test(
            name = name + "_ptx_test",
            size = "small",
            srcs = ["ptx_test.sh"],
            args = [
                name,
                "$(locations {}_ptx)".format(name),
            ],
            data = [name + "_ptx"],
        ),
    )
    for name in SCHEMES
]

# Only the assembler knows which instructions an architecture lacks, or leaves to the driver.
[
    (
        nvcc(
            name = arch + "_cubin",
            srcs = SAMPLES,
            archs = [arch],
            cubin = True,
            deps = SAMPLE_DEPS + ["//schemes:list"],
        ),
        sh_test(
            name = arch + "_test",
            size = "small",
            srcs = ["machine_code_test.sh"],
            args = ["$(locations {}_cubin)".format(arch)],
            data = [arch + "_cubin"],
        ),
    )
    for arch in [
        "sm_75",
        "sm_90",
        "sm_120",
        "sm_121",
    ]
    if arch in KNOWN_ARCHS
]

cc_test(
    name = "scratch_bounds_test",
    size = "small",
    srcs = [
        "keys_scratch_test.cc",
        "scan_scratch_test.cc",
        "sizes.h",
    ],
    deps = [
        "//primitives:host_headers",
        "//tests/simulator:gpuprims",
        "//tests/support:harness",
    ],
)

cc_test(
    name = "layout_test",
    size = "small",
    srcs = [
        "axes_layout_test.cc",
        "compiled_tiles_test.cc",
        "pacing_test.cc",
        "reduce_layout_test.cc",
        "rows.h",
        "sizes.h",
    ],
    deps = [
        "//primitives:host_headers",
        "//tests/simulator:gpuprims",
        "//tests/support:harness",
    ],
)

# The host side of builds with other flags.
[
    (
        simulated_library(
            name = name + "_table",
            srcs = ["//schemes:table.cu"],
            deps = flags + ["//schemes"],
            alwayslink = True,
        ),
        cc_test(
            name = name + "_test",
            size = "small",
            srcs = [name + "_test.cc"],
            deps = [
                name + "_table",
                "//tests/simulator:host",
                "//tests/simulator:kernels",
                "//tests/support:harness",
            ],
        ),
    )
    for name, flags in {
        "default_scheme": [
            ":cooperative_default_list",
            ":odd_table",
        ],
        "one_scheme": [
            ":second_launch_list",
            "//schemes:auto_table",
        ],
    }.items()
]

catalog_list(
    name = "few_kernels_list",
    only = [
        "reduce.u32.sum",
        "scan.u8",
    ],
)

simulated_library(
    name = "few_kernels",
    srcs = ["//primitives:kernel_sources"],
    deps = [
        ":few_kernels_list",
        "//primitives:catalog",
        "//schemes:list",
    ],
    alwayslink = True,
)

cc_test(
    name = "few_kernels_test",
    size = "small",
    srcs = ["few_kernels_test.cc"],
    deps = [
        ":few_kernels",
        "//tests/simulator:host",
        "//tests/simulator:scheme_table",
        "//tests/support:harness",
    ],
)
