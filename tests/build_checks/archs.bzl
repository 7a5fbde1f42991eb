"""Tells a test which architectures the build has."""

load("@gpuprims_cuda//:toolkit.bzl", "DEFAULT_ARCHS")
load("//third_party:flags.bzl", "FlagInfo")

def _archs_file_impl(ctx):
    file = ctx.actions.declare_file(ctx.label.name + ".txt")
    ctx.actions.write(file, "\n".join(ctx.attr._archs[FlagInfo].value or DEFAULT_ARCHS) + "\n")
    return [DefaultInfo(files = depset([file]))]

archs_file = rule(
    doc = "A line for each architecture.",
    implementation = _archs_file_impl,
    attrs = {"_archs": attr.label(default = "//:archs")},
)
