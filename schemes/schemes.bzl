"""The list of completion schemes, and the headers that say which were built and which AUTO takes."""

load("//third_party:flags.bzl", "FlagInfo", "generated_header")

# NAME is the struct in schemes/NAME.cuh, and GPU_SCHEME_<NAME> is its constant.
SCHEMES = [
    "last_block",
    "second_launch",
    "cooperative",
    "mailbox",
]

def _scheme_list_impl(ctx):
    built = ctx.attr.only or ctx.attr._built[FlagInfo].value
    unknown = [name for name in built if name not in SCHEMES]
    if unknown or not built:
        fail("--schemes takes one or more of {}; got {}".format(SCHEMES, built))
    built = [name for name in SCHEMES if name in built]
    asked = ctx.attr.default if ctx.attr.only else ctx.attr._default[FlagInfo].value
    default = asked or ("auto" if len(built) > 1 else built[0])
    if default not in built + ["auto"]:
        fail("--default_scheme={} is not among the schemes built, {}".format(default, built))

    header = ctx.actions.declare_file(ctx.label.name + "/scheme_list.cuh")
    ctx.actions.write(header, "\n".join(
        ["#pragma once"] +
        ['#include "schemes/{}.cuh"'.format(name) for name in built] +
        [
            "#define GP_FOR_EACH_SCHEME(X) " +
            " ".join(["X({}, GPU_SCHEME_{})".format(name, name.upper()) for name in built]),
            "#define GP_ALL_SCHEMES " + ", ".join(["GPU_SCHEME_" + name.upper() for name in SCHEMES]),
            "#define GP_DEFAULT_SCHEME GPU_SCHEME_{}\n".format(default.upper()),
        ],
    ))
    return generated_header(header)

scheme_list = rule(
    doc = "Generates scheme_list.cuh from --schemes and --default_scheme.",
    implementation = _scheme_list_impl,
    attrs = {
        "default": attr.string(doc = "The default that goes with `only`."),
        "only": attr.string_list(doc = "Overrides the flags, for tests of other builds."),
        "_built": attr.label(default = "//:schemes_built"),
        "_default": attr.label(default = "//:default_scheme"),
    },
)

def _auto_table_impl(ctx):
    header = ctx.actions.declare_file(ctx.label.name + "/auto_table.h")
    tables = depset([ctx.file.table, ctx.file._shipped]).to_list()
    ctx.actions.run_shell(
        command = 'bash "${@:2}" >"$1"',
        arguments = [header.path, ctx.file._script.path, ctx.file._reader.path, " ".join(SCHEMES)] + [table.path for table in tables],
        inputs = tables + [ctx.file._script, ctx.file._reader],
        outputs = [header],
        use_default_shell_env = True,
        mnemonic = "AutoTable",
    )
    return generated_header(header)

auto_table = rule(
    doc = "Generates auto_table.h from --auto_table.",
    implementation = _auto_table_impl,
    attrs = {
        "table": attr.label(allow_single_file = True, default = "//:auto_table"),
        "_reader": attr.label(allow_single_file = True, default = "//schemes:auto_table.awk"),
        "_script": attr.label(allow_single_file = True, default = "//schemes:auto_table.sh"),
        "_shipped": attr.label(allow_single_file = True, default = "//schemes:tables/h100.txt"),
    },
)
